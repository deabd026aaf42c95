#include "runtime/sim/audit/speed.h"

#include "runtime/sim/audit/suspects.h"
#include "runtime/sim/audit/trial.h"

#include <math.h>
#include <string.h>

enum {
    /* Dashes that are timed by a jump, and of those the ones that are flown, at most... */
    MAX_TIMED = 64,
    MAX_FLOWN = 12,
    /* ...and the frames after which each stage makes do with fewer. */
    TIMING_FRAMES = 250000,
    FLYING_FRAMES = 12000,
    MIN_TIMED = 8,
    MAX_SPEED_STEPS = 12,
};

/* The safe speed is the lowest late one over the first of these, which is the room for routes worse
 * than any that was tried. Where a frame is late only by a hair, a faster flight may not be, and
 * the others are tried until the route is. */
static const double SAFETY_FACTORS[] = {2.7, 2.85, 2.98, 2.55, 2.4, 2.25, 2.1, 1.95, 1.8};

static const double SPEED_STEP = 1.2;

/* What is late at this speed is late at any. */
static const double CRAWL_M_PER_S = 0.001;

/* The speed of a route that shows that, unless one is asked for. */
static const double WALK_M_PER_S = 1;

typedef struct finding {
    cellar_dash dash; /* With the lowest speed at which it was late. */
    cellar_lateness first;
    cellar_audit_cause cause;
} finding;

static cellar_audit_cause find_cause(const cellar_dash *dash) {
    const cellar_delay *delay = &dash->delay;
    const double longest_s =
        fmax(fmax(delay->detail_s, delay->latency_s), fmax(delay->play_s, delay->activation_s));
    if (dash->lacks_memory) {
        return CELLAR_AUDIT_CAUSE_MEMORY;
    }
    if (longest_s == delay->detail_s) {
        return CELLAR_AUDIT_CAUSE_DETAIL;
    }
    if (longest_s == delay->play_s) {
        return CELLAR_AUDIT_CAUSE_PLAY;
    }
    return longest_s == delay->latency_s ? CELLAR_AUDIT_CAUSE_LATENCY
                                         : CELLAR_AUDIT_CAUSE_ACTIVATION;
}

static bool try_speed(cellar_rig *rig, const cellar_dash *dash, double speed_m_per_s,
                      finding *found) {
    if (!cellar_trial_is_late(rig, dash, speed_m_per_s, &found->first)) {
        return false;
    }
    found->dash = *dash;
    found->dash.speed_m_per_s = speed_m_per_s;
    found->cause = find_cause(dash);
    return true;
}

/* A viewer who stands where the range does not fit is late before it moves. */
static void stand_in_crowd(cellar_rig *rig, const cellar_audit *audit, finding *found) {
    cellar_dash dash = {.direction = {1, 0, 0}, .length_m = WALK_M_PER_S, .lacks_memory = true};
    memcpy(dash.start, audit->fullest.position, sizeof(dash.start));
    try_speed(rig, &dash, CRAWL_M_PER_S, found);
}

/* A zone's entities are activated in the frame in which it is entered, however slowly. */
static void creep_into_zones(cellar_rig *rig, const GArray *suspects, finding *found) {
    g_autofree const cellar_dash **fullest =
        g_new0(const cellar_dash *, rig->manifest->layer_count);
    for (guint i = 0; i < suspects->len; i++) {
        const cellar_dash *dash = &g_array_index(suspects, cellar_dash, i);
        const cellar_dash **kept = &fullest[rig->manifest->cells[dash->cell].layer];
        if (dash->enters_zone && (*kept == NULL || dash->zone_entities > (*kept)->zone_entities)) {
            *kept = dash;
        }
    }

    for (uint32_t layer = 0; layer < rig->manifest->layer_count; layer++) {
        if (fullest[layer] == NULL) {
            continue;
        }
        cellar_dash dash = *fullest[layer];
        const double door_m =
            cellar_bounds_distance(&rig->manifest->layers[layer].volume, dash.start);
        const double step_m = fmin(CRAWL_M_PER_S / 4, dash.length_m - door_m);
        cellar_dash_point(fullest[layer], door_m - step_m, dash.start);
        dash.length_m = 2 * step_m;
        if (try_speed(rig, &dash, CRAWL_M_PER_S, found)) {
            found->dash = *fullest[layer];
            found->dash.speed_m_per_s = CRAWL_M_PER_S;
            found->cause = CELLAR_AUDIT_CAUSE_ZONE;
            return;
        }
    }
}

