#include "cook/world/edit/authored.h"

#include "cook/world/edit/files.h"
#include "cook/world/placements.h"
#include "cook/world/records.h"
#include "cook/world/source_path.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

typedef struct authored_file {
    const cellar_source_file *source;
    const cellar_source_layer *layer;
    cellar_hash hash;
    GBytes *bytes;       /* NULL if it could not be read. */
    cellar_table *table; /* May be NULL. */
    bool has_errors;
    double low[2]; /* Of its rows, along X and Z. */
    double high[2];
} authored_file;

typedef struct entry {
    uint64_t entity;
    uint32_t file;
    uint32_t line;
    size_t offset;
} entry;

struct cellar_authored {
    char *path;
    cellar_hash hash;
    cellar_source_world *world;
    cellar_report *report; /* Only counted. */
    GArray *files;
    GArray *entries; /* By entity. */
    GArray *markers;
};

static void clear_file(gpointer data) {
    authored_file *file = data;
    cellar_table_free(file->table);
    g_clear_pointer(&file->bytes, g_bytes_unref);
}

void cellar_authored_free(cellar_authored *authored) {
    g_array_unref(authored->markers);
    g_array_unref(authored->entries);
    g_array_unref(authored->files);
    cellar_report_free(authored->report);
    g_clear_pointer(&authored->world, cellar_source_world_free);
    g_free(authored->path);
    g_free(authored);
}

static cellar_placements *add_file(cellar_authored *authored, const cellar_source_layer *layer,
                                   const cellar_source_file *source) {
    const size_t earlier_errors = cellar_report_count(authored->report, CELLAR_SEVERITY_ERROR);
    authored_file file = {.source = source, .layer = layer};
    file.bytes = cellar_text_file_read(source->path, source->name, &file.hash, NULL);
    size_t size = 0;
    const void *bytes = file.bytes != NULL ? g_bytes_get_data(file.bytes, &size) : NULL;
    file.table = cellar_placements_open_table(bytes, size, source->name, authored->report);
    if (file.table != NULL) {
        /* Now, since it may read the whole file. */
        cellar_table_find_dialect(file.table);
    }
    cellar_placements *rows =
        cellar_placements_parse(bytes, size, source->name, authored->world, authored->report);
    file.has_errors = file.table == NULL ||
                      cellar_report_count(authored->report, CELLAR_SEVERITY_ERROR) > earlier_errors;
    g_array_append_val(authored->files, file);
    return rows;
}

static void index_rows(cellar_authored *authored, uint32_t index, const cellar_placements *rows) {
    authored_file *file = &g_array_index(authored->files, authored_file, index);
    size_t size = 0;
    const char *text =
        file->table != NULL ? g_bytes_get_data(cellar_table_source(file->table), &size) : "";
    cellar_text_place place = {.line = 1};
    for (size_t i = 0; i < rows->count; i++) {
        const cellar_placement *row = &rows->rows[i];
        while (place.line < row->line) {
            size_t end_offset = 0;
            place = cellar_text_next_line(text, size, place, &end_offset);
        }
        const entry found = {row->entity, index, row->line, place.offset};
        g_array_append_val(authored->entries, found);

        for (size_t k = 0; k < 2; k++) {
            const double metres = row->position[2 * k];
            file->low[k] = i == 0 ? metres : fmin(file->low[k], metres);
            file->high[k] = i == 0 ? metres : fmax(file->high[k], metres);
        }
        if (row->asset == CELLAR_WORLD_NO_ASSET) {
            const cellar_marker marker = {row->entity,
                                          {row->position[0], row->position[1], row->position[2]}};
            g_array_append_val(authored->markers, marker);
        }
    }
}

static int compare_entries(const void *a, const void *b) {
    const uint64_t first = ((const entry *)a)->entity;
    const uint64_t second = ((const entry *)b)->entity;
    return (first > second) - (first < second);
}

