/* The cooked folder. Whatever happens, and whenever, it holds the old world or the new one, whole:
 * paks are written and synced first, the manifest is renamed into place last, and only then are the
 * paks and the base that it no longer names removed. No other file in the folder is touched. */
#ifndef CELLAR_COOK_PACK_OUTPUT_H
#define CELLAR_COOK_PACK_OUTPUT_H

#include "cook/pack/known_paks.h"

typedef struct cellar_output cellar_output;

/* Makes the folder if need be, and waits until no other cook is writing to it. `known` is borrowed.
 */
cellar_output *cellar_output_open(const char *folder, cellar_known_paks *known, GError **error);

/* Unless it was published, this removes all that was added. */
void cellar_output_close(cellar_output *output);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(cellar_output, cellar_output_close)

/* Whether the pak is there and undamaged. Threads: any may call this, and the next, at once. */
bool cellar_output_has_pak(cellar_output *output, const cellar_pak_record *pak);

/* The pak may get its name only when the world is published, and an error may be an earlier one's.
 */
bool cellar_output_add_pak(cellar_output *output, const cellar_pak_record *pak, const void *bytes,
                           GError **error);

/* Gives the manifest that was last published whole, which has this checksum, its name as a base.
 * False if it has been touched since, or if the file system has no hard links. */
bool cellar_output_keep_base(cellar_output *output, cellar_hash checksum);

/* `manifest` may be an amendment to the base that was kept. `paks` are those that the manifest
 * names. A manifest that is there already is left alone. */
bool cellar_output_publish(cellar_output *output, GBytes *manifest, const cellar_pak_record *paks,
                           uint32_t pak_count, GError **error);

#endif