static bool are_alike(const cellar_dash *a, const cellar_dash *b) {
    double apart_squared = 0;
    double alignment = 0;
    for (int axis = 0; axis < 3; axis++) {
        apart_squared += (a->start[axis] - b->start[axis]) * (a->start[axis] - b->start[axis]);
        alignment += a->direction[axis] * b->direction[axis];
    }
    return a->length_m == b->length_m && sqrt(apart_squared) < a->length_m / 4 && alignment > 0.9;
}

/* The bound on detail is loose, and would let dashes that have much of it crowd out all others.
 * So every other turn goes by the bound without it. */
static double find_priority(const cellar_dash *dash, guint turn) {
    const double total_s = cellar_delay_total_s(&dash->delay);
    return (turn % 2 == 0 ? total_s : total_s - dash->delay.detail_s) / dash->length_m;
}

/* The most suspect of those whose bound is under `limit_m_per_s` and that are like no timed one. */
static const cellar_dash *choose_next(const GArray *suspects, const GArray *timed,
                                      double limit_m_per_s) {
    const cellar_dash *chosen = NULL;
    for (guint i = 0; i < suspects->len; i++) {
        const cellar_dash *dash = &g_array_index(suspects, cellar_dash, i);
        bool is_better =
            dash->speed_m_per_s < limit_m_per_s &&
            (chosen == NULL || find_priority(dash, timed->len) > find_priority(chosen, timed->len));
        for (guint k = 0; is_better && k < timed->len; k++) {
            is_better = !are_alike(dash, &g_array_index(timed, cellar_dash, k));
        }
        chosen = is_better ? dash : chosen;
    }
    return chosen;
}

/* A jump is timed in frames in which nothing moves, which cost a fraction of those of a flight. */
static GArray *time_suspects(cellar_rig *rig, const GArray *suspects) {
    GArray *timed = g_array_new(FALSE, FALSE, sizeof(cellar_dash));
    const uint64_t first_frame = rig->flown_frames;
    double lowest_m_per_s = INFINITY;
    double done = 0;
    while (done < 1 && cellar_rig_goes_on(rig, done)) {
        const cellar_dash *next = choose_next(suspects, timed, lowest_m_per_s);
        if (next == NULL) {
            break;
        }
        cellar_dash dash = *next;
        cellar_trial_find_wait(rig, &dash);
        const double late_s = cellar_trial_time_jump_s(rig, &dash);
        dash.speed_m_per_s = late_s > 0 ? dash.length_m / late_s : INFINITY;
        /* A jump into a zone asks for its roots and its play at once, as a slow dash does not. */
        if (!dash.enters_zone) {
            lowest_m_per_s = fmin(lowest_m_per_s, dash.speed_m_per_s);
        }
        g_array_append_val(timed, dash);

        const double spent = (double)(rig->flown_frames - first_frame) / TIMING_FRAMES;
        done = fmax((double)timed->len / MAX_TIMED, fmin(spent, (double)timed->len / MIN_TIMED));
    }
    g_array_sort(timed, cellar_dash_compare);
    return timed;
}

/* Starts from the speed that its jump gave: up until it is late, or else down while it is. */
static void fly_dash(cellar_rig *rig, const cellar_dash *dash, finding *found) {
    const double worthwhile_m_per_s = found->dash.speed_m_per_s / sqrt(SPEED_STEP);
    double speed_m_per_s = fmax(dash->speed_m_per_s * 1.01, CRAWL_M_PER_S);
    if (speed_m_per_s >= worthwhile_m_per_s) {
        return;
    }
    if (try_speed(rig, dash, speed_m_per_s, found)) {
        do {
            speed_m_per_s = fmax(speed_m_per_s / SPEED_STEP, CRAWL_M_PER_S);
        } while (found->dash.speed_m_per_s > CRAWL_M_PER_S && !rig->is_cancelled &&
                 try_speed(rig, dash, speed_m_per_s, found));
        return;
    }

    for (int step = 1; step <= MAX_SPEED_STEPS; step++) {
        speed_m_per_s *= pow(SPEED_STEP, ceil(step / 3.0));
        if (speed_m_per_s >= worthwhile_m_per_s || try_speed(rig, dash, speed_m_per_s, found)) {
            return;
        }
    }
}

static void fly_timed(cellar_rig *rig, const GArray *timed, finding *found) {
    const uint64_t first_frame = rig->flown_frames;
    for (guint i = 0; i < timed->len; i++) {
        const double spent = (double)(rig->flown_frames - first_frame) / FLYING_FRAMES;
        const double done = fmax((double)i / MAX_FLOWN, fmin(spent, i / 3.0));
        const bool has_found = isfinite(found->dash.speed_m_per_s);
        if (!cellar_rig_goes_on(rig, done) || (done >= 1 && has_found)) {
            return;
        }
        fly_dash(rig, &g_array_index(timed, cellar_dash, i), found);
    }
}

