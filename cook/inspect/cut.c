#include "cook/inspect/cut.h"

#include "cook/world/report.h"
#include "formats/hash.h"

#include <string.h>

uint32_t cellar_cut_level_count(const cellar_manifest *manifest) {
    uint32_t highest = 0;
    for (uint32_t i = 0; i < manifest->cell_count; i++) {
        highest = MAX(highest, manifest->cells[i].level);
    }
    return highest + 1;
}

GArray *cellar_cut_at_level(const cellar_manifest *manifest, uint32_t level) {
    GArray *cut = g_array_new(FALSE, FALSE, sizeof(uint32_t));
    for (uint32_t i = 0; i < manifest->cell_count; i++) {
        const cellar_cell_record *cell = &manifest->cells[i];
        const bool parent_will_do =
            cell->parent != CELLAR_NO_INDEX && manifest->cells[cell->parent].level <= level;
        if (cell->level <= level && !parent_will_do) {
            g_array_append_val(cut, i);
        }
    }
    return cut;
}

GArray *cellar_cut_of_ids(const cellar_manifest *manifest, GHashTable *ids) {
    GArray *cut = g_array_new(FALSE, FALSE, sizeof(uint32_t));
    for (uint32_t i = 0; i < manifest->cell_count; i++) {
        if (g_hash_table_contains(ids, &manifest->cells[i].id)) {
            g_array_append_val(cut, i);
        }
    }
    return cut;
}

static uint64_t id_of_listed(const char *line) {
    guint64 id = 0;
    if (g_str_has_prefix(line, "0x") &&
        g_ascii_string_to_unsigned(line + strlen("0x"), 16, 0, G_MAXUINT64, &id, NULL)) {
        return id;
    }
    return cellar_hash_name(line, strlen(line));
}

GArray *cellar_cut_of_list(const cellar_manifest *manifest, const char *list, const char *source,
                           GError **error) {
    g_autoptr(GHashTable) known = g_hash_table_new(g_int64_hash, g_int64_equal);
    for (uint32_t i = 0; i < manifest->cell_count; i++) {
        g_hash_table_add(known, (gpointer)&manifest->cells[i].id);
    }

    g_autoptr(GHashTable) listed = g_hash_table_new(g_int64_hash, g_int64_equal);
    g_auto(GStrv) lines = g_strsplit(list, "\n", 0);
    for (guint i = 0; lines[i] != NULL; i++) {
        const char *line = g_strchomp(lines[i]);
        if (line[0] == '\0') {
            continue;
        }
        const uint64_t id = id_of_listed(line);
        gpointer key = g_hash_table_lookup(known, &id);
        if (key == NULL) {
            g_autofree char *name = g_utf8_make_valid(line, -1);
            g_set_error(error, CELLAR_COOK_ERROR, CELLAR_COOK_ERROR_BAD_INPUT,
                        "%s:%u: the world, as it is cooked now, has no cell \"%s\"; "
                        "`cellar inspect --cells` lists them",
                        source, i + 1, name);
            return NULL;
        }
        g_hash_table_add(listed, key);
    }

    if (g_hash_table_size(listed) == 0) {
        g_set_error(error, CELLAR_COOK_ERROR, CELLAR_COOK_ERROR_BAD_INPUT,
                    "%s names no cell; give one a line", source);
        return NULL;
    }
    return cellar_cut_of_ids(manifest, listed);
}

bool *cellar_cut_blobs(const cellar_manifest *manifest, const GArray *cut) {
    bool *is_needed = g_new0(bool, manifest->blob_count);
    for (guint i = 0; i < cut->len; i++) {
        const cellar_range closure = manifest->cells[g_array_index(cut, uint32_t, i)].closure;
        for (uint32_t k = 0; k < closure.count; k++) {
            is_needed[manifest->indices[closure.first + k]] = true;
        }
    }
    return is_needed;
}

cellar_cut_totals cellar_cut_measure(const cellar_manifest *manifest, const GArray *cut) {
    cellar_cut_totals totals = {.cells = cut->len};
    for (guint i = 0; i < cut->len; i++) {
        const cellar_cell_record *cell = &manifest->cells[g_array_index(cut, uint32_t, i)];
        totals.triangles += cell->triangles;
        totals.splats += cell->splats;
        totals.error_m = MAX(totals.error_m, cell->error_m);
    }

    g_autofree bool *is_needed = cellar_cut_blobs(manifest, cut);
    for (uint32_t blob = 0; blob < manifest->blob_count; blob++) {
        totals.bytes += is_needed[blob] ? manifest->blobs[blob].decoded_bytes : 0;
    }
    return totals;
}

uint64_t cellar_closure_bytes(const cellar_manifest *manifest, cellar_range list) {
    uint64_t bytes = 0;
    for (uint32_t i = 0; i < list.count; i++) {
        bytes += manifest->blobs[manifest->indices[list.first + i]].decoded_bytes;
    }
    return bytes;
}
