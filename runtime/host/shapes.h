/* A blob's collision shape in the host's hands: what is set aside for it, its making and its end.
 */
#ifndef CELLAR_RUNTIME_HOST_SHAPES_H
#define CELLAR_RUNTIME_HOST_SHAPES_H

#include "runtime/load/content.h"
#include "runtime/load/origins.h"

bool cellar_host_takes_collision(const cellar_host *host);

/* Copies `given`, which may be NULL, and fills in the defaults. False if it passes a limit. */
bool cellar_shape_allowance_read(const cellar_shape_allowance *given, cellar_shape_allowance *out);

/* Whether the blob holds a shape, and the host takes it. */
bool cellar_blob_is_shape(const cellar_origin *origin, const cellar_blob_record *blob);

/* Whether it serves only collision, and the host takes none: it is never read. */
bool cellar_blob_is_unwanted(const cellar_origin *origin, const cellar_blob_record *blob);

/* What the host's own shape may take. 0 for any other blob. */
uint64_t cellar_shape_allowed_bytes(const cellar_origin *origin, const cellar_blob_record *blob);

/* The host's turns with a shape: on a worker, and then in the frame. False if it refuses. */
bool cellar_shape_build(const cellar_origin *origin, const cellar_blob_record *blob,
                        cellar_content *content);
bool cellar_shape_upload(const cellar_origin *origin, const cellar_blob_record *blob,
                         cellar_content *content);

/* Has the host free what it made of this content, if anything. In the frame. */
void cellar_shape_discard(const cellar_origin *origin, cellar_content *content);

#endif
