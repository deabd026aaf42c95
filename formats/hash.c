#include "formats/hash.h"

#include <inttypes.h>
#include <stdio.h>
#include <xxhash.h>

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

uint64_t cellar_hash_name(const char *name, size_t length) {
    const uint64_t id = XXH3_64bits(name, length);
    return id == 0 ? 1 : id;
}
