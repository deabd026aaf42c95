/* A manifest's material as glTF has it. */
#ifndef CELLAR_COOK_EXPORT_MATERIAL_RECORD_H
#define CELLAR_COOK_EXPORT_MATERIAL_RECORD_H

#include "cook/export/gltf_writer.h"
#include "formats/manifest.h"

/* `images` has the file's image for each slot with a texture. The result borrows its texts. */
cellar_gltf_material cellar_material_record_to_gltf(const cellar_manifest *manifest,
                                                    const cellar_material_record *record,
                                                    const uint32_t *images);

/* How many sets of UVs its textures need. */
uint32_t cellar_material_record_uv_sets(const cellar_material_record *material);

#endif
