/* The dependency graph of a cooked world, for people to read:
 *
 *   cells -> mesh level -> material -> texture
 *      \         \-> its asset -> what that needs
 *       \-> the data that their entities need, and collision -> its asset
 */
#ifndef CELLAR_COOK_INSPECT_DEPS_H
#define CELLAR_COOK_INSPECT_DEPS_H

#include "formats/manifest.h"

#include <glib.h>
#include <jansson.h>

typedef enum cellar_node_kind {
    CELLAR_NODE_ASSET,
    CELLAR_NODE_MATERIAL,
    CELLAR_NODE_TEXTURE,
    CELLAR_NODE_MESH,
    CELLAR_NODE_CELL,
    CELLAR_NODE_COLLISION,
} cellar_node_kind;

typedef struct cellar_node {
    uint32_t id; /* Its place among the graph's nodes. */
    cellar_node_kind kind;
    char *name;
    uint64_t cells;     /* Of a cell node: how many it stands for. Else: how many name it. */
    uint64_t triangles; /* Of one instance. */
    uint64_t splats;    /* Likewise. A capture's levels are nodes of the meshes' kind. */
    uint64_t bytes;     /* Decoded, and its own: without those of what it needs. */
    GPtrArray *needs;   /* cellar_node */
    GPtrArray *users;   /* cellar_node: the same edges, backwards. */
} cellar_node;

typedef enum cellar_deps_detail {
    /* One node for a layer's cells of a level, and one for the triangles that are their own. */
    CELLAR_DEPS_BY_LEVEL,
    CELLAR_DEPS_BY_CELL,
} cellar_deps_detail;

/* The nodes, which the list owns. It does not refer to the manifest afterwards. */
GPtrArray *cellar_deps_new(const cellar_manifest *manifest, cellar_deps_detail detail);

/* The asset of this name, or else the first material or texture. The error suggests a near name. */
const cellar_node *cellar_deps_find(const GPtrArray *graph, const char *name, GError **error);

/* `node`, then all that needs it, nearest first. The list borrows the nodes. */
GPtrArray *cellar_deps_users(const GPtrArray *graph, const cellar_node *node);

/* "mesh", "splats", "texture" and so on. */
const char *cellar_node_kind_name(const cellar_node *node);

/* "12 triangles", or "12 splats". The caller owns it. */
char *cellar_node_weight_text(const cellar_node *node);

/* Some or all of a graph's nodes, with the edges among them. The caller owns the result. */
json_t *cellar_deps_to_json(const GPtrArray *nodes);
char *cellar_deps_to_dot(const GPtrArray *nodes);

#endif
