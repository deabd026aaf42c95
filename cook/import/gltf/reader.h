/* Reads glTF 2.0, as .gltf or .glb. */
#ifndef CELLAR_COOK_IMPORT_GLTF_READER_H
#define CELLAR_COOK_IMPORT_GLTF_READER_H

#include "cook/import/scene_draft.h"

/* False, with nothing done, if the file is for another reader. Errors go to the job. */
bool cellar_gltf_read(cellar_scene_draft *draft, GBytes *content);

#endif
