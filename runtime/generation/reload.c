#include "runtime/generation/reload.h"

#include "runtime/base/text.h"
#include "runtime/generation/carry.h"
#include "runtime/generation/recook.h"
#include "runtime/host/colliders.h"
#include "runtime/world.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>

enum {
    /* The viewers go on while a cut loads, so it is planned again when it is in; but only so often,
     * or a fast viewer would keep the old generation for ever. */
    MAX_ROUNDS = 3,
    /* For the heir's tables that do not grow with its manifest. */
    SMALL_TABLES_BYTES = 8 << 10,
};

/* An heir's tables as a multiple of those of a generation alone: it has some for matching. */
static const double TABLES_SHARE = 1.25;

/* A manifest that is being copied is soon whole; one that stays damaged costs little. */
static const double FIRST_BACK_OFF_S = 0.05;
static const double MAX_BACK_OFF_S = 2;

struct cellar_reload {
    cellar_lookout lookout;
    cellar_manifest_stamp *in_use; /* By origin, for the world's generation. */
    cellar_manifest_stamp *coming; /* By origin, for the heir. */
    cellar_manifest_stamp current; /* The sum of `in_use`. */
    uint64_t tried_hash;           /* Of the stamp that was last built, whatever came of it. */
    cellar_recook recook;

    uint64_t wished_bytes;   /* For the heir's tables; above 0 while room is being made. */
    uint64_t least_bytes;    /* The least that must be spare for it to be worth a try. */
    uint64_t promised_bytes; /* The part of that which the budget allows. */
    uint64_t old_bytes;      /* Of the tables of the generation that was last alone. */
    uint64_t charged_bytes;  /* For the tables of both, beyond that. */
    uint64_t needed_bytes;   /* The budget with which a refused heir is tried again. */
    double retry_s;          /* Of one that failed, by the world's clock. */
    double back_off_s;
    char refusal[CELLAR_MESSAGE_BYTES]; /* Why the latest cook is not drawn; empty if it may be. */

    uint64_t planned_budget_bytes; /* What the heir's plan was made for. */
    bool planned_draws;
    uint32_t round_count;
    uint32_t overtaken_count; /* Heirs in a row that were given up for a newer cook. */
    bool is_stuck;
};

static double read_clock(const cellar_world *world) {
    return world->clock.now_s(world->clock.user);
}

static double loader_time(const cellar_world *world) {
    return world->now_s + world->paused_s;
}

static const char *path_of(const cellar_world *world) {
    return world->origins.items[0].folder.path;
}

static bool is_outdated(const cellar_reload *self) {
    return self->lookout.seen.hash != self->current.hash;
}

static bool has_news(const cellar_world *world) {
    const cellar_reload *self = world->reload;
    const bool may_fit_now =
        world->succession.is_refused && world->residency.budget_bytes >= self->needed_bytes;
    return is_outdated(self) && (self->lookout.seen.hash != self->tried_hash || may_fit_now);
}

/* The least budget that holds the world's generation beside all the tables that are charged. */
static uint64_t count_floor_bytes(const cellar_world *world) {
    return world->residency.accounts[CELLAR_ACCOUNT_FIXED] + world->residency.buffer_bytes +
           world->generation->base_bytes;
}

static void refuse(cellar_world *world, uint64_t needed_bytes, bool is_exact) {
    cellar_reload *self = world->reload;
    world->succession.is_refused = true;
    /* A guess must not keep out a budget that would do. */
    self->needed_bytes = is_exact ? needed_bytes : world->residency.budget_bytes + 1;
    const cellar_alarm alarm = {CELLAR_ALERT_OVER_BUDGET, .subject = self->tried_hash,
                                .figure = (double)needed_bytes};
    cellar_text_print(self->refusal, sizeof(self->refusal),
                      "%s: it was cooked again, and the new generation does not fit beside the "
                      "old, which stays; raise the memory budget to %s%" PRIu64
                      " bytes, or open the world again",
                      path_of(world), is_exact ? "" : "about ", needed_bytes);
    cellar_watchdog_raise(&world->watchdog, alarm, "%s", self->refusal);
}

