/* The order in which a scene's splats are drawn from one view, and the thread that sorts it.
 *
 * The pieces in view are sorted together, from far to near. Each of the others is sorted roughly
 * and by itself, so that a camera which turns before the next order is ready finds no hole. */
#ifndef CELLAR_PREVIEW_SPLAT_ORDER_H
#define CELLAR_PREVIEW_SPLAT_ORDER_H

#include "preview/splat_scene.h"

typedef struct cellar_piece_order {
    bool is_in_view;
    uint32_t start; /* If it is not: where its splats are among the numbers. */
} cellar_piece_order;

/* Making and freeing it need the GL context, as for its scene. */
typedef struct cellar_splat_order {
    cellar_splat_scene *scene;
    cellar_view view;
    cellar_piece_order *pieces; /* One for each of the scene's. */
    uint32_t in_view_count;     /* The first this many numbers are of the pieces in view. */
} cellar_splat_order;

/* The scene must have fewer than 2^32 splats. */
cellar_splat_order *cellar_splat_order_new(cellar_splat_scene *scene, const cellar_view *view);
void cellar_splat_order_free(cellar_splat_order *order);

/* Whether sorting again would give the same. */
bool cellar_splat_order_suits(const cellar_splat_order *order, const cellar_splat_scene *scene,
                              const cellar_view *view);

/* Sorts one order at a time. Use it from one thread. */
typedef struct cellar_splat_sorter cellar_splat_sorter;

cellar_splat_sorter *cellar_splat_sorter_new(void);

/* Waits for the sort that is under way. */
void cellar_splat_sorter_free(cellar_splat_sorter *sorter);

/* Borrows the order until it has been taken. */
void cellar_splat_sorter_start(cellar_splat_sorter *sorter, const cellar_splat_order *order);

bool cellar_splat_sorter_is_done(const cellar_splat_sorter *sorter);

/* Waits this long for the numbers of the splats, in order. They last until the next start. NULL if
 * they are not ready. */
const uint32_t *cellar_splat_sorter_take(cellar_splat_sorter *sorter, uint64_t timeout_us);

#endif
