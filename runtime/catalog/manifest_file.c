#include "runtime/catalog/manifest_file.h"

#include "formats/amendment.h"
#include "formats/manifest.h"
#include "runtime/base/error.h"

/* A link sends only the newest manifest, and a base goes when its amendment does. So each save
 * during a fetch starts it again. */
enum { MAX_FETCHES = 16 };

static cellar_result read_as_stored(const cellar_source *source, cellar_arena *arena,
                                    cellar_manifest_file *out) {
    cellar_read read = CELLAR_STRUCT(cellar_read, .file = CELLAR_MANIFEST_NAME);
    cellar_result result = source->measure(source->user, read.file, &read.byte_count);
    if (result != CELLAR_OK) {
        return result;
    }
    if (read.byte_count > CELLAR_MANIFEST_MAX_BYTES) {
        out->problem = "it is too long to be a manifest";
        return CELLAR_ERROR_DAMAGED;
    }

    read.destination = cellar_arena_take(arena, (size_t)read.byte_count, 1);
    if (read.destination == NULL) {
        return CELLAR_ERROR_OUT_OF_MEMORY;
    }
    result = source->read(source->user, &read);
    if (result != CELLAR_OK) {
        cellar_arena_undo(arena);
        return result;
    }
    out->bytes = read.destination;
    out->size = (size_t)read.byte_count;
    return CELLAR_OK;
}

typedef struct base_file {
    const cellar_source *source;
    char name[CELLAR_BASE_NAME_BYTES];
    cellar_result result;
} base_file;

static bool read_base(void *user, uint64_t offset, size_t size, void *out) {
    base_file *base = user;
    const cellar_read read = CELLAR_STRUCT(cellar_read, .file = base->name, .offset = offset,
                                           .byte_count = size, .destination = out);
    base->result = base->source->read(base->source->user, &read);
    return base->result == CELLAR_OK;
}

static cellar_result apply(const cellar_amendment *amendment, const cellar_source *source,
                           cellar_arena *arena, cellar_manifest_file *out) {
    base_file base = {.source = source};
    cellar_base_name(amendment->record->base, base.name);
    uint64_t base_bytes = 0;
    base.result = source->measure(source->user, base.name, &base_bytes);
    if (base.result != CELLAR_OK) {
        return base.result;
    }
    if (base_bytes != amendment->record->base_bytes) {
        return CELLAR_ERROR_DAMAGED;
    }

    out->size = (size_t)amendment->record->whole.file_bytes;
    out->bytes = cellar_arena_take(arena, out->size, 1);
    if (out->bytes == NULL) {
        return CELLAR_ERROR_OUT_OF_MEMORY;
    }
    if (!cellar_amendment_apply(amendment, read_base, &base, out->bytes)) {
        cellar_arena_undo(arena);
    }
    return base.result;
}

/* Replaces the amendment in *file, which is the last thing in the arena, by what it stands for. */
static cellar_result make_whole(const cellar_source *source, cellar_arena *arena,
                                cellar_manifest_file *file) {
    cellar_arena scratch = {.allocator = arena->allocator};
    cellar_arena_hand_over(arena, &scratch);
    cellar_amendment amendment;
    const cellar_format_status status = cellar_amendment_read(file->bytes, file->size, &amendment);
    const cellar_result result = status == CELLAR_FORMAT_OK ? apply(&amendment, source, arena, file)
                                                            : cellar_result_of_format(status);
    cellar_arena_clear(&scratch);

    if (status != CELLAR_FORMAT_OK) {
        file->problem = cellar_format_status_text(status);
    } else if (result == CELLAR_ERROR_NOT_FOUND || result == CELLAR_ERROR_DAMAGED) {
        file->problem = "it amends a .base file that is missing or damaged";
    }
    return result;
}

cellar_result cellar_manifest_file_read(const cellar_origin *origin, cellar_arena *arena,
                                        cellar_manifest_file *out) {
    const bool is_link = origin->remote != NULL;
    for (int fetch = 1;; fetch++) {
        *out = (cellar_manifest_file){0};
        cellar_result result = read_as_stored(&origin->source, arena, out);
        /* A server sends manifests whole. */
        const bool is_amended = !is_link && cellar_is_amendment(out->bytes, out->size);
        if (is_amended) {
            result = make_whole(&origin->source, arena, out);
        }
        if (result != CELLAR_ERROR_NOT_FOUND || !(is_link || is_amended)) {
            return result;
        }
        if (fetch == MAX_FETCHES) {
            return is_amended ? CELLAR_ERROR_DAMAGED : result;
        }
    }
}
