/* Affine transforms in doubles, which cglm lacks. */
#ifndef CELLAR_COOK_IMPORT_MATRIX_H
#define CELLAR_COOK_IMPORT_MATRIX_H

#include "cook/import/scene.h"

cellar_scene_matrix cellar_scene_matrix_identity(void);
cellar_scene_matrix cellar_scene_matrix_translation(const double offset[3]);

/* Scales, rotates by a quaternion (x, y, z, w) of any length, then translates. */
cellar_scene_matrix cellar_scene_matrix_compose(const double translation[3],
                                                const double rotation[4], const double scale[3]);

/* Applies `inner` first. */
cellar_scene_matrix cellar_scene_matrix_multiply(const cellar_scene_matrix *outer,
                                                 const cellar_scene_matrix *inner);

#endif