static void load_files(cellar_authored *authored) {
    const cellar_source_world *world = authored->world;
    g_autoptr(GPtrArray) parsed =
        g_ptr_array_new_with_free_func((GDestroyNotify)cellar_placements_free);
    for (uint32_t i = 0; i < world->layer_count; i++) {
        const cellar_source_layer *layer = &world->layers[i];
        for (uint32_t k = 0; k < layer->file_count; k++) {
            g_ptr_array_add(parsed, add_file(authored, layer, &layer->files[k]));
        }
    }

    cellar_placements_identify((cellar_placements **)parsed->pdata, parsed->len, authored->report);
    for (guint i = 0; i < parsed->len; i++) {
        index_rows(authored, i, parsed->pdata[i]);
    }
    g_array_sort(authored->entries, compare_entries);
}

static cellar_source_world *read_world(const char *path, cellar_hash *hash, cellar_report *report,
                                       GError **error) {
    g_autoptr(GBytes) json = cellar_text_file_read(path, path, hash, error);
    if (json == NULL) {
        return NULL;
    }
    cellar_source_world *world = cellar_source_world_parse(g_bytes_get_data(json, NULL),
                                                           g_bytes_get_size(json), path, report);
    if (world == NULL) {
        cellar_report_check(report, error);
    }
    return world;
}

bool cellar_authored_check(const char *source, GError **error) {
    g_autofree char *path = cellar_source_find_file(source);
    cellar_hash hash;
    g_autoptr(cellar_report) report = cellar_report_new();
    g_autoptr(cellar_source_world) world = read_world(path, &hash, report, error);
    return world != NULL;
}

cellar_authored *cellar_authored_load(const char *source, GError **error) {
    g_autoptr(cellar_authored) authored = g_new0(cellar_authored, 1);
    g_autofree char *path = cellar_source_find_file(source);
    authored->path = g_canonicalize_filename(path, NULL);
    authored->report = cellar_report_new();
    authored->files = g_array_new(FALSE, FALSE, sizeof(authored_file));
    g_array_set_clear_func(authored->files, clear_file);
    authored->entries = g_array_new(FALSE, FALSE, sizeof(entry));
    authored->markers = g_array_new(FALSE, FALSE, sizeof(cellar_marker));

    authored->world = read_world(path, &authored->hash, authored->report, error);
    if (authored->world == NULL) {
        return NULL;
    }
    load_files(authored);
    return g_steal_pointer(&authored);
}

const cellar_source_world *cellar_authored_world(const cellar_authored *authored) {
    return authored->world;
}

const char *cellar_authored_path(const cellar_authored *authored) {
    return authored->path;
}

cellar_hash cellar_authored_hash(const cellar_authored *authored) {
    return authored->hash;
}

static cellar_hash add_to_digest(cellar_hash digest, const char *name, cellar_hash content) {
    const cellar_hash parts[] = {digest, cellar_hash_bytes(name, strlen(name)), content};
    return cellar_hash_bytes(parts, sizeof(parts));
}

cellar_hash cellar_authored_digest(const cellar_authored *authored) {
    cellar_hash digest = authored->hash;
    for (guint i = 0; i < authored->files->len; i++) {
        const authored_file *file = &g_array_index(authored->files, authored_file, i);
        digest = add_to_digest(digest, file->source->name, file->hash);
    }
    return digest;
}

cellar_hash cellar_authored_digest_now(const char *source) {
    g_autofree char *path = cellar_source_find_file(source);
    cellar_hash digest = {0};
    g_autoptr(cellar_report) report = cellar_report_new();
    g_autoptr(cellar_source_world) world = read_world(path, &digest, report, NULL);
    for (uint32_t i = 0; world != NULL && i < world->layer_count; i++) {
        for (uint32_t k = 0; k < world->layers[i].file_count; k++) {
            const cellar_source_file *file = &world->layers[i].files[k];
            cellar_hash content = {0};
            g_bytes_unref(cellar_text_file_read(file->path, file->name, &content, NULL));
            digest = add_to_digest(digest, file->name, content);
        }
    }
    return digest;
}

