/* Reads every format but glTF 2, through assimp. */
#ifndef CELLAR_COOK_IMPORT_ASSIMP_READER_H
#define CELLAR_COOK_IMPORT_ASSIMP_READER_H

#include "cook/import/scene_draft.h"

/* Errors go to the job. */
void cellar_assimp_read(cellar_scene_draft *draft, GBytes *content);

#endif
