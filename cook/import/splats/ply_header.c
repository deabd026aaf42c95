#include "cook/import/splats/ply_file.h"

#include <string.h>

enum {
    /* A capture's header takes 1.5 KB, and one with 512 learnt features a splat 15 KB. */
    MAX_HEADER_BYTES = 128 << 10,
    MAX_WORDS = 5, /* "property list uchar int name" */
    MAX_FILE_DEGREE = 8,
};

static const struct {
    const char *name;
    const char *sized_name;
    uint32_t bytes;
} TYPES[CELLAR_PLY_TYPE_COUNT] = {
    {"char", "int8", 1}, {"uchar", "uint8", 1}, {"short", "int16", 2},   {"ushort", "uint16", 2},
    {"int", "int32", 4}, {"uint", "uint32", 4}, {"float", "float32", 4}, {"double", "float64", 8},
};

/* Those that the line lacks are empty. */
typedef struct line_words {
    const char *at[MAX_WORDS];
} line_words;

uint32_t cellar_ply_type_bytes(cellar_ply_type type) {
    return TYPES[type].bytes;
}

static line_words split_line(char *line) {
    line_words words;
    char *rest = NULL;
    for (int i = 0; i < MAX_WORDS; i++) {
        const char *word = strtok_r(i == 0 ? line : NULL, " \t\r", &rest);
        words.at[i] = word != NULL ? word : "";
    }
    return words;
}

static bool parse_type(const char *word, cellar_ply_type *type) {
    for (cellar_ply_type i = 0; i < CELLAR_PLY_TYPE_COUNT; i++) {
        if (g_str_equal(word, TYPES[i].name) || g_str_equal(word, TYPES[i].sized_name)) {
            *type = i;
            return true;
        }
    }
    return false;
}

static bool parse_format(cellar_ply_file *file, const line_words *words) {
    static const char *const NAMES[] = {"binary_little_endian", "binary_big_endian", "ascii"};
    for (cellar_ply_encoding i = 0; i < G_N_ELEMENTS(NAMES); i++) {
        if (g_str_equal(words->at[1], NAMES[i])) {
            file->encoding = i;
            return true;
        }
    }
    return false;
}

static bool parse_element(cellar_ply_file *file, const line_words *words) {
    guint64 count = 0;
    if (!g_ascii_string_to_unsigned(words->at[2], 10, 0, G_MAXUINT64, &count, NULL)) {
        return false;
    }
    const cellar_ply_element element = {
        .name = g_string_chunk_insert(file->names, words->at[1]),
        .count = count,
        .properties = g_array_new(FALSE, FALSE, sizeof(cellar_ply_property)),
    };
    g_array_append_val(file->elements, element);
    return true;
}

static bool parse_property(cellar_ply_file *file, const line_words *words) {
    if (file->elements->len == 0) {
        return false;
    }
    cellar_ply_element *element =
        &g_array_index(file->elements, cellar_ply_element, file->elements->len - 1);
    cellar_ply_property property = {.offset = element->row_bytes};
    property.is_list = g_str_equal(words->at[1], "list");
    if (property.is_list && !parse_type(words->at[2], &property.length_type)) {
        return false;
    }
    const char *const *type_and_name = &words->at[property.is_list ? 3 : 1];
    if (!parse_type(type_and_name[0], &property.type) || *type_and_name[1] == '\0') {
        return false;
    }

    property.name = g_string_chunk_insert(file->names, type_and_name[1]);
    g_array_append_val(element->properties, property);
    element->has_lists |= property.is_list;
    element->row_bytes += property.is_list ? 0 : TYPES[property.type].bytes;
    return true;
}

static bool says_antialiased(const line_words *words) {
    const char *key = words->at[1];
    const char *value = words->at[2];
    return (g_str_equal(key, "SplatRenderMode:") && g_ascii_strcasecmp(value, "mip") == 0) ||
           (g_str_equal(key, "antialiased") && g_str_equal(value, "1"));
}

static bool parse_line(cellar_ply_file *file, const line_words *words) {
    const char *keyword = words->at[0];
    if (g_str_equal(keyword, "format")) {
        return parse_format(file, words);
    }
    if (g_str_equal(keyword, "element")) {
        return parse_element(file, words);
    }
    if (g_str_equal(keyword, "property")) {
        return parse_property(file, words);
    }
    if (g_str_equal(keyword, "comment")) {
        file->antialiased |= says_antialiased(words);
        return true;
    }
    return *keyword == '\0' || g_str_equal(keyword, "ply") || g_str_equal(keyword, "obj_info");
}