static uint64_t estimate_tables(const cellar_world *world) {
    const cellar_reload *self = world->reload;
    const double file_bytes = (double)self->lookout.seen.file_bytes;
    const double growth = file_bytes / (double)self->current.file_bytes;
    const double copy_bytes = world->recorder != NULL ? file_bytes : 0;
    const double bytes =
        (double)world->generation->fixed_bytes * growth * TABLES_SHARE + copy_bytes;
    return (uint64_t)fmin(bytes, (double)(UINT64_MAX / 4)) + SMALL_TABLES_BYTES;
}

/* A promise makes the cache give way, and the next plan is smaller by it. */
static void promise(cellar_world *world, uint64_t bytes) {
    cellar_reload *self = world->reload;
    world->needs_plan |= bytes != self->promised_bytes;
    world->residency.promised_bytes -= self->promised_bytes;
    world->residency.promised_bytes += bytes;
    self->promised_bytes = bytes;
}

static void charge(cellar_world *world, uint64_t bytes) {
    cellar_reload *self = world->reload;
    cellar_residency_refund(&world->residency, CELLAR_ACCOUNT_FIXED, self->charged_bytes);
    cellar_residency_charge(&world->residency, CELLAR_ACCOUNT_FIXED, bytes);
    self->charged_bytes = bytes;
    world->needs_plan = true;
}

/* Once the other generation is gone, the books are those of a world that opened on this one. */
static void settle_books(cellar_world *world) {
    cellar_reload *self = world->reload;
    charge(world, 0);
    cellar_residency_refund(&world->residency, CELLAR_ACCOUNT_FIXED, self->old_bytes);
    self->old_bytes = 0;
    cellar_residency_charge(&world->residency, CELLAR_ACCOUNT_FIXED,
                            world->generation->fixed_bytes);
    world->residency.buffer_bytes = world->generation->catalog.load_bytes;
}

static void build(void *user) {
    cellar_world *world = user;
    cellar_recook_build(&world->reload->recook, world);
}

static void begin_building(cellar_world *world, uint64_t allowed_bytes) {
    cellar_reload *self = world->reload;
    self->old_bytes = world->generation->fixed_bytes;
    charge(world, allowed_bytes);
    self->recook = (cellar_recook){
        .in_use = self->in_use,
        .stamps = self->lookout.stamps,
        .meter = {.inner = &world->allocator, .limit_bytes = allowed_bytes},
    };
    cellar_succession_start_building(world, build);
}

/* What making room never takes from the old generation: its base, the play that is due, and the
 * assets that the game holds. */
static uint64_t count_kept_bytes(cellar_world *world) {
    cellar_generation *generation = world->generation;
    return count_floor_bytes(world) +
           cellar_planner_play_bytes(&generation->planner, generation->plan);
}

/* One that has no chance is refused untried: what the old generation gives up may be in paks that
 * the cook has removed. */
static void make_room(cellar_world *world) {
    cellar_reload *self = world->reload;
    const uint64_t budget_bytes = world->residency.budget_bytes;
    const uint64_t kept_bytes = count_kept_bytes(world);
    const uint64_t spare_bytes = budget_bytes > kept_bytes ? budget_bytes - kept_bytes : 0;
    const uint64_t bytes = self->wished_bytes < spare_bytes ? self->wished_bytes : spare_bytes;
    const bool is_hopeless = spare_bytes < self->least_bytes;
    if (!is_hopeless && !cellar_residency_has_room(&world->residency, bytes)) {
        promise(world, bytes);
        return;
    }

    promise(world, 0);
    if (is_hopeless) {
        refuse(world, kept_bytes + self->wished_bytes + world->generation->base_bytes, false);
    } else {
        begin_building(world, bytes);
    }
    self->wished_bytes = 0;
}

