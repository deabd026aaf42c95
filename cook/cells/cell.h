/* A cooked cell, before the packer has given anything an index. */
#ifndef CELLAR_COOK_CELLS_CELL_H
#define CELLAR_COOK_CELLS_CELL_H

#include "cook/partition/items.h"

/* How often a model stands in a cell or below it. */
typedef struct cellar_tally {
    cellar_model *model;
    uint64_t count;
    double greatest_scale;
} cellar_tally;

typedef struct cellar_shape_use {
    const cellar_shape *shape;
    double greatest_scale;
} cellar_shape_use;

typedef struct cellar_cell {
    char *name;
    cellar_bounds bounds;
    double origin[3];
    float error_m;
    uint64_t triangles;
    uint32_t level;
    bool is_proxy;
    bool was_built;
    GPtrArray *children; /* Owned. NULL for a leaf. */

    /* Drawing. */
    GArray *shapes; /* Of cellar_shape_use, by rising model id. */
    cellar_blob_ref draw_list;
    cellar_frame_record *frame; /* A counted box, shared by a big model's cells. */
    cellar_shape *own_shape;    /* A proxy or terrain, which is packed with the cell. */
    cellar_cooked_material *own_material;

    /* Playing. */
    cellar_blob_ref play;
    uint32_t entities;
    GPtrArray *needy_assets; /* Those placed here that are data or have needs. May be NULL. */

    /* For building its parent. */
    cellar_hash content; /* Stands for which model is where, here and below. */
    GArray *tallies;     /* Of cellar_tally, by rising model id. */
} cellar_cell;

/* Takes the name. */
cellar_cell *cellar_cell_new(char *name);
void cellar_cell_free(cellar_cell *cell);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(cellar_cell, cellar_cell_free)

/* Takes the child, and grows the cell's bounds, error and level to hold it. */
void cellar_cell_adopt(cellar_cell *cell, cellar_cell *child);

static inline guint cellar_cell_child_count(const cellar_cell *cell) {
    return cell->children != NULL ? cell->children->len : 0;
}

void cellar_cell_draw(cellar_cell *cell, const cellar_shape *shape, uint64_t count,
                      double greatest_scale);

/* Runs one of the cell's steps, and notes whether it had to be built. */
const cellar_product *cellar_cell_run_step(cellar_cell *cell, const cellar_context *context,
                                           cellar_hash key, cellar_step_func build, void *data,
                                           GError **error);

#endif
