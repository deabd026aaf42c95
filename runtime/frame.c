/* The frame's update: the order in which the units take their turns. */
#include "runtime/base/figure.h"
#include "runtime/draw/batches.h"
#include "runtime/harmonics.h"
#include "runtime/host/colliders.h"
#include "runtime/link/links.h"
#include "runtime/load/requests.h"
#include "runtime/world.h"

#include <inttypes.h>
#include <math.h>

/* Releases that the host has left open are piling up once they hold this share of the budget. */
enum { GROWTH_DIVISOR = 4 };

/* The rest of the budget is for what follows the host's turn: one step of each later stage, and
 * starting loads. Without it every busy frame would end just late. */
static const double HOST_SHARE = 0.85;

/* Of that, what the host gets however long the plan took. With none, a server whose viewers fill
 * the budget with planning would activate a handful of entities a frame, and never catch up. */
static const double MIN_HOST_SHARE = 0.25;

/* And what entities leave for an upload that is waiting. */
static const double UPLOAD_RESERVE = 0.25;

static double read_clock(const cellar_world *world) {
    return world->clock.now_s(world->clock.user);
}

static void publish(cellar_world *world) {
    cellar_cut_publish(&world->cut, world->settings.fade_s > 0);
}

cellar_plan_input cellar_world_plan_input(const cellar_world *world, bool at_rest) {
    const cellar_generation *generation = world->generation;
    const cellar_residency *residency = &world->residency;
    /* A budget that was lowered while an heir has tables holds the base only once they are gone. */
    const uint64_t taken_bytes = residency->accounts[CELLAR_ACCOUNT_FIXED] +
                                 residency->buffer_bytes + world->detached.promised_bytes;
    const bool holds_base = residency->budget_bytes >= taken_bytes + generation->base_bytes;
    return (cellar_plan_input){
        .viewers = world->viewers.planned,
        .viewer_count = world->viewers.planned_count,
        .draws = world->viewers.draws,
        .settings = &world->settings,
        .memory_bytes = holds_base ? residency->budget_bytes - taken_bytes : generation->base_bytes,
        .triggered = generation->triggered,
        .overrides = &generation->overrides,
        .holdings = &generation->holdings,
        .last = at_rest ? NULL : generation->plan,
        .now_s = world->now_s,
    };
}

/* Viewers that tremble never come to rest, and their plans keep the hysteresis that stops flicker.
 * But a loading screen that waits for the world to settle must end for them too. */
static void note_movement(cellar_world *world, cellar_viewers_news news) {
    if (news.strayed || world->now_s >= world->rest_s) {
        world->calm_s = world->now_s + CELLAR_REST_S;
    }
    if (news.moved) {
        world->rest_s = world->now_s + CELLAR_REST_S;
        world->is_trembling = world->now_s >= world->calm_s;
    }
}

static void plan(cellar_world *world, double elapsed_s) {
    world->is_trembling = false;
    if (!world->settings.frozen) {
        const cellar_viewers_news news = cellar_viewers_observe(
            &world->viewers, &world->placement, world->settings.behind_penalty > 1, elapsed_s);
        world->needs_plan |= news.changed;
        world->has_teleported |= news.teleported;
        note_movement(world, news);
    }
    const bool at_rest = world->now_s >= world->rest_s;
    cellar_harmonics_follow(world);
    cellar_succession_advance(world, at_rest);
    if (!world->needs_plan && at_rest == world->planned_at_rest) {
        return;
    }

    cellar_detached_fit(world);
    cellar_generation *generation = world->generation;
    cellar_plan_input input = cellar_world_plan_input(world, at_rest);
    if (!cellar_succession_swap(world, &input)) {
        const cellar_plan *old = cellar_generation_replan(generation, &input);
        publish(world);
        cellar_generation_drop_plan(generation, old);
    }
    world->needs_plan = false;
    world->planned_at_rest = at_rest;
    cellar_detached_set(world);
}

