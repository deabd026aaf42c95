/* The heavy things in a .glb, each made from blobs: an image, a mesh or a piece of splats. */
#ifndef CELLAR_COOK_EXPORT_INGREDIENT_H
#define CELLAR_COOK_EXPORT_INGREDIENT_H

#include "cook/export/gltf_writer.h"
#include "cook/inspect/cooked.h"

typedef enum cellar_ingredient_kind {
    CELLAR_INGREDIENT_IMAGE,
    CELLAR_INGREDIENT_MESH,
    CELLAR_INGREDIENT_SPLATS,
} cellar_ingredient_kind;

/* Says how to make one. It has no padding, and what a kind does not use is zero, so its bytes serve
 * as a key. */
typedef struct cellar_ingredient {
    cellar_ingredient_kind kind;
    /* An image's finest blob; a mesh; or splats, and then their bands. */
    uint32_t blobs[1 + CELLAR_SPLATS_MAX_DEGREE];
    uint32_t texture;
    uint32_t mip_blobs;   /* How many of the texture's blobs to read. */
    uint32_t uv_sets;     /* The least that a mesh is to have. */
    uint32_t with_skirts; /* 0 or 1. */
    uint32_t degree;
    uint32_t is_flipped; /* 1 for splats that are mirrored along X. */
} cellar_ingredient;

/* One that has been made. It has either its bytes, or the URI of a file that holds them. */
typedef struct cellar_made {
    GBytes *bytes;
    char *uri;
    cellar_gltf_layout layout; /* These two are not for images. */
    cellar_bounds bounds;
} cellar_made;

/* `out` starts from zero, and gets bytes. */
bool cellar_ingredient_make(const cellar_cooked *cooked, const cellar_ingredient *ingredient,
                            cellar_made *out, GError **error);

void cellar_made_clear(cellar_made *made);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(cellar_made, cellar_made_clear)

/* From a GBytes of a cellar_ingredient. The table owns both its keys and its values. */
GHashTable *cellar_ingredient_table_new(GDestroyNotify free_value);

#endif