static void plan_heir(cellar_world *world, bool at_rest) {
    cellar_reload *self = world->reload;
    cellar_overlap_plan(&self->recook.overlap, &world->succession.heir, world->generation,
                        cellar_world_plan_input(world, at_rest), self->overtaken_count);
    self->planned_budget_bytes = world->residency.budget_bytes;
    self->planned_draws = world->viewers.draws;
    world->needs_plan = true;
}

/* Refuses the heir if they do not. */
static bool check_bases_fit(cellar_world *world) {
    const uint64_t needed_bytes = count_floor_bytes(world) + world->succession.heir.extra_bytes;
    if (needed_bytes > world->residency.budget_bytes) {
        refuse(world, needed_bytes, true);
        return false;
    }
    return true;
}

/* The cook removes the paks that only the old manifest names, so from here on the blobs that both
 * have are read from where the new one says. */
static void begin_loading(cellar_world *world, bool at_rest) {
    cellar_reload *self = world->reload;
    cellar_succession *succession = &world->succession;
    if (succession->other->catalog.load_bytes > world->residency.buffer_bytes) {
        world->residency.buffer_bytes = succession->other->catalog.load_bytes;
    }
    if (!check_bases_fit(world)) {
        cellar_succession_start_disposing(world);
        return;
    }
    succession->stage = CELLAR_SUCCESSION_LOADING;
    self->refusal[0] = '\0';
    memcpy(self->coming, self->lookout.stamps, world->origins.count * sizeof(*self->coming));
    cellar_generation_claim_all(succession->other);
    self->round_count = 0;
    plan_heir(world, at_rest);
}

static void ask_for_more(cellar_reload *self) {
    self->least_bytes = self->recook.meter.limit_bytes + 1;
    self->wished_bytes = 2 * self->recook.meter.limit_bytes;
}

static void report_failure(cellar_world *world) {
    cellar_reload *self = world->reload;
    const cellar_alarm alarm = {CELLAR_ALERT_LOAD_FAILED, .subject = self->tried_hash, .figure = 1};
    cellar_watchdog_raise(&world->watchdog, alarm, "%s; meanwhile the last good generation stays",
                          self->recook.error.message);
    memcpy(self->refusal, self->recook.error.message, sizeof(self->refusal));
    self->retry_s = read_clock(world) + self->back_off_s;
    self->back_off_s = fmin(2 * self->back_off_s, MAX_BACK_OFF_S);
}

static void end_building(cellar_world *world, bool at_rest) {
    cellar_reload *self = world->reload;
    const cellar_recook *recook = &self->recook;
    self->lookout.seen = cellar_manifest_stamps_sum(self->lookout.stamps, world->origins.count);
    self->tried_hash = self->lookout.seen.hash;
    charge(world, recook->meter.bytes);
    if (recook->is_new) {
        self->back_off_s = FIRST_BACK_OFF_S;
        begin_loading(world, at_rest);
        return;
    }

    if (recook->meter.has_refused) {
        ask_for_more(self);
    } else if (recook->error.code != CELLAR_OK) {
        report_failure(world);
    }
    cellar_succession_start_disposing(world);
}

static cellar_overlap_progress judge_heir(cellar_world *world) {
    return cellar_overlap_judge(&world->reload->recook.overlap, world->succession.other,
                                &world->scheduler, world->cut.has_picture);
}

static bool is_ready(cellar_overlap_progress progress) {
    return !progress.is_waiting && !progress.is_stuck;
}

static void note_halt(cellar_world *world) {
    world->reload->tried_hash = world->reload->current.hash;
}

/* An heir that a newer cook has overtaken is still brought in if it can be: with saves that come
 * faster than they load, giving each one up would show none. */