static void make_room(cellar_world *world, double elapsed_s) {
    const double fade_s = world->settings.fade_s;
    const bool is_short =
        world->residency.cached_bytes == 0 && cellar_residency_is_crowded(&world->residency);
    cellar_cut_fade(&world->cut, is_short || fade_s == 0 ? 1 : elapsed_s / fade_s);
    cellar_scheduler_evict(&world->scheduler);
}

static bool is_hopeless(const cellar_generation *generation, uint32_t cell, cellar_side side) {
    return cellar_cell_failures(generation, cell, side) >= CELLAR_HOPELESS_FAILURES;
}

static void report_late(cellar_world *world, const cellar_plan_play *play) {
    const cellar_alarm alarm = {.kind = CELLAR_ALERT_LATE,
                                .cell = cellar_cell_id_of(world->generation, play->cell),
                                .figure = play->distance_m};
    cellar_watchdog_raise(&world->watchdog, alarm,
                          "cell %s is %.0f m from a viewer and not active; %s",
                          cellar_cell_name_of(world->generation, play->cell), alarm.figure,
                          play->fits ? "slow down, or put a viewer ahead of a teleport"
                                     : "raise the memory budget, or shorten the range");
}

/* Its entities are in, and are taking the place of those of the cook before: no viewer's fault. */
static bool is_being_renewed(const cellar_world *world, const cellar_plan_play *play) {
    return world->play.is_renewing && play->fits &&
           cellar_cell_has_arrived(world->generation, play->cell, CELLAR_SIDE_PLAY);
}

/* A provider's cells around some viewer are not even known yet. */
static void judge_outrun(cellar_world *world) {
    world->late = world->viewers.planned_count > 0;
    world->play_ready = world->play_ready && world->succession.is_refused;
    world->play_caught_up = world->play_caught_up && !cellar_succession_is_busy(world);
    if (world->late && world->has_been_ready) {
        cellar_watchdog_raise(&world->watchdog, (cellar_alarm){.kind = CELLAR_ALERT_LATE},
                              "a viewer has left the part of the map that is known; slow down, or "
                              "put a viewer ahead of a teleport");
    }
}

/* Returns whether any play is still to come. */
static bool judge_play(cellar_world *world) {
    cellar_generation *generation = world->generation;
    const cellar_plan *plan = generation->plan;
    bool is_pending = world->play.is_leaving || generation->overrides.has_news;
    bool has_reported = false;
    world->late = false;
    world->play_ready = true;
    world->play_caught_up = !is_pending;
    for (uint32_t i = 0; i < plan->play_count; i++) {
        const cellar_plan_play *play = &plan->plays[i];
        if (generation->cells[play->cell].active) {
            continue;
        }
        const bool is_in =
            play->fits && cellar_cell_has_arrived(generation, play->cell, CELLAR_SIDE_PLAY);
        const bool is_loading =
            play->fits && !is_in && !is_hopeless(generation, play->cell, CELLAR_SIDE_PLAY);
        const bool is_coming = is_in || is_loading;
        if (cellar_plan_activates(play) || (is_loading && play->need == CELLAR_PLAY_AT_DOOR)) {
            world->play_caught_up = false;
        }
        is_pending |= is_loading || (is_coming && cellar_plan_activates(play));
        if (play->need <= CELLAR_PLAY_REQUIRED) {
            if (!has_reported && world->has_been_ready && !is_being_renewed(world, play)) {
                report_late(world, play);
                has_reported = true;
            }
            world->late = true;
            world->play_ready = world->play_ready && !is_coming;
        }
    }
    if (!cellar_roaming_covers_viewers(world)) {
        judge_outrun(world);
    }
    world->play.is_renewing &= world->late;
    world->has_been_ready |= world->play_ready && world->viewers.planned_count > 0;
    return is_pending;
}

