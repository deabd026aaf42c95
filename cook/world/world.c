#include "cook/world/world.h"

#include <stdlib.h>
#include <string.h>

#include "cook/world/asset_kind.h"
#include "cook/world/pattern.h"
#include "cook/world/text.h"
#include "cook/world/world_builder.h"
#include "formats/hash.h"

/* Not the folder's name, which must not reach what is cooked. */
static const char DEFAULT_NAME[] = "world";

static const char *const TOP_KEYS[] = {"version",        "name",    "cell_size",
                                       "terrain",        "assets",  "layers",
                                       "keep_materials", "$schema", NULL};

void *cellar_builder_allocate(cellar_builder *builder, size_t count, size_t item_bytes) {
    void *block = g_malloc0_n(MAX(count, 1), item_bytes);
    g_ptr_array_add(builder->blocks, block);
    return block;
}

const char *cellar_builder_copy(cellar_builder *builder, const char *text) {
    char *copy = g_strdup(text);
    g_ptr_array_add(builder->blocks, copy);
    return copy;
}

cellar_source_file cellar_builder_name_file(cellar_builder *builder, const char *written_path) {
    g_autofree char *name = g_strdelimit(g_strdup(written_path), "\\", '/');
    g_autofree char *as_written = g_canonicalize_filename(name, builder->folder);
    g_autofree char *path = cellar_pattern_respell(as_written);
    return (cellar_source_file){cellar_builder_copy(builder, name),
                                cellar_builder_copy(builder, path)};
}

void cellar_builder_set_assets(cellar_builder *builder, cellar_source_asset *assets,
                               uint32_t count) {
    builder->world.assets = assets;
    builder->world.asset_count = count;
    g_ptr_array_set_size(builder->asset_names, (gint)count + 1);
    for (uint32_t i = 0; i < count; i++) {
        gpointer name = (gpointer)assets[i].name;
        assets[i].id = cellar_hash_name(name, strlen(name));
        builder->asset_names->pdata[i] = name;
        g_hash_table_insert(builder->asset_indices, name, GUINT_TO_POINTER(i + 1));
    }
}

static bool read_corner(const cellar_fields *box, const char *key, double corner[3]) {
    return cellar_fields_require(box, key, "[0, 0, 0]") &&
           cellar_fields_numbers(box, key, CELLAR_COORDINATE_RANGE, corner, 3);
}

bool cellar_builder_read_box(const cellar_fields *box, double min[3], double max[3]) {
    bool has_min = read_corner(box, "min", min);
    bool has_max = read_corner(box, "max", max);
    bool is_sound = has_min && has_max;
    for (int axis = 0; has_min && has_max && axis < 3; axis++) {
        if (min[axis] > max[axis]) {
            cellar_fields_error(box, NULL, "\"min\" is above \"max\" in %c; swap the two",
                                "XYZ"[axis]);
            is_sound = false;
        }
    }
    return is_sound;
}

bool cellar_builder_check_name(const cellar_fields *fields, const char *key, const char *name) {
    const cellar_fields at_key = cellar_fields_point_at(fields, key);
    size_t length = strlen(name);
    if (length == 0 || length > CELLAR_WORLD_MAX_NAME_BYTES) {
        cellar_fields_error(&at_key, NULL, "the name \"%.40s\" must have from 1 to %d bytes", name,
                            CELLAR_WORLD_MAX_NAME_BYTES);
        return false;
    }
    if (g_ascii_isspace(name[0]) || g_ascii_isspace(name[length - 1])) {
        cellar_fields_error(&at_key, NULL, "the name \"%s\" starts or ends with a space; remove it",
                            name);
        return false;
    }
    return true;
}

/* With links resolved, so that ".." in a path means what it does to the file system. */
static char *find_folder(const char *path) {
    g_autofree char *folder = g_path_get_dirname(path);
    char *resolved = realpath(folder, NULL);
    char *absolute = g_canonicalize_filename(resolved != NULL ? resolved : folder, NULL);
    free(resolved);
    return absolute;
}

static cellar_builder *builder_new(const char *path) {
    cellar_builder *builder = g_new0(cellar_builder, 1);
    builder->blocks = g_ptr_array_new_with_free_func(g_free);
    builder->asset_names = g_ptr_array_new();
    builder->asset_indices = g_hash_table_new(g_str_hash, g_str_equal);

    g_autofree char *folder = find_folder(path);
    builder->folder = cellar_builder_copy(builder, folder);
    builder->world.name = DEFAULT_NAME;
    builder->world.cell_size_m = CELLAR_WORLD_DEFAULT_CELL_SIZE_M;
    builder->world.folder = builder->folder;
    cellar_builder_set_assets(builder, NULL, 0);
    return builder;
}