static void search(cellar_rig *rig, const cellar_audit *audit, const GArray *spots,
                   finding *found) {
    if (!audit->holds_range) {
        stand_in_crowd(rig, audit, found);
        return;
    }
    cellar_rig_begin_stage(rig, "choosing routes", 0.6);
    g_autoptr(GArray) suspects = cellar_suspects_list(rig, audit, spots);
    creep_into_zones(rig, suspects, found);
    if (found->cause != CELLAR_AUDIT_CAUSE_NONE) {
        return;
    }
    cellar_rig_begin_stage(rig, "timing routes", 0.8);
    g_autoptr(GArray) timed = time_suspects(rig, suspects);
    cellar_rig_begin_stage(rig, "flying routes", 0.95);
    fly_timed(rig, timed, found);
}

/* Down to three digits, by way of the text, so that it is printed as just those. */
static double round_down(double value) {
    const int exponent = (int)floor(log10(value)) - 2;
    g_autofree char *text = g_strdup_printf("%de%d", (int)(value / pow(10, exponent)), exponent);
    return g_ascii_strtod(text, NULL);
}

/* The last word is that of the very flight that `cellar fly` makes, and of its own witness. */
static bool confirm(cellar_rig *rig, cellar_audit *audit, const cellar_dash *dash,
                    double speed_m_per_s, GError **error) {
    cellar_route_free(audit->route);
    audit->route = cellar_dash_route(dash, speed_m_per_s);
    audit->route_speed_m_per_s = speed_m_per_s;
    cellar_flight_desc flight = rig->flight;
    flight.route = audit->route;
    g_auto(cellar_flight_log) log = {0};
    const bool has_flown = cellar_flight_run(&flight, &log, error);
    audit->route_late_frames = log.late_frames;
    return has_flown;
}

static bool settle_speed(cellar_rig *rig, cellar_audit *audit, const cellar_dash *dash,
                         GError **error) {
    if (dash->speed_m_per_s <= CRAWL_M_PER_S) {
        audit->safe_speed_m_per_s = 0;
        return confirm(rig, audit, dash, WALK_M_PER_S, error);
    }

    audit->late_speed_m_per_s = dash->speed_m_per_s;
    for (size_t i = 0; i <= G_N_ELEMENTS(SAFETY_FACTORS) && audit->route_late_frames == 0; i++) {
        /* If none is late, it ends on the first again. */
        const double factor = SAFETY_FACTORS[i % G_N_ELEMENTS(SAFETY_FACTORS)];
        audit->safe_speed_m_per_s = round_down(dash->speed_m_per_s / factor);
        if (!confirm(rig, audit, dash, audit->safe_speed_m_per_s * CELLAR_AUDIT_ROUTE_FACTOR,
                     error)) {
            return false;
        }
    }
    return true;
}

/* The speed that was asked for makes the better route, if it shows the failure. */
static bool prefer_asked_speed(cellar_rig *rig, cellar_audit *audit, const cellar_dash *dash,
                               GError **error) {
    const double asked_m_per_s = rig->desc->speed_m_per_s;
    const double usual_m_per_s = audit->route_speed_m_per_s;
    if (asked_m_per_s < fmax(audit->late_speed_m_per_s, CRAWL_M_PER_S)) {
        return true;
    }
    return confirm(rig, audit, dash, asked_m_per_s, error) &&
           (audit->route_late_frames > 0 || confirm(rig, audit, dash, usual_m_per_s, error));
}

bool cellar_speed_find(cellar_rig *rig, cellar_audit *audit, const GArray *spots, GError **error) {
    finding found = {.dash.speed_m_per_s = INFINITY, .cause = CELLAR_AUDIT_CAUSE_NONE};
    search(rig, audit, spots, &found);
    audit->cause = found.cause;
    audit->safe_speed_m_per_s = CELLAR_AUDIT_TOP_SPEED_M_PER_S;
    cellar_rig_begin_stage(rig, "confirming", 1);
    if (found.cause == CELLAR_AUDIT_CAUSE_NONE || rig->is_cancelled) {
        return true;
    }
    audit->late_cell = g_strdup(cellar_cell_name_of(rig->world->generation, found.first.cell));
    memcpy(audit->late_position, found.first.position, sizeof(audit->late_position));
    return settle_speed(rig, audit, &found.dash, error) &&
           prefer_asked_speed(rig, audit, &found.dash, error);
}
