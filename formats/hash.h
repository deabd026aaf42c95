/* The two hashes that Cellar stores: of content, and of names. */
#ifndef CELLAR_FORMATS_HASH_H
#define CELLAR_FORMATS_HASH_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* XXH3-128 with seed 0. It finds damage and names content; it does not resist forgery. */
typedef struct cellar_hash {
    uint64_t low;
    uint64_t high;
} cellar_hash;

/* 32 hexadecimal digits and a terminator. */
enum { CELLAR_HASH_TEXT_BYTES = 33 };

cellar_hash cellar_hash_bytes(const void *bytes, size_t size);
bool cellar_hash_equal(cellar_hash a, cellar_hash b);
int cellar_hash_compare(cellar_hash a, cellar_hash b);
void cellar_hash_format(cellar_hash hash, char text[CELLAR_HASH_TEXT_BYTES]);

/* Whether a file's name is a formatted hash and then this suffix. */
bool cellar_hash_names_file(const char *name, const char *suffix);

/* The id of an entity, asset or layer: XXH3-64, seed 0, of its name's UTF-8 bytes, with 0 turned
 * into 1 because 0 means "none". Games store these ids, so this never changes.
 * The exception is a name that spells its id, which lets a row keep its id when it is moved. */
uint64_t cellar_hash_name(const char *name, size_t length);

/* Whether the name is "#" and 16 hexadecimal digits in lower case. */
bool cellar_hash_is_spelled(const char *name, size_t length);

#endif
