/* The items that one file has in one region. A strand knows enough about itself to cross a split
 * whole, so the files far from an edit cost nothing but their number. */
#ifndef CELLAR_COOK_PARTITION_STRAND_H
#define CELLAR_COOK_PARTITION_STRAND_H

#include "cook/partition/items.h"

typedef struct cellar_census {
    cellar_bounds anchors;
    uint64_t triangles; /* A big model's are in its own cells, and count in neither. */
    size_t drawn;
    uint64_t splats; /* Of a big capture its top's, since sibling tops load together. */
    size_t captures;
    size_t items;
} cellar_census;

typedef struct cellar_strand {
    cellar_items items; /* Borrowed, and never empty. */
    uint64_t edition;   /* Stands for all the items of its file. */
    cellar_census census;
} cellar_strand;

/* A yes-or-no question about an item. */
typedef struct cellar_divide {
    int axis; /* Or -1 to ask about a bit of its id. */
    double size_m;
    int64_t first_high_line;
    uint64_t id_bit;
} cellar_divide;

static inline int64_t cellar_grid_line(double metres, double size_m) {
    return (int64_t)floor(metres / size_m);
}

cellar_strand cellar_strand_make(cellar_items items, uint64_t edition);

/* An empty array of cellar_strand, which the functions below take. */
GArray *cellar_strands_new(void);

cellar_census cellar_strands_census(const GArray *strands);

/* Makes two new arrays, the low side's first. It reorders the items within their strands. */
void cellar_strands_part(const GArray *strands, cellar_divide by, GArray *out[2]);

/* All their items, in a list to be freed with g_free(). */
cellar_items cellar_strands_list(const GArray *strands);

#endif
