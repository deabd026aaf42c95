#define _GNU_SOURCE
#include "cook/import/assimp/truncation.h"

#include <stdint.h>
#include <string.h>

/* The keyword, comments, and the numbers of vertices and faces. */
#define OFF_HEADER_PATTERN "^[STCN4]*OFF(?:\\s|#.*\\n)+(\\d+)\\s+(\\d+)"

enum { OFF_HEADER_BYTES = 4096 };

static bool starts_with(const char *text, size_t size, const char *start) {
    return size >= strlen(start) && memcmp(text, start, strlen(start)) == 0;
}

static const char *find(const char *text, size_t size, const char *part) {
    return memmem(text, size, part, strlen(part));
}

/* A binary STL may start with "solid" too, but always holds a zero byte. */
static bool stl_is_truncated(const char *text, size_t size) {
    return memchr(text, '\0', size) == NULL && find(text, size, "endsolid") == NULL;
}

static uint64_t count_ply_elements(const char *header) {
    static const char START[] = "\nelement ";
    uint64_t count = 0;
    for (const char *line = strstr(header, START); line != NULL; line = strstr(line + 1, START)) {
        const char *name = line + strlen(START);
        count += g_ascii_strtoull(name + strcspn(name, " \t"), NULL, 10);
    }
    return count;
}

/* Each element has a line of its own. */
static bool ply_is_truncated(const char *text, size_t size) {
    const char *header_end = find(text, size, "end_header");
    if (header_end == NULL) {
        return true;
    }
    g_autofree char *header = g_strndup(text, (size_t)(header_end - text));
    if (strstr(header, "format ascii") == NULL) {
        return count_ply_elements(header) > size;
    }

    uint64_t lines = 0;
    for (const char *letter = header_end; letter + 1 < text + size; letter++) {
        lines += letter[0] == '\n' && letter[1] != '\n' && letter[1] != '\r';
    }
    return lines < count_ply_elements(header);
}

/* assimp makes room for the counts before it looks for what they count. */
static bool off_is_truncated(const char *text, size_t size) {
    g_autofree char *start = g_strndup(text, MIN(size, OFF_HEADER_BYTES));
    g_autoptr(GRegex) header = g_regex_new(OFF_HEADER_PATTERN, G_REGEX_RAW, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    if (start == NULL || !g_regex_match(header, start, 0, &match)) {
        return false;
    }
    g_autofree char *vertices = g_match_info_fetch(match, 1);
    g_autofree char *faces = g_match_info_fetch(match, 2);
    return g_ascii_strtoull(vertices, NULL, 10) > size || g_ascii_strtoull(faces, NULL, 10) > size;
}

bool cellar_assimp_text_is_truncated(GBytes *content) {
    size_t size = 0;
    const char *text = g_bytes_get_data(content, &size);
    if (starts_with(text, size, "solid")) {
        return stl_is_truncated(text, size);
    }
    if (starts_with(text, size, "ply")) {
        return ply_is_truncated(text, size);
    }
    return off_is_truncated(text, size);
}
