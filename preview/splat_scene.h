/* The splats of the draw list at one moment. It keeps its pieces, whatever the world does later, so
 * making and freeing it need the GL context. It never changes, so any thread may read it. */
#ifndef CELLAR_PREVIEW_SPLAT_SCENE_H
#define CELLAR_PREVIEW_SPLAT_SCENE_H

#include "preview/gpu_splats.h"
#include "preview/look.h"
#include "preview/outline.h"
#include "preview/view.h"

/* One instance of a piece. */
typedef struct cellar_placed_piece {
    cellar_gpu_splats *piece;
    cellar_gpu_splats *bands[CELLAR_MAX_HARMONIC_DEGREE];
    uint32_t degree;
    uint64_t first; /* The scene's splats are numbered piece by piece. */
    uint64_t entity;
    cellar_cell_id cell;
    double transform[12]; /* From the piece to the world. */
    uint8_t tint[4];      /* These two: as in preview/dress.h. */
    float thresholds[2];
} cellar_placed_piece;

typedef struct cellar_splat_scene {
    cellar_placed_piece *pieces;
    uint32_t piece_count;
    uint64_t splat_count;
} cellar_splat_scene;

/* With no `look`, it is just the cut, as it is. */
cellar_splat_scene *cellar_splat_scene_new(const cellar_world *world, const cellar_look *look);
cellar_splat_scene *cellar_splat_scene_ref(cellar_splat_scene *scene);
void cellar_splat_scene_unref(cellar_splat_scene *scene);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(cellar_splat_scene, cellar_splat_scene_unref)

/* Whether each number stands for the same splat in both, so that one order can draw either. */
bool cellar_splat_scenes_match(const cellar_splat_scene *a, const cellar_splat_scene *b);

/* The box around its splats, each taken `sigmas` standard deviations wide. */
cellar_outline cellar_placed_piece_outline(const cellar_placed_piece *placed, double sigmas);

bool cellar_placed_piece_is_seen(const cellar_placed_piece *placed, const cellar_view *view);

/* From a record's position, in steps, to the world less `eye`. */
void cellar_placed_piece_from_steps(const cellar_placed_piece *placed, const double eye[3],
                                    double out[12]);

#endif
