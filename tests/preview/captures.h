/* Made-up splat captures, and a slow, plain splatter to judge the pictures of them by. */
#ifndef CELLAR_TESTS_PREVIEW_CAPTURES_H
#define CELLAR_TESTS_PREVIEW_CAPTURES_H

#include "tests/preview/fixtures.h"

#include <stdbool.h>

enum { CAPTURE_MAX_COEFFICIENTS = 15 };

typedef struct capture_splat {
    double position[3];
    double scale[3];
    double rotation[4]; /* w, x, y, z, of length 1. */
    double color[3];
    double opacity;
    double harmonics[CAPTURE_MAX_COEFFICIENTS][3];
} capture_splat;

typedef struct capture {
    int degree;
    bool is_antialiased;
    uint32_t count;
    capture_splat splats[];
} capture;

/* Needles, discs and balls of any colour, up to `size_m` wide, in the cube from -1 to 1. The caller
 * frees it with g_free(). */
capture *capture_new(uint32_t count, double size_m, int degree);

/* Writes every `every`th splat from `first` as FOLDER/NAME, a 3DGS PLY. */
void capture_write(const capture *source, const char *folder, const char *name, uint32_t first,
                   uint32_t every);

/* A new folder, whose world.json places the capture as "capture", unturned, by this CSV. */
const char *capture_world(const capture *source, const char *placements);

typedef struct capture_shot {
    double placement[3][3]; /* Rows, from the capture to the world. */
    double eye[3];          /* It looks at the origin, with a vertical field of 60 degrees. */
    int width;
    int height;
    uint32_t background;
} capture_shot;

/* The caller frees it with g_free(). */
fixture_picture *capture_draw(const capture *source, const capture_shot *shot);

/* The mean difference of a channel, from 0 to 255. */
double capture_difference(const fixture_picture *a, const fixture_picture *b);

#endif
