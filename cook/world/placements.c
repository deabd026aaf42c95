#include "cook/world/placements.h"

#include <string.h>

#include "cook/world/suggest.h"
#include "formats/hash.h"

G_STATIC_ASSERT(sizeof(cellar_placement) == 80);

static const char *const REQUIRED_COLUMNS[] = {"asset", "x", "y", "z", NULL};
static const char RESERVED_PREFIX[] = "cellar_";

/* Other tools' names for turns and sizes. As properties, they would leave things unturned. */
static const char *const FOREIGN_COLUMNS[] = {"rotation", "rot",    "heading", "rx",      "ry",
                                              "rz",       "rot_x",  "rot_y",   "rot_z",   "rotx",
                                              "roty",     "rotz",   "pscale",  "scale_x", "scale_y",
                                              "scale_z",  "scalex", "scaley",  "scalez",  NULL};

/* A row of sums under a table has a label and numbers, just like a marker. */
static const char *const SUMMARY_LABELS[] = {"total",       "totals", "subtotal",
                                             "grand total", "sum",    NULL};

/* The text holds "id\0key\0value\0...\0" for each row. Rows with neither share its first entry. */
enum { EMPTY_TEXT_OFFSET = 0, EMPTY_TEXT_BYTES = 2 };

typedef struct property_column {
    const char *key;
    int column;
} property_column;

typedef struct row_reader {
    const char *name;
    const cellar_source_world *world;
    cellar_report *report;
    cellar_table *table;
    cellar_row_pose_reader pose;
    int id_column;
    int asset_column;
    GArray *properties;      /* property_column, sorted by key. */
    GHashTable *suggestions; /* From an unknown asset's name to the phrase for it. */
    GString *text;
    GString *identity;
} row_reader;

static int compare_keys(gconstpointer a, gconstpointer b) {
    return strcmp(((const property_column *)a)->key, ((const property_column *)b)->key);
}

static void warn_of_foreign_column(const row_reader *reader, const char *key) {
    if (g_strv_contains(FOREIGN_COLUMNS, key)) {
        cellar_report_warning(reader->report, reader->name, cellar_table_line(reader->table),
                              "the column \"%s\" is only a property; to turn or size things, "
                              "use yaw, pitch and roll, and scale or sx, sy and sz",
                              key);
    }
}

bool cellar_placements_is_property(const char *name) {
    return name[0] != '\0' && strcmp(name, "id") != 0 && strcmp(name, "asset") != 0 &&
           !g_strv_contains(CELLAR_POSE_COLUMN_NAMES, name) &&
           !g_str_has_prefix(name, RESERVED_PREFIX);
}

static void find_properties(row_reader *reader) {
    for (int column = 0; column < cellar_table_column_count(reader->table); column++) {
        const char *key = cellar_table_column_name(reader->table, column);
        if (g_str_has_prefix(key, RESERVED_PREFIX)) {
            cellar_report_warning(reader->report, reader->name, cellar_table_line(reader->table),
                                  "the column \"%s\" is ignored, as names that start with \"%s\" "
                                  "are reserved; rename it",
                                  key, RESERVED_PREFIX);
        } else if (cellar_placements_is_property(key)) {
            warn_of_foreign_column(reader, key);
            property_column property = {key, column};
            g_array_append_val(reader->properties, property);
        }
    }
    g_array_sort(reader->properties, compare_keys);
}

/* A search goes through every name, so it is made once, and only for errors that will be shown. */
static const char *suggest_asset(row_reader *reader, const char *name) {
    char *phrase = g_hash_table_lookup(reader->suggestions, name);
    if (phrase == NULL && g_hash_table_size(reader->suggestions) < CELLAR_REPORT_MAX_PER_FILE) {
        phrase = cellar_suggest_phrase(name, cellar_source_world_asset_names(reader->world));
        g_hash_table_insert(reader->suggestions, g_strdup(name), phrase);
    }
    return phrase != NULL && *phrase != '\0' ? phrase : "; add it to the world's \"assets\"";
}

