/* The "layers" of world.json, and the files that they name. */
#include <limits.h>
#include <string.h>

#include "cook/world/pattern.h"
#include "cook/world/suggest.h"
#include "cook/world/world_builder.h"
#include "formats/hash.h"

static const char *const LAYER_KEYS[] = {"name",     "placements", "stream",        "volume",
                                         "entities", "range",      "draw_distance", NULL};
static const char *const VOLUME_KEYS[] = {"min", "max", NULL};
static const char *const STREAMS[] = {"grid", "always", "zone", "trigger", NULL};
static const cellar_number_range DISTANCES_M = {0.001, 4 * CELLAR_WORLD_MAX_COORDINATE_M};

typedef struct layer_reader {
    cellar_builder *builder;
    GHashTable *names;
    GHashTable *file_layers; /* From a file's path to the layer that has it. */
    GArray *patterns;        /* Of cellar_source_pattern. */
} layer_reader;

static int compare_texts(gconstpointer a, gconstpointer b) {
    return strcmp(*(const char *const *)a, *(const char *const *)b);
}

static char *suggest_neighbour(const char *folder, const char *written_path) {
    g_autofree char *path = g_canonicalize_filename(written_path, folder);
    g_autofree char *parent = g_path_get_dirname(path);
    g_autofree char *wanted = g_path_get_basename(path);
    g_autoptr(GPtrArray) names = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GDir) listing = g_dir_open(parent, 0, NULL);
    const char *name = listing != NULL ? g_dir_read_name(listing) : NULL;
    for (; name != NULL; name = g_dir_read_name(listing)) {
        g_ptr_array_add(names, g_strdup(name));
    }

    g_ptr_array_sort(names, compare_texts);
    g_ptr_array_add(names, NULL);
    return cellar_suggest_phrase(wanted, (const char *const *)names->pdata);
}

static void report_no_match(const char *folder, const cellar_fields *fields, const char *pattern) {
    g_autofree char *path = g_canonicalize_filename(pattern, folder);
    if (cellar_pattern_has_wildcard(pattern)) {
        cellar_fields_warning(fields, "placements", "no file matches \"%s\"", pattern);
    } else if (g_file_test(path, G_FILE_TEST_IS_DIR)) {
        g_autofree char *inside = g_build_filename(pattern, "*.csv", NULL);
        cellar_fields_error(fields, "placements", "\"%s\" is a folder; write \"%s\"", pattern,
                            inside);
    } else {
        g_autofree char *suggestion = suggest_neighbour(folder, pattern);
        cellar_fields_error(fields, "placements",
                            "there is no file \"%s\"%s; paths start at the world's folder", pattern,
                            suggestion);
    }
}

static void expand_pattern(layer_reader *reader, const cellar_fields *fields, const char *written,
                           GPtrArray *names) {
    if (strlen(written) >= PATH_MAX) {
        cellar_fields_error(fields, "placements", "\"%.40s...\" is too long for a path", written);
        return;
    }

    g_autofree char *pattern = g_strdelimit(g_strdup(written), "\\", '/');
    g_autoptr(GPtrArray) unreadable = g_ptr_array_new_with_free_func(g_free);
    cellar_pattern_result result = {.files = names, .unreadable = unreadable};
    guint count_before = names->len;
    cellar_pattern_expand(reader->builder->folder, pattern, &result);
    const cellar_source_pattern kept = {cellar_builder_copy(reader->builder, pattern),
                                        result.digest};
    g_array_append_val(reader->patterns, kept);

    for (guint i = 0; i < unreadable->len; i++) {
        cellar_fields_error(fields, "placements", "cannot list %s; check its permissions",
                            (const char *)unreadable->pdata[i]);
    }
    if (names->len == count_before) {
        report_no_match(reader->builder->folder, fields, pattern);
    }
}

/* False for a file that a layer has already. Overlapping patterns of one layer are no fault. */
static bool claim_file(layer_reader *reader, const cellar_fields *fields,
                       cellar_source_layer *layer, cellar_source_file file) {
    const cellar_source_layer *owner = g_hash_table_lookup(reader->file_layers, file.path);
    if (owner == NULL) {
        g_hash_table_insert(reader->file_layers, (gpointer)file.path, layer);
    } else if (owner != layer) {
        cellar_fields_error(fields, "placements",
                            "%s is in the layer \"%s\" too; keep it in one of the two", file.name,
                            owner->name);
    }
    return owner == NULL;
}

static void read_files(layer_reader *reader, const cellar_fields *fields,
                       cellar_source_layer *layer) {
    cellar_fields_require(fields, "placements", "[\"placements/*.csv\"]");
    g_autoptr(GPtrArray) patterns = cellar_fields_texts(fields, "placements");
    g_autoptr(GPtrArray) names = g_ptr_array_new_with_free_func(g_free);
    for (guint i = 0; i < patterns->len; i++) {
        expand_pattern(reader, fields, patterns->pdata[i], names);
    }
    g_ptr_array_sort(names, compare_texts);

    cellar_source_file *files = cellar_builder_allocate(reader->builder, names->len, sizeof *files);
    for (guint i = 0; i < names->len; i++) {
        cellar_source_file file = cellar_builder_name_file(reader->builder, names->pdata[i]);
        if (claim_file(reader, fields, layer, file)) {
            files[layer->file_count++] = file;
        }
    }
    layer->files = files;
}