const GArray *cellar_authored_markers(const cellar_authored *authored) {
    return authored->markers;
}

static const entry *find_entry(const cellar_authored *authored, uint64_t entity) {
    const GArray *entries = authored->entries;
    const entry wanted = {.entity = entity};
    return entries->len > 0
               ? bsearch(&wanted, entries->data, entries->len, sizeof(entry), compare_entries)
               : NULL;
}

uint32_t cellar_authored_line(const cellar_authored *authored, uint64_t entity) {
    const entry *found = find_entry(authored, entity);
    return found != NULL ? found->line : 0;
}

static const char *cell_text(const cellar_table *table, const char *column) {
    return cellar_table_text(table, cellar_table_find_column(table, column));
}

cellar_row *cellar_authored_find(cellar_authored *authored, uint64_t entity) {
    const entry *found = find_entry(authored, entity);
    if (found == NULL) {
        return NULL;
    }
    const authored_file *file = &g_array_index(authored->files, authored_file, found->file);
    cellar_table *table = file->table;
    cellar_table_seek(table, found->offset, found->line);
    cellar_table_next(table);

    /* A spelled entity is no name: saving adds and removes it as needed. */
    const char *id = cell_text(table, "id");
    const char *asset = cell_text(table, "asset");
    const bool is_nameless = asset[0] != '\0' && cellar_hash_is_spelled(id, strlen(id));
    cellar_row *row = cellar_row_new(file->source->name, is_nameless ? "" : id, asset);
    row->entity = entity;

    const cellar_row_pose_reader pose =
        cellar_row_pose_reader_make(table, file->source->name, authored->report);
    cellar_row_pose_reader_read(&pose, &row->pose);
    for (int column = 0; column < cellar_table_column_count(table); column++) {
        cellar_row_set_property(row, cellar_table_column_name(table, column),
                                cellar_table_value(table, column), NULL);
    }
    return row;
}

/* Among the files whose rows are all around it, the one with the smallest spread wins. */
static double remoteness_m(const authored_file *file, const double position[3]) {
    double outside_m = 0;
    double spread_m = 0;
    for (size_t k = 0; k < 2; k++) {
        outside_m += fmax(0, fmax(file->low[k] - position[2 * k], position[2 * k] - file->high[k]));
        spread_m += file->high[k] - file->low[k];
    }
    return outside_m + spread_m / CELLAR_WORLD_MAX_COORDINATE_M;
}

const char *cellar_authored_file_near(const cellar_authored *authored, const double position[3]) {
    const char *best = NULL;
    double best_m = INFINITY;
    for (guint i = 0; i < authored->files->len; i++) {
        const authored_file *file = &g_array_index(authored->files, authored_file, i);
        /* What is placed by hand should reach the game, if any layer lets it. */
        const double scenery_m = file->layer->entities ? 0 : 8 * CELLAR_WORLD_MAX_COORDINATE_M;
        const double metres = remoteness_m(file, position) + scenery_m;
        if (file->table != NULL && file->layer->stream == CELLAR_SOURCE_STREAM_GRID &&
            metres < best_m) {
            best = file->source->name;
            best_m = metres;
        }
    }
    return best;
}

static const authored_file *find_file(const cellar_authored *authored, const char *name) {
    for (guint i = 0; i < authored->files->len; i++) {
        const authored_file *file = &g_array_index(authored->files, authored_file, i);
        if (strcmp(file->source->name, name) == 0) {
            return file;
        }
    }
    return NULL;
}

const char *cellar_authored_file(const cellar_authored *authored, const char *name,
                                 cellar_hash *hash) {
    const authored_file *file = find_file(authored, name);
    if (file == NULL) {
        return NULL;
    }
    *hash = file->hash;
    return file->source->path;
}

bool cellar_authored_hides(const cellar_authored *authored, const cellar_row *row) {
    if (row == NULL || find_entry(authored, row->entity) != NULL) {
        return false;
    }
    const authored_file *file = find_file(authored, row->file);
    return file != NULL && file->has_errors;
}
