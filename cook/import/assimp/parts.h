/* The parts of a scene that assimp has read. Each is added to the draft when first asked for. */
#ifndef CELLAR_COOK_IMPORT_ASSIMP_PARTS_H
#define CELLAR_COOK_IMPORT_ASSIMP_PARTS_H

#include "cook/import/scene_draft.h"

#include <assimp/scene.h>

typedef struct cellar_assimp {
    cellar_scene_draft *draft;
    cellar_import_job *job;
    const struct aiScene *scene;
    const GArray *points;      /* See points.h. Empty if assimp has the coordinates themselves. */
    const GArray *mtl_maps;    /* See mtl_text.h. NULL for other formats than OBJ. */
    GHashTable *merged_images; /* From the names of two maps to their one image. */
    GHashTable *materials;     /* From an aiMaterial to its index in the draft. */
    GHashTable *meshes; /* From a node's list of meshes, as GBytes, to a cellar_scene_draft_mesh. */
} cellar_assimp;

uint32_t cellar_assimp_import_material(cellar_assimp *model, uint32_t index);

/* All the meshes of a node, as one. */
cellar_scene_draft_mesh cellar_assimp_import_mesh(cellar_assimp *model, const struct aiNode *node);

void cellar_assimp_import_nodes(cellar_assimp *model);

#endif
