/* The "assets" of world.json. */
#include <stdlib.h>
#include <string.h>

#include "cook/world/asset_kind.h"
#include "cook/world/needs.h"
#include "cook/world/suggest.h"
#include "cook/world/world_builder.h"

static const char *const ASSET_KEYS[] = {"source", "kind",    "scale", "up",   "collision",
                                         "needs",  "dynamic", "scene", "crop", NULL};
static const char *const CROP_KEYS[] = {"min", "max", "keep", NULL};

/* In the order of their enums, from the value named beside them. */
static const char *const KINDS[] = {"model", "splats", "data", NULL};
static const char *const UP_AXES[] = {"y", "-y", "z", NULL};              /* UP_Y */
static const char *const COLLISIONS[] = {"none", "mesh", "convex", NULL}; /* COLLISION_NONE */
static const char *const CROP_SIDES[] = {"inside", "outside", NULL};      /* CROP_INSIDE */

static int find_word(const char *const *words, const char *text) {
    for (int i = 0; words[i] != NULL; i++) {
        if (g_ascii_strcasecmp(text, words[i]) == 0) {
            return i;
        }
    }
    return -1;
}

bool cellar_source_up_parse(const char *text, cellar_source_up *up) {
    int axis = find_word(UP_AXES, text);
    if (axis >= 0) {
        *up = (cellar_source_up)(CELLAR_SOURCE_UP_Y + axis);
    }
    return axis >= 0;
}

void cellar_source_asset_matrix(const cellar_source_asset *asset, double matrix[9]) {
    static const double TURNS[][9] = {
        [CELLAR_SOURCE_UP_DEFAULT] = {1, 0, 0, 0, 1, 0, 0, 0, 1},
        [CELLAR_SOURCE_UP_Y] = {1, 0, 0, 0, 1, 0, 0, 0, 1},
        [CELLAR_SOURCE_UP_MINUS_Y] = {1, 0, 0, 0, -1, 0, 0, 0, -1},
        [CELLAR_SOURCE_UP_Z] = {1, 0, 0, 0, 0, 1, 0, -1, 0},
    };
    for (int i = 0; i < 9; i++) {
        matrix[i] = TURNS[asset->up][i] * asset->scale;
    }
}

static void read_kind_and_axes(const cellar_fields *fields, cellar_source_asset *asset) {
    const char *path = asset->file.path != NULL ? asset->file.path : "";
    int kind = 0;
    if (cellar_fields_choice(fields, "kind", KINDS, &kind)) {
        asset->kind = (cellar_source_kind)kind;
    } else if (*path != '\0' && !cellar_asset_kind_guess(path, &asset->kind)) {
        cellar_fields_warning(fields, NULL,
                              "%s is of no known type, so it is packed as data and not drawn; "
                              "set \"kind\" to \"data\" or \"model\"",
                              asset->file.name);
    }

    int axis = 0;
    asset->up = cellar_asset_kind_up(asset->kind, path);
    if (cellar_fields_choice(fields, "up", UP_AXES, &axis)) {
        asset->up = (cellar_source_up)(CELLAR_SOURCE_UP_Y + axis);
    }

    cellar_number_range scales = {CELLAR_WORLD_MIN_SCALE, CELLAR_WORLD_MAX_SCALE};
    cellar_fields_number(fields, "scale", scales, &asset->scale);
}

bool cellar_source_collision_parse(const char *text, cellar_source_collision *collision) {
    const int word = find_word(COLLISIONS, text);
    if (word < 0 && strchr(text, '.') == NULL) {
        return false;
    }
    *collision = word < 0 ? CELLAR_SOURCE_COLLISION_FILE
                          : (cellar_source_collision)(CELLAR_SOURCE_COLLISION_NONE + word);
    return true;
}

static void read_collision(cellar_builder *builder, const cellar_fields *fields,
                           cellar_source_asset *asset) {
    const char *text = NULL;
    if (!cellar_fields_text(fields, "collision", &text)) {
        return;
    }

    if (!cellar_source_collision_parse(text, &asset->collision)) {
        g_autofree char *suggestion = cellar_suggest_phrase(text, COLLISIONS);
        cellar_fields_error(fields, "collision",
                            "\"%s\" is not \"none\", \"mesh\", \"convex\" or a model file%s", text,
                            suggestion);
    } else if (asset->kind == CELLAR_SOURCE_DATA &&
               asset->collision != CELLAR_SOURCE_COLLISION_NONE) {
        cellar_fields_error(fields, "collision", "data cannot collide; remove this key");
    } else if (asset->collision == CELLAR_SOURCE_COLLISION_FILE) {
        asset->collision_file = cellar_builder_name_file(builder, text);
    }
}

static void read_crop(const cellar_fields *fields, cellar_source_asset *asset) {
    json_t *object = NULL;
    if (!cellar_fields_object(fields, "crop", &object)) {
        return;
    }
    if (asset->kind != CELLAR_SOURCE_SPLATS) {
        cellar_fields_error(fields, "crop", "only splats can be cropped; remove this key");
        return;
    }

    g_autofree char *place = g_strconcat(fields->place, ".crop", NULL);
    const cellar_fields crop = cellar_fields_enter(fields, "crop", place);
    cellar_fields_check_keys(&crop, CROP_KEYS);
    int side = 0;
    cellar_fields_choice(&crop, "keep", CROP_SIDES, &side);
    if (cellar_builder_read_box(&crop, asset->crop_min, asset->crop_max)) {
        asset->crop = (cellar_source_crop)(CELLAR_SOURCE_CROP_INSIDE + side);
    }
}

