#include "runtime/viewers.h"

#include <math.h>
#include <string.h>

enum { KNOWN_POSE_FLAGS = CELLAR_POSE_VELOCITY | CELLAR_POSE_TELEPORT };

static const double LOOK_AHEAD_S = 2;
static const double HALF_TURN_DEGREES = 180;
static const double PI = 3.14159265358979323846;

/* Anything faster is taken for a teleport, which says nothing of where the viewer goes next. */
static const double MAX_SPEED_M_PER_S = 2000;

/* A head in a headset, or a physics body on a slope, stays this near to one place. */
static const double TREMOR_M = 0.05;

/* Returns its length. */
static double measure_step(const double from[3], const double to[3], double step[3]) {
    for (int axis = 0; axis < 3; axis++) {
        step[axis] = to[axis] - from[axis];
    }
    return sqrt(step[0] * step[0] + step[1] * step[1] + step[2] * step[2]);
}

static bool read_desc(const cellar_viewer_desc *given, cellar_viewer_desc *out) {
    cellar_viewer_desc desc;
    cellar_struct_read(&desc, sizeof(desc), given);
    if (cellar_struct_lacks_size(given) ||
        !(desc.range_m >= 0 && desc.fov_degrees >= 0 && desc.fov_degrees < HALF_TURN_DEGREES)) {
        return false;
    }
    if (desc.range_m == 0) {
        desc.range_m = CELLAR_DEFAULT_RANGE_M;
    }
    if (desc.fov_degrees == 0) {
        desc.fov_degrees = CELLAR_DEFAULT_FOV_DEGREES;
    }
    if (desc.picture_height_px == 0) {
        desc.picture_height_px = CELLAR_DEFAULT_PICTURE_HEIGHT_PX;
    }
    *out = desc;
    return true;
}

static cellar_viewer_slot *find_slot(cellar_viewers *viewers, cellar_viewer_id id) {
    cellar_viewer_slot *slot = &viewers->slots[id % CELLAR_MAX_VIEWERS];
    return id != 0 && slot->id == id ? slot : NULL;
}

cellar_viewer_id cellar_viewers_add(cellar_viewers *viewers, const cellar_viewer_desc *desc) {
    uint32_t index = 0;
    while (index < CELLAR_MAX_VIEWERS && viewers->slots[index].id != 0) {
        index++;
    }
    if (index == CELLAR_MAX_VIEWERS || !read_desc(desc, &viewers->slots[index].desc)) {
        return 0;
    }
    if (index == viewers->slot_count) {
        viewers->slot_count++;
    }
    viewers->slots[index].id = ++viewers->last_serial * CELLAR_MAX_VIEWERS + index;
    return viewers->slots[index].id;
}

cellar_result cellar_viewers_configure(cellar_viewers *viewers, cellar_viewer_id id,
                                       const cellar_viewer_desc *desc) {
    cellar_viewer_slot *slot = find_slot(viewers, id);
    return slot != NULL && read_desc(desc, &slot->desc) ? CELLAR_OK : CELLAR_ERROR_ARGUMENT;
}

cellar_result cellar_viewers_move(cellar_viewers *viewers, cellar_viewer_id id,
                                  const cellar_pose *pose) {
    cellar_viewer_slot *slot = find_slot(viewers, id);
    cellar_pose copy;
    cellar_struct_read(&copy, sizeof(copy), pose);
    if (slot == NULL || pose == NULL || cellar_struct_lacks_size(pose) ||
        (copy.flags & ~(uint32_t)KNOWN_POSE_FLAGS) != 0 ||
        !cellar_doubles_are_finite(copy.position, 3) ||
        !cellar_doubles_are_finite(copy.direction, 3) ||
        !cellar_doubles_are_finite(copy.velocity, 3)) {
        return CELLAR_ERROR_ARGUMENT;
    }
    copy.flags |= slot->pose.flags & CELLAR_POSE_TELEPORT;
    slot->pose = copy;
    slot->posed = true;
    return CELLAR_OK;
}

cellar_result cellar_viewers_remove(cellar_viewers *viewers, cellar_viewer_id id) {
    cellar_viewer_slot *slot = find_slot(viewers, id);
    if (slot == NULL) {
        return CELLAR_ERROR_ARGUMENT;
    }
    *slot = (cellar_viewer_slot){0};
    return CELLAR_OK;
}

static bool same_point(const double a[3], const double b[3]) {
    return a[0] == b[0] && a[1] == b[1] && a[2] == b[2];
}

/* An update that repeats the last one's time, as a paused or waiting game's does, keeps the
 * velocity: dropping it would cancel the loads that the game is waiting for. */
