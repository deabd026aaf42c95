/* Prepares an OBJ file for assimp: checks its lines, finds its .mtl files and keeps its points. */
#ifndef CELLAR_COOK_IMPORT_ASSIMP_OBJ_TEXT_H
#define CELLAR_COOK_IMPORT_ASSIMP_OBJ_TEXT_H

#include "cook/import/job.h"

/* Fills `points`: see points.h. The caller owns the text. Errors go to the job. */
GBytes *cellar_obj_prepare(cellar_import_job *job, GBytes *content, GArray *points);

#endif
