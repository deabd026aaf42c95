/* Finds the drawn surface that a ray meets first. The meshes are only on the GPU, so every call
 * needs the GL context, and leaves another framebuffer bound. */
#ifndef CELLAR_PREVIEW_PICK_H
#define CELLAR_PREVIEW_PICK_H

#include <cellar.h>

typedef struct cellar_hit {
    double position[3];
    uint64_t entity; /* 0 for terrain and proxies. */
    cellar_cell_id cell;
} cellar_hit;

typedef struct cellar_picker cellar_picker;

cellar_picker *cellar_picker_new(void);
void cellar_picker_free(cellar_picker *picker);

/* Casts at one of each kind of surface, so that the driver compiles its shaders now and not on a
 * click. Call it with each picture. */
void cellar_picker_warm_up(cellar_picker *picker, const cellar_world *world);

/* Like the eye, the ray passes through the backs of faces, the holes of cut-outs and splats that
 * hide little. `direction` has any length above zero. False if it meets nothing. */
bool cellar_picker_cast(cellar_picker *picker, const cellar_world *world, const double origin[3],
                        const double direction[3], cellar_hit *out);

#endif
