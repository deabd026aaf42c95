#include "runtime/link/cache.h"

#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <string.h>

static const char SUFFIX[] = ".blob";

enum {
    NAME_BYTES = 96,
    PATH_BYTES = CELLAR_MAX_PATH_BYTES + NAME_BYTES,
    BLOCK_BYTES = 4096, /* A file takes whole ones. */
    /* Trimming lists the folder, so it frees this share of the limit at once. */
    TRIM_DIVISOR = 4,
};

typedef struct census {
    const cellar_blob_cache *cache;
    uint64_t bytes;
    double stuck_s;  /* Entries up to this time cannot be removed. */
    double oldest_s; /* Of the rest. */
    double newest_s;
    uint64_t goal_bytes; /* These two are for removing. */
    double cutoff_s;
} census;

static uint64_t count_disk_bytes(uint64_t size) {
    return (size + BLOCK_BYTES - 1) / BLOCK_BYTES * BLOCK_BYTES;
}

static void name_entry(const cellar_blob_cache *cache, cellar_hash hash, char path[PATH_BYTES]) {
    char digits[CELLAR_HASH_TEXT_BYTES];
    cellar_hash_format(hash, digits);
    snprintf(path, PATH_BYTES, "%s/%s%s", cache->folder, digits, SUFFIX);
}

/* A name that no other writer has. One that a killed process leaves is an entry, and ages out. */
static void name_draft(const cellar_blob_cache *cache, char path[PATH_BYTES]) {
    const uint64_t writer[] = {cellar_os_process_id(), (uintptr_t)cache,
                               (uint64_t)(cellar_os_now_s() * 1e9)};
    name_entry(cache, cellar_hash_bytes(writer, sizeof(writer)), path);
}

static bool is_entry(const char *name) {
    const size_t digit_count = strspn(name, "0123456789abcdef");
    return digit_count == CELLAR_HASH_TEXT_BYTES - 1 && strcmp(name + digit_count, SUFFIX) == 0;
}

static void count_entry(void *user, const cellar_os_folder_entry *entry) {
    census *found = user;
    if (!is_entry(entry->name)) {
        return;
    }
    found->bytes += count_disk_bytes(entry->byte_count);
    if (entry->written_s > found->stuck_s) {
        found->oldest_s = fmin(found->oldest_s, entry->written_s);
        found->newest_s = fmax(found->newest_s, entry->written_s);
    }
}

static void remove_old_entry(void *user, const cellar_os_folder_entry *entry) {
    census *found = user;
    if (found->bytes <= found->goal_bytes || entry->written_s > found->cutoff_s ||
        !is_entry(entry->name)) {
        return;
    }
    char path[PATH_BYTES];
    snprintf(path, sizeof(path), "%s/%s", found->cache->folder, entry->name);
    if (cellar_os_file_remove(path)) {
        const uint64_t bytes = count_disk_bytes(entry->byte_count);
        found->bytes -= bytes < found->bytes ? bytes : found->bytes;
    }
}

static census take_census(const cellar_blob_cache *cache, double stuck_s) {
    census found = {
        .cache = cache, .stuck_s = stuck_s, .oldest_s = INFINITY, .newest_s = -INFINITY};
    cellar_os_folder_list(cache->folder, count_entry, &found);
    return found;
}

/* Each round takes the oldest part of the span of ages, which needs no list in memory. */
static void trim(cellar_blob_cache *cache, uint64_t goal_bytes) {
    double stuck_s = -INFINITY;
    while (cache->bytes > goal_bytes) {
        census found = take_census(cache, stuck_s);
        cache->bytes = found.bytes;
        if (found.oldest_s > found.newest_s) {
            return;
        }

        found.goal_bytes = goal_bytes;
        found.cutoff_s = found.oldest_s + (found.newest_s - found.oldest_s) / TRIM_DIVISOR;
        cellar_os_folder_list(cache->folder, remove_old_entry, &found);
        if (found.bytes == cache->bytes) {
            stuck_s = found.cutoff_s;
        }
        cache->bytes = found.bytes;
    }
}

static bool make_room(cellar_blob_cache *cache, uint64_t bytes) {
    if (bytes > cache->limit_bytes) {
        return false;
    }
    if (!cache->is_counted) {
        cache->bytes = take_census(cache, -INFINITY).bytes;
        cache->is_counted = true;
    }
    const uint64_t allowed_bytes = cache->limit_bytes - bytes;
    if (cache->bytes > allowed_bytes) {
        trim(cache, allowed_bytes - allowed_bytes / TRIM_DIVISOR);
    }
    return cache->bytes <= allowed_bytes;
}

bool cellar_blob_cache_open(cellar_blob_cache *cache, const char *folder, uint64_t limit_bytes) {
    const size_t length = strlen(folder);
    if (length == 0 || length >= CELLAR_MAX_PATH_BYTES - NAME_BYTES) {
        return false;
    }
    *cache = (cellar_blob_cache){.limit_bytes = limit_bytes};
    for (size_t i = 0; i < length; i++) {
        cache->folder[i] = folder[i];
        if (folder[i + 1] == '/' || folder[i + 1] == '\\' || folder[i + 1] == '\0') {
            cellar_os_folder_make(cache->folder);
        }
    }

    char draft[PATH_BYTES];
    name_draft(cache, draft);
    const bool can_write = cellar_os_file_create(draft, "", 0);
    cellar_os_file_remove(draft);
    return can_write;
}

bool cellar_blob_cache_load(const cellar_blob_cache *cache, cellar_hash hash, void *destination,
                            size_t size) {
    if (cache->folder[0] == '\0') {
        return false;
    }
    char path[PATH_BYTES];
    name_entry(cache, hash, path);
    cellar_os_file file = 0;
    cellar_os_file_facts facts;
    if (cellar_os_file_open(path, &file, &facts) != CELLAR_OK) {
        return false;
    }
    const bool is_read =
        facts.byte_count == size && cellar_os_file_read(file, 0, size, destination) == CELLAR_OK;
    cellar_os_file_close(file);
    return is_read && cellar_hash_equal(cellar_hash_bytes(destination, size), hash);
}

void cellar_blob_cache_store(cellar_blob_cache *cache, cellar_hash hash, const void *bytes,
                             size_t size) {
    if (cache->folder[0] == '\0' || !make_room(cache, count_disk_bytes(size))) {
        return;
    }
    char draft[PATH_BYTES];
    char path[PATH_BYTES];
    name_draft(cache, draft);
    name_entry(cache, hash, path);
    if (cellar_os_file_create(draft, bytes, size) && cellar_os_file_rename(draft, path)) {
        cache->bytes += count_disk_bytes(size);
    } else {
        cellar_os_file_remove(draft);
    }
}
