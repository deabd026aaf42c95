/* The things that a layer's cells divide among them: its placements, and the nodes that those bring
 * with them. */
#ifndef CELLAR_COOK_PARTITION_ITEMS_H
#define CELLAR_COOK_PARTITION_ITEMS_H

#include "cook/assets/asset.h"
#include "cook/world/placements.h"

/* What the rows of one file that place one asset have in common. It is kept apart because items
 * are most of a cook's memory. */
typedef struct cellar_item_kind {
    const cellar_placements *file;
    const cellar_asset *asset;      /* NULL for a marker. */
    const cellar_recipe_node *node; /* May be NULL. */
    cellar_model *model;            /* NULL if it draws nothing. */
    const cellar_solid *solid;      /* May be NULL. With no node, it is loose collision. */
    bool is_placement;              /* False for a further model or solid of a placement. */
} cellar_item_kind;

typedef struct cellar_item {
    double anchor[3]; /* The point that decides its cell. */
    uint64_t entity;
    const cellar_placement *row;
    const cellar_item_kind *kind;
} cellar_item;

/* A list of items that live elsewhere. */
typedef struct cellar_items {
    const cellar_item **at;
    size_t count;
} cellar_items;

static inline void cellar_items_clear(cellar_items *list) {
    g_clear_pointer(&list->at, g_free);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(cellar_items, cellar_items_clear)

/* For a loop that will need each item's row. Neighbours in the world may lie anywhere in their
 * files, so in a large world most of such a loop would be spent waiting for memory. */
static inline const cellar_item *cellar_items_fetch(cellar_items list, size_t index) {
    enum { ROWS_AHEAD = 8, ITEMS_AHEAD = 2 * ROWS_AHEAD };
    if (index + ITEMS_AHEAD < list.count) {
        const cellar_item *later = list.at[index + ITEMS_AHEAD];
        const cellar_placement *row = list.at[index + ROWS_AHEAD]->row;
        __builtin_prefetch(&later->row);
        __builtin_prefetch(&later->kind);
        __builtin_prefetch(row->position);
        __builtin_prefetch(&row->asset);
    }
    return list.at[index];
}

/* `list` has room. */
void cellar_items_append(cellar_items *list, cellar_items more);

/* The most that cellar_items_gather() gives. */
size_t cellar_items_count(const cellar_placements *file, const cellar_assets *assets);

/* The file's items, which borrow it and the assets; free them with g_free(). Those of an asset that
 * failed are left out. */
cellar_item *cellar_items_gather(const cellar_context *context, const cellar_placements *file,
                                 const cellar_assets *assets, size_t *count);

/* From its model's space to the world's. */
cellar_affine cellar_item_matrix(const cellar_item *item);

/* Where a game is told that it stands. */
cellar_affine cellar_item_entity_matrix(const cellar_item *item);

/* Of its model or loose solid, or else the point where it stands. */
cellar_bounds cellar_item_bounds(const cellar_item *item);

/* Append terminated strings to `text`. The second returns how many properties there are. */
void cellar_item_write_name(const cellar_item *item, GString *text);
uint32_t cellar_item_write_properties(const cellar_item *item, GString *text);

/* No less than the two above append together. */
size_t cellar_item_text_bound(const cellar_item *item);

#endif
