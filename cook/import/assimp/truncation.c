#define _GNU_SOURCE
#include "cook/import/assimp/truncation.h"

#include <stdint.h>
#include <string.h>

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
        return false;
    }

    uint64_t lines = 0;
    for (const char *letter = header_end; letter + 1 < text + size; letter++) {
        lines += letter[0] == '\n' && letter[1] != '\n' && letter[1] != '\r';
    }
    return lines < count_ply_elements(header);
}

bool cellar_assimp_text_is_truncated(GBytes *content) {
    size_t size = 0;
    const char *text = g_bytes_get_data(content, &size);
    if (starts_with(text, size, "solid")) {
        return stl_is_truncated(text, size);
    }
    return starts_with(text, size, "ply") && ply_is_truncated(text, size);
}
