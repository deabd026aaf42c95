/* One reader for each splat format. Each fills reading->capture, or sets the error. */
#ifndef CELLAR_COOK_IMPORT_SPLATS_READERS_H
#define CELLAR_COOK_IMPORT_SPLATS_READERS_H

#include "cook/import/splats/reading.h"

/* The float PLY of 3DGS and PlayCanvas's compressed one. */
bool cellar_capture_read_ply(cellar_capture_reading *reading, GError **error);

#endif
