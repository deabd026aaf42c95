/* The files in a zipped capture. */
#ifndef CELLAR_COOK_IMPORT_SPLATS_ZIP_ARCHIVE_H
#define CELLAR_COOK_IMPORT_SPLATS_ZIP_ARCHIVE_H

#include "cook/import/splats/reading.h"

typedef struct cellar_zip_archive cellar_zip_archive;

cellar_zip_archive *cellar_zip_archive_open(const cellar_capture_reading *reading, GError **error);
void cellar_zip_archive_free(cellar_zip_archive *archive);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(cellar_zip_archive, cellar_zip_archive_free)

/* The first file of this name in any of its folders, since people zip folders too. */
GBytes *cellar_zip_archive_read(cellar_zip_archive *archive, const char *name, uint32_t max_bytes,
                                GError **error);

#endif
