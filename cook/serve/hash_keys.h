/* Hash tables whose keys point at a cellar_hash, or at a struct that starts with one. */
#ifndef CELLAR_COOK_SERVE_HASH_KEYS_H
#define CELLAR_COOK_SERVE_HASH_KEYS_H

#include "formats/hash.h"

#include <glib.h>

static inline guint cellar_hash_key_code(gconstpointer key) {
    return (guint)((const cellar_hash *)key)->low;
}

static inline gboolean cellar_hash_key_equal(gconstpointer a, gconstpointer b) {
    return cellar_hash_equal(*(const cellar_hash *)a, *(const cellar_hash *)b);
}

static inline GHashTable *cellar_hash_keys_new(GDestroyNotify free_key) {
    return g_hash_table_new_full(cellar_hash_key_code, cellar_hash_key_equal, free_key, NULL);
}

#endif
