/* Models made of square sheets, whose every value can be told from its position. */
#ifndef CELLAR_TESTS_COOK_HOSTED_MODELS_H
#define CELLAR_TESTS_COOK_HOSTED_MODELS_H

#include "cook/export/gltf_writer.h"

/* It faces up. Its first UVs are (x, z) / 8, in the model's space. */
typedef struct sheet {
    float corner[3];
    float width;
    int quads;    /* Each way. */
    float relief; /* The height of its hills. */
    /* If not 0, it has second UVs: the first, plus (chart, 0). */
    float chart;
    bool mirrors_u;    /* U falls with X. */
    bool has_tangents; /* (0, 0, 1) and left-handed, which is not what its UVs would give. */
} sheet;

void model_add_sheet(cellar_gltf *gltf, sheet shape, uint32_t material);

/* A material with a base colour map. */
cellar_gltf_material model_textured(cellar_gltf *gltf, const char *name);

/* Frees the model. */
void model_save(cellar_gltf *gltf, const char *folder, const char *name);

/* Writes world.json, given with ' for ". */
void model_write_world(const char *folder, const char *json);
void model_write_json(const char *folder, const char *name, const char *json);

#endif
