#include "cook/farm/ledger.h"

#include "cook/world/source_path.h"

#include <glib/gstdio.h>
#include <inttypes.h>
#include <string.h>

#define OF "-of-"

/* A small edit since the shards ran is no news. */
static const double LEAST_FOUND_SHARE = 0.9;

static char *ledger_folder(const char *cache, const char *source) {
    char name[CELLAR_HASH_TEXT_BYTES];
    cellar_hash_format(cellar_source_hash_place(source), name);
    return g_build_filename(cache, "shards", name, NULL);
}

void cellar_ledger_record(const char *cache, const char *source, cellar_shard shard,
                          uint64_t cells) {
    g_autofree char *folder = ledger_folder(cache, source);
    g_autofree char *path = g_strdup_printf("%s/%u" OF "%u", folder, shard.index + 1, shard.count);
    g_autofree char *text = g_strdup_printf("%" PRIu64, cells);
    g_mkdir_with_parents(folder, 0777);
    g_file_set_contents_full(path, text, -1, G_FILE_SET_CONTENTS_NONE, 0666, NULL);
}

/* Adds a record to the sum for its number of shards, and removes it. */
static void take_record(const char *folder, const char *name, uint64_t *sums) {
    const char *of = strstr(name, OF);
    guint64 count = 0;
    if (of == NULL ||
        !g_ascii_string_to_unsigned(of + strlen(OF), 10, 1, CELLAR_MAX_SHARDS, &count, NULL)) {
        return;
    }
    g_autofree char *path = g_build_filename(folder, name, NULL);
    g_autofree char *text = NULL;
    guint64 cells = 0;
    if (g_file_get_contents(path, &text, NULL, NULL) &&
        g_ascii_string_to_unsigned(text, 10, 0, UINT32_MAX, &cells, NULL)) {
        sums[count - 1] += cells;
    }
    g_unlink(path);
}

char *cellar_ledger_settle(const char *cache, const char *source, uint64_t reused_cells) {
    g_autofree char *folder = ledger_folder(cache, source);
    g_autoptr(GDir) listing = g_dir_open(folder, 0, NULL);
    if (listing == NULL) {
        return NULL;
    }
    uint64_t sums[CELLAR_MAX_SHARDS] = {0};
    const char *name = g_dir_read_name(listing);
    for (; name != NULL; name = g_dir_read_name(listing)) {
        take_record(folder, name, sums);
    }
    g_rmdir(folder);

    /* Farms of different sizes have built the same cells. */
    uint64_t promised = 0;
    for (size_t i = 0; i < G_N_ELEMENTS(sums); i++) {
        promised = MAX(promised, sums[i]);
    }
    if ((double)reused_cells >= LEAST_FOUND_SHARE * (double)promised) {
        return NULL;
    }
    return g_strdup_printf("%s: shards left %" PRIu64 " cells here, but only %" PRIu64
                           " were of use, so this cook built the rest again; if another cook "
                           "pruned them, raise its --cache-size; else give the shards the same "
                           "sources, options and build of Cellar",
                           cache, promised, reused_cells);
}
