/* Coordinates kept from assimp, whose floats would put surveyed points centimetres off.
 *
 * They are read as doubles, into an array with 3 to a point. In the file that assimp gets, each
 * vertex has a stand-in that spells its number, by which the point is looked up again. */
#ifndef CELLAR_COOK_IMPORT_ASSIMP_POINTS_H
#define CELLAR_COOK_IMPORT_ASSIMP_POINTS_H

#include <glib.h>

/* Whole numbers that a float holds exactly. */
typedef struct cellar_stand_in {
    unsigned at[3];
} cellar_stand_in;

cellar_stand_in cellar_points_add(GArray *points, const double point[3]);

/* The point that assimp's x and y stand for, or NULL if there is none. */
const double *cellar_points_find(const GArray *points, float x, float y);

#endif
