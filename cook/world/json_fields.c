#include "cook/world/json_fields.h"

#include <string.h>

#include "cook/world/suggest.h"

static uint32_t line_of(const cellar_fields *fields, const char *key) {
    const uint32_t line =
        key != NULL ? cellar_json_line_of_key(fields->lines, fields->object, key) : 0;
    return line > 0 ? line : fields->line;
}

G_GNUC_PRINTF(3, 0)
static char *describe(const cellar_fields *fields, const char *key, const char *format,
                      va_list arguments) {
    GString *text = g_string_new(fields->place);
    if (key != NULL) {
        g_string_append_printf(text, "%s%s", text->len > 0 ? "." : "", key);
    }
    if (text->len > 0) {
        g_string_append(text, ": ");
    }
    g_string_append_vprintf(text, format, arguments);
    return g_string_free(text, FALSE);
}

void cellar_fields_error(const cellar_fields *fields, const char *key, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *text = describe(fields, key, format, arguments);
    va_end(arguments);
    cellar_report_error(fields->report, fields->file_name, line_of(fields, key), "%s", text);
}

void cellar_fields_warning(const cellar_fields *fields, const char *key, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *text = describe(fields, key, format, arguments);
    va_end(arguments);
    cellar_report_warning(fields->report, fields->file_name, line_of(fields, key), "%s", text);
}

cellar_fields cellar_fields_point_at(const cellar_fields *fields, const char *key) {
    cellar_fields moved = *fields;
    moved.line = line_of(fields, key);
    return moved;
}

cellar_fields cellar_fields_enter(const cellar_fields *parent, const char *key, const char *place) {
    cellar_fields inner = cellar_fields_point_at(parent, key);
    inner.object = json_object_get(parent->object, key);
    inner.place = place;
    return inner;
}

cellar_fields cellar_fields_enter_item(const cellar_fields *parent, const json_t *list,
                                       size_t index, const char *place) {
    cellar_fields inner = *parent;
    inner.object = json_array_get(list, index);
    inner.place = place;
    inner.line = cellar_json_line_of_item(parent->lines, list, index);
    return inner;
}

json_t *cellar_fields_find(const cellar_fields *fields, const char *key) {
    json_t *value = json_object_get(fields->object, key);
    return json_is_null(value) ? NULL : value;
}

bool cellar_fields_require(const cellar_fields *fields, const char *key, const char *example) {
    if (cellar_fields_find(fields, key) != NULL) {
        return true;
    }
    cellar_fields_error(fields, NULL, "\"%s\" is missing; add it, as in \"%s\": %s", key, key,
                        example);
    return false;
}

void cellar_fields_check_keys(const cellar_fields *fields, const char *const *known) {
    const char *key = NULL;
    json_t *value = NULL;
    json_object_foreach(fields->object, key, value) {
        if (!g_strv_contains(known, key)) {
            g_autofree char *suggestion = cellar_suggest_phrase(key, known);
            const cellar_fields at_key = cellar_fields_point_at(fields, key);
            cellar_fields_warning(&at_key, NULL, "unknown key \"%s\" is ignored%s", key,
                                  suggestion);
        }
    }
}

static const char *describe_type(const json_t *value) {
    switch (json_typeof(value)) {
    case JSON_OBJECT:
        return "an object";
    case JSON_ARRAY:
        return "a list";
    case JSON_STRING:
        return json_string_length(value) > 0 ? "text in quotes" : "empty text";
    case JSON_INTEGER:
    case JSON_REAL:
        return "a number";
    case JSON_NULL:
        return "null";
    default:
        return "true or false";
    }
}

static bool check_type(const cellar_fields *fields, const char *key, const json_t *value, bool fits,
                       const char *wanted) {
    if (value != NULL && !fits) {
        cellar_fields_error(fields, key, "must be %s, not %s", wanted, describe_type(value));
    }
    return fits;
}

bool cellar_fields_object(const cellar_fields *fields, const char *key, json_t **object) {
    json_t *value = cellar_fields_find(fields, key);
    if (!check_type(fields, key, value, json_is_object(value), "an object in { }")) {
        return false;
    }
    *object = value;
    return true;
}

