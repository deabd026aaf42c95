/* The grid that cells lie on. It is anchored at the origin and never fitted to the world, and a
 * region splits by its own content alone: that is what keeps an edit local. */
#ifndef CELLAR_COOK_PARTITION_REGION_H
#define CELLAR_COOK_PARTITION_REGION_H

#include "cook/partition/strand.h"

enum { CELLAR_REGION_MAX_PARTS = 4 };

typedef struct cellar_region {
    double width_m; /* The cell size times a power of two. */
    int64_t x;      /* It starts at x * width_m. */
    int64_t z;
    double height_m; /* 0 until it has been split along Y; then it starts at y * height_m. */
    int64_t y;
    /* Items too crowded for the grid to part are parted by their ids: this holds a 1, and then the
     * leading bits that they share. */
    uint64_t id_prefix;
    GArray *strands; /* Owned. */
    cellar_census census;
} cellar_region;

void cellar_region_clear(cellar_region *region);

/* One for each occupied quadrant. Like the next function, it reorders the items within their
 * strands, and the caller clears the regions that it makes. */
uint32_t cellar_region_roots(const GArray *strands, double cell_size_m,
                             cellar_region out[CELLAR_REGION_MAX_PARTS]);

/* Narrows the region for as long as all its items would go to one part. Then it returns 0 for a
 * leaf, or else the two or more parts that are occupied. */
uint32_t cellar_region_split(cellar_region *region, double cell_size_m,
                             cellar_region out[CELLAR_REGION_MAX_PARTS]);

/* Such as "town/128m/3,-2". */
char *cellar_region_name(const cellar_region *region, const char *layer_name);

void cellar_region_origin(const cellar_region *region, double origin[3]);

#endif