void cellar_source_world_free(cellar_source_world *world) {
    if (world == NULL) {
        return;
    }
    cellar_builder *builder = (cellar_builder *)world;
    g_hash_table_unref(builder->asset_indices);
    g_ptr_array_unref(builder->asset_names);
    g_ptr_array_unref(builder->blocks);
    g_free(builder);
}

static const char *advise_on_syntax(const json_error_t *error) {
    switch (json_error_code(error)) {
    case json_error_duplicate_key:
        return "rename or remove one of the two";
    case json_error_premature_end_of_input:
        return "the file is cut short, or a bracket is never closed";
    case json_error_stack_overflow:
        return "remove the nested brackets";
    case json_error_null_character:
    case json_error_null_byte_in_key:
        return "remove the zero character";
    case json_error_numeric_overflow:
        return "write a smaller number";
    default:
        break;
    }
    if (strstr(error->text, "'NaN'") != NULL || strstr(error->text, "Infinity'") != NULL) {
        return "write a finite number";
    }
    if (strstr(error->text, "escape") != NULL) {
        return "write paths with forward slashes";
    }
    return "JSON wants straight double quotes, commas only between items, and no comments";
}

/* With a result, it sets *lines. */
static json_t *load_json(const void *bytes, size_t size, const char *path,
                         cellar_json_lines **lines, cellar_report *report) {
    if (size > CELLAR_WORLD_MAX_JSON_BYTES) {
        cellar_report_error(report, path, 0,
                            "the file is over the limit of %d MiB; is it really a world?",
                            CELLAR_WORLD_MAX_JSON_BYTES >> 20);
        return NULL;
    }
    cellar_text_form form;
    g_autoptr(GBytes) text = cellar_text_decode(bytes, size, path, &form, report);
    if (text == NULL) {
        return NULL;
    }
    if (g_bytes_get_size(text) == 0) {
        cellar_report_error(report, path, 0, "the file is empty; `cellar new` writes a first one");
        return NULL;
    }

    json_error_t error;
    json_t *root = json_loadb(g_bytes_get_data(text, NULL), g_bytes_get_size(text),
                              JSON_REJECT_DUPLICATES | JSON_DECODE_INT_AS_REAL, &error);
    if (root == NULL) {
        cellar_report_error(report, path, (uint32_t)MAX(error.line, 0), "%s, at column %d; %s",
                            error.text, error.column, advise_on_syntax(&error));
        return NULL;
    }
    *lines = cellar_json_lines_new(root, text);
    return root;
}

/* Another version may give the same keys another meaning, so nothing more is read of one. */
static bool check_version(const cellar_fields *top) {
    const json_t *version = cellar_fields_find(top, "version");
    if (version == NULL || json_number_value(version) == CELLAR_WORLD_VERSION) {
        return true;
    }

    if (json_number_value(version) > CELLAR_WORLD_VERSION) {
        cellar_fields_error(top, "version", "this Cellar reads only version %d; update Cellar",
                            CELLAR_WORLD_VERSION);
    } else {
        cellar_fields_error(top, "version", "must be the number %d", CELLAR_WORLD_VERSION);
    }
    return false;
}

static void read_settings(cellar_builder *builder, const cellar_fields *top) {
    const char *name = NULL;
    if (cellar_fields_text(top, "name", &name) && cellar_builder_check_name(top, "name", name)) {
        builder->world.name = cellar_builder_copy(builder, name);
    }

    cellar_number_range cell_sizes = {CELLAR_WORLD_MIN_CELL_SIZE_M, CELLAR_WORLD_MAX_CELL_SIZE_M};
    cellar_fields_number(top, "cell_size", cell_sizes, &builder->world.cell_size_m);
}

static void read_kept_materials(cellar_builder *builder, const cellar_fields *top) {
    if (cellar_fields_find(top, "keep_materials") == NULL) {
        return;
    }
    g_autoptr(GPtrArray) texts = cellar_fields_texts(top, "keep_materials");
    const char **names = cellar_builder_allocate(builder, texts->len, sizeof *names);
    for (guint i = 0; i < texts->len; i++) {
        names[i] = cellar_builder_copy(builder, texts->pdata[i]);
    }
    builder->world.kept_materials = names;
    builder->world.kept_material_count = texts->len;
}

static void check_not_empty(const cellar_fields *top) {
    const json_t *layers = cellar_fields_find(top, "layers");
    bool no_layers = layers == NULL || (json_is_array(layers) && json_array_size(layers) == 0);
    if (no_layers && cellar_fields_find(top, "terrain") == NULL) {
        cellar_fields_error(top, NULL, "there is nothing to cook; add \"layers\" or \"terrain\"");
    }
}