static void tend_heir(cellar_world *world, bool at_rest) {
    cellar_reload *self = world->reload;
    if (!check_bases_fit(world)) {
        cellar_succession_abandon(world);
        return;
    }
    if (self->planned_budget_bytes != world->residency.budget_bytes ||
        self->planned_draws != world->viewers.draws) {
        plan_heir(world, at_rest);
    }

    cellar_overlap_progress progress = judge_heir(world);
    const bool is_overtaken = self->lookout.seen.hash != self->tried_hash;
    if (is_overtaken && (progress.is_failing || !is_outdated(self))) {
        self->overtaken_count++;
        cellar_succession_abandon(world);
        note_halt(world);
        return;
    }
    if (is_ready(progress) && self->round_count < MAX_ROUNDS) {
        self->round_count++;
        plan_heir(world, at_rest);
        progress = judge_heir(world);
    }
    self->is_stuck = progress.is_stuck && !progress.is_waiting;
    world->succession.is_ripe = is_ready(progress) && !cellar_carry_is_pending(world->generation);
}

static void take_news(cellar_world *world) {
    cellar_reload *self = world->reload;
    const bool was_awaited = self->lookout.is_awaited;
    cellar_lookout_collect(&self->lookout);
    const bool is_answered = was_awaited && !self->lookout.is_awaited;

    /* A repair need not change the header, so a manifest that failed is read again unasked. */
    if (isfinite(self->retry_s) && (is_answered || read_clock(world) >= self->retry_s)) {
        self->retry_s = INFINITY;
        self->tried_hash = self->current.hash;
    }
    world->succession.is_refused &= is_outdated(self);
    if (!is_outdated(self)) {
        self->refusal[0] = '\0';
    }
}

/* The workers take one task at a time, and an heir's go first. */
static void send_lookout(cellar_world *world) {
    cellar_reload *self = world->reload;
    const cellar_succession_stage stage = world->succession.stage;
    const bool is_idle =
        stage == CELLAR_SUCCESSION_IDLE && self->wished_bytes == 0 && !has_news(world);
    if (is_idle || stage == CELLAR_SUCCESSION_LOADING) {
        cellar_lookout_start(&self->lookout, read_clock(world), loader_time(world));
    }
}

static void tend_idle(cellar_world *world) {
    cellar_reload *self = world->reload;
    if (self->old_bytes > 0) {
        settle_books(world);
    }
    if (self->wished_bytes == 0 && !self->lookout.is_looking && has_news(world)) {
        world->succession.is_refused = false;
        self->retry_s = INFINITY;
        self->tried_hash = self->lookout.seen.hash;
        self->wished_bytes = estimate_tables(world);
        self->least_bytes = self->wished_bytes + world->generation->base_bytes;
    }
    if (self->wished_bytes > 0) {
        make_room(world);
    }
}

static void advance(cellar_world *world, bool at_rest) {
    const cellar_succession *succession = &world->succession;
    world->reload->is_stuck = false;
    take_news(world);
    if (succession->stage == CELLAR_SUCCESSION_IDLE) {
        tend_idle(world);
    } else if (succession->stage == CELLAR_SUCCESSION_LOADING) {
        tend_heir(world, at_rest);
    } else if (succession->stage == CELLAR_SUCCESSION_BUILDING &&
               cellar_workers_end_task(&world->loader.workers)) {
        end_building(world, at_rest);
    }
    send_lookout(world);
}

static void share_memory(cellar_world *world, cellar_plan_input *input) {
    const cellar_reload *self = world->reload;
    const uint64_t spare_bytes = input->memory_bytes - world->generation->base_bytes;
    input->memory_bytes -= self->promised_bytes < spare_bytes ? self->promised_bytes : spare_bytes;
    if (world->succession.stage == CELLAR_SUCCESSION_LOADING) {
        input->sharing = &self->recook.overlap.left;
    }
}

static void note_swap(cellar_world *world) {
    cellar_reload *self = world->reload;
    cellar_generation *before = world->succession.other;
    cellar_carry_entities(world->generation, before);
    cellar_colliders_carry(world->generation, before);
    world->play.awaits_leavers = true;
    world->play.is_renewing = true;
    world->min_memory_bytes -= before->min_memory_bytes;
    world->min_memory_bytes += world->generation->min_memory_bytes;

    memcpy(self->in_use, self->coming, world->origins.count * sizeof(*self->in_use));
    self->current = cellar_manifest_stamps_sum(self->in_use, world->origins.count);
    self->overtaken_count = 0;
    cellar_recook_record(&self->recook, world->recorder);
}

