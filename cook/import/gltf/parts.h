/* The parts of a glTF. Each is added to the draft when it is first asked for. */
#ifndef CELLAR_COOK_IMPORT_GLTF_PARTS_H
#define CELLAR_COOK_IMPORT_GLTF_PARTS_H

#include "cook/import/gltf/document.h"

/* The draft's default material, if `material` is absent. */
uint32_t cellar_gltf_import_material(cellar_gltf_item material);

cellar_scene_draft_mesh cellar_gltf_import_mesh(cellar_gltf_item mesh);

/* The nodes of the default scene, with all that they use. */
void cellar_gltf_import_scene(cellar_gltf_source *gltf);

#endif
