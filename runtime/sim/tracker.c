#include "runtime/sim/tracker.h"

#include <inttypes.h>
#include <math.h>

/* Far enough ahead that rounding the point in a file does not turn the view. */
static const double TARGET_DISTANCE_M = 100;

typedef struct track {
    uint64_t viewer;
    char name[24];
    cellar_route_key last;
    bool is_resting; /* The route lacks `last`, which repeats the key before it. */
} track;

struct cellar_tracker {
    cellar_route *route;
    GArray *tracks;
};

cellar_tracker *cellar_tracker_new(void) {
    cellar_tracker *tracker = g_new(cellar_tracker, 1);
    tracker->route = cellar_route_new();
    tracker->tracks = g_array_new(FALSE, FALSE, sizeof(track));
    return tracker;
}

void cellar_tracker_free(cellar_tracker *tracker) {
    if (tracker != NULL) {
        cellar_route_free(tracker->route);
        g_array_unref(tracker->tracks);
        g_free(tracker);
    }
}

static cellar_route_key make_key(double time_s, const cellar_pose *pose) {
    const double length = hypot(hypot(pose->direction[0], pose->direction[1]), pose->direction[2]);
    cellar_route_key key = {.time_s = time_s, .has_target = length > 0};
    for (int axis = 0; axis < 3; axis++) {
        key.position[axis] = pose->position[axis];
        if (key.has_target) {
            key.target[axis] =
                key.position[axis] + pose->direction[axis] / length * TARGET_DISTANCE_M;
        }
    }
    return key;
}

static bool is_same_pose(const cellar_route_key *a, const cellar_route_key *b) {
    bool is_same = true;
    for (int axis = 0; axis < 3; axis++) {
        is_same &= a->position[axis] == b->position[axis] && a->target[axis] == b->target[axis];
    }
    return is_same;
}

static track *find_track(const cellar_tracker *tracker, uint64_t viewer) {
    for (guint i = 0; i < tracker->tracks->len; i++) {
        if (g_array_index(tracker->tracks, track, i).viewer == viewer) {
            return &g_array_index(tracker->tracks, track, i);
        }
    }
    return NULL;
}

static void begin_track(cellar_tracker *tracker, uint64_t viewer, const cellar_route_key *key) {
    if (tracker->tracks->len < CELLAR_MAX_VIEWERS) {
        track added = {.viewer = viewer, .last = *key};
        g_snprintf(added.name, sizeof(added.name), "%" PRIu64, viewer);
        g_array_append_val(tracker->tracks, added);
        cellar_route_add(tracker->route, added.name, key);
    }
}

void cellar_tracker_add(cellar_tracker *tracker, uint64_t viewer, double time_s,
                        const cellar_pose *pose) {
    const cellar_route_key key = make_key(time_s, pose);
    track *known = find_track(tracker, viewer);
    if (known == NULL) {
        begin_track(tracker, viewer, &key);
        return;
    }

    const bool has_moved = !is_same_pose(&key, &known->last);
    const bool has_jumped = (pose->flags & CELLAR_POSE_TELEPORT) != 0;
    if (has_moved) {
        if (has_jumped) {
            known->last.time_s = time_s;
        }
        if (has_jumped || known->is_resting) {
            cellar_route_add(tracker->route, known->name, &known->last);
        }
        cellar_route_add(tracker->route, known->name, &key);
    }
    known->last = key;
    known->is_resting = !has_moved;
}

cellar_route *cellar_tracker_finish(cellar_tracker *tracker) {
    for (guint i = 0; i < tracker->tracks->len; i++) {
        const track *known = &g_array_index(tracker->tracks, track, i);
        if (known->is_resting) {
            cellar_route_add(tracker->route, known->name, &known->last);
        }
    }
    cellar_route *route = tracker->tracks->len > 0 ? g_steal_pointer(&tracker->route) : NULL;
    cellar_tracker_free(tracker);
    return route;
}