/* The retries for an heir that is stuck are not waited for, as no hopeless load is. */
static bool is_busy(const cellar_world *world) {
    const cellar_reload *self = world->reload;
    const cellar_succession_stage stage = world->succession.stage;
    const bool is_under_way = stage != CELLAR_SUCCESSION_IDLE && !self->is_stuck;
    return is_under_way || self->wished_bytes > 0 || has_news(world) || self->lookout.is_awaited;
}

static const cellar_succession_policy POLICY = {advance, share_memory, note_swap, note_halt,
                                                is_busy};

/* A pak that is gone is how a recook looks from the old manifest. It is a failure only if a look
 * that began after the last miss has found nothing new. */
static bool excuses_miss(void *user, const cellar_resource *resource,
                         const cellar_blob_record *asked) {
    cellar_world *world = user;
    cellar_reload *self = world->reload;
    const cellar_manifest *coming = cellar_succession_coming(world);
    if (asked != resource->blob) {
        return true;
    }
    if (coming != NULL && !cellar_manifest_has_record(coming, asked)) {
        return true;
    }

    self->lookout.is_asked = true;
    const bool has_looked = resource->failures > 0 && self->lookout.answered_s > resource->tried_s;
    const bool is_changing = coming == NULL && world->succession.stage != CELLAR_SUCCESSION_IDLE;
    return !has_looked || is_changing || self->wished_bytes > 0 || has_news(world);
}

bool cellar_reload_open(cellar_world *world, cellar_follow mode) {
    const uint32_t count = world->origins.count;
    cellar_reload *self = cellar_arena_take(&world->arena, 1, sizeof(*self));
    cellar_manifest_stamp *stamps =
        cellar_arena_take(&world->arena, 3 * (size_t)count, sizeof(*stamps));
    if (self == NULL || stamps == NULL) {
        return false;
    }
    self->lookout = (cellar_lookout){.origins = &world->origins,
                                     .workers = &world->loader.workers,
                                     .mode = mode,
                                     .stamps = stamps,
                                     .next_s = -INFINITY};
    self->in_use = stamps + count;
    self->coming = self->in_use + count;
    self->retry_s = INFINITY;
    self->back_off_s = FIRST_BACK_OFF_S;
    world->reload = self;
    world->succession.policy = &POLICY;
    if (mode != CELLAR_FOLLOW_NEVER) {
        world->loader.excuses_miss = excuses_miss;
        world->loader.excuse_user = world;
    }
    return true;
}

void cellar_reload_note_manifest(void *user, const cellar_origin *origin, const void *bytes,
                                 size_t size) {
    cellar_world *world = user;
    cellar_reload *self = world->reload;
    cellar_recorder_manifest(world->recorder, origin->number, origin->folder.path, bytes, size);
    self->in_use[origin->number] = cellar_manifest_stamp_make(origin, bytes, size);
    self->lookout.stamps[origin->number] = self->in_use[origin->number];
    self->current = cellar_manifest_stamps_sum(self->in_use, world->origins.count);
    self->lookout.seen = self->current;
}

void cellar_reload_refresh(cellar_world *world) {
    cellar_reload *self = world->reload;
    if (self->lookout.mode == CELLAR_FOLLOW_NEVER) {
        return;
    }
    cellar_lookout_await(&self->lookout);
    world->needs_plan = true;
    send_lookout(world);
}

bool cellar_reload_poll(cellar_world *world) {
    take_news(world);
    send_lookout(world);
    return world->succession.stage != CELLAR_SUCCESSION_IDLE || is_busy(world);
}

const char *cellar_reload_refusal(const cellar_world *world) {
    const cellar_reload *self = world->reload;
    return is_outdated(self) && self->refusal[0] != '\0' ? self->refusal : NULL;
}
