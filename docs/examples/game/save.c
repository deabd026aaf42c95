#include "save.h"

#include <SDL.h>
#include <errno.h>
#include <math.h>
#include <stdio.h>

static const uint32_t MAGIC = SDL_FOURCC('H', 'M', 'L', '1');

typedef struct save {
    uint32_t magic;
    uint32_t override_count;
    stance walker;
    cellar_override overrides[];
} save;

/* Written aside and renamed, so that a full disk does not cost the last save. */
static bool replace_file(const char *path, const void *bytes, size_t byte_count) {
    char aside[FILENAME_MAX];
    SDL_snprintf(aside, sizeof(aside), "%s.new", path);
    FILE *file = fopen(aside, "wb");
    const bool written = file != NULL && fwrite(bytes, byte_count, 1, file) == 1;
    const bool closed = file != NULL && fclose(file) == 0;
    if (!written || !closed || rename(aside, path) != 0) {
        SDL_SetError("%s could not be written: %s", path, strerror(errno));
        remove(aside);
        return false;
    }
    return true;
}

bool save_write(const char *path, const cellar_world *world, const stance *walker) {
    const uint32_t count = cellar_world_overrides(world, NULL, sizeof(cellar_override), 0);
    const size_t byte_count = sizeof(save) + count * sizeof(cellar_override);
    save *saved = SDL_malloc(byte_count);
    if (saved == NULL) {
        SDL_OutOfMemory();
        return false;
    }

    *saved = (save){.magic = MAGIC, .override_count = count, .walker = *walker};
    cellar_world_overrides(world, saved->overrides, sizeof(cellar_override), count);
    const bool written = replace_file(path, saved, byte_count);
    SDL_free(saved);
    return written;
}

static bool is_whole(const save *saved, size_t byte_count) {
    if (byte_count < sizeof(save) || saved->magic != MAGIC) {
        return false;
    }

    const stance *walker = &saved->walker;
    return byte_count - sizeof(save) == (uint64_t)saved->override_count * sizeof(cellar_override) &&
           isfinite(walker->feet[0] + walker->feet[1] + walker->feet[2] + walker->heading_rad);
}

bool save_read(const char *path, cellar_world *world, stance *walker) {
    size_t byte_count = 0;
    save *saved = SDL_LoadFile(path, &byte_count);
    if (saved == NULL) {
        return false;
    }

    const bool restored = is_whole(saved, byte_count) &&
                          cellar_world_restore(world, saved->overrides, sizeof(cellar_override),
                                               saved->override_count, NULL) == CELLAR_OK;
    if (restored) {
        *walker = saved->walker;
    } else {
        SDL_SetError("%s is damaged, or is no saved game", path);
    }
    SDL_free(saved);
    return restored;
}
