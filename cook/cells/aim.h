/* How coarse a parent should be. */
#ifndef CELLAR_COOK_CELLS_AIM_H
#define CELLAR_COOK_CELLS_AIM_H

#include <stdint.h>

typedef struct cellar_aim {
    double least_error_m; /* Its floor. Above 0. */
    double error_limit_m; /* It stops short of `count` here, unless it is too full. */
    double width_m;       /* Of its content: at this error nothing can get any coarser. */
    uint64_t count;       /* Of triangles, or of splats. */
    uint64_t max_count;   /* With more it is too full. */
} cellar_aim;

/* The count at an error. It never rises with it, or hardly. */
typedef uint64_t (*cellar_cost_func)(const void *data, double error_m);

/* The least error that meets the aim, to within a few percent. */
double cellar_aim_find_error(const cellar_aim *aim, cellar_cost_func cost, const void *data);

#endif
