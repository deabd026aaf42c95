/* Prepares a text STL file for assimp, keeping its points. */
#ifndef CELLAR_COOK_IMPORT_ASSIMP_STL_TEXT_H
#define CELLAR_COOK_IMPORT_ASSIMP_STL_TEXT_H

#include "cook/import/job.h"

/* Fills `points`: see points.h. The caller owns the result, which is `content` itself for a binary
 * file. Errors go to the job. */
GBytes *cellar_stl_prepare(cellar_import_job *job, GBytes *content, GArray *points);

#endif
