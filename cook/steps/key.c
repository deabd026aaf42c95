#include "cook/steps/key.h"

#include <string.h>

/* Longer inputs are hashed where they lie instead of being copied. */
enum { MAX_COPIED_BYTES = 256 };

cellar_key cellar_key_begin(const char *kind) {
    cellar_key key = {.bytes = g_byte_array_sized_new(MAX_COPIED_BYTES)};
    cellar_key_add_text(&key, kind);
    return key;
}

void cellar_key_add_bytes(cellar_key *key, const void *bytes, size_t size) {
    cellar_key_add_count(key, size);
    if (size > MAX_COPIED_BYTES) {
        cellar_key_add_hash(key, cellar_hash_bytes(bytes, size));
    } else {
        g_byte_array_append(key->bytes, bytes, (guint)size);
    }
}

void cellar_key_add_text(cellar_key *key, const char *text) {
    cellar_key_add_bytes(key, text, strlen(text));
}

void cellar_key_add_count(cellar_key *key, uint64_t value) {
    g_byte_array_append(key->bytes, (const guint8 *)&value, sizeof(value));
}

void cellar_key_add_real(cellar_key *key, double value) {
    g_byte_array_append(key->bytes, (const guint8 *)&value, sizeof(value));
}

void cellar_key_add_hash(cellar_key *key, cellar_hash hash) {
    g_byte_array_append(key->bytes, (const guint8 *)&hash, sizeof(hash));
}

cellar_hash cellar_key_finish(cellar_key *key) {
    const cellar_hash hash = cellar_hash_bytes(key->bytes->data, key->bytes->len);
    g_clear_pointer(&key->bytes, g_byte_array_unref);
    return hash;
}

guint cellar_hash_table_hash(gconstpointer hash) {
    return (guint)((const cellar_hash *)hash)->low;
}

gboolean cellar_hash_table_equal(gconstpointer a, gconstpointer b) {
    return cellar_hash_equal(*(const cellar_hash *)a, *(const cellar_hash *)b);
}
