/* Square grids laid over the world, which is centred on the origin. Rows run along +Z. */
#ifndef CELLAR_COOK_SAMPLE_RASTER_H
#define CELLAR_COOK_SAMPLE_RASTER_H

#include "cook/sample/maths.h"

/* A number at each sample; the outer samples lie on the world's edge. */
typedef struct cellar_raster {
    int side;
    double size_m;
    float *values; /* Freed with g_free(). */
} cellar_raster;

/* A colour for each texel; the outer texels end on the world's edge. */
typedef struct cellar_painting {
    int side;
    double size_m;
    uint8_t *texels; /* RGB. Freed with g_free(). */
} cellar_painting;

/* A spot whose strength is full within `core_m` of its centre and gone at `edge_m`. */
typedef struct cellar_brush {
    cellar_xz centre;
    double core_m;
    double edge_m;
    double strength;
} cellar_brush;

/* Both are called from several threads at once. */
typedef double cellar_raster_rule(cellar_xz at, const void *context);
typedef cellar_rgb cellar_painting_rule(cellar_xz at, const void *context);

cellar_raster cellar_raster_make(int side, double size_m, cellar_raster_rule *rule,
                                 const void *context);

/* Interpolated; past the edge, the edge's value. */
double cellar_raster_at(const cellar_raster *raster, cellar_xz at);

/* The change per metre along X and Z, measured `reach_m` to each side. */
cellar_xz cellar_raster_gradient(const cellar_raster *raster, cellar_xz at, double reach_m);

void cellar_raster_dab(cellar_raster *raster, cellar_brush brush, double value);

cellar_painting cellar_painting_make(int side, double size_m, cellar_painting_rule *rule,
                                     const void *context);
void cellar_painting_dab(cellar_painting *canvas, cellar_brush brush, cellar_rgb colour);

#endif
