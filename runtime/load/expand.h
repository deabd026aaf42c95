/* Textures as RGBA8, for a GPU without block compression. Their blobs are given their expanded
 * sizes when a manifest is read, so the budget and the planner need know nothing of it. */
#ifndef CELLAR_RUNTIME_LOAD_EXPAND_H
#define CELLAR_RUNTIME_LOAD_EXPAND_H

#include "formats/manifest.h"
#include "formats/texture.h"

/* The manifest is a view of memory that may be written. */
void cellar_expand_resize_blobs(const cellar_manifest *manifest);

/* Whether the blob was resized. No manifest can say so by itself. */
bool cellar_expand_is_due(const cellar_blob_record *blob);

/* `texels` holds the blob's decoded_bytes; *out points into it. */
cellar_format_status cellar_expand_mips(const cellar_blob_record *blob, const void *payload,
                                        uint8_t *texels, cellar_mips_view *out);

#endif
