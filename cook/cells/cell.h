/* A cooked cell, before the packer has given anything an index. */
#ifndef CELLAR_COOK_CELLS_CELL_H
#define CELLAR_COOK_CELLS_CELL_H

#include "cook/partition/items.h"

/* How often a model stands in a cell or below it. */
typedef struct cellar_cell_tally {
    cellar_model *model;
    uint64_t count;
    double greatest_scale;
} cellar_cell_tally;

typedef struct cellar_shape_use {
    const cellar_shape *shape;
    double greatest_scale;
} cellar_shape_use;

typedef struct cellar_solid_use {
    const cellar_product *product;
    const cellar_solid *solid;
} cellar_solid_use;

/* The kinds of step that a cell has. */
typedef enum cellar_cell_work {
    CELLAR_CELL_LISTS = 1 << 0,
    CELLAR_CELL_PROXY = 1 << 1,
    CELLAR_CELL_PIECE = 1 << 2, /* Of a big model. */
    CELLAR_CELL_HEIGHTS = 1 << 3,
    CELLAR_CELL_COLORS = 1 << 4,
} cellar_cell_work;

/* Counted, since one cook hands its subtrees to the next. */
typedef struct cellar_cell {
    char *name;
    cellar_bounds bounds;
    double origin[3];
    float error_m;
    uint64_t triangles;
    uint64_t splats;
    uint32_t level;
    bool is_proxy;
    bool has_swarm;
    bool is_provisional; /* A stand-in is here or below. */
    uint32_t built;      /* The cellar_cell_work that was done anew for it. */
    uint32_t mark;       /* See cellar_carryover_settle(). */
    GPtrArray *children; /* Owned. NULL for a leaf. */

    /* Drawing. */
    GArray *shapes; /* Of cellar_shape_use, by rising model id. */
    cellar_blob_ref draw_list;
    cellar_frame_record *frame; /* A counted box, shared by a big model's cells. */
    cellar_shape *own_shape;    /* A proxy, swarm or terrain, which is packed with the cell. */
    cellar_cooked_material *own_material;

    /* Playing. */
    cellar_blob_ref play;
    uint32_t entities;
    cellar_blob_ref colliders;
    GArray *solids;          /* Of cellar_solid_use, each once. May be NULL. */
    GPtrArray *needy_assets; /* Those placed here that are data or have needs. May be NULL. */

    /* The number of the tables that last described it, or 0, and its index among their cells. */
    uint32_t described_in;
    uint32_t record;

    /* For building its parent. */
    cellar_hash content; /* Stands for which model is where, here and below. */
    GArray *tallies;     /* Of cellar_cell_tally, by rising model id. */
    cellar_items items;  /* The list is owned. Only of a leaf, and of a big model's top. */
    uint64_t descendants;
    uint64_t leaf_triangles; /* Of those, like the next. */
    uint64_t leaf_splats;
    size_t item_count; /* Here and below. */
    bool has_dynamic;  /* Among those. */
} cellar_cell;

/* Takes the name. */
cellar_cell *cellar_cell_new(char *name);
cellar_cell *cellar_cell_ref(cellar_cell *cell);
void cellar_cell_unref(cellar_cell *cell);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(cellar_cell, cellar_cell_unref)

/* Takes the child, and grows the cell's bounds, error and level to hold it. */
void cellar_cell_adopt(cellar_cell *cell, cellar_cell *child);

static inline guint cellar_cell_child_count(const cellar_cell *cell) {
    return cell->children != NULL ? cell->children->len : 0;
}

/* Whether any of the model is left out of the cell's proxy and swarm. */
static inline bool cellar_cell_has_instances_of(const cellar_cell *cell,
                                                const cellar_model *model) {
    if (cellar_model_can_swarm(model)) {
        return !cell->has_swarm;
    }
    return !cell->is_proxy || model->stands_beside_proxies;
}

/* The items here and below, leaf after leaf, in a list to be freed with g_free(). */
cellar_items cellar_cell_list_items(const cellar_cell *cell);

static inline bool cellar_cell_is_described_in(const cellar_cell *cell, uint32_t tables_number) {
    return tables_number != 0 && cell->described_in == tables_number;
}

void cellar_cell_draw(cellar_cell *cell, const cellar_shape *shape, uint64_t count,
                      double greatest_scale);

/* Adds one of an item's solids, and grows the bounds to hold it: play is wanted by distance. */
void cellar_cell_collide(cellar_cell *cell, const cellar_item *item, const cellar_solid *solid);

/* Notes whether one of the cell's products, which may be NULL, had to be built. */
void cellar_cell_note_product(cellar_cell *cell, const cellar_context *context,
                              cellar_cell_work work, const cellar_product *product);

#endif
