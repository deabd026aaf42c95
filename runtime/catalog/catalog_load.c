/* Reads the manifests of a world's origins into one catalog. */
#include "runtime/base/error.h"
#include "runtime/catalog/catalog.h"
#include "runtime/catalog/manifest_file.h"
#include "runtime/catalog/merge.h"
#include "runtime/load/expand.h"
#include "runtime/provider/window.h"

/* The cooker allows no ring of needs, but a damaged manifest must not overrun the stack. */
enum { MAX_NEEDS_DEPTH = 256 };

/* False when out of memory. */
static bool find_twins(cellar_kinship *kinship, const cellar_manifest *manifest) {
    if (kinship->before == NULL || !cellar_manifest_extends(manifest, &kinship->before->manifest)) {
        return true;
    }
    kinship->twins = cellar_arena_take(kinship->arena, manifest->cell_count, sizeof(uint32_t));
    if (kinship->twins != NULL) {
        cellar_manifest_find_twins(manifest, &kinship->before->manifest, kinship->twins);
    }
    return kinship->twins != NULL;
}

static cellar_result read_manifest(cellar_manifest *manifest, const cellar_origin *origin,
                                   const cellar_manifest_tap *tap, cellar_kinship *kinship,
                                   cellar_arena *arena, const char **problem) {
    cellar_manifest_file file;
    const cellar_result result = cellar_manifest_file_read(origin, arena, &file);
    if (result != CELLAR_OK) {
        *problem = file.problem;
        return result;
    }

    tap->note(tap->user, origin, file.bytes, file.size);
    cellar_format_status status = cellar_manifest_view(file.bytes, file.size, manifest);
    if (status == CELLAR_FORMAT_OK && !find_twins(kinship, manifest)) {
        return CELLAR_ERROR_OUT_OF_MEMORY;
    }
    if (status == CELLAR_FORMAT_OK) {
        status = cellar_manifest_check(manifest, kinship->twins);
    }
    if (status != CELLAR_FORMAT_OK) {
        *problem = cellar_format_status_text(status);
    }
    return cellar_result_of_format(status);
}

static uint64_t hash_chain(const cellar_manifest *manifest, cellar_range chain) {
    cellar_hash hash = {0};
    for (uint32_t i = 0; i < chain.count; i++) {
        const cellar_hash both[] = {hash, manifest->blobs[manifest->indices[chain.first + i]].hash};
        hash = cellar_hash_bytes(both, sizeof(both));
    }
    return hash.low | 1;
}

/* A blob may be met again only in the same place, which also rules out a ring. */
static bool link_chain(cellar_catalog *catalog, cellar_range chain, cellar_blob_kind kind) {
    const uint64_t hash = hash_chain(&catalog->manifest, chain);
    uint32_t previous = CELLAR_NO_INDEX;
    for (uint32_t i = 0; i < chain.count; i++) {
        const uint32_t index = catalog->manifest.indices[chain.first + i];
        cellar_catalog_blob *blob = &catalog->blobs[index];
        if (catalog->manifest.blobs[index].kind != kind ||
            (blob->chain != 0 && blob->previous != previous)) {
            return false;
        }
        blob->previous = previous;
        blob->chain = hash;
        previous = index;
    }
    return true;
}

static bool link_chains(cellar_catalog *catalog) {
    const cellar_manifest *manifest = &catalog->manifest;
    for (uint32_t i = 0; i < manifest->texture_count; i++) {
        if (!link_chain(catalog, manifest->textures[i].blobs, CELLAR_BLOB_MIPS)) {
            return false;
        }
    }
    for (uint32_t i = 0; i < manifest->asset_count; i++) {
        const cellar_asset_record *asset = &manifest->assets[i];
        if (asset->kind == CELLAR_ASSET_RECORD_DATA &&
            !link_chain(catalog, asset->blobs, CELLAR_BLOB_DATA)) {
            return false;
        }
    }
    return true;
}

/* The blobs after a gap in a chain could never be handed over. */
static bool has_no_gap(const cellar_catalog *catalog, cellar_range closure) {
    for (uint32_t i = 0; i < closure.count; i++) {
        const uint32_t blob = catalog->manifest.indices[closure.first + i];
        const uint32_t previous = catalog->blobs[blob].previous;
        if (previous != CELLAR_NO_INDEX &&
            !cellar_manifest_closure_has(&catalog->manifest, closure, previous)) {
            return false;
        }
    }
    return true;
}

