/* The texture maps of a material that assimp has read, as glTF's textures. */
#ifndef CELLAR_COOK_IMPORT_ASSIMP_MAPS_H
#define CELLAR_COOK_IMPORT_ASSIMP_MAPS_H

#include "cook/import/assimp/parts.h"

#include <assimp/material.h>

typedef struct cellar_assimp_map {
    struct aiString name;      /* Its length is 0 if the material has no such map. */
    const char *folder;        /* Where its name starts, or NULL for the model's. */
    cellar_scene_texture slot; /* Without its image. */
    float strength;            /* Of a normal map. */
    bool is_rotated;
} cellar_assimp_map;

cellar_assimp_map cellar_assimp_map_find(const cellar_assimp *model,
                                         const struct aiMaterial *material,
                                         enum aiTextureType type);

static inline bool cellar_assimp_map_exists(const cellar_assimp_map *map) {
    return map->name.length > 0;
}

/* What follows the last slash of either kind. */
const char *cellar_assimp_last_name(const char *name);

/* Adds the map's picture to the draft, and returns its index. */
uint32_t cellar_assimp_map_add(const cellar_assimp *model, const cellar_assimp_map *map);

/* These add one picture made of two maps, of which one may be absent. If either cannot be read,
 * they warn and return CELLAR_SCENE_NONE. */
uint32_t cellar_assimp_map_add_with_opacity(const cellar_assimp *model,
                                            const cellar_assimp_map *color,
                                            const cellar_assimp_map *opacity);
uint32_t cellar_assimp_map_add_finish(const cellar_assimp *model,
                                      const cellar_assimp_map *roughness,
                                      const cellar_assimp_map *metal);

#endif