static bool parse_header(cellar_ply_file *file, char *text, size_t size, GError **error) {
    bool has_format = false;
    char *line = text;
    for (uint32_t number = 1;; number++) {
        char *end = memchr(line, '\n', size - (size_t)(line - text));
        if (end == NULL) {
            return cellar_capture_fail_damaged(file->reading, error,
                                               "it is cut short: its header has no end_header");
        }
        *end = '\0';
        const line_words words = split_line(line);
        line = end + 1;

        if (g_str_equal(words.at[0], "end_header")) {
            file->header_bytes = (uint64_t)(line - text);
            return has_format || cellar_capture_fail_damaged(file->reading, error,
                                                             "its header has no format line");
        }
        if (!parse_line(file, &words)) {
            g_autofree char *shown =
                g_strdup_printf("%.24s %.24s %.24s", words.at[0], words.at[1], words.at[2]);
            g_autofree char *escaped = g_strescape(g_strchomp(shown), NULL);
            return cellar_capture_fail_damaged(file->reading, error,
                                               "line %u of its header, \"%s\", is not valid PLY",
                                               number, escaped);
        }
        has_format |= g_str_equal(words.at[0], "format");
    }
}

static void clear_element(void *data) {
    cellar_ply_element *element = data;
    g_array_unref(element->properties);
    g_free(element->parsed_rows);
}

cellar_ply_file *cellar_ply_read_header(const cellar_capture_reading *reading, GError **error) {
    const size_t size = MIN(reading->size, MAX_HEADER_BYTES);
    g_autofree char *text = g_malloc(size);
    if (!cellar_capture_read_at(reading, text, size, 0, error)) {
        return NULL;
    }

    g_autoptr(cellar_ply_file) file = g_new0(cellar_ply_file, 1);
    file->reading = reading;
    file->names = g_string_chunk_new(1024);
    file->elements = g_array_new(FALSE, FALSE, sizeof(cellar_ply_element));
    g_array_set_clear_func(file->elements, clear_element);
    return parse_header(file, text, size, error) ? g_steal_pointer(&file) : NULL;
}

void cellar_ply_file_free(cellar_ply_file *file) {
    g_array_unref(file->elements);
    g_string_chunk_free(file->names);
    g_free(file);
}

const cellar_ply_element *cellar_ply_find_element(const cellar_ply_file *file, const char *name) {
    for (guint i = 0; i < file->elements->len; i++) {
        const cellar_ply_element *element = &g_array_index(file->elements, cellar_ply_element, i);
        if (g_str_equal(element->name, name)) {
            return element;
        }
    }
    return NULL;
}

const cellar_ply_property *cellar_ply_find_property(const cellar_ply_element *element,
                                                    const char *name) {
    for (guint i = 0; i < element->properties->len; i++) {
        const cellar_ply_property *property =
            &g_array_index(element->properties, cellar_ply_property, i);
        if (!property->is_list && g_str_equal(property->name, name)) {
            return property;
        }
    }
    return NULL;
}

bool cellar_ply_require(const cellar_ply_file *file, const cellar_ply_element *element,
                        const char *const *names, size_t count, const cellar_ply_property **found,
                        GError **error) {
    for (size_t i = 0; i < count; i++) {
        found[i] = cellar_ply_find_property(element, names[i]);
        if (found[i] == NULL) {
            return cellar_capture_fail_damaged(
                file->reading, error,
                "its element \"%s\" lacks the property \"%s\", which splats need", element->name,
                names[i]);
        }
    }
    return true;
}

bool cellar_ply_find_harmonics(const cellar_ply_file *file, const cellar_ply_element *element,
                               const cellar_ply_property *found[CELLAR_HARMONICS_MAX_VALUES],
                               uint32_t *degree, GError **error) {
    uint32_t count = 0;
    for (guint i = 0; i < element->properties->len; i++) {
        const char *name = g_array_index(element->properties, cellar_ply_property, i).name;
        count += g_str_has_prefix(name, "f_rest_");
    }
    *degree = 0;
    while (*degree < MAX_FILE_DEGREE && cellar_capture_harmonics_stride(*degree) < count) {
        ++*degree;
    }
    if (cellar_capture_harmonics_stride(*degree) != count) {
        return cellar_capture_fail_damaged(
            file->reading, error, "it has %u f_rest properties, but harmonics take 0, 9, 24 or 45",
            count);
    }

    /* The file has all of red first. */
    const uint32_t kept = MIN(count, CELLAR_HARMONICS_MAX_VALUES);
    for (uint32_t i = 0; i < kept; i++) {
        g_autofree char *text = g_strdup_printf("f_rest_%u", i % 3 * (count / 3) + i / 3);
        const char *name = text;
        if (!cellar_ply_require(file, element, &name, 1, &found[i], error)) {
            return false;
        }
    }
    return true;
}