static void read_volume(const cellar_fields *fields, cellar_source_layer *layer) {
    json_t *object = NULL;
    if (!cellar_fields_require(fields, "volume", "{\"min\": [0, 0, 0], \"max\": [80, 30, 80]}") ||
        !cellar_fields_object(fields, "volume", &object)) {
        return;
    }

    g_autofree char *place = g_strconcat(fields->place, ".volume", NULL);
    cellar_fields volume = cellar_fields_enter(fields, "volume", place);
    cellar_fields_check_keys(&volume, VOLUME_KEYS);
    cellar_builder_read_box(&volume, layer->volume_min, layer->volume_max);
}

static void read_streaming(const cellar_fields *fields, cellar_source_layer *layer) {
    int stream = CELLAR_SOURCE_STREAM_GRID;
    cellar_fields_choice(fields, "stream", STREAMS, &stream);
    layer->stream = (cellar_source_stream)stream;
    if (layer->stream == CELLAR_SOURCE_STREAM_ZONE) {
        read_volume(fields, layer);
    } else if (cellar_fields_find(fields, "volume") != NULL) {
        cellar_fields_warning(fields, "volume", "is ignored without \"stream\": \"zone\"");
    }

    layer->entities = true;
    cellar_fields_flag(fields, "entities", &layer->entities);
    cellar_fields_number(fields, "range", DISTANCES_M, &layer->range_m);
    cellar_fields_number(fields, "draw_distance", DISTANCES_M, &layer->draw_distance_m);
}

/* A layer without a usable name goes by its place, so that its files are still checked. */
static void read_name(layer_reader *reader, const cellar_fields *fields,
                      cellar_source_layer *layer) {
    const char *name = NULL;
    if (!cellar_fields_require(fields, "name", "\"world\"") ||
        !cellar_fields_text(fields, "name", &name) ||
        !cellar_builder_check_name(fields, "name", name)) {
        name = fields->place;
    } else if (g_hash_table_contains(reader->names, name)) {
        cellar_fields_error(fields, "name", "two layers are named \"%s\"; rename one", name);
        name = fields->place;
    }

    layer->name = cellar_builder_copy(reader->builder, name);
    layer->id = cellar_hash_name(name, strlen(name));
    g_hash_table_add(reader->names, (gpointer)layer->name);
}

static void read_layers(layer_reader *reader, const cellar_fields *top, const json_t *list) {
    cellar_source_world *world = &reader->builder->world;
    cellar_source_layer *layers =
        cellar_builder_allocate(reader->builder, json_array_size(list), sizeof *layers);
    world->layers = layers;

    for (size_t i = 0; i < json_array_size(list); i++) {
        g_autofree char *place = g_strdup_printf("layers[%zu]", i);
        cellar_fields fields = cellar_fields_enter_item(top, list, i, place);
        if (!json_is_object(fields.object)) {
            cellar_fields_error(&fields, NULL,
                                "must be an object with \"name\" and \"placements\"");
            continue;
        }

        cellar_source_layer *layer = &layers[world->layer_count++];
        cellar_fields_check_keys(&fields, LAYER_KEYS);
        read_name(reader, &fields, layer);
        read_streaming(&fields, layer);
        read_files(reader, &fields, layer);
    }
}

static void keep_patterns(cellar_builder *builder, const GArray *patterns) {
    cellar_source_pattern *kept = cellar_builder_allocate(builder, patterns->len, sizeof *kept);
    for (guint i = 0; i < patterns->len; i++) {
        kept[i] = g_array_index(patterns, cellar_source_pattern, i);
    }
    builder->world.patterns = kept;
    builder->world.pattern_count = patterns->len;
}

void cellar_builder_read_layers(cellar_builder *builder, const cellar_fields *top) {
    json_t *list = NULL;
    if (!cellar_fields_list(top, "layers", &list)) {
        return;
    }
    if (json_array_size(list) > CELLAR_WORLD_MAX_LAYERS) {
        cellar_fields_error(top, "layers", "there are more than the limit of %d; merge some",
                            CELLAR_WORLD_MAX_LAYERS);
        return;
    }

    g_autoptr(GHashTable) names = g_hash_table_new(g_str_hash, g_str_equal);
    g_autoptr(GHashTable) file_layers = g_hash_table_new(g_str_hash, g_str_equal);
    g_autoptr(GArray) patterns = g_array_new(FALSE, FALSE, sizeof(cellar_source_pattern));
    layer_reader reader = {builder, names, file_layers, patterns};
    read_layers(&reader, top, list);
    keep_patterns(builder, patterns);
}
