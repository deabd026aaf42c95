/* Turns a draft's hierarchy into the scene's flat list, giving each node its id and role. */
#ifndef CELLAR_COOK_IMPORT_FLATTEN_H
#define CELLAR_COOK_IMPORT_FLATTEN_H

#include "cook/import/scene_draft.h"

/* An array of cellar_scene_node, as stored, which the caller owns. Errors go to the job. */
GArray *cellar_scene_draft_flatten(cellar_scene_draft *draft);

#endif
