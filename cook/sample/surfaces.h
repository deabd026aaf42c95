/* What the models are made of. Most textures are pale, so that vertex colours can tint them. */
#ifndef CELLAR_COOK_SAMPLE_SURFACES_H
#define CELLAR_COOK_SAMPLE_SURFACES_H

#include "cook/export/gltf_writer.h"

typedef enum cellar_surface_kind {
    CELLAR_SURFACE_PAINT, /* Untextured. */
    CELLAR_SURFACE_PLASTER,
    CELLAR_SURFACE_TIMBERED,
    CELLAR_SURFACE_ARCHED,
    CELLAR_SURFACE_PLANKS,
    CELLAR_SURFACE_STONE,
    CELLAR_SURFACE_TILES,
    CELLAR_SURFACE_WATER,
    CELLAR_SURFACE_COUNT,
} cellar_surface_kind;

typedef struct cellar_surface_layout {
    double width_m; /* Of one repeat of the texture; 0 without a texture. */
    double height_m;
    bool fitted; /* Stretched to whole repeats, so that no window is cut by a corner. */
} cellar_surface_layout;

cellar_surface_layout cellar_surface_layout_of(cellar_surface_kind surface);

/* Draws the texture, and returns the index of the new material. */
uint32_t cellar_surface_add_material(cellar_surface_kind surface, cellar_gltf *gltf);

#endif
