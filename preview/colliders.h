/* The colliders that a world has handed over, kept to be looked at. It needs no GL. */
#ifndef CELLAR_PREVIEW_COLLIDERS_H
#define CELLAR_PREVIEW_COLLIDERS_H

#include "preview/marks.h"

#include <cellar.h>

enum {
    CELLAR_MESH_SHAPE_COLOR = 0x3cffb4,
    CELLAR_CONVEX_SHAPE_COLOR = 0xff5ac8,
    CELLAR_HEIGHTS_SHAPE_COLOR = 0xffe14d,
};

typedef struct cellar_colliders cellar_colliders;

/* Free it after the world that it serves has been closed. */
cellar_colliders *cellar_colliders_new(void);
void cellar_colliders_free(cellar_colliders *colliders);

/* Sets the host's callbacks for shapes, which need no `user`, and its allowance. */
void cellar_colliders_take_shapes(cellar_host *host);

/* For the host's callbacks of these names. */
cellar_handle cellar_colliders_add(cellar_colliders *colliders, const cellar_collider *collider);
void cellar_colliders_remove(cellar_colliders *colliders, cellar_handle handle);

/* Adds the edges of the shapes nearest to `eye`, up to what a frame can bear. Hulls go to `inner`,
 * since they lie inside what is drawn and should show through it; the rest go to `on_surfaces`. */
void cellar_colliders_mark(const cellar_colliders *colliders, const double eye[3],
                           cellar_marks *on_surfaces, cellar_marks *inner);

#endif
