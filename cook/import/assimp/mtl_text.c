#include "cook/import/assimp/mtl_text.h"

#include "cook/import/assimp/text.h"

#include <math.h>
#include <string.h>

#define BLANKS CELLAR_MODEL_TEXT_BLANKS
#define MAP_PATTERN "^(map_\\w+|bump|norm|disp|refl)[ \t]"
#define NUMBER_MARK '*'

/* u, v and w. */
enum { MAX_OPTION_NUMBERS = 3 };

static const char *const WORD_OPTIONS[] = {"-blendu", "-blendv", "-cc", "-imfchan", "-type"};
static const char *const NUMBER_OPTIONS[] = {"-boost", "-mm", "-t", "-texres"};

static void clear_map(void *element) {
    cellar_mtl_map *map = element;
    g_free(map->name);
    g_free(map->folder);
}

GArray *cellar_mtl_maps_new(void) {
    GArray *maps = g_array_new(FALSE, FALSE, sizeof(cellar_mtl_map));
    g_array_set_clear_func(maps, clear_map);
    return maps;
}

const cellar_mtl_map *cellar_mtl_find_map(const GArray *maps, const char *name) {
    guint64 number = 0;
    const bool is_known = name[0] == NUMBER_MARK &&
                          g_ascii_string_to_unsigned(name + 1, 10, 0, UINT32_MAX, &number, NULL) &&
                          number < maps->len;
    return is_known ? &g_array_index(maps, cellar_mtl_map, number) : NULL;
}

static const char *skip_word(const char *text) {
    text += strspn(text, BLANKS);
    return text + strcspn(text, BLANKS);
}

/* Keeps the first `count` of an option's numbers, and returns what follows them all. */
static const char *take_numbers(const char *text, float *values, size_t count) {
    for (size_t i = 0; i < MAX_OPTION_NUMBERS; i++) {
        char *end = NULL;
        const float value = (float)g_ascii_strtod(text, &end);
        if (end == text || !g_ascii_isspace(*end) || !isfinite(value)) {
            break;
        }
        if (i < count) {
            values[i] = value;
        }
        text = end;
    }
    return text;
}

static bool starts_with_any(const char *text, const char *const *words, size_t count) {
    for (size_t i = 0; i < count; i++) {
        if (cellar_model_text_after(text, words[i]) != NULL) {
            return true;
        }
    }
    return false;
}

/* Returns what follows the option, or NULL if `text` starts with none. */
static const char *take_option(const char *text, cellar_mtl_map *map) {
    const char *arguments = skip_word(text);
    if (cellar_model_text_after(text, "-s") != NULL) {
        return take_numbers(arguments, map->scale, G_N_ELEMENTS(map->scale));
    }
    if (cellar_model_text_after(text, "-o") != NULL) {
        return take_numbers(arguments, map->offset, G_N_ELEMENTS(map->offset));
    }
    if (cellar_model_text_after(text, "-bm") != NULL) {
        return take_numbers(arguments, &map->bump_strength, 1);
    }
    if (cellar_model_text_after(text, "-clamp") != NULL) {
        map->is_clamped = cellar_model_text_after(arguments, "on") != NULL;
        return skip_word(arguments);
    }
    if (starts_with_any(text, NUMBER_OPTIONS, G_N_ELEMENTS(NUMBER_OPTIONS))) {
        return take_numbers(arguments, NULL, 0);
    }
    if (starts_with_any(text, WORD_OPTIONS, G_N_ELEMENTS(WORD_OPTIONS))) {
        return skip_word(arguments);
    }
    return NULL;
}

static void rewrite_map(const char *path, const char *line, GArray *maps, GString *out) {
    cellar_mtl_map map = {.scale = {1, 1}, .bump_strength = 1};
    const char *keyword_end = skip_word(line);
    const char *name = keyword_end;
    for (const char *rest = name; rest != NULL; rest = take_option(rest, &map)) {
        name = rest + strspn(rest, BLANKS);
    }
    if (name[0] == '\0') {
        return;
    }

    g_string_append_len(out, line, keyword_end - line);
    g_string_append_printf(out, " %c%u\n", NUMBER_MARK, maps->len);
    map.name = g_strdup(name);
    map.folder = g_path_get_dirname(path);
    g_array_append_val(maps, map);
}

GBytes *cellar_mtl_prepare(const char *path, GBytes *content, GArray *maps) {
    g_autoptr(GBytes) plain = cellar_model_text_plain(content);
    size_t size = 0;
    const char *text = g_bytes_get_data(plain, &size);

    g_autoptr(GRegex) map_line = g_regex_new(MAP_PATTERN, G_REGEX_CASELESS | G_REGEX_RAW, 0, NULL);
    g_autoptr(GString) buffer = g_string_new(NULL);
    GString *out = g_string_new("\n");
    for (size_t done = 0; done < size;) {
        const char *next =
            cellar_model_text_take_line(text + done, text + size, g_string_truncate(buffer, 0));
        done = (size_t)(next - text);
        const char *line = g_strstrip(buffer->str);
        if (g_regex_match(map_line, line, 0, NULL)) {
            rewrite_map(path, line, maps, out);
        } else {
            g_string_append_c(g_string_append(out, line), '\n');
        }
    }
    return g_string_free_to_bytes(out);
}
