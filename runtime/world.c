#include "runtime/world.h"

#include "runtime/base/error.h"
#include "runtime/desc.h"
#include "runtime/harmonics.h"
#include "runtime/host/shapes.h"
#include "runtime/link/links.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>

enum { MIN_DEFAULT_WORKERS = 2, MAX_DEFAULT_WORKERS = 8 };

const char *cellar_version(void) {
    return CELLAR_VERSION_TEXT;
}

uint64_t cellar_name_id(const char *name) {
    return name != NULL ? cellar_hash_name(name, strlen(name)) : 0;
}

static double system_now_s(void *user) {
    (void)user;
    return cellar_os_now_s();
}

static bool is_amount(double value) {
    return isfinite(value) && value >= 0;
}

static bool read_settings(const cellar_settings *given, cellar_settings *out,
                          cellar_world_placement *placement) {
    cellar_struct_read(out, sizeof(*out), given);
    out->memory_bytes = out->memory_bytes != 0 ? out->memory_bytes : CELLAR_DEFAULT_MEMORY_BYTES;
    out->triangles = out->triangles != 0 ? out->triangles : CELLAR_DEFAULT_TRIANGLES;
    out->splats = out->splats != 0 ? out->splats : CELLAR_DEFAULT_SPLATS;
    out->pixel_error = out->pixel_error != 0 ? out->pixel_error : CELLAR_DEFAULT_PIXEL_ERROR;
    out->lod_distance_m = out->lod_distance_m != 0 ? out->lod_distance_m : CELLAR_DEFAULT_RANGE_M;
    return (unsigned)out->detail <= CELLAR_DETAIL_RINGS &&
           (unsigned)out->harmonics <= CELLAR_HARMONICS_DEGREE_3 && is_amount(out->pixel_error) &&
           is_amount(out->lod_distance_m) && is_amount(out->fade_s) &&
           is_amount(out->behind_penalty) && cellar_placement_make(out->world_transform, placement);
}

static void wire_units(cellar_world *world, const cellar_world_desc *desc) {
    cellar_struct_read(&world->host, sizeof(world->host), desc->host);
    world->host.keep_bytes |= world->host.whole_chains;
    cellar_struct_read(&world->clock, sizeof(world->clock), desc->clock);
    if (world->clock.now_s == NULL) {
        world->clock.now_s = system_now_s;
    }

    world->arena.allocator = &world->allocator;
    world->residency.allocator = &world->allocator;
    world->loader.settings = &world->settings;
    world->loader.clock = &world->clock;
    world->loader.residency = &world->residency;
    world->loader.watchdog = &world->watchdog;
    world->scheduler = (cellar_scheduler){
        .host = &world->host,
        .clock = &world->clock,
        .residency = &world->residency,
        .loader = &world->loader,
        .watchdog = &world->watchdog,
    };
    world->play.scheduler = &world->scheduler;
    world->play.settings = &world->settings;
    world->play.placement = &world->placement;
    world->urgent_cell = CELLAR_NO_INDEX;
    world->needs_plan = true;
}

static cellar_result start_recording(cellar_world *world, const cellar_world_desc *desc,
                                     cellar_error *error) {
    cellar_trace_sink sink;
    cellar_struct_read(&sink, sizeof(sink), desc->trace);
    if (sink.write == NULL) {
        return cellar_fail(error, CELLAR_ERROR_ARGUMENT, "a trace's sink needs a write function");
    }
    world->recorder = cellar_recorder_open(&sink, &world->clock, &world->allocator);
    if (world->recorder == NULL) {
        return cellar_fail_for_memory(error, desc->path);
    }
    world->loader.recorder = world->recorder;
    world->scheduler.recorder = world->recorder;
    if (world->host.rgba_textures) {
        cellar_recorder_input(world->recorder, CELLAR_TRACE_RGBA_TEXTURES, 0, NULL);
    }
    if (!cellar_host_takes_splats(&world->host)) {
        cellar_recorder_input(world->recorder, CELLAR_TRACE_NO_SPLATS, 0, NULL);
    }
    cellar_recorder_input(world->recorder, CELLAR_TRACE_SETTINGS, 0, &world->settings);
    return CELLAR_OK;
}