static int compare_indices(const void *a, const void *b) {
    uint32_t first = *(const uint32_t *)a;
    uint32_t second = *(const uint32_t *)b;
    return (first > second) - (first < second);
}

static uint32_t sort_distinct(uint32_t *indices, uint32_t count) {
    qsort(indices, count, sizeof *indices, compare_indices);
    uint32_t distinct = 0;
    for (uint32_t i = 0; i < count; i++) {
        if (distinct == 0 || indices[i] != indices[distinct - 1]) {
            indices[distinct++] = indices[i];
        }
    }
    return distinct;
}

static void report_unknown_need(const cellar_builder *builder, const cellar_fields *fields,
                                const char *name) {
    /* Each suggestion searches all the names; past the report's cap nobody would see it. */
    bool shown =
        cellar_report_count(fields->report, CELLAR_SEVERITY_ERROR) < CELLAR_REPORT_MAX_PER_FILE;
    const char *const *names = cellar_source_world_asset_names(&builder->world);
    g_autofree char *suggestion = shown ? cellar_suggest_phrase(name, names) : g_strdup("");
    cellar_fields_error(fields, "needs", "no asset named \"%s\"%s", name, suggestion);
}

static void read_needs(cellar_builder *builder, const cellar_fields *fields,
                       cellar_source_asset *asset) {
    g_autoptr(GPtrArray) names = cellar_fields_texts(fields, "needs");
    uint32_t *needs = cellar_builder_allocate(builder, names->len, sizeof *needs);
    uint32_t count = 0;
    for (guint i = 0; i < names->len; i++) {
        uint32_t needed = cellar_source_world_find_asset(&builder->world, names->pdata[i]);
        if (needed == CELLAR_WORLD_NO_ASSET) {
            report_unknown_need(builder, fields, names->pdata[i]);
        } else {
            needs[count++] = needed;
        }
    }
    asset->needs = needs;
    asset->need_count = sort_distinct(needs, count);
}

static void read_asset_fields(cellar_builder *builder, const cellar_fields *fields,
                              cellar_source_asset *asset) {
    cellar_fields_check_keys(fields, ASSET_KEYS);
    const char *source = NULL;
    if (cellar_fields_require(fields, "source", "\"models/tree.glb\"") &&
        cellar_fields_text(fields, "source", &source)) {
        asset->file = cellar_builder_name_file(builder, source);
    }

    read_kind_and_axes(fields, asset);
    read_collision(builder, fields, asset);
    read_crop(fields, asset);
    read_needs(builder, fields, asset);
    cellar_fields_flag(fields, "dynamic", &asset->dynamic);
    cellar_fields_flag(fields, "scene", &asset->scene);
    if (asset->scene && asset->kind != CELLAR_SOURCE_MODEL) {
        cellar_fields_error(fields, "scene", "only a model can be a scene; remove this key");
        asset->scene = false;
    }
}

static void read_asset(cellar_builder *builder, const cellar_fields *list,
                       cellar_source_asset *asset) {
    json_t *value = json_object_get(list->object, asset->name);
    g_autofree char *place = g_strconcat("assets.", asset->name, NULL);
    cellar_fields fields = cellar_fields_enter(list, asset->name, place);
    asset->scale = 1;
    asset->up = CELLAR_SOURCE_UP_Y;

    if (json_is_object(value)) {
        read_asset_fields(builder, &fields, asset);
    } else if (json_string_length(value) > 0) {
        asset->file = cellar_builder_name_file(builder, json_string_value(value));
        read_kind_and_axes(&fields, asset);
    } else {
        cellar_fields_error(&fields, NULL, "must be a file's path, or an object with \"source\"");
    }
}

static int compare_assets(const void *a, const void *b) {
    return strcmp(((const cellar_source_asset *)a)->name, ((const cellar_source_asset *)b)->name);
}

void cellar_builder_read_assets(cellar_builder *builder, const cellar_fields *top) {
    json_t *object = NULL;
    if (!cellar_fields_object(top, "assets", &object)) {
        return;
    }
    cellar_fields list = cellar_fields_enter(top, "assets", "assets");
    if (json_object_size(object) > CELLAR_WORLD_MAX_ASSETS) {
        cellar_fields_error(&list, NULL, "there are more than the limit of %d; split the world",
                            CELLAR_WORLD_MAX_ASSETS);
        return;
    }

    cellar_source_asset *assets =
        cellar_builder_allocate(builder, json_object_size(object), sizeof *assets);
    uint32_t count = 0;
    const char *name = NULL;
    json_t *value = NULL;
    json_object_foreach(object, name, value) {
        if (cellar_builder_check_name(&list, name, name)) {
            assets[count++].name = cellar_builder_copy(builder, name);
        }
    }
    qsort(assets, count, sizeof *assets, compare_assets);
    cellar_builder_set_assets(builder, assets, count);

    for (uint32_t i = 0; i < count; i++) {
        read_asset(builder, &list, &assets[i]);
    }
    cellar_needs_break_cycles(assets, count, &list);
}