static cellar_source_world *read_world(const cellar_fields *top) {
    if (!json_is_object(top->object)) {
        cellar_fields_error(top, NULL, "a world must be an object in { }, not a list");
        return NULL;
    }
    if (!check_version(top)) {
        return NULL;
    }

    cellar_builder *builder = builder_new(top->file_name);
    cellar_fields_check_keys(top, TOP_KEYS);
    check_not_empty(top);
    read_settings(builder, top);
    read_kept_materials(builder, top);
    cellar_builder_read_terrain(builder, top);
    cellar_builder_read_assets(builder, top);
    cellar_builder_read_layers(builder, top);
    return &builder->world;
}

cellar_source_world *cellar_source_world_parse(const void *bytes, size_t size, const char *path,
                                               cellar_report *report) {
    g_autoptr(cellar_json_lines) lines = NULL;
    json_t *root = load_json(bytes, size, path, &lines, report);
    if (root == NULL) {
        return NULL;
    }

    cellar_fields top = {
        .object = root,
        .place = "",
        .line = cellar_json_line_of_root(lines),
        .lines = lines,
        .file_name = path,
        .report = report,
    };
    cellar_source_world *world = read_world(&top);
    json_decref(root);
    return world;
}

static char *find_stem(const char *base_name) {
    char *stem = g_utf8_make_valid(base_name, -1);
    char *dot = strrchr(stem, '.');
    if (dot != NULL && dot != stem) {
        *dot = '\0';
    }
    return stem;
}

bool cellar_source_is_world(const char *source) {
    g_autofree char *lower = g_ascii_strdown(source, -1);
    return g_file_test(source, G_FILE_TEST_IS_DIR) ||
           (g_str_has_suffix(lower, ".json") && !cellar_path_is_sog_meta(source));
}

cellar_source_world *cellar_source_world_of_file(const char *path, cellar_source_up up,
                                                 double scale, const char *collision) {
    cellar_builder *builder = builder_new(path);
    g_autofree char *base_name = g_path_get_basename(path);
    g_autofree char *stem = find_stem(base_name);
    g_autofree char *absolute = g_build_filename(builder->folder, base_name, NULL);
    builder->world.name = cellar_builder_copy(builder, stem);
    builder->world.single_file = true;

    cellar_source_asset *asset = cellar_builder_allocate(builder, 1, sizeof *asset);
    asset->name = builder->world.name;
    asset->file.name = cellar_builder_copy(builder, path);
    asset->file.path = cellar_builder_copy(builder, absolute);
    cellar_asset_kind_guess(absolute, &asset->kind);
    /* Data alone is no world; the importer will say what is wrong with it as a model. */
    if (asset->kind == CELLAR_SOURCE_DATA) {
        asset->kind = CELLAR_SOURCE_MODEL;
    }
    asset->up = up != CELLAR_SOURCE_UP_DEFAULT ? up : cellar_asset_kind_up(asset->kind, absolute);
    asset->scale = scale != 0 ? scale : 1;
    asset->scene = asset->kind == CELLAR_SOURCE_MODEL;
    if (collision != NULL && cellar_source_collision_parse(collision, &asset->collision) &&
        asset->collision == CELLAR_SOURCE_COLLISION_FILE) {
        g_autofree char *collision_path = g_canonicalize_filename(collision, NULL);
        asset->collision_file.name = cellar_builder_copy(builder, collision);
        asset->collision_file.path = cellar_builder_copy(builder, collision_path);
    }
    cellar_builder_set_assets(builder, asset, 1);

    cellar_source_layer *layer = cellar_builder_allocate(builder, 1, sizeof *layer);
    layer->name = DEFAULT_NAME;
    layer->id = cellar_hash_name(layer->name, strlen(layer->name));
    layer->entities = true;
    builder->world.layers = layer;
    builder->world.layer_count = 1;
    return &builder->world;
}

uint32_t cellar_source_world_find_asset(const cellar_source_world *world, const char *name) {
    const cellar_builder *builder = (const cellar_builder *)world;
    guint found = GPOINTER_TO_UINT(g_hash_table_lookup(builder->asset_indices, name));

    /* A name pasted from a file's on macOS looks the same, but has its accents stored apart. */
    static const GNormalizeMode FORMS[] = {G_NORMALIZE_NFC, G_NORMALIZE_NFD};
    for (size_t i = 0; i < G_N_ELEMENTS(FORMS) && found == 0; i++) {
        g_autofree char *form = g_utf8_normalize(name, -1, FORMS[i]);
        if (form != NULL) {
            found = GPOINTER_TO_UINT(g_hash_table_lookup(builder->asset_indices, form));
        }
    }
    return found > 0 ? found - 1 : CELLAR_WORLD_NO_ASSET;
}

const char *const *cellar_source_world_asset_names(const cellar_source_world *world) {
    return (const char *const *)((const cellar_builder *)world)->asset_names->pdata;
}