static cellar_result offer_collision(cellar_world *world, cellar_error *error) {
    if (!cellar_shape_allowance_read(world->host.shape_allowance, &world->shape_allowance)) {
        return cellar_fail(error, CELLAR_ERROR_ARGUMENT,
                           "a shape_allowance may be at most %d bytes a shape, and %d a triangle "
                           "or a height",
                           CELLAR_MAX_BYTES_PER_SHAPE, CELLAR_MAX_BYTES_PER_ELEMENT);
    }
    world->host.shape_allowance = &world->shape_allowance;
    if (cellar_host_takes_collision(&world->host)) {
        for (uint32_t i = 0; i < world->origins.count; i++) {
            world->origins.items[i].physics = &world->host;
        }
        cellar_recorder_input(world->recorder, CELLAR_TRACE_COLLISION, 0, &world->shape_allowance);
    }
    return CELLAR_OK;
}

static cellar_result open_generation(cellar_world *world, const cellar_world_desc *desc,
                                     cellar_error *error) {
    cellar_generation *pair = cellar_arena_take(&world->arena, 2, sizeof(*pair));
    const bool is_provided = desc->provider != NULL;
    if (pair == NULL || (!is_provided && !cellar_reload_open(world, desc->follow))) {
        return cellar_fail_for_memory(error, desc->path);
    }
    cellar_generation *generation = &pair[0];
    world->generation = generation;
    world->play.generation = generation;
    world->succession.other = &pair[1];
    generation->number = 1;
    generation->residency = &world->residency;
    generation->arena.allocator = &world->allocator;
    const cellar_manifest_tap tap = {cellar_reload_note_manifest, world};
    const cellar_result result =
        cellar_catalog_load(&generation->catalog, &world->origins, &tap, &generation->arena, error);
    if (result != CELLAR_OK) {
        return result;
    }

    cellar_cut_init(&world->cut, generation, &world->placement, &generation->arena);
    uint64_t reserved_bytes = cellar_origins_bytes(&world->origins);
    const uint32_t band_count = cellar_harmonics_band_count(world, &world->settings);
    if (!cellar_generation_list_resources(generation) ||
        !cellar_generation_furnish(generation, band_count) ||
        (is_provided && !cellar_roaming_open(world, &reserved_bytes))) {
        return cellar_fail_for_memory(error, desc->path);
    }

    const uint64_t own_bytes = sizeof(*world) + world->arena.bytes + reserved_bytes;
    world->min_memory_bytes = own_bytes + generation->min_memory_bytes;
    if (world->settings.memory_bytes < world->min_memory_bytes) {
        return cellar_fail(error, CELLAR_ERROR_BUDGET,
                           "%s: this world needs a memory budget of at least %" PRIu64
                           " bytes, and has %" PRIu64 "; raise the budget",
                           desc->path, world->min_memory_bytes, world->settings.memory_bytes);
    }
    world->residency.budget_bytes = world->settings.memory_bytes;
    world->residency.buffer_bytes = generation->catalog.load_bytes;
    cellar_residency_charge(&world->residency, CELLAR_ACCOUNT_FIXED,
                            own_bytes + generation->fixed_bytes);
    return CELLAR_OK;
}

static uint32_t count_workers(const cellar_world *world, const cellar_world_desc *desc) {
    if (desc->no_workers) {
        return 0;
    }
    uint32_t count = desc->worker_count;
    if (count == 0) {
        count = cellar_os_core_count() / 2;
        count = count > MIN_DEFAULT_WORKERS ? count : MIN_DEFAULT_WORKERS;
        count = count < MAX_DEFAULT_WORKERS ? count : MAX_DEFAULT_WORKERS;
    }
    /* Each worker is one blocking read. */
    const cellar_origins *origins = &world->origins;
    return origins->blocks && count > origins->window ? origins->window : count;
}

