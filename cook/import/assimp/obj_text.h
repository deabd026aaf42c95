/* Prepares an OBJ file for assimp, whose floats would put surveyed points centimetres off.
 *
 * The coordinates are read here, as doubles. In the text that assimp gets, each vertex has its
 * number in their place, by which they are looked up again. */
#ifndef CELLAR_COOK_IMPORT_ASSIMP_OBJ_TEXT_H
#define CELLAR_COOK_IMPORT_ASSIMP_OBJ_TEXT_H

#include "cook/import/job.h"

/* Appends 3 doubles a vertex to `points`. The caller owns the text. Errors go to the job. */
GBytes *cellar_obj_prepare(cellar_import_job *job, GBytes *content, GArray *points);

/* The point that assimp's x and y stand for, or NULL if there is none. */
const double *cellar_obj_find_point(const GArray *points, float x, float y);

#endif