static bool keeps_chains(const cellar_catalog *catalog, const cellar_catalog *before) {
    for (uint32_t i = 0; i < before->manifest.blob_count; i++) {
        if (catalog->blobs[i].previous != before->blobs[i].previous) {
            return false;
        }
    }
    return true;
}

static bool cells_have_no_gap(const cellar_catalog *catalog, const cellar_kinship *kinship) {
    const bool trusts_twins = kinship->twins != NULL && keeps_chains(catalog, kinship->before);
    for (uint32_t i = 0; i < catalog->manifest.cell_count; i++) {
        if (trusts_twins && kinship->twins[i] != CELLAR_NO_INDEX) {
            continue;
        }
        const cellar_cell_record *cell = &catalog->manifest.cells[i];
        if (!has_no_gap(catalog, cell->closure) || !has_no_gap(catalog, cell->play_closure)) {
            return false;
        }
    }
    return true;
}

static cellar_result link_blobs(cellar_catalog *catalog, const cellar_origin *origin,
                                const cellar_kinship *kinship, cellar_arena *arena) {
    const cellar_manifest *manifest = &catalog->manifest;
    catalog->blobs = cellar_arena_take(arena, manifest->blob_count, sizeof(*catalog->blobs));
    if (catalog->blobs == NULL) {
        return CELLAR_ERROR_OUT_OF_MEMORY;
    }
    for (uint32_t i = 0; i < manifest->blob_count; i++) {
        catalog->blobs[i] = (cellar_catalog_blob){.origin = origin, .previous = CELLAR_NO_INDEX};
    }

    const bool is_sound = link_chains(catalog) && cells_have_no_gap(catalog, kinship);
    return is_sound ? CELLAR_OK : CELLAR_ERROR_DAMAGED;
}

/* Odd once it is known. */
static uint64_t digest_data(cellar_catalog *catalog, uint32_t index, uint32_t depth) {
    const cellar_manifest *manifest = &catalog->manifest;
    const cellar_asset_record *asset = &manifest->assets[index];
    if (catalog->data_digests[index] != 0 || depth == MAX_NEEDS_DEPTH) {
        return catalog->data_digests[index];
    }
    catalog->data_digests[index] = 1;

    uint64_t sum = asset->kind == CELLAR_ASSET_RECORD_DATA ? hash_chain(manifest, asset->blobs) : 0;
    for (uint32_t i = 0; i < asset->needs.count; i++) {
        sum += digest_data(catalog, manifest->indices[asset->needs.first + i], depth + 1) >> 1;
    }
    catalog->data_digests[index] = sum << 1 | 1;
    return catalog->data_digests[index];
}

static cellar_result digest_assets(cellar_catalog *catalog, cellar_arena *arena) {
    const uint32_t count = catalog->manifest.asset_count;
    catalog->data_digests = cellar_arena_take(arena, count, sizeof(*catalog->data_digests));
    if (catalog->data_digests == NULL) {
        return CELLAR_ERROR_OUT_OF_MEMORY;
    }
    for (uint32_t i = 0; i < count; i++) {
        digest_data(catalog, i, 0);
    }
    return CELLAR_OK;
}

/* Folders may each have an asset of one name, and a change to any of them counts. */
static cellar_result merge_digests(cellar_catalog *catalog, const cellar_catalog *parts,
                                   uint32_t part_count, cellar_arena *arena) {
    const cellar_manifest *manifest = &catalog->manifest;
    catalog->data_digests = cellar_arena_take(arena, manifest->asset_count, sizeof(uint64_t));
    if (catalog->data_digests == NULL) {
        return CELLAR_ERROR_OUT_OF_MEMORY;
    }
    for (const cellar_catalog *part = parts; part < parts + part_count; part++) {
        for (uint32_t i = 0; i < part->manifest.asset_count; i++) {
            const uint32_t asset =
                cellar_manifest_find_asset(manifest, part->manifest.assets[i].id);
            catalog->data_digests[asset] += part->data_digests[i] >> 1;
        }
    }
    return CELLAR_OK;
}

