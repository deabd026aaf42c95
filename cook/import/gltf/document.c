#include "cook/import/gltf/document.h"

#include <float.h>
#include <math.h>
#include <string.h>

enum { MAX_NUMBERS = 16 };

static const double MAX_INTEGER = 0x1p53;

cellar_gltf_item cellar_gltf_root(cellar_gltf_source *gltf) {
    return (cellar_gltf_item){.gltf = gltf, .json = gltf->root};
}

bool cellar_gltf_fail(cellar_gltf_item item, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *cause = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    if (item.list == NULL) {
        return cellar_import_job_fail_damaged(item.gltf->job, "%s", cause);
    }
    return cellar_import_job_fail_damaged(item.gltf->job, "%s[%u]: %s", item.list, item.index,
                                          cause);
}

bool cellar_gltf_failed(cellar_gltf_item item) {
    return cellar_import_job_failed(item.gltf->job);
}

/* Some exporters write null for what they leave out. */
static json_t *get(cellar_gltf_item item, const char *key) {
    json_t *value = json_object_get(item.json, key);
    return json_is_null(value) ? NULL : value;
}

static json_t *get_typed(cellar_gltf_item item, const char *key, json_type type, const char *kind) {
    json_t *value = get(item, key);
    if (value != NULL && json_typeof(value) != type) {
        cellar_gltf_fail(item, "\"%s\" must be %s", key, kind);
        return NULL;
    }
    return value;
}

bool cellar_gltf_has(cellar_gltf_item item, const char *key) {
    return get(item, key) != NULL;
}

bool cellar_gltf_require(cellar_gltf_item item, const char *key) {
    return item.json != NULL &&
           (cellar_gltf_has(item, key) || cellar_gltf_fail(item, "\"%s\" is missing", key));
}

cellar_gltf_item cellar_gltf_object(cellar_gltf_item item, const char *key) {
    item.json = get_typed(item, key, JSON_OBJECT, "an object");
    return item;
}

cellar_gltf_item cellar_gltf_extension(cellar_gltf_item item, const char *name) {
    return cellar_gltf_object(cellar_gltf_object(item, "extensions"), name);
}

json_t *cellar_gltf_array(cellar_gltf_item item, const char *key) {
    return get_typed(item, key, JSON_ARRAY, "a list");
}

static bool is_whole(const json_t *value) {
    const double number = json_number_value(value);
    return json_is_number(value) && number >= 0 && number < MAX_INTEGER && number == floor(number);
}

cellar_gltf_item cellar_gltf_element(cellar_gltf_item from, const json_t *reference,
                                     cellar_gltf_item owner, const char *list) {
    cellar_gltf_item element = {.gltf = from.gltf, .list = list};
    if (reference == NULL) {
        return element;
    }
    if (!is_whole(reference)) {
        cellar_gltf_fail(from, "an index into \"%s\" is not a whole number", list);
        return element;
    }

    const size_t index = (size_t)json_number_value(reference);
    json_t *json = json_array_get(cellar_gltf_array(owner, list), index);
    if (!json_is_object(json)) {
        cellar_gltf_fail(from, "it refers to %s[%zu], which does not exist", list, index);
        return element;
    }
    element.json = json;
    element.index = (uint32_t)index;
    return element;
}

cellar_gltf_item cellar_gltf_follow(cellar_gltf_item item, const char *key, const char *list) {
    return cellar_gltf_element(item, get(item, key), cellar_gltf_root(item.gltf), list);
}

uint64_t cellar_gltf_integer(cellar_gltf_item item, const char *key, uint64_t fallback) {
    const json_t *value = get(item, key);
    if (is_whole(value)) {
        return (uint64_t)json_number_value(value);
    }
    if (value != NULL) {
        cellar_gltf_fail(item, "\"%s\" must be a whole number, and not negative", key);
    }
    return fallback;
}

static float narrow(double value) {
    return (float)CLAMP(value, -FLT_MAX, FLT_MAX);
}

float cellar_gltf_float(cellar_gltf_item item, const char *key, float fallback) {
    const json_t *value = get(item, key);
    if (json_is_number(value)) {
        return narrow(json_number_value(value));
    }
    if (value != NULL) {
        cellar_gltf_fail(item, "\"%s\" must be a number", key);
    }
    return fallback;
}

bool cellar_gltf_flag(cellar_gltf_item item, const char *key) {
    const json_t *value = get(item, key);
    if (value != NULL && !json_is_boolean(value)) {
        cellar_gltf_fail(item, "\"%s\" must be true or false", key);
    }
    return json_is_true(value);
}

const char *cellar_gltf_text(cellar_gltf_item item, const char *key, const char *fallback) {
    const json_t *value = get_typed(item, key, JSON_STRING, "text");
    return value != NULL ? json_string_value(value) : fallback;
}

size_t cellar_gltf_choice(cellar_gltf_item item, const char *key, const char *const *names,
                          size_t count) {
    const char *text = cellar_gltf_text(item, key, names[0]);
    for (size_t i = 0; i < count; i++) {
        if (strcmp(text, names[i]) == 0) {
            return i;
        }
    }
    cellar_gltf_fail(item, "\"%s\" cannot be \"%s\"", key, text);
    return 0;
}

void cellar_gltf_doubles(cellar_gltf_item item, const char *key, double *values, size_t count) {
    const json_t *array = cellar_gltf_array(item, key);
    for (size_t i = 0; i < count && array != NULL; i++) {
        const json_t *value = json_array_get(array, i);
        if (!json_is_number(value) || json_array_size(array) != count) {
            cellar_gltf_fail(item, "\"%s\" must be a list of %zu numbers", key, count);
            return;
        }
        values[i] = json_number_value(value);
    }
}

void cellar_gltf_floats(cellar_gltf_item item, const char *key, float *values, size_t count) {
    g_assert(count <= MAX_NUMBERS);
    double wide[MAX_NUMBERS];
    for (size_t i = 0; i < count; i++) {
        wide[i] = values[i];
    }
    cellar_gltf_doubles(item, key, wide, count);
    for (size_t i = 0; i < count; i++) {
        values[i] = narrow(wide[i]);
    }
}

uint32_t cellar_gltf_recall(cellar_gltf_item item) {
    void *index = NULL;
    if (!g_hash_table_lookup_extended(item.gltf->indices, item.json, NULL, &index)) {
        return CELLAR_SCENE_NONE;
    }
    return GPOINTER_TO_UINT(index);
}

void cellar_gltf_remember(cellar_gltf_item item, uint32_t index) {
    g_hash_table_insert(item.gltf->indices, item.json, GUINT_TO_POINTER(index));
}
