/* The bytes behind a glTF: side files, data URIs, a .glb's chunk, and meshopt-compressed views. */
#ifndef CELLAR_COOK_IMPORT_GLTF_BUFFERS_H
#define CELLAR_COOK_IMPORT_GLTF_BUFFERS_H

#include "cook/import/gltf/document.h"

/* The decoded bytes of a buffer view, which the document owns. NULL if the job has failed. */
GBytes *cellar_gltf_view_bytes(cellar_gltf_item view);

bool cellar_gltf_is_data_uri(const char *uri);

/* The caller owns the result. NULL fails the job, naming `item`. */
GBytes *cellar_gltf_decode_data_uri(cellar_gltf_item item, const char *uri);

#endif