static void find_velocity(cellar_viewer_slot *slot, const double position[3], double scale,
                          double elapsed_s) {
    double step[3];
    const double step_m = scale * measure_step(slot->seen_position, position, step);
    const bool may_have_travelled = slot->seen && (slot->pose.flags & CELLAR_POSE_TELEPORT) == 0;
    if (may_have_travelled && elapsed_s == 0 && step_m == 0) {
        return;
    }

    const bool travelled = may_have_travelled && step_m < MAX_SPEED_M_PER_S * elapsed_s;
    for (int axis = 0; axis < 3; axis++) {
        slot->seen_velocity[axis] = travelled ? step[axis] / elapsed_s : 0;
    }
}

static cellar_plan_viewer describe(cellar_viewer_slot *slot,
                                   const cellar_world_placement *placement, double elapsed_s) {
    const double half_fov_rad = slot->desc.fov_degrees / 2 * PI / HALF_TURN_DEGREES;
    cellar_plan_viewer viewer = {
        .id = slot->id,
        .range_m = slot->desc.range_m / placement->scale,
        .focal_px = slot->desc.picture_height_px / (2 * tan(half_fov_rad)),
        .blind = slot->desc.blind,
        .preloads = slot->desc.preloads,
    };
    cellar_placement_point_in(placement, slot->pose.position, viewer.position);
    cellar_placement_vector_in(placement, slot->pose.direction, slot->seen_direction);
    if ((slot->pose.flags & CELLAR_POSE_VELOCITY) != 0) {
        cellar_placement_vector_in(placement, slot->pose.velocity, slot->seen_velocity);
    } else {
        find_velocity(slot, viewer.position, placement->scale, elapsed_s);
    }

    for (int axis = 0; axis < 3; axis++) {
        viewer.ahead[axis] = viewer.position[axis] + slot->seen_velocity[axis] * LOOK_AHEAD_S;
    }
    viewer.moving = !same_point(viewer.position, viewer.ahead);
    return viewer;
}

static bool same_viewer(const cellar_plan_viewer *a, const cellar_plan_viewer *b) {
    return a->id == b->id && a->range_m == b->range_m && a->focal_px == b->focal_px &&
           a->blind == b->blind && a->preloads == b->preloads &&
           same_point(a->direction, b->direction) && same_point(a->position, b->position) &&
           same_point(a->ahead, b->ahead);
}

static bool has_teleported(const cellar_viewer_slot *slot, const double position[3], double scale,
                           double elapsed_s) {
    double step[3];
    const double step_m = scale * measure_step(slot->seen_position, position, step);
    const bool says_so = (slot->pose.flags & CELLAR_POSE_TELEPORT) != 0;
    return slot->seen && step_m > 0 && (says_so || step_m >= MAX_SPEED_M_PER_S * elapsed_s);
}

/* Returns whether the viewer has left its anchor, which then follows it. */
static bool drag_anchor(cellar_viewer_slot *slot, const double position[3], double scale) {
    double step[3];
    const bool has_strayed =
        !slot->seen || scale * measure_step(slot->anchor, position, step) > TREMOR_M;
    if (has_strayed) {
        memcpy(slot->anchor, position, sizeof(slot->anchor));
    }
    return has_strayed;
}

cellar_viewers_news cellar_viewers_observe(cellar_viewers *viewers,
                                           const cellar_world_placement *placement,
                                           bool heeds_direction, double elapsed_s) {
    cellar_viewers_news news = {0};
    uint32_t count = 0;
    bool draws = false;
    for (uint32_t i = 0; i < viewers->slot_count; i++) {
        cellar_viewer_slot *slot = &viewers->slots[i];
        draws |= slot->id != 0 && !slot->desc.blind;
        if (!slot->posed) {
            continue;
        }

        cellar_plan_viewer viewer = describe(slot, placement, elapsed_s);
        if (heeds_direction) {
            memcpy(viewer.direction, slot->seen_direction, sizeof(viewer.direction));
            const bool has_turned =
                !same_point(viewer.direction, viewers->planned[count].direction);
            news.moved |= has_turned;
            news.strayed |= has_turned;
        }
        news.changed |= !same_viewer(&viewer, &viewers->planned[count]);
        news.moved |= slot->seen && !same_point(viewer.position, slot->seen_position);
        news.strayed |= drag_anchor(slot, viewer.position, placement->scale);
        news.teleported |= has_teleported(slot, viewer.position, placement->scale, elapsed_s);
        viewers->planned[count] = viewer;
        viewers->planned_slots[count++] = slot;

        memcpy(slot->seen_position, viewer.position, sizeof(viewer.position));
        slot->pose.flags &= ~(uint32_t)CELLAR_POSE_TELEPORT;
        slot->seen = true;
    }
    news.changed |= count != viewers->planned_count || draws != viewers->draws;
    viewers->planned_count = count;
    viewers->draws = draws;
    return news;
}

bool cellar_viewers_look_away(const cellar_viewers *viewers, uint32_t planned,
                              const cellar_bounds *bounds) {
    if (planned >= viewers->planned_count) {
        return false;
    }
    const cellar_viewer_slot *slot = viewers->planned_slots[planned];
    return cellar_bounds_are_behind(bounds, slot->seen_position, slot->seen_direction);
}
