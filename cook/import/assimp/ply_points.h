/* Prepares a PLY file for assimp, keeping its points where they are text or doubles. */
#ifndef CELLAR_COOK_IMPORT_ASSIMP_PLY_POINTS_H
#define CELLAR_COOK_IMPORT_ASSIMP_PLY_POINTS_H

#include "cook/import/job.h"

/* Fills `points`: see points.h. The caller owns the result, which is `content` itself if there is
 * nothing to keep. Errors go to the job. */
GBytes *cellar_ply_prepare(cellar_import_job *job, GBytes *content, GArray *points);

#endif