static bool awaits_cells(const cellar_generation *generation) {
    for (uint32_t i = 0; i < generation->waiting.count; i++) {
        if (!is_hopeless(generation, generation->waiting.cells[i], CELLAR_SIDE_DRAW)) {
            return true;
        }
    }
    return false;
}

/* A load that nobody waits for any more still has to end, unless it is one more vain retry. */
static bool is_tidy(const cellar_world *world) {
    const cellar_residency *residency = &world->residency;
    const bool is_loading = world->loader.busy_count > 0 || residency->decoded.count > 0;
    return (!is_loading || residency->missing_count > 0) && residency->with_host.count == 0 &&
           !cellar_residency_is_crowded(residency) && world->cut.draws.fading_count == 0;
}

static void watch_budgets(cellar_world *world) {
    const cellar_plan *plan = world->generation->plan;
    if (plan->limit != CELLAR_REASON_FINE_ENOUGH) {
        const char *budget = "memory";
        uint64_t limit = world->settings.memory_bytes;
        if (plan->limit == CELLAR_REASON_TRIANGLES) {
            budget = "triangle";
            limit = world->settings.triangles;
        } else if (plan->limit == CELLAR_REASON_SPLATS) {
            budget = "splat";
            limit = world->settings.splats;
        }
        const cellar_alarm alarm = {CELLAR_ALERT_OVER_BUDGET, plan->limit,
                                    cellar_cell_id_of(world->generation, plan->limited_cell),
                                    (double)limit};
        const cellar_figure figure = plan->limit == CELLAR_REASON_MEMORY
                                         ? cellar_figure_of_bytes(limit)
                                         : cellar_figure_of_count(limit);
        cellar_watchdog_raise(&world->watchdog, alarm,
                              "the %s budget of %s holds back %s %s; raise it, or ask "
                              "for less detail or range",
                              budget, figure.text, alarm.cell != 0 ? "cell" : "asset",
                              cellar_cell_name_of(world->generation, plan->limited_cell));
    }
}

/* What the host has not finished with, and nothing wants. */
static uint64_t count_stranded_bytes(const cellar_residency *residency) {
    uint64_t bytes = 0;
    for (const cellar_resource *resource = residency->with_host.oldest; resource != NULL;
         resource = resource->newer) {
        bytes += resource->pins == 0 ? cellar_content_cost(resource->blob) : 0;
    }
    return bytes;
}

static void watch_growth(cellar_world *world) {
    if (cellar_watchdog_wants_sample(&world->watchdog)) {
        cellar_watchdog_sample_stranded(&world->watchdog, count_stranded_bytes(&world->residency));
    }

    const uint64_t leaving_bytes = world->residency.leaving_bytes;
    if (leaving_bytes > world->residency.budget_bytes / GROWTH_DIVISOR) {
        const cellar_alarm alarm = {CELLAR_ALERT_GROWTH, .figure = (double)leaving_bytes};
        cellar_watchdog_raise(&world->watchdog, alarm,
                              "releases of %" PRIu64 " bytes are piling up; end each one with "
                              "cellar_world_finish()",
                              leaving_bytes);
    }
}

/* Returns the share of the budget that this frame may use. */
static double begin_frame(cellar_world *world) {
    const cellar_last_frame last = {
        .in_play = world->has_been_ready,
        .settled = world->settled,
        .update_ms = world->update_ms,
        .cell = cellar_cell_id_of(world->generation, world->urgent_cell),
        .cell_name = cellar_cell_name_of(world->generation, world->urgent_cell),
    };
    return cellar_watchdog_begin_frame(&world->watchdog, world->now_s, &last);
}

/* One upload is made whatever the time, so it must find some left. */
static void activate_before_uploads(cellar_world *world) {
    cellar_scheduler *scheduler = &world->scheduler;
    const double deadline_s = scheduler->deadline_s;
    const double allowed_s = deadline_s - world->last_update_s;
    if (scheduler->residency->decoded.oldest != NULL && isfinite(allowed_s)) {
        scheduler->deadline_s -= allowed_s * UPLOAD_RESERVE;
    }
    cellar_play_activate(&world->play);
    scheduler->deadline_s = deadline_s;
}

