/* Collision geometry while it is gathered, before it is parted into shapes. */
#ifndef CELLAR_COOK_COLLISION_SOUP_H
#define CELLAR_COOK_COLLISION_SOUP_H

#include "cook/collision/convex.h"
#include "cook/geometry/space.h"
#include "cook/import/scene.h"

/* What is never parted: one triangle, or a whole hull. */
typedef struct cellar_grain {
    uint32_t first_triangle;
    uint32_t triangle_count;
} cellar_grain;

static inline bool cellar_grain_is_hull(cellar_grain grain) {
    return grain.triangle_count > 1;
}

/* A stretch of an array that lives elsewhere. */
typedef struct cellar_grains {
    cellar_grain *at;
    uint32_t count;
} cellar_grains;

typedef struct cellar_soup {
    GArray *points;  /* Of cellar_point. */
    GArray *indices; /* Of uint32_t, 3 a triangle. */
    GArray *grains;  /* Of cellar_grain. */
} cellar_soup;

cellar_soup cellar_soup_make(void);
void cellar_soup_clear(cellar_soup *soup);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(cellar_soup, cellar_soup_clear)

/* Fronts stay fronts under a matrix that mirrors. */
void cellar_soup_add_primitive(cellar_soup *soup, const cellar_scene_primitive *primitive,
                               const cellar_affine *matrix);

/* Adds the hull of all the points of `inside`; if that is flat, its triangles as they are. */
void cellar_soup_add_hull(cellar_soup *soup, const cellar_soup *inside);

cellar_grains cellar_soup_grains(const cellar_soup *soup);
const cellar_point *cellar_soup_corner(const cellar_soup *soup, cellar_grain grain,
                                       uint32_t corner);
cellar_bounds cellar_soup_bounds(const cellar_soup *soup, cellar_grains grains);

/* Reorders the grains into stretches of neighbours, each with no more triangles than a shape holds
 * and, unless it has few, no wider than `max_width`. Returns an array of cellar_grains. */
GArray *cellar_soup_split(const cellar_soup *soup, cellar_grains grains, double max_width);

#endif
