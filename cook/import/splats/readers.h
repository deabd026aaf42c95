/* One reader for each splat format. Each fills reading->capture, or sets the error. */
#ifndef CELLAR_COOK_IMPORT_SPLATS_READERS_H
#define CELLAR_COOK_IMPORT_SPLATS_READERS_H

#include "cook/import/splats/reading.h"

/* The float PLY of 3DGS and PlayCanvas's compressed one. */
bool cellar_capture_read_ply(cellar_capture_reading *reading, GError **error);

/* Versions 2 and 3 are one gzip stream, and version 4 is several of Zstandard. */
bool cellar_capture_read_gzip_spz(cellar_capture_reading *reading, GError **error);
bool cellar_capture_read_zstd_spz(cellar_capture_reading *reading, GError **error);

/* The 32-byte records of a .splat. */
bool cellar_capture_read_records(cellar_capture_reading *reading, GError **error);

/* The file is the meta.json, or a zip that holds it. */
bool cellar_capture_read_loose_sog(cellar_capture_reading *reading, GError **error);
bool cellar_capture_read_zipped_sog(cellar_capture_reading *reading, GError **error);

#endif
