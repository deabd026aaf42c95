#include "formats/hash.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>
#include <xxhash.h>

enum { SPELLED_ID_BYTES = 17 };

cellar_hash cellar_hash_bytes(const void *bytes, size_t size) {
    const XXH128_hash_t hash = XXH3_128bits(bytes, size);
    return (cellar_hash){.low = hash.low64, .high = hash.high64};
}

bool cellar_hash_equal(cellar_hash a, cellar_hash b) {
    return a.low == b.low && a.high == b.high;
}

int cellar_hash_compare(cellar_hash a, cellar_hash b) {
    if (a.high != b.high) {
        return a.high < b.high ? -1 : 1;
    }
    return (a.low > b.low) - (a.low < b.low);
}

void cellar_hash_format(cellar_hash hash, char text[CELLAR_HASH_TEXT_BYTES]) {
    snprintf(text, CELLAR_HASH_TEXT_BYTES, "%016" PRIx64 "%016" PRIx64, hash.high, hash.low);
}

bool cellar_hash_names_file(const char *name, const char *suffix) {
    const size_t digits = strspn(name, "0123456789abcdef");
    return digits == CELLAR_HASH_TEXT_BYTES - 1 && strcmp(name + digits, suffix) == 0;
}

/* -1 for what is none. */
static int digit_value(char digit) {
    if (digit >= '0' && digit <= '9') {
        return digit - '0';
    }
    return digit >= 'a' && digit <= 'f' ? digit - 'a' + 10 : -1;
}

bool cellar_hash_is_spelled(const char *name, size_t length) {
    bool is_spelled = length == SPELLED_ID_BYTES && name[0] == '#';
    for (size_t i = 1; i < length && is_spelled; i++) {
        is_spelled = digit_value(name[i]) >= 0;
    }
    return is_spelled;
}

static uint64_t read_spelled(const char *name) {
    uint64_t id = 0;
    for (size_t i = 1; i < SPELLED_ID_BYTES; i++) {
        id = id << 4 | (uint64_t)digit_value(name[i]);
    }
    return id;
}

uint64_t cellar_hash_name(const char *name, size_t length) {
    const uint64_t id =
        cellar_hash_is_spelled(name, length) ? read_spelled(name) : XXH3_64bits(name, length);
    return id == 0 ? 1 : id;
}
