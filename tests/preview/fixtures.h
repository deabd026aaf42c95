/* Small worlds to draw, and the pictures of them. Paths last until the test ends. */
#ifndef CELLAR_TESTS_PREVIEW_FIXTURES_H
#define CELLAR_TESTS_PREVIEW_FIXTURES_H

#include "tests/support/support.h"

#include <stdint.h>

/* A glTF whose mesh N is a square from -1 to 1 that faces +Z, with material N. Both arguments are
 * JSON lists; every node is a root. Texture 0 is 64 pixels square: red, green / blue, clear.
 * Texture 1 is a normal map whose top half leans up and whose bottom half leans down. */
const char *fixture_squares(const char *materials, const char *nodes);

/* A world.json with a bumpy bowl 1024 m wide, whose lowest point is at (x_m, 0, 0). */
const char *fixture_bowl(double x_m);

const char *fixture_cook(const char *source);

typedef struct fixture_picture {
    int width;
    int height;
    uint32_t pixels[]; /* 0xRRGGBB, from the top left. */
} fixture_picture;

/* The caller frees it with g_free(). */
fixture_picture *fixture_read_png(const void *bytes, size_t size);

/* `x` and `y` run from 0 to 1. */
uint32_t fixture_pixel(const fixture_picture *picture, double x, double y);

/* The share of the pixels that have exactly this colour. */
double fixture_share(const fixture_picture *picture, uint32_t color);

#endif
