/* Turns a working mesh into mesh blobs: one for each material, or more if it needs more vertices
 * than 16 bits can number. */
#ifndef CELLAR_COOK_LOD_ENCODE_H
#define CELLAR_COOK_LOD_ENCODE_H

#include "cook/lod/paint.h"
#include "cook/steps/draft.h"

#define CELLAR_PIECES_TAG "PIEC"

/* A mesh blob in a step's product. One of splats has only the first field. */
typedef struct cellar_piece {
    uint32_t blob;
    uint32_t paint;
    uint32_t triangles;
    float length_per_uv[2]; /* For each UV set; infinite where its UVs cover no area. */
} cellar_piece;

/* Blobs that are in no draft yet, so that threads can encode side by side. */
typedef struct cellar_encoded {
    GArray *pieces;
    GPtrArray *blobs;
} cellar_encoded;

/* `palette` may be NULL if all is baked. */
cellar_encoded cellar_encode(const cellar_trimesh *mesh, const cellar_palette *palette);

/* For a baked mesh of decoded levels, whose triangles are in a good order already. */
cellar_encoded cellar_encode_merged(const cellar_trimesh *mesh);

/* Moves the blobs into the draft. Returns their range under CELLAR_PIECES_TAG. */
cellar_range cellar_encoded_commit(cellar_encoded *encoded, cellar_draft *draft);

void cellar_encoded_clear(cellar_encoded *encoded);

#endif