bool cellar_fields_list(const cellar_fields *fields, const char *key, json_t **list) {
    json_t *value = cellar_fields_find(fields, key);
    if (!check_type(fields, key, value, json_is_array(value), "a list in [ ]")) {
        return false;
    }
    *list = value;
    return true;
}

bool cellar_fields_flag(const cellar_fields *fields, const char *key, bool *flag) {
    const json_t *value = cellar_fields_find(fields, key);
    if (!check_type(fields, key, value, json_is_boolean(value), "true or false")) {
        return false;
    }
    *flag = json_is_true(value);
    return true;
}

static bool check_text(const cellar_fields *fields, const char *key, const json_t *value) {
    return check_type(fields, key, value, json_string_length(value) > 0, "a name in quotes");
}

bool cellar_fields_text(const cellar_fields *fields, const char *key, const char **text) {
    const json_t *value = cellar_fields_find(fields, key);
    if (!check_text(fields, key, value)) {
        return false;
    }
    *text = json_string_value(value);
    return true;
}

bool cellar_fields_choice(const cellar_fields *fields, const char *key, const char *const *choices,
                          int *choice) {
    const char *text = NULL;
    if (!cellar_fields_text(fields, key, &text)) {
        return false;
    }
    for (int i = 0; choices[i] != NULL; i++) {
        if (g_ascii_strcasecmp(text, choices[i]) == 0) {
            *choice = i;
            return true;
        }
    }

    g_autofree char *listed = g_strjoinv("\", \"", (GStrv)choices);
    g_autofree char *suggestion = cellar_suggest_phrase(text, choices);
    cellar_fields_error(fields, key, "\"%s\" is not one of \"%s\"%s", text, listed, suggestion);
    return false;
}

static bool check_number(const cellar_fields *fields, const char *key, const json_t *value,
                         cellar_number_range range) {
    if (!check_type(fields, key, value, json_is_number(value), "a number")) {
        return false;
    }
    double number = json_number_value(value);
    if (number >= range.min && number <= range.max) {
        return true;
    }

    char texts[3][G_ASCII_DTOSTR_BUF_SIZE];
    cellar_fields_error(fields, key, "%s is out of range; give a number from %s to %s",
                        g_ascii_formatd(texts[0], sizeof texts[0], "%.12g", number),
                        g_ascii_formatd(texts[1], sizeof texts[1], "%.12g", range.min),
                        g_ascii_formatd(texts[2], sizeof texts[2], "%.12g", range.max));
    return false;
}

bool cellar_fields_number(const cellar_fields *fields, const char *key, cellar_number_range range,
                          double *number) {
    const json_t *value = cellar_fields_find(fields, key);
    if (!check_number(fields, key, value, range)) {
        return false;
    }
    *number = json_number_value(value);
    return true;
}

bool cellar_fields_numbers(const cellar_fields *fields, const char *key, cellar_number_range range,
                           double *numbers, size_t count) {
    const json_t *list = cellar_fields_find(fields, key);
    if (list == NULL) {
        return false;
    }
    if (json_array_size(list) != count) {
        cellar_fields_error(fields, key, "must be a list of %zu numbers in [ ]", count);
        return false;
    }

    for (size_t i = 0; i < count; i++) {
        if (!check_number(fields, key, json_array_get(list, i), range)) {
            return false;
        }
    }
    for (size_t i = 0; i < count; i++) {
        /* Adding zero turns -0 into 0, which would otherwise cook to other bytes. */
        numbers[i] = json_number_value(json_array_get(list, i)) + 0.0;
    }
    return true;
}

GPtrArray *cellar_fields_texts(const cellar_fields *fields, const char *key) {
    GPtrArray *texts = g_ptr_array_new();
    const json_t *value = cellar_fields_find(fields, key);
    size_t count = json_is_array(value) ? json_array_size(value) : 1;
    for (size_t i = 0; i < count; i++) {
        const json_t *item = json_is_array(value) ? json_array_get(value, i) : value;
        if (check_text(fields, key, item)) {
            g_ptr_array_add(texts, (gpointer)json_string_value(item));
        }
    }
    return texts;
}
