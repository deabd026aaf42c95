/* Gathers all that a step depends on into its key. */
#ifndef CELLAR_COOK_STEPS_KEY_H
#define CELLAR_COOK_STEPS_KEY_H

#include "formats/hash.h"

#include <glib.h>

typedef struct cellar_key {
    GByteArray *bytes;
} cellar_key;

/* `kind` keeps different steps with equal inputs apart. */
cellar_key cellar_key_begin(const char *kind);

/* The bytes must have no padding. Their length is added too, so neighbours cannot run together. */
void cellar_key_add_bytes(cellar_key *key, const void *bytes, size_t size);
void cellar_key_add_text(cellar_key *key, const char *text);
void cellar_key_add_count(cellar_key *key, uint64_t value);
void cellar_key_add_real(cellar_key *key, double value);
void cellar_key_add_hash(cellar_key *key, cellar_hash hash);

/* Releases the builder. */
cellar_hash cellar_key_finish(cellar_key *key);

/* For GHashTable keys that point at a cellar_hash, or at a struct that starts with one. */
guint cellar_hash_table_hash(gconstpointer hash);
gboolean cellar_hash_table_equal(gconstpointer a, gconstpointer b);

#endif