static bool check_marker(const row_reader *reader, uint32_t line) {
    const char *id = cellar_table_text(reader->table, reader->id_column);
    if (*id == '\0') {
        cellar_report_error(reader->report, reader->name, line,
                            "the row has no asset; name one, or give it an id to be a marker");
        return false;
    }

    g_autofree char *lower_id = g_ascii_strdown(id, -1);
    if (g_strv_contains(SUMMARY_LABELS, lower_id)) {
        cellar_report_warning(reader->report, reader->name, line,
                              "\"%s\" becomes a marker; if this is a spreadsheet's row of sums, "
                              "remove it",
                              id);
    }
    return true;
}

static bool read_asset(row_reader *reader, cellar_placement *row) {
    const char *name = cellar_table_text(reader->table, reader->asset_column);
    bool has_id = *cellar_table_text(reader->table, reader->id_column) != '\0';
    row->asset = cellar_source_world_find_asset(reader->world, name);

    if (*name == '\0') {
        return check_marker(reader, row->line);
    }
    if (row->asset == CELLAR_WORLD_NO_ASSET) {
        cellar_report_error(reader->report, reader->name, row->line, "no asset named \"%.200s\"%s",
                            name, suggest_asset(reader, name));
        return false;
    }
    if (!has_id && reader->world->assets[row->asset].dynamic) {
        cellar_report_error(reader->report, reader->name, row->line,
                            "\"%s\" is dynamic, so a game must be able to name it; "
                            "give the row an id",
                            name);
        return false;
    }
    return true;
}

static void append_terminated(GString *string, const char *text) {
    g_string_append_len(string, text, (gssize)strlen(text) + 1);
}

static uint32_t store_text(row_reader *reader) {
    size_t offset = reader->text->len;
    append_terminated(reader->text, cellar_table_text(reader->table, reader->id_column));
    for (guint i = 0; i < reader->properties->len; i++) {
        const property_column *property = &g_array_index(reader->properties, property_column, i);
        const char *value = cellar_table_value(reader->table, property->column);
        if (*value != '\0') {
            append_terminated(reader->text, property->key);
            append_terminated(reader->text, value);
        }
    }
    g_string_append_c(reader->text, '\0');

    if (reader->text->len - offset == EMPTY_TEXT_BYTES) {
        g_string_truncate(reader->text, offset);
        return EMPTY_TEXT_OFFSET;
    }
    return (uint32_t)offset;
}

static const char *find_properties_in(const char *entry, size_t *size) {
    const char *start = entry + strlen(entry) + 1;
    const char *end = start;
    while (*end != '\0') {
        end += strlen(end) + 1;
    }
    *size = (size_t)(end - start);
    return start;
}

/* Saved games hold these ids, so the bytes that are hashed never change. They include a zero, so no
 * `id` can spell them. */
uint64_t cellar_placement_entity_of(const char *asset, const cellar_row_pose *pose,
                                    const char *properties, size_t properties_size,
                                    GString *scratch) {
    G_STATIC_ASSERT(G_BYTE_ORDER == G_LITTLE_ENDIAN);
    g_string_truncate(scratch, 0);
    append_terminated(scratch, asset);
    g_string_append_len(scratch, (const char *)pose, sizeof *pose);
    g_string_append_len(scratch, properties, (gssize)properties_size);
    return cellar_hash_name(scratch->str, scratch->len);
}

static uint64_t identify_row(row_reader *reader, const cellar_row_pose *pose, const char *entry) {
    if (*entry != '\0') {
        return cellar_hash_name(entry, strlen(entry));
    }
    size_t properties_size = 0;
    const char *properties = find_properties_in(entry, &properties_size);
    return cellar_placement_entity_of(cellar_table_text(reader->table, reader->asset_column), pose,
                                      properties, properties_size, reader->identity);
}

static bool read_row(row_reader *reader, cellar_placement *row) {
    cellar_row_pose pose;
    row->line = cellar_table_line(reader->table);
    bool valid = read_asset(reader, row);
    valid &= cellar_row_pose_reader_read(&reader->pose, &pose);
    if (!valid) {
        return false;
    }

    memcpy(row->position, pose.position, sizeof row->position);
    cellar_row_pose_linear(&pose, row->linear);
    row->text_offset = store_text(reader);
    row->entity = identify_row(reader, &pose, reader->text->str + row->text_offset);
    return true;
}

