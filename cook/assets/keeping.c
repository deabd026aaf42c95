#include "cook/assets/keeping.h"

#include "cook/world/suggest.h"

#include <jansson.h>

static const char EXTRA[] = "cellar_keep";

static bool is_listed(const cellar_source_world *world, const char *name) {
    for (uint32_t i = 0; i < world->kept_material_count; i++) {
        if (g_pattern_match_simple(world->kept_materials[i], name)) {
            return true;
        }
    }
    return false;
}

bool cellar_keeping_is_asked(const cellar_context *context, const cellar_source_asset *asset,
                             const cellar_cooked_material *material) {
    json_t *extras = json_loads(material->extras, 0, NULL);
    const json_t *value = json_object_get(extras, EXTRA);
    bool is_asked = is_listed(context->world, material->name);

    /* Some exporters write a ticked box as 1. */
    if (json_is_boolean(value) || json_is_number(value)) {
        is_asked = json_is_true(value) || json_number_value(value) != 0;
    } else if (value != NULL) {
        cellar_report_warning(context->report, asset->file.name, 0,
                              "material \"%s\": its extra \"%s\" is ignored; make it true or false",
                              material->name, EXTRA);
    }
    json_decref(extras);
    return is_asked;
}

static bool fits_any(const char *pattern, const GPtrArray *names) {
    for (guint i = 0; names->pdata[i] != NULL; i++) {
        if (g_pattern_match_simple(pattern, names->pdata[i])) {
            return true;
        }
    }
    return false;
}

void cellar_keeping_check_names(const cellar_context *context, const cellar_assets *assets) {
    const cellar_source_world *world = context->world;
    if (world->kept_material_count == 0) {
        return;
    }
    g_autoptr(GPtrArray) names = g_ptr_array_new();
    for (const cellar_asset *asset = assets->at; asset < assets->at + assets->count; asset++) {
        if (!asset->is_cooked) {
            return; /* It may have had them all. */
        }
        for (uint32_t i = 0; i < asset->recipe.material_count; i++) {
            g_ptr_array_add(names, (gpointer)asset->materials[i].name);
        }
    }
    g_ptr_array_add(names, NULL);

    for (uint32_t i = 0; i < world->kept_material_count; i++) {
        const char *pattern = world->kept_materials[i];
        if (!fits_any(pattern, names)) {
            g_autofree char *suggestion =
                cellar_suggest_phrase(pattern, (const char *const *)names->pdata);
            cellar_report_warning(context->report, CELLAR_WORLD_FILE_NAME, 0,
                                  "keep_materials: no material is named \"%s\"%s", pattern,
                                  suggestion);
        }
    }
}