static cellar_result set_up(cellar_world *world, const cellar_world_desc *desc,
                            cellar_error *error) {
    wire_units(world, desc);
    if (!read_settings(desc->settings, &world->settings, &world->placement)) {
        return cellar_fail(error, CELLAR_ERROR_ARGUMENT,
                           "a setting is negative, not a number or an unknown mode, or the "
                           "world_transform does not scale evenly");
    }
    if ((unsigned)desc->follow > CELLAR_FOLLOW_NEVER) {
        return cellar_fail(error, CELLAR_ERROR_ARGUMENT, "`follow` is not a cellar_follow");
    }
    if (desc->memory_bytes != 0) {
        world->settings.memory_bytes = desc->memory_bytes;
    }

    cellar_result result = cellar_origins_open(&world->origins, desc, &world->allocator, error);
    world->origins.rgba_textures = world->host.rgba_textures;
    if (result == CELLAR_OK &&
        !cellar_loader_furnish(&world->loader, &world->origins, &world->arena)) {
        result = cellar_fail_for_memory(error, desc->path);
    }
    if (result == CELLAR_OK && desc->trace != NULL) {
        result = start_recording(world, desc, error);
    }
    if (result == CELLAR_OK) {
        result = offer_collision(world, error);
    }
    if (result == CELLAR_OK) {
        result = open_generation(world, desc, error);
    }
    if (result == CELLAR_OK &&
        !cellar_workers_start(&world->loader.workers, count_workers(world, desc),
                              &world->allocator)) {
        result = cellar_fail_for_memory(error, desc->path);
    }
    if (result == CELLAR_OK && desc->port != NULL) {
        result = cellar_port_open(world, desc->port, error);
    }
    if (desc->dry_run != NULL) {
        cellar_struct_read(&world->dry_run, sizeof(world->dry_run), desc->dry_run);
        world->loader.workers.dry_run = &world->dry_run;
    }
    return result;
}

static void destroy(cellar_world *world) {
    cellar_port_close(world->port);
    cellar_workers_stop(&world->loader.workers);
    cellar_recorder_close(world->recorder);
    cellar_succession_close(world);
    if (world->generation != NULL) {
        cellar_generation_close(world->generation);
    }
    cellar_origins_close(&world->origins);
    cellar_arena_clear(&world->arena);
    const cellar_allocator allocator = world->allocator;
    cellar_free(&allocator, world, sizeof(*world));
}

static cellar_world *create(const cellar_world_desc *desc, cellar_error *error) {
    const cellar_allocator allocator = cellar_allocator_choose(desc->allocator);
    cellar_world *world = cellar_allocate(&allocator, sizeof(*world));
    if (world == NULL) {
        cellar_fail_for_memory(error, desc->path);
        return NULL;
    }

    memset(world, 0, sizeof(*world));
    world->allocator = allocator;
    if (set_up(world, desc, error) != CELLAR_OK) {
        destroy(world);
        return NULL;
    }
    return world;
}

cellar_world *cellar_world_open(const cellar_world_desc *desc, cellar_error *error) {
    cellar_world_desc copy;
    cellar_error outcome = CELLAR_EMPTY(cellar_error);
    const bool is_sound = cellar_desc_read(desc, &copy, &outcome) == CELLAR_OK;
    cellar_world *world = is_sound ? create(&copy, &outcome) : NULL;
    cellar_struct_write(error, &outcome, sizeof(outcome));
    return world;
}

bool cellar_world_is_calling(const cellar_world *world) {
    /* In this order: a worker must not read what the frame writes. */
    return cellar_workers_are_calling(&world->loader.workers) || world->in_callback;
}

bool cellar_world_may_be_asked(const cellar_world *world) {
    return world != NULL && !cellar_workers_are_calling(&world->loader.workers);
}

cellar_result cellar_world_check_changeable(const cellar_world *world) {
    if (world == NULL) {
        return CELLAR_ERROR_ARGUMENT;
    }
    return cellar_world_is_calling(world) ? CELLAR_ERROR_MISUSE : CELLAR_OK;
}