static cellar_result load_origin(cellar_catalog *catalog, const cellar_origin *origin,
                                 const cellar_manifest_tap *tap, cellar_kinship *kinship,
                                 cellar_arena *arena, cellar_error *error) {
    const char *problem = NULL;
    cellar_result result = read_manifest(&catalog->manifest, origin, tap, kinship, arena, &problem);
    if (result == CELLAR_OK) {
        result = link_blobs(catalog, origin, kinship, arena);
    }
    if (result == CELLAR_OK) {
        result = digest_assets(catalog, arena);
    }
    if (result == CELLAR_OK) {
        return CELLAR_OK;
    }

    const char *remedy = "";
    if (result == CELLAR_ERROR_TOO_NEW) {
        remedy = "; update this program, or cook the world with its version of Cellar";
    } else if (origin->remote != NULL && result != CELLAR_ERROR_OUT_OF_MEMORY) {
        remedy = "; look at the server and the network";
    } else if (result == CELLAR_ERROR_NOT_FOUND) {
        remedy = "; name a folder that `cellar cook` wrote";
    } else if (result == CELLAR_ERROR_DAMAGED) {
        remedy = "; cook the world again";
    }
    return cellar_fail(error, result, "%s/%s: %s%s", origin->folder.path, CELLAR_MANIFEST_NAME,
                       problem != NULL ? problem : cellar_result_text(result), remedy);
}

static cellar_result load_merged(cellar_catalog *catalog, const cellar_origins *origins,
                                 const cellar_manifest_tap *tap, cellar_arena *arena,
                                 cellar_arena *scratch, cellar_error *error) {
    const char *path = origins->items[0].folder.path;
    cellar_catalog *parts = cellar_arena_take(scratch, origins->count, sizeof(*parts));
    if (parts == NULL) {
        return cellar_fail_for_memory(error, path);
    }
    for (uint32_t i = 0; i < origins->count; i++) {
        const cellar_result result =
            load_origin(&parts[i], &origins->items[i], tap, &(cellar_kinship){0}, scratch, error);
        if (result != CELLAR_OK) {
            return result;
        }
    }

    cellar_result result = cellar_catalogs_merge(parts, origins->count, arena, catalog);
    if (result == CELLAR_OK) {
        result = merge_digests(catalog, parts, origins->count, arena);
    }
    if (result == CELLAR_ERROR_ARGUMENT) {
        return cellar_fail(error, result,
                           "%s: with its mounts it is more than one manifest can hold (%d cells, "
                           "%d layers); mount less",
                           path, CELLAR_MANIFEST_MAX_CELLS, UINT16_MAX);
    }
    return result == CELLAR_OK ? CELLAR_OK : cellar_fail_for_memory(error, path);
}

cellar_result cellar_catalog_load(cellar_catalog *catalog, const cellar_origins *origins,
                                  const cellar_manifest_tap *tap, cellar_arena *arena,
                                  cellar_error *error) {
    return cellar_catalog_load_next(catalog, origins, tap, &(cellar_kinship){0}, arena, error);
}

cellar_result cellar_catalog_load_next(cellar_catalog *catalog, const cellar_origins *origins,
                                       const cellar_manifest_tap *tap, cellar_kinship *kinship,
                                       cellar_arena *arena, cellar_error *error) {
    const cellar_origin *base = &origins->items[0];
    if (base->provider != NULL) {
        return cellar_window_make_blank(catalog, base, 0, arena)
                   ? CELLAR_OK
                   : cellar_fail_for_memory(error, base->folder.path);
    }

    cellar_arena scratch = {.allocator = arena->allocator};
    cellar_result result = origins->count == 1
                               ? load_origin(catalog, base, tap, kinship, arena, error)
                               : load_merged(catalog, origins, tap, arena, &scratch, error);
    cellar_arena_clear(&scratch);
    if (result == CELLAR_OK && origins->rgba_textures) {
        cellar_expand_resize_blobs(&catalog->manifest);
    }
    if (result == CELLAR_OK && !cellar_catalog_price(catalog, arena, &scratch)) {
        result = cellar_fail_for_memory(error, base->folder.path);
    }
    cellar_arena_clear(&scratch);
    return result;
}
