/* The manifest's arrays while they are filled. What cells share is entered once. */
#ifndef CELLAR_COOK_PACK_TABLES_H
#define CELLAR_COOK_PACK_TABLES_H

#include "cook/pack/layout.h"

typedef struct cellar_tables {
    const cellar_pak_layout *layout;
    uint32_t number; /* Of the manifest that they last made; 0 until then. */
    cellar_world_record world;
    GArray *layers;
    GArray *cells;
    GArray *frames;
    GArray *geometries;
    GArray *parts;
    GArray *materials;
    GArray *textures;
    GArray *assets; /* Filled first: geometries look their assets up in it. */
    GArray *nodes;
    GArray *fixtures;
    GArray *dynamics;
    GArray *indices;
    GString *text;

    cellar_numbering frame_numbers;
    GHashTable *shared_shapes; /* From an asset's shape to its geometry's index, plus 1. */
    cellar_numbering material_numbers;
    cellar_numbering texture_numbers;
    cellar_numbering list_numbers;
    GArray *lists;
} cellar_tables;

cellar_tables cellar_tables_make(const cellar_pak_layout *layout);
void cellar_tables_clear(cellar_tables *tables);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(cellar_tables, cellar_tables_clear)

cellar_text_offset cellar_tables_add_text(cellar_tables *tables, const char *text);

/* `list` is of uint32_t. */
cellar_range cellar_tables_add_list(cellar_tables *tables, const GArray *list);

/* NULL gives CELLAR_NO_INDEX. */
uint32_t cellar_tables_add_frame(cellar_tables *tables, const cellar_frame_record *frame);

/* With its materials and their textures. */
uint32_t cellar_tables_add_geometry(cellar_tables *tables, const cellar_shape *shape);

/* All but the world and the paks. It is good until the next addition. */
cellar_manifest cellar_tables_view(const cellar_tables *tables);

#endif
