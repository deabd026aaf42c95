/* The draw calls of one pass: the runtime's draw list, culled, sorted and merged across cells. */
#ifndef CELLAR_PREVIEW_QUEUE_H
#define CELLAR_PREVIEW_QUEUE_H

#include "preview/gpu_mesh.h"
#include "preview/look.h"
#include "preview/view.h"

#include <glib.h>

typedef struct cellar_queued_instance {
    float transform[12]; /* From the mesh to the view's origin. */
    uint8_t tint[4];     /* Alpha is how much of the surface's colour it replaces. */
} cellar_queued_instance;

typedef struct cellar_queued_call {
    const cellar_gpu_mesh *mesh;
    const cellar_draw_material *material;
    uint32_t first_instance;
    uint32_t instance_count;
    float distance_m;    /* Of the first instance. */
    float thresholds[2]; /* It is drawn in the pixels between these; see preview/fades.h. */
    bool mirrored;
} cellar_queued_call;

/* What it holds is valid until the world's next update. It keeps its memory from fill to fill. */
typedef struct cellar_queue {
    GArray *instances; /* cellar_queued_instance */
    GArray *solid;     /* cellar_queued_call, roughly from near to far. */
    GArray *blended;   /* cellar_queued_call of one instance each, from far to near. */
    GArray *batches;   /* Private. */
} cellar_queue;

void cellar_queue_init(cellar_queue *queue);
void cellar_queue_clear(cellar_queue *queue);

/* The order depends on the draw list alone, so that the same cut gives the same picture. With no
 * `look`, just the cut is queued, as it is. */
void cellar_queue_fill(cellar_queue *queue, const cellar_world *world, const cellar_view *view,
                       const cellar_look *look);

/* Queues just this instance, as solid, if the view sees it. */
void cellar_queue_fill_one(cellar_queue *queue, const cellar_view *view,
                           const cellar_draw_cell *cell, const cellar_draw_batch *batch,
                           const cellar_draw_instance *instance);

#endif
