#include "runtime/load/folder.h"

#include <stdio.h>

/* The slots are simply walked, and a game has other files to open. */
enum { MAX_SLOTS = 256 };

/* A file is known by what it is, not by its name, and each read asks what its name stands for now.
 * So a pak that was repaired, replaced or removed is seen at once. */
typedef struct cellar_file_slot {
    cellar_os_file_facts facts;
    cellar_os_file file;
    uint64_t last_use;
    uint32_t reader_count;
    bool is_open;
} cellar_file_slot;

_Static_assert(MAX_SLOTS * sizeof(cellar_file_slot) < CELLAR_FILES_MAX_BYTES, "raise the bound");

bool cellar_files_open(cellar_files *files, uint32_t limit, cellar_arena *arena) {
    limit = limit != 0 ? limit : CELLAR_DEFAULT_OPEN_FILES;
    limit = limit < MAX_SLOTS ? limit : MAX_SLOTS;
    files->allocator = arena->allocator;
    files->monitor = cellar_os_monitor_open(arena->allocator);
    files->slots = cellar_arena_take(arena, limit, sizeof(*files->slots));
    files->slot_count = files->slots != NULL ? limit : 0;
    return files->monitor != NULL && files->slots != NULL;
}

void cellar_files_close(cellar_files *files) {
    for (uint32_t i = 0; i < files->slot_count; i++) {
        if (files->slots[i].is_open) {
            cellar_os_file_close(files->slots[i].file);
        }
    }
    cellar_os_monitor_close(files->monitor, files->allocator);
    *files = (cellar_files){0};
}

static bool holds(const cellar_file_slot *slot, const cellar_os_file_facts *facts) {
    return slot->is_open && slot->facts.device == facts->device && slot->facts.node == facts->node;
}

/* The one that holds the file, or else the idle one that was used longest ago, or else NULL. */
static cellar_file_slot *find_slot(cellar_files *files, const cellar_os_file_facts *facts) {
    cellar_file_slot *oldest = NULL;
    for (uint32_t i = 0; i < files->slot_count; i++) {
        cellar_file_slot *slot = &files->slots[i];
        if (holds(slot, facts)) {
            return slot;
        }
        if (slot->reader_count == 0 && (oldest == NULL || slot->last_use < oldest->last_use)) {
            oldest = slot;
        }
    }
    return oldest;
}

/* Entered and left with the lock held, which is let go while the system is at work. */
static cellar_result reopen(cellar_files *files, cellar_file_slot *slot, const char *path) {
    const bool was_open = slot->is_open;
    slot->is_open = false;
    cellar_os_unlock(files->monitor);
    if (was_open) {
        cellar_os_file_close(slot->file);
    }
    const cellar_result result = cellar_os_file_open(path, &slot->file, &slot->facts);
    cellar_os_lock(files->monitor);
    slot->is_open = result == CELLAR_OK;
    return result;
}

/* Waits while every slot is being read. Give *out back even if this fails. */
static cellar_result borrow(cellar_files *files, const char *path,
                            const cellar_os_file_facts *facts, cellar_file_slot **out) {
    cellar_os_lock(files->monitor);
    cellar_file_slot *slot = find_slot(files, facts);
    while (slot == NULL) {
        cellar_os_wait(files->monitor);
        slot = find_slot(files, facts);
    }
    slot->reader_count++;
    slot->last_use = ++files->use_count;
    const cellar_result result = holds(slot, facts) ? CELLAR_OK : reopen(files, slot, path);
    cellar_os_unlock(files->monitor);
    *out = slot;
    return result;
}

static void give_back(cellar_files *files, cellar_file_slot *slot) {
    cellar_os_lock(files->monitor);
    if (slot->reader_count == 1 && slot->is_open && !cellar_os_file_may_idle()) {
        slot->is_open = false;
        cellar_os_unlock(files->monitor);
        cellar_os_file_close(slot->file);
        cellar_os_lock(files->monitor);
    }
    slot->reader_count--;
    cellar_os_wake_all(files->monitor);
    cellar_os_unlock(files->monitor);
}

static cellar_result find_file(const cellar_folder *folder, const char *name,
                               char path[CELLAR_MAX_PATH_BYTES], cellar_os_file_facts *facts) {
    const int length = snprintf(path, CELLAR_MAX_PATH_BYTES, "%s/%s", folder->path, name);
    if (length < 0 || length >= CELLAR_MAX_PATH_BYTES) {
        return CELLAR_ERROR_IO;
    }
    return cellar_os_file_examine(path, facts);
}

static cellar_result measure_file(void *user, const char *name, uint64_t *byte_count) {
    char path[CELLAR_MAX_PATH_BYTES];
    cellar_os_file_facts facts = {0};
    const cellar_result result = find_file(user, name, path, &facts);
    *byte_count = facts.byte_count;
    return result;
}

static cellar_result read_file(void *user, const cellar_read *read) {
    const cellar_folder *folder = user;
    char path[CELLAR_MAX_PATH_BYTES];
    cellar_os_file_facts facts = {0};
    cellar_result result = find_file(folder, read->file, path, &facts);
    if (result != CELLAR_OK) {
        return result;
    }

    cellar_file_slot *slot = NULL;
    result = borrow(folder->files, path, &facts, &slot);
    if (result == CELLAR_OK) {
        result = cellar_os_file_read(slot->file, read->offset, read->byte_count, read->destination);
    }
    give_back(folder->files, slot);
    return result;
}

cellar_source cellar_folder_source(cellar_folder *folder) {
    return CELLAR_STRUCT(cellar_source, .user = folder, .measure = measure_file, .read = read_file);
}

/* A folder that a game has opened itself. */
typedef struct lone_folder {
    cellar_folder folder; /* First, so that the source's `user` leads back here. */
    cellar_source source;
    cellar_files files;
    cellar_allocator allocator;
    cellar_arena arena;
} lone_folder;

cellar_source *cellar_folder_open(const char *path, const cellar_allocator *allocator) {
    const cellar_allocator chosen = cellar_allocator_choose(allocator);
    lone_folder *lone = path != NULL ? cellar_allocate(&chosen, sizeof(*lone)) : NULL;
    if (lone == NULL) {
        return NULL;
    }

    *lone = (lone_folder){.allocator = chosen, .arena.allocator = &lone->allocator};
    lone->folder = (cellar_folder){cellar_arena_copy_text(&lone->arena, path), &lone->files};
    lone->source = cellar_folder_source(&lone->folder);
    if (!cellar_files_open(&lone->files, 0, &lone->arena)) {
        cellar_folder_close(&lone->source);
        return NULL;
    }
    return &lone->source;
}

void cellar_folder_close(cellar_source *folder) {
    if (folder != NULL) {
        lone_folder *lone = folder->user;
        const cellar_allocator allocator = lone->allocator;
        cellar_files_close(&lone->files);
        cellar_arena_clear(&lone->arena);
        cellar_free(&allocator, lone, sizeof(*lone));
    }
}