cellar_result cellar_world_reset(cellar_world *world) {
    const cellar_result result = cellar_world_check_changeable(world);
    if (result != CELLAR_OK) {
        return result;
    }

    cellar_recorder_input(world->recorder, CELLAR_TRACE_RESET, 0, NULL);
    world->in_callback = true;
    world->scheduler.deadline_s = INFINITY;
    cellar_loader_abandon(&world->loader);
    const cellar_plan *old = cellar_generation_replan(world->generation, NULL);
    cellar_cut_publish(&world->cut, false);
    cellar_cut_fade(&world->cut, 1);
    cellar_detached_clear(world);
    cellar_generation_drop_plan(world->generation, old);
    cellar_play_deactivate(&world->play);
    cellar_succession_halt(world);
    cellar_scheduler_empty(&world->scheduler);
    world->in_callback = false;

    world->needs_plan = true;
    world->has_been_ready = false;
    world->play_ready = false;
    world->play_caught_up = false;
    world->settled = false;
    return CELLAR_OK;
}

void cellar_world_close(cellar_world *world) {
    if (cellar_world_check_changeable(world) == CELLAR_OK) {
        cellar_links_stop(world);
        cellar_world_reset(world);
        destroy(world);
    }
}

cellar_result cellar_world_work(cellar_world *world) {
    const cellar_result result = cellar_world_check_changeable(world);
    if (result == CELLAR_OK) {
        cellar_workers_help(&world->loader.workers);
    }
    return result;
}

void cellar_world_wait(cellar_world *world, double timeout_ms) {
    const double max_timeout_ms = 60000;
    if (cellar_world_check_changeable(world) == CELLAR_OK && timeout_ms > 0 &&
        world->residency.decoded.count == 0) {
        const double timeout_s = fmin(timeout_ms, max_timeout_ms) / 1000;
        if (!cellar_links_wait(world, timeout_s)) {
            cellar_workers_wait(&world->loader.workers, timeout_s);
        }
    }
}

cellar_result cellar_world_refresh(cellar_world *world) {
    const cellar_result result = cellar_world_check_changeable(world);
    if (result == CELLAR_OK && world->reload != NULL) {
        cellar_reload_refresh(world);
    }
    return result;
}

const char *cellar_world_refusal(const cellar_world *world) {
    const bool is_following = cellar_world_may_be_asked(world) && world->reload != NULL;
    return is_following ? cellar_reload_refusal(world) : NULL;
}

bool cellar_world_poll(cellar_world *world) {
    if (cellar_world_check_changeable(world) != CELLAR_OK) {
        return false;
    }
    const bool has_news = world->reload != NULL && cellar_reload_poll(world);
    return has_news || !world->settled || world->needs_plan ||
           cellar_links_are_interrupted(world) || cellar_port_needs_frame(world->port);
}

cellar_result cellar_world_flush_trace(cellar_world *world) {
    const cellar_result result = cellar_world_check_changeable(world);
    if (result != CELLAR_OK) {
        return result;
    }
    return cellar_recorder_flush(world->recorder) ? CELLAR_OK : CELLAR_ERROR_IO;
}

cellar_result cellar_world_finish(cellar_world *world, uint64_t ticket, bool succeeded) {
    const cellar_result result = cellar_world_check_changeable(world);
    if (result != CELLAR_OK) {
        return result;
    }
    return cellar_scheduler_finish(&world->scheduler, ticket, succeeded) ? CELLAR_OK
                                                                         : CELLAR_ERROR_ARGUMENT;
}

cellar_result cellar_world_configure(cellar_world *world, const cellar_settings *settings) {
    const cellar_result result = cellar_world_check_changeable(world);
    if (result != CELLAR_OK) {
        return result;
    }
    cellar_settings copy;
    cellar_world_placement placement;
    if (cellar_struct_lacks_size(settings) || !read_settings(settings, &copy, &placement)) {
        return CELLAR_ERROR_ARGUMENT;
    }
    if (copy.memory_bytes < cellar_harmonics_min_memory(world, &copy)) {
        return CELLAR_ERROR_BUDGET;
    }
    const bool has_moved = !cellar_placement_equals(&placement, &world->placement);
    world->settings = copy;
    world->placement = placement;
    world->cut.has_moved |= has_moved;
    world->play.placement_revision += has_moved;
    world->residency.budget_bytes = copy.memory_bytes;
    cellar_recorder_input(world->recorder, CELLAR_TRACE_SETTINGS, 0, &world->settings);
    world->needs_plan = true;
    return CELLAR_OK;
}

