/* jansson keeps an object's members in the order of the text, so the two are walked side by side.
 */
#include "cook/world/json_lines.h"

#include <string.h>

struct cellar_json_lines {
    uint32_t root;
    GHashTable *keys; /* From the address of jansson's copy of a key to its line. */
    GHashTable
        *lists; /* From a list to its items' lines. Every true, false and null is one value. */
};

typedef struct cursor {
    const char *at;
    const char *end;
    uint32_t line;
} cursor;

/* To the start of the next key or value. */
static void skip_punctuation(cursor *text) {
    for (; text->at < text->end && strchr(" \t\r\n,:]}", *text->at) != NULL; text->at++) {
        text->line += *text->at == '\n';
    }
}

static void skip_string(cursor *text) {
    text->at++;
    while (*text->at != '"') {
        text->at += *text->at == '\\' ? 2 : 1;
    }
    text->at++;
}

static void skip_word(cursor *text) {
    while (text->at < text->end && (g_ascii_isalnum(*text->at) || strchr("+-.", *text->at))) {
        text->at++;
    }
}

static void walk_value(cellar_json_lines *lines, json_t *value, cursor *text);

static void walk_object(cellar_json_lines *lines, json_t *object, cursor *text) {
    text->at++;
    const char *key = NULL;
    json_t *value = NULL;
    json_object_foreach(object, key, value) {
        skip_punctuation(text);
        g_hash_table_insert(lines->keys, (gpointer)key, GUINT_TO_POINTER(text->line));
        skip_string(text);
        skip_punctuation(text);
        walk_value(lines, value, text);
    }
}

static void walk_list(cellar_json_lines *lines, json_t *list, cursor *text) {
    text->at++;
    uint32_t *item_lines = g_new(uint32_t, json_array_size(list));
    for (size_t i = 0; i < json_array_size(list); i++) {
        skip_punctuation(text);
        item_lines[i] = text->line;
        walk_value(lines, json_array_get(list, i), text);
    }
    g_hash_table_insert(lines->lists, list, item_lines);
}

static void walk_value(cellar_json_lines *lines, json_t *value, cursor *text) {
    if (json_is_object(value)) {
        walk_object(lines, value, text);
    } else if (json_is_array(value)) {
        walk_list(lines, value, text);
    } else if (json_is_string(value)) {
        skip_string(text);
    } else {
        skip_word(text);
    }
}

cellar_json_lines *cellar_json_lines_new(json_t *root, GBytes *text) {
    size_t size = 0;
    const char *start = g_bytes_get_data(text, &size);
    cursor walker = {start, start + size, 1};
    skip_punctuation(&walker);

    cellar_json_lines *lines = g_new(cellar_json_lines, 1);
    *lines = (cellar_json_lines){
        .root = walker.line,
        .keys = g_hash_table_new(NULL, NULL),
        .lists = g_hash_table_new_full(NULL, NULL, NULL, g_free),
    };
    walk_value(lines, root, &walker);
    return lines;
}

void cellar_json_lines_free(cellar_json_lines *lines) {
    g_hash_table_unref(lines->keys);
    g_hash_table_unref(lines->lists);
    g_free(lines);
}

uint32_t cellar_json_line_of_root(const cellar_json_lines *lines) {
    return lines->root;
}

uint32_t cellar_json_line_of_item(const cellar_json_lines *lines, const json_t *list,
                                  size_t index) {
    g_assert(index < json_array_size(list));
    const uint32_t *item_lines = g_hash_table_lookup(lines->lists, list);
    return item_lines[index];
}

uint32_t cellar_json_line_of_key(const cellar_json_lines *lines, json_t *object, const char *key) {
    const char *own_copy = json_object_iter_key(json_object_iter_at(object, key));
    return GPOINTER_TO_UINT(g_hash_table_lookup(lines->keys, own_copy));
}
