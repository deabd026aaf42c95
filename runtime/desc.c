#include "runtime/desc.h"

#include "runtime/base/error.h"
#include "runtime/base/memory.h"

static cellar_result fail_for_size(cellar_error *error, const char *name) {
    return cellar_fail(error, CELLAR_ERROR_ARGUMENT,
                       "the `size` of %s is not set; make the struct with its macro, or set `size` "
                       "to its sizeof",
                       name);
}

static const char *find_unsized_part(const cellar_world_desc *desc) {
    cellar_host host;
    cellar_struct_read(&host, sizeof(host), desc->host);
    const struct {
        const char *name;
        const void *given;
    } parts[] = {
        {"`settings`", desc->settings},
        {"`host`", desc->host},
        {"the host's `shape_allowance`", host.shape_allowance},
        {"`source`", desc->source},
        {"`allocator`", desc->allocator},
        {"`clock`", desc->clock},
        {"`trace`", desc->trace},
        {"`dry_run`", desc->dry_run},
        {"`provider`", desc->provider},
        {"`link`", desc->link},
        {"`port`", desc->port},
    };
    for (size_t i = 0; i < sizeof(parts) / sizeof(*parts); i++) {
        if (cellar_struct_lacks_size(parts[i].given)) {
            return parts[i].name;
        }
    }
    return NULL;
}

static const char *find_unsized_mount(const cellar_world_desc *desc) {
    /* Opening the origins refuses these, before any is looked at. */
    if (desc->mounts == NULL || desc->mount_count > CELLAR_MAX_MOUNTS) {
        return NULL;
    }
    for (uint32_t i = 0; i < desc->mount_count; i++) {
        const cellar_mount *given = CELLAR_AT(cellar_mount, desc->mounts, desc->mounts->size, i);
        cellar_mount mount;
        cellar_struct_read(&mount, sizeof(mount), given);
        if (cellar_struct_lacks_size(given) || cellar_struct_lacks_size(mount.source) ||
            cellar_struct_lacks_size(mount.link)) {
            return "a mount, or its `source` or `link`,";
        }
    }
    return NULL;
}

cellar_result cellar_desc_read(const cellar_world_desc *given, cellar_world_desc *out,
                               cellar_error *error) {
    cellar_struct_read(out, sizeof(*out), given);
    if (cellar_struct_lacks_size(given)) {
        return fail_for_size(error, "the cellar_world_desc");
    }
    if (out->path == NULL || out->path[0] == '\0') {
        return cellar_fail(error, CELLAR_ERROR_ARGUMENT, "the path of the cooked world is missing");
    }

    const char *unsized = find_unsized_part(out);
    unsized = unsized != NULL ? unsized : find_unsized_mount(out);
    if (unsized != NULL) {
        return fail_for_size(error, unsized);
    }

    cellar_allocator allocator;
    cellar_struct_read(&allocator, sizeof(allocator), out->allocator);
    if ((allocator.allocate == NULL) != (allocator.release == NULL)) {
        return cellar_fail(error, CELLAR_ERROR_ARGUMENT,
                           "an allocator needs both allocate and release");
    }
    return CELLAR_OK;
}