cellar_viewer_id cellar_viewer_add(cellar_world *world, const cellar_viewer_desc *desc) {
    const cellar_viewer_id viewer = cellar_world_check_changeable(world) == CELLAR_OK
                                        ? cellar_viewers_add(&world->viewers, desc)
                                        : 0;
    if (viewer != 0) {
        cellar_recorder_input(world->recorder, CELLAR_TRACE_VIEWER, viewer, desc);
    }
    return viewer;
}

cellar_result cellar_viewer_configure(cellar_world *world, cellar_viewer_id viewer,
                                      const cellar_viewer_desc *desc) {
    cellar_result result = cellar_world_check_changeable(world);
    if (result == CELLAR_OK) {
        result = cellar_viewers_configure(&world->viewers, viewer, desc);
    }
    if (result == CELLAR_OK) {
        cellar_recorder_input(world->recorder, CELLAR_TRACE_VIEWER, viewer, desc);
    }
    return result;
}

cellar_result cellar_viewer_move(cellar_world *world, cellar_viewer_id viewer,
                                 const cellar_pose *pose) {
    cellar_result result = cellar_world_check_changeable(world);
    if (result == CELLAR_OK) {
        result = cellar_viewers_move(&world->viewers, viewer, pose);
    }
    if (result == CELLAR_OK) {
        cellar_recorder_input(world->recorder, CELLAR_TRACE_POSE, viewer, pose);
    }
    return result;
}

cellar_result cellar_viewer_remove(cellar_world *world, cellar_viewer_id viewer) {
    cellar_result result = cellar_world_check_changeable(world);
    if (result == CELLAR_OK) {
        result = cellar_viewers_remove(&world->viewers, viewer);
    }
    if (result == CELLAR_OK) {
        cellar_recorder_input(world->recorder, CELLAR_TRACE_VIEWER_GONE, viewer, NULL);
    }
    return result;
}

static cellar_result find_layer(const cellar_world *world, const char *name, uint32_t *layer) {
    const cellar_result result = cellar_world_check_changeable(world);
    if (result != CELLAR_OK) {
        return result;
    }
    const cellar_manifest *manifest = &world->generation->catalog.manifest;
    for (*layer = 0; name != NULL && *layer < manifest->layer_count; (*layer)++) {
        if (strcmp(manifest->text + manifest->layers[*layer].name, name) == 0) {
            return CELLAR_OK;
        }
    }
    return CELLAR_ERROR_ARGUMENT;
}

cellar_result cellar_layer_trigger(cellar_world *world, const char *name, bool on) {
    uint32_t layer = 0;
    const cellar_result result = find_layer(world, name, &layer);
    if (result != CELLAR_OK) {
        return result;
    }
    if (world->generation->catalog.manifest.layers[layer].strategy != CELLAR_LAYER_RECORD_TRIGGER) {
        return CELLAR_ERROR_ARGUMENT;
    }
    world->generation->triggered[layer] = on;
    cellar_recorder_switch(world->recorder, CELLAR_TRACE_LAYER_TRIGGER, name, on);
    world->needs_plan = true;
    return CELLAR_OK;
}

cellar_result cellar_layer_hide(cellar_world *world, const char *name, bool hidden) {
    uint32_t layer = 0;
    const cellar_result result = find_layer(world, name, &layer);
    if (result == CELLAR_OK) {
        world->generation->hidden[layer] = hidden;
        cellar_recorder_switch(world->recorder, CELLAR_TRACE_LAYER_HIDE, name, hidden);
        world->needs_plan = true;
    }
    return result;
}
