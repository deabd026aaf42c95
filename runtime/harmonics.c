#include "runtime/harmonics.h"

#include "runtime/world.h"

/* One that takes no meshes either is a tool, which wants to know what a game would hold. */
bool cellar_host_takes_splats(const cellar_host *host) {
    return host->upload_splats != NULL || host->upload_mesh == NULL;
}

uint32_t cellar_harmonics_degree(const cellar_settings *settings) {
    if (settings->harmonics == CELLAR_HARMONICS_ALL) {
        return CELLAR_MAX_HARMONIC_DEGREE;
    }
    return (uint32_t)settings->harmonics - CELLAR_HARMONICS_DEGREE_0;
}

uint32_t cellar_harmonics_band_count(const cellar_world *world, const cellar_settings *settings) {
    if (world->reload == NULL || !cellar_host_takes_splats(&world->host)) {
        return 0;
    }
    return cellar_harmonics_degree(settings) + 1;
}

uint64_t cellar_harmonics_min_memory(const cellar_world *world, const cellar_settings *settings) {
    const cellar_generation *generation = world->generation;
    const uint32_t band_count = cellar_harmonics_band_count(world, settings);
    return world->min_memory_bytes - generation->base_bytes +
           generation->banded_base_bytes[band_count];
}

/* A held entry pins its closure, which is about to be longer or shorter. */
static void repin(cellar_generation *generation, uint32_t entry, uint32_t band_count) {
    const cellar_banded *banded = generation->catalog.banded[entry];
    cellar_cell_status *status = &generation->cells[entry];
    cellar_hold *hold = &status->holds[CELLAR_SIDE_DRAW];
    if (banded == NULL || hold->count == 0) {
        return;
    }

    const uint32_t before = banded->blob_counts[generation->catalog.band_count];
    const uint32_t after = banded->blob_counts[band_count];
    for (uint32_t i = before; i < after; i++) {
        cellar_resource_pin(generation->residency, generation->resources[banded->blobs[i]]);
    }
    for (uint32_t i = before; i > after; i--) {
        cellar_resource_unpin(generation->residency, generation->resources[banded->blobs[i - 1]]);
    }
    hold->arrived_count = hold->arrived_count < after ? hold->arrived_count : after;
    if (status->band_count > band_count) {
        cellar_cell_set_band_count(generation, entry, band_count);
    }
}

void cellar_harmonics_follow(cellar_world *world) {
    cellar_generation *generation = world->generation;
    cellar_catalog *catalog = &generation->catalog;
    const uint32_t band_count = cellar_harmonics_band_count(world, &world->settings);
    /* The worker that builds an heir reads this catalog. */
    if (band_count == catalog->band_count ||
        world->succession.stage == CELLAR_SUCCESSION_BUILDING) {
        return;
    }
    /* An heir has been priced for the old count. It is built again. */
    if (world->succession.stage == CELLAR_SUCCESSION_LOADING) {
        cellar_succession_halt(world);
    }

    const uint32_t entry_count = catalog->banded != NULL ? cellar_catalog_entry_count(catalog) : 0;
    for (uint32_t entry = 0; entry < entry_count; entry++) {
        repin(generation, entry, band_count);
    }
    world->min_memory_bytes = cellar_harmonics_min_memory(world, &world->settings);
    cellar_generation_price_base(generation, band_count);
    world->needs_plan = true;
}
