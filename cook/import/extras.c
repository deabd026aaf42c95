#include "cook/import/extras.h"

#include <float.h>
#include <glib.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

char *cellar_extras_to_json(const json_t *value) {
    /* With more digits than a double always keeps, 0.1 would read 0.10000000000000001. */
    char *dump = json_dumps(value, JSON_COMPACT | JSON_SORT_KEYS | JSON_ENCODE_ANY |
                                       JSON_REAL_PRECISION(DBL_DIG));
    char *text = g_strdup(dump != NULL ? dump : "");
    free(dump);
    return text;
}

char *cellar_extras_to_text(const json_t *value) {
    if (json_is_string(value)) {
        return g_strdup(json_string_value(value));
    }
    char *text = cellar_extras_to_json(value);
    if (json_is_real(value) && g_str_has_suffix(text, ".0")) {
        text[strlen(text) - strlen(".0")] = '\0';
    }
    return text;
}

json_t *cellar_extras_new_float(float value) {
    static const char *const FORMATS[] = {"%.6g", "%.7g", "%.8g", "%.9g"};
    if (!isfinite(value)) {
        return json_null();
    }
    double shortest = value;
    for (size_t i = 0; i < G_N_ELEMENTS(FORMATS); i++) {
        char text[G_ASCII_DTOSTR_BUF_SIZE];
        shortest = g_ascii_strtod(g_ascii_formatd(text, sizeof(text), FORMATS[i], value), NULL);
        if ((float)shortest == value) {
            break;
        }
    }
    return json_real(shortest);
}

static json_t *new_triple(const float values[3]) {
    return json_pack("[ooo]", cellar_extras_new_float(values[0]),
                     cellar_extras_new_float(values[1]), cellar_extras_new_float(values[2]));
}

void cellar_extras_add_light(json_t *properties, const cellar_extras_light *light) {
    json_t *added =
        json_pack("{ss so so}", "light_type", light->type, "light_color", new_triple(light->color),
                  "light_intensity", cellar_extras_new_float(light->intensity));
    if (strcmp(light->type, "point") != 0 && strcmp(light->type, "ambient") != 0) {
        json_object_set_new(added, "light_direction", new_triple(light->direction));
    }
    if (light->range > 0) {
        json_object_set_new(added, "light_range", cellar_extras_new_float(light->range));
    }
    if (strcmp(light->type, "spot") == 0) {
        json_object_set_new(added, "light_inner_cone",
                            cellar_extras_new_float(light->inner_cone_radians));
        json_object_set_new(added, "light_outer_cone",
                            cellar_extras_new_float(light->outer_cone_radians));
    }
    json_object_update_missing(properties, added);
    json_decref(added);
}