static void read_rows(row_reader *reader, cellar_placements *placements) {
    size_t capacity = 0;
    while (cellar_table_next(reader->table)) {
        if (reader->text->len > CELLAR_TEXT_MAX_BYTES) {
            cellar_report_error(reader->report, reader->name, cellar_table_line(reader->table),
                                "the properties pass the limit of %zu MiB here; split the file",
                                CELLAR_TEXT_MAX_BYTES >> 20);
            break;
        }
        if (placements->count == capacity) {
            capacity = capacity * 2 + 1;
            placements->rows = g_renew(cellar_placement, placements->rows, capacity);
        }
        placements->count += read_row(reader, &placements->rows[placements->count]);
    }
    placements->rows = g_renew(cellar_placement, placements->rows, placements->count);
}

static void read_table(cellar_table *table, const cellar_source_world *world, GString *text,
                       cellar_placements *placements, cellar_report *report) {
    g_autoptr(GArray) properties = g_array_new(FALSE, FALSE, sizeof(property_column));
    g_autoptr(GHashTable) suggestions =
        g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
    g_autoptr(GString) identity = g_string_new(NULL);
    row_reader reader = {
        .name = placements->name,
        .world = world,
        .report = report,
        .table = table,
        .pose = cellar_row_pose_reader_make(table, placements->name, report),
        .id_column = cellar_table_find_column(table, "id"),
        .asset_column = cellar_table_find_column(table, "asset"),
        .properties = properties,
        .suggestions = suggestions,
        .text = text,
        .identity = identity,
    };
    find_properties(&reader);
    read_rows(&reader, placements);
}

cellar_table *cellar_placements_open_table(const void *bytes, size_t size, const char *name,
                                           cellar_report *report) {
    const cellar_table_desc desc = {bytes, size, name, REQUIRED_COLUMNS, CELLAR_POSE_COLUMN_NAMES};
    return cellar_table_open(&desc, report);
}

cellar_placements *cellar_placements_parse(const void *bytes, size_t size, const char *name,
                                           const cellar_source_world *world,
                                           cellar_report *report) {
    cellar_placements *placements = g_new0(cellar_placements, 1);
    placements->name = g_strdup(name);
    GString *text = g_string_new_len("\0", EMPTY_TEXT_BYTES);

    g_autoptr(cellar_table) table = cellar_placements_open_table(bytes, size, name, report);
    if (table != NULL) {
        read_table(table, world, text, placements, report);
    }

    placements->text_size = text->len;
    placements->text = g_realloc(g_string_free(text, FALSE), placements->text_size);
    return placements;
}

cellar_placements *cellar_placements_new_empty(const char *name) {
    cellar_placements *placements = g_new0(cellar_placements, 1);
    placements->name = g_strdup(name);
    placements->text = g_malloc0(EMPTY_TEXT_BYTES);
    placements->text_size = EMPTY_TEXT_BYTES;
    return placements;
}

cellar_placements *cellar_placements_new_single(const char *name) {
    cellar_placements *placements = cellar_placements_new_empty(name);
    const cellar_placement row = {.entity = 1, .linear = {1, 0, 0, 0, 1, 0, 0, 0, 1}};
    placements->rows = g_memdup2(&row, sizeof(row));
    placements->count = 1;
    return placements;
}

void cellar_placements_free(cellar_placements *placements) {
    if (placements == NULL) {
        return;
    }
    g_clear_pointer(&placements->renumbered, g_array_unref);
    g_free(placements->text);
    g_free(placements->rows);
    g_free(placements->name);
    g_free(placements);
}

const char *cellar_placement_id(const cellar_placements *placements, const cellar_placement *row) {
    return placements->text + row->text_offset;
}

const char *cellar_placement_properties(const cellar_placements *placements,
                                        const cellar_placement *row, size_t *size) {
    return find_properties_in(placements->text + row->text_offset, size);
}
