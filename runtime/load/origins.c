#include "runtime/load/origins.h"

#include "runtime/base/error.h"

#include <float.h>

enum { DEFAULT_WINDOW = 8 };

/* Its reads are not held to the others' window. */
static cellar_result add_link(cellar_origins *origins, cellar_origin *origin,
                              const cellar_mount *mount, cellar_error *error) {
    origin->remote = cellar_remote_open(mount->path, mount->link, origins->arena.allocator, error);
    if (origin->remote == NULL) {
        return error->code;
    }
    origin->source = cellar_remote_source(origin->remote);
    origins->link_count++;
    return CELLAR_OK;
}

static cellar_result add_origin(cellar_origins *origins, const cellar_mount *mount,
                                cellar_error *error) {
    cellar_origin *origin = &origins->items[origins->count];
    origin->number = origins->count++;
    origin->folder =
        (cellar_folder){cellar_arena_copy_text(&origins->arena, mount->path), &origins->files};
    if (origin->folder.path == NULL) {
        return cellar_fail_for_memory(error, mount->path);
    }

    cellar_source *source = &origin->source;
    if (mount->source == NULL && cellar_path_is_link(mount->path)) {
        return add_link(origins, origin, mount, error);
    }
    const cellar_source files = cellar_folder_source(&origin->folder);
    cellar_struct_read(source, sizeof(*source), mount->source != NULL ? mount->source : &files);
    origin->is_local = mount->source == NULL;
    const bool polls = source->begin != NULL;
    if (source->measure == NULL || source->read == NULL || (source->poll != NULL) != polls ||
        (source->cancel != NULL) != polls) {
        return cellar_fail(error, CELLAR_ERROR_ARGUMENT,
                           "%s: a source needs measure and read, and all or none of begin, poll "
                           "and cancel",
                           mount->path);
    }

    const uint32_t window = source->window != 0 ? source->window : DEFAULT_WINDOW;
    origins->window = window < origins->window ? window : origins->window;
    origins->blocks |= !polls;
    return CELLAR_OK;
}

static cellar_result add_mounts(cellar_origins *origins, const cellar_world_desc *desc,
                                cellar_error *error) {
    cellar_result result = CELLAR_OK;
    for (uint32_t i = 0; i < desc->mount_count && result == CELLAR_OK; i++) {
        cellar_mount mount;
        cellar_struct_read(&mount, sizeof(mount),
                           CELLAR_AT(cellar_mount, desc->mounts, desc->mounts->size, i));
        if (mount.path == NULL || mount.path[0] == '\0') {
            return cellar_fail(error, CELLAR_ERROR_ARGUMENT, "the path of mount %u is missing",
                               (unsigned)i + 1);
        }
        mount.link = mount.link != NULL ? mount.link : desc->link;
        result = add_origin(origins, &mount, error);
    }
    return result;
}

static cellar_result add_provider(cellar_origins *origins, const cellar_world_desc *desc,
                                  cellar_error *error) {
    if (desc->source != NULL || desc->mount_count > 0 || desc->trace != NULL ||
        desc->dry_run != NULL) {
        return cellar_fail(error, CELLAR_ERROR_ARGUMENT,
                           "%s: a provider goes with no source, mount, trace or dry run",
                           desc->path);
    }
    cellar_provider *provider = &origins->provider;
    cellar_struct_read(provider, sizeof(*provider), desc->provider);
    if (provider->list_roots == NULL ||
        !(provider->horizon_m >= FLT_MIN && provider->horizon_m <= FLT_MAX) ||
        provider->max_cells > CELLAR_MAX_PROVIDED_CELLS) {
        return cellar_fail(
            error, CELLAR_ERROR_ARGUMENT,
            "%s: a provider needs list_roots, a horizon above 0, and max_cells of at "
            "most %d",
            desc->path, CELLAR_MAX_PROVIDED_CELLS);
    }
    if (provider->max_cells == 0) {
        provider->max_cells = CELLAR_DEFAULT_PROVIDED_CELLS;
    }
    origins->items[0].provider = provider;
    origins->blocks = false;
    return CELLAR_OK;
}

cellar_result cellar_origins_open(cellar_origins *origins, const cellar_world_desc *desc,
                                  const cellar_allocator *allocator, cellar_error *error) {
    if (desc->mount_count > CELLAR_MAX_MOUNTS) {
        return cellar_fail(error, CELLAR_ERROR_ARGUMENT, "%s: a world may have %d mounts, not %u",
                           desc->path, CELLAR_MAX_MOUNTS, (unsigned)desc->mount_count);
    }
    if (desc->mount_count > 0 && desc->mounts == NULL) {
        return cellar_fail(error, CELLAR_ERROR_ARGUMENT, "mount_count is set, and mounts is not");
    }

    origins->arena.allocator = allocator;
    origins->window = UINT32_MAX;
    origins->items =
        cellar_arena_take(&origins->arena, 1 + desc->mount_count, sizeof(*origins->items));
    if (!cellar_files_open(&origins->files, desc->max_open_files, &origins->arena)) {
        return cellar_fail_for_memory(error, desc->path);
    }
    if (desc->provider != NULL && cellar_path_is_link(desc->path)) {
        return cellar_fail(error, CELLAR_ERROR_ARGUMENT, "%s: a provider goes with no link",
                           desc->path);
    }
    const cellar_mount base =
        CELLAR_MOUNT(.path = desc->path, .source = desc->source, .link = desc->link);
    const cellar_result result = add_origin(origins, &base, error);
    if (result != CELLAR_OK) {
        return result;
    }
    return (desc->provider != NULL ? add_provider : add_mounts)(origins, desc, error);
}

void cellar_origins_close(cellar_origins *origins) {
    for (uint32_t i = 0; i < origins->count; i++) {
        if (origins->items[i].remote != NULL) {
            cellar_remote_close(origins->items[i].remote);
        }
    }
    cellar_files_close(&origins->files);
    cellar_arena_clear(&origins->arena);
}

uint64_t cellar_origins_bytes(const cellar_origins *origins) {
    return CELLAR_FILES_MAX_BYTES + origins->link_count * cellar_remote_bytes() +
           origins->count * (sizeof(cellar_origin) + CELLAR_MAX_PATH_BYTES);
}
