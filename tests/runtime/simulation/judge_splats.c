#include "tests/runtime/simulation/judge_splats.h"

static const cellar_manifest *manifest_of(const session *self) {
    return &self->machine.world->manifest;
}

static uint32_t check_held(const session *self, cellar_handle handle, uint32_t band) {
    const uint32_t blob = engine_mesh_blob(&self->engine, handle);
    g_assert_cmpuint(manifest_of(self)->blobs[blob].kind, ==, cellar_splats_kind(band));
    g_assert_cmpuint(engine_mesh_revision(&self->engine, handle), ==,
                     archive_revision(self->edition, blob));
    return blob;
}

static uint64_t judge_splat_batches(const session *self, const cellar_splat_batch *batches,
                                    uint32_t count, bool at_rest) {
    const cellar_harmonics told = self->told.settings.harmonics;
    const uint32_t most = told == CELLAR_HARMONICS_ALL ? CELLAR_MAX_HARMONIC_DEGREE
                                                       : told - CELLAR_HARMONICS_DEGREE_0;
    uint64_t splats = 0;
    for (const cellar_splat_batch *batch = batches; batch != batches + count; batch++) {
        const uint32_t blob = check_held(self, batch->splats, 0);
        g_assert_cmpuint(batch->splat_count, ==,
                         cellar_splats_count(&manifest_of(self)->blobs[blob]));
        for (uint32_t band = 1; band <= batch->degree; band++) {
            g_assert_cmpuint(check_held(self, batch->bands[band - 1], band), ==, blob + band);
        }

        /* Only a recook puts a lower degree off. */
        g_assert_true(batch->degree <= most || self->editions->len > 0);
        if (at_rest) {
            const uint32_t cooked = archive_fact(self->machine.world, blob).degree;
            g_assert_cmpuint(batch->degree, ==, MIN(most, cooked));
        }
        splats += (uint64_t)batch->splat_count * batch->instance_count;
    }
    return splats;
}

static uint64_t count_prop_splats(const session *self) {
    return self->engine.habits.lacks_splats ? 0
                                            : cellar_manifest_geometry_splats(manifest_of(self), 0);
}

static void judge_cell(const session *self, const cellar_draw_cell *listed, bool at_rest) {
    const cellar_manifest *manifest = manifest_of(self);
    const uint32_t index = session_cell_index(self, listed->id);
    const uint64_t splats =
        judge_splat_batches(self, listed->splat_batches, listed->splat_batch_count, at_rest);
    g_assert_cmpuint(splats, ==, listed->splats);

    const uint32_t dynamic = cellar_manifest_find_dynamic(manifest, stock_entity_id(index, 0));
    const bool lacks_prop = dynamic != CELLAR_NO_INDEX && self->told.props[dynamic].flags != 0;
    g_assert_cmpuint(splats + (lacks_prop ? count_prop_splats(self) : 0), ==,
                     self->engine.habits.lacks_splats ? 0 : manifest->cells[index].splats);
}

/* A host may keep what it has made of a cell for as long as both revisions allow. */
static void judge_revisions(session *self, const cellar_draws *draws) {
    for (uint32_t i = 0; i < draws->cell_count; i++) {
        const cellar_draw_cell *listed = &draws->cells[i];
        splat_sighting now = {.frame = self->stats.frame,
                              .id = listed->id,
                              .draws_revision = draws->revision,
                              .revision = listed->revision};
        for (uint32_t k = 0; k < listed->splat_batch_count; k++) {
            now.digest = dice_digest(now.digest, listed->splat_batches[k].splats);
            now.digest = dice_digest(now.digest, listed->splat_batches[k].degree);
        }

        splat_sighting *last = &self->sightings[session_cell_index(self, listed->id)];
        if (last->frame + 1 == now.frame && last->id == now.id && last->digest != now.digest) {
            g_assert_cmpuint(last->revision, !=, now.revision);
            g_assert_cmpuint(last->draws_revision, !=, now.draws_revision);
        }
        *last = now;
    }
}

void judge_splats(session *self, bool at_rest) {
    if (!self->machine.world->has_splats) {
        return;
    }
    const cellar_draws *draws = cellar_world_draws(self->world);
    uint64_t splats = 0;
    for (uint32_t i = 0; i < draws->cell_count; i++) {
        judge_cell(self, &draws->cells[i], at_rest);
        splats += draws->cells[i].splats;
    }
    for (uint32_t i = 0; i < draws->fading_count; i++) {
        judge_cell(self, &draws->fading[i], false);
    }
    for (uint32_t i = 0; i < draws->moved_count; i++) {
        const cellar_draw_cell *moved = &draws->moved[i];
        g_assert_cmpuint(
            judge_splat_batches(self, moved->splat_batches, moved->splat_batch_count, at_rest), ==,
            count_prop_splats(self));
        splats += moved->splats;
    }
    g_assert_cmpuint(self->stats.splats, ==, splats);
    g_assert_true(self->stats.splat_bytes > 0 || splats == 0);
    judge_revisions(self, draws);

    cellar_held_asset held = CELLAR_EMPTY(cellar_held_asset);
    if (cellar_asset_held(self->world, REALM_PROP, &held) == CELLAR_OK && held.batch_count > 0) {
        g_assert_cmpuint(
            judge_splat_batches(self, held.splat_batches, held.splat_batch_count, at_rest), ==,
            count_prop_splats(self));
    }
}
