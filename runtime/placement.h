/* Where the cooked world stands in the game's space. All that is inside the runtime stays in the
 * cooked world's own; the public functions convert on the way in and out. */
#ifndef CELLAR_RUNTIME_PLACEMENT_H
#define CELLAR_RUNTIME_PLACEMENT_H

#include <stdbool.h>

enum { CELLAR_TRANSFORM_VALUES = 12 };

/* Negative if it mirrors. */
double cellar_transform_determinant(const double m[CELLAR_TRANSFORM_VALUES]);

/* Makes the box one that holds what the transform makes of it. */
void cellar_transform_box(const double transform[CELLAR_TRANSFORM_VALUES], double min[3],
                          double max[3]);

typedef struct cellar_world_placement {
    double matrix[CELLAR_TRANSFORM_VALUES];
    double scale;
    bool is_identity;
} cellar_world_placement;

/* All zeros are the identity. False unless the matrix only moves, turns and scales evenly: under
 * any other, a range would be no sphere and an error no length. */
bool cellar_placement_make(const double matrix[CELLAR_TRANSFORM_VALUES],
                           cellar_world_placement *out);

bool cellar_placement_equals(const cellar_world_placement *a, const cellar_world_placement *b);

/* From the game's space. A vector is a difference of points. */
void cellar_placement_point_in(const cellar_world_placement *placement, const double point[3],
                               double out[3]);
void cellar_placement_vector_in(const cellar_world_placement *placement, const double vector[3],
                                double out[3]);

/* The same, in place. */
void cellar_placement_transform_in(const cellar_world_placement *placement,
                                   double transform[CELLAR_TRANSFORM_VALUES]);

/* To the game's space. */
void cellar_placement_point_out(const cellar_world_placement *placement, const double point[3],
                                double out[3]);

/* The same, in place. */
void cellar_placement_box_out(const cellar_world_placement *placement, double min[3],
                              double max[3]);
void cellar_placement_transform_out(const cellar_world_placement *placement,
                                    double transform[CELLAR_TRANSFORM_VALUES]);

/* Whether the world's Y is still the game's. */
bool cellar_placement_is_upright(const cellar_world_placement *placement);

#endif
