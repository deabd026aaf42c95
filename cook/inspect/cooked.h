/* A cooked folder, as tools read it: blocking, and with no budget.
 *
 * Every error's message gives the file, the cause and the remedy. Threads: once open, it may be
 * read from any number at once. */
#ifndef CELLAR_COOK_INSPECT_COOKED_H
#define CELLAR_COOK_INSPECT_COOKED_H

#include "cook/inspect/content.h"
#include "formats/amendment.h"
#include "formats/manifest.h"

typedef struct cellar_cooked {
    char *folder;
    char *manifest_path;
    void *manifest_file; /* Whole. */
    size_t manifest_bytes;
    cellar_manifest manifest;               /* A view of `manifest_file`. */
    char base_name[CELLAR_BASE_NAME_BYTES]; /* Empty unless `world.cellar` is an amendment. */
    uint64_t stored_bytes;                  /* Of `world.cellar`, and of its base. */
} cellar_cooked;

/* The bytes of the folder's manifest, whole and unchecked. */
GBytes *cellar_cooked_read_manifest_file(const char *folder, GError **error);

/* Reads and checks the manifest, and nothing else. */
cellar_cooked *cellar_cooked_open(const char *folder, GError **error);

/* The same, and makes sure that each pak is there and has its length. */
cellar_cooked *cellar_cooked_open_whole(const char *folder, GError **error);

void cellar_cooked_free(cellar_cooked *cooked);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(cellar_cooked, cellar_cooked_free)

/* A pak's whole file, checked. The caller frees it. */
void *cellar_cooked_read_pak(const cellar_cooked *cooked, uint32_t pak, GError **error);

/* Both fill `out` as cellar_decoded_decode() does: the first from the disk, the second from the
 * blob's bytes in a pak that has been read. */
bool cellar_cooked_read_blob(const cellar_cooked *cooked, uint32_t blob, cellar_decoded *out,
                             GError **error);
bool cellar_cooked_decode_blob(const cellar_cooked *cooked, uint32_t blob, const void *stored,
                               cellar_decoded *out, GError **error);

/* Sets the error for a manifest that disagrees with its blobs or with itself; returns false. */
bool cellar_cooked_contradiction(const cellar_cooked *cooked, GError **error, const char *format,
                                 ...) G_GNUC_PRINTF(3, 4);

#endif