static void leave_time_after_plan(cellar_world *world) {
    cellar_scheduler *scheduler = &world->scheduler;
    const double least_s = (scheduler->deadline_s - world->last_update_s) * MIN_HOST_SHARE;
    scheduler->deadline_s = fmax(scheduler->deadline_s, read_clock(world) + least_s);
}

static void run_units(cellar_world *world, double elapsed_s) {
    plan(world, elapsed_s);
    leave_time_after_plan(world);
    /* A game that stops its clock to wait for a load must not stop that load's retries. */
    cellar_loader_collect(&world->loader, world->now_s + world->paused_s);
    cellar_colliders_follow(&world->play);
    cellar_play_activate_zones(&world->play);
    cellar_play_deactivate(&world->play);
    cellar_succession_retire(world);
    cellar_play_follow_overrides(&world->play);
    make_room(world, elapsed_s);

    /* Entities come before uploads, which can fill any budget, and again for what those brought. */
    activate_before_uploads(world);
    const uint64_t arrival_count = world->scheduler.arrival_count;
    cellar_scheduler_upload(&world->scheduler, &world->generation->catalog.manifest,
                            cellar_succession_coming(world));
    if (cellar_batches_make_arrived(world->generation, &world->scheduler)) {
        publish(world);
    }
    if (world->detached.is_incomplete) {
        cellar_detached_set(world);
    }
    if (world->scheduler.arrival_count > arrival_count &&
        read_clock(world) < world->scheduler.deadline_s) {
        cellar_play_activate(&world->play);
    }
    world->loader.is_blind = !world->viewers.draws;
    cellar_succession_request(world);
    world->urgent_cell = cellar_requests_make(world->generation, &world->viewers, &world->loader);
}

cellar_result cellar_world_update(cellar_world *world, double now_s, double budget_ms) {
    if (world == NULL || !isfinite(now_s) || !(budget_ms >= 0)) {
        return CELLAR_ERROR_ARGUMENT;
    }
    if (cellar_world_is_calling(world)) {
        return CELLAR_ERROR_MISUSE;
    }
    if (world->watchdog.frame == 0) {
        world->first_update_s = now_s;
    }
    const double elapsed_s = now_s - world->first_update_s - world->now_s;
    if (elapsed_s < 0) {
        return CELLAR_ERROR_ARGUMENT;
    }

    budget_ms = cellar_port_begin_frame(world, budget_ms);
    world->now_s = now_s - world->first_update_s;
    world->in_callback = true;
    const double start_s = read_clock(world);
    if (elapsed_s == 0 && world->watchdog.frame > 0) {
        world->paused_s += start_s - world->last_update_s;
    }
    const double frame_s = world->watchdog.frame > 0 ? start_s - world->last_update_s : 0;
    world->last_update_s = start_s;
    world->scheduler.deadline_s = start_s + budget_ms * HOST_SHARE * begin_frame(world) / 1000;
    run_units(world, elapsed_s);
    cellar_links_tend(world, frame_s, budget_ms);

    const bool awaits_play = judge_play(world);
    const bool is_still = world->planned_at_rest || world->is_trembling;
    world->settled = is_still && !awaits_play && !awaits_cells(world->generation) &&
                     is_tidy(world) && !world->detached.is_waiting &&
                     !cellar_succession_is_busy(world) && !cellar_links_are_interrupted(world);
    watch_budgets(world);
    watch_growth(world);
    cellar_port_survey(world);
    world->update_ms = (read_clock(world) - start_s) * 1000;
    cellar_recorder_frame(world->recorder, world, &world->watchdog, now_s, budget_ms, start_s);
    cellar_port_end_frame(world, now_s);
    world->in_callback = false;
    return CELLAR_OK;
}
