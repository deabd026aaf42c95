#include "runtime/base/text.h"

#include <stdio.h>

static bool continues_character(unsigned char byte) {
    return (byte & 0xC0) == 0x80;
}

static size_t count_character_bytes(unsigned char first) {
    return 1u + (first >= 0xC0) + (first >= 0xE0) + (first >= 0xF0);
}

static void drop_broken_end(char *text, size_t length) {
    size_t start = length - 1;
    while (start > 0 && continues_character((unsigned char)text[start])) {
        start--;
    }
    if (start + count_character_bytes((unsigned char)text[start]) > length) {
        text[start] = '\0';
    }
}

bool cellar_text_print_list(char *out, size_t capacity, const char *format, va_list arguments) {
    const int wanted = vsnprintf(out, capacity, format, arguments);
    const bool is_cut = wanted > 0 && (size_t)wanted >= capacity;
    if (is_cut && capacity > 1) {
        drop_broken_end(out, capacity - 1);
    }
    return !is_cut;
}

bool cellar_text_print(char *out, size_t capacity, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    const bool is_whole = cellar_text_print_list(out, capacity, format, arguments);
    va_end(arguments);
    return is_whole;
}
