#include "cook/import/assimp/text.h"

#include <stdbool.h>
#include <string.h>

GBytes *cellar_model_text_plain(GBytes *content) {
    size_t size = 0;
    const char *text = g_bytes_get_data(content, &size);
    if (size >= 3 && memcmp(text, "\xEF\xBB\xBF", 3) == 0) {
        return g_bytes_new_from_bytes(content, 3, size - 3);
    }
    if (size >= 2 && (memcmp(text, "\xFF\xFE", 2) == 0 || memcmp(text, "\xFE\xFF", 2) == 0)) {
        char *converted = g_convert(text, (gssize)size, "UTF-8", "UTF-16", NULL, &size, NULL);
        if (converted != NULL) {
            return g_bytes_new_take(converted, size);
        }
    }
    return g_bytes_ref(content);
}

const char *cellar_model_text_take_line(const char *text, const char *end, GString *line) {
    const char *stop = text;
    while (stop < end && *stop != '\n' && *stop != '\r') {
        stop++;
    }
    g_string_append_len(line, text, stop - text);
    const bool is_crlf = end - stop >= 2 && stop[0] == '\r' && stop[1] == '\n';
    return stop == end ? end : stop + (is_crlf ? 2 : 1);
}

const char *cellar_model_text_after(const char *line, const char *keyword) {
    line += strspn(line, CELLAR_MODEL_TEXT_BLANKS);
    const size_t length = strlen(keyword);
    const bool matches = strncmp(line, keyword, length) == 0 &&
                         (line[length] == '\0' || g_ascii_isspace(line[length]));
    return matches ? line + length : NULL;
}
