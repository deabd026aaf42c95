#include "runtime/viewers.h"

#include <math.h>
#include <string.h>

static const double LOOK_AHEAD_S = 2;
static const double HALF_TURN_DEGREES = 180;
static const double PI = 3.14159265358979323846;

/* Anything faster is taken for a teleport, which says nothing of where the viewer goes next. */
static const double MAX_SPEED_M_PER_S = 2000;

static bool read_desc(const cellar_viewer_desc *given, cellar_viewer_desc *out) {
    cellar_viewer_desc desc;
    cellar_struct_read(&desc, sizeof(desc), given);
    if (!(desc.range_m >= 0 && desc.fov_degrees >= 0 && desc.fov_degrees < HALF_TURN_DEGREES)) {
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

static cellar_viewer_slot *find_slot(cellar_viewers *viewers, cellar_viewer id) {
    cellar_viewer_slot *slot = &viewers->slots[id % CELLAR_MAX_VIEWERS];
    return id != 0 && slot->id == id ? slot : NULL;
}

cellar_viewer cellar_viewers_add(cellar_viewers *viewers, const cellar_viewer_desc *desc) {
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

cellar_result cellar_viewers_configure(cellar_viewers *viewers, cellar_viewer id,
                                       const cellar_viewer_desc *desc) {
    cellar_viewer_slot *slot = find_slot(viewers, id);
    return slot != NULL && read_desc(desc, &slot->desc) ? CELLAR_OK : CELLAR_ERROR_ARGUMENT;
}

cellar_result cellar_viewers_move(cellar_viewers *viewers, cellar_viewer id,
                                  const cellar_pose *pose) {
    cellar_viewer_slot *slot = find_slot(viewers, id);
    cellar_pose copy;
    cellar_struct_read(&copy, sizeof(copy), pose);
    if (slot == NULL || pose == NULL || pose->size == 0 ||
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

cellar_result cellar_viewers_remove(cellar_viewers *viewers, cellar_viewer id) {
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

static void find_velocity(const cellar_viewer_slot *slot, double elapsed_s, double velocity[3]) {
    if ((slot->pose.flags & CELLAR_POSE_VELOCITY) != 0) {
        memcpy(velocity, slot->pose.velocity, sizeof(slot->pose.velocity));
        return;
    }

    double step[3];
    for (int axis = 0; axis < 3; axis++) {
        step[axis] = slot->pose.position[axis] - slot->seen_position[axis];
    }
    const double step_m = sqrt(step[0] * step[0] + step[1] * step[1] + step[2] * step[2]);
    const bool travelled = slot->seen && (slot->pose.flags & CELLAR_POSE_TELEPORT) == 0 &&
                           step_m < MAX_SPEED_M_PER_S * elapsed_s;
    for (int axis = 0; axis < 3; axis++) {
        velocity[axis] = travelled ? step[axis] / elapsed_s : 0;
    }
}

static cellar_plan_viewer describe(const cellar_viewer_slot *slot, double elapsed_s) {
    const double half_fov_rad = slot->desc.fov_degrees / 2 * PI / HALF_TURN_DEGREES;
    cellar_plan_viewer viewer = {
        .id = slot->id,
        .range_m = slot->desc.range_m,
        .focal_px = slot->desc.picture_height_px / (2 * tan(half_fov_rad)),
        .blind = slot->desc.blind,
    };
    double velocity[3];
    find_velocity(slot, elapsed_s, velocity);
    for (int axis = 0; axis < 3; axis++) {
        viewer.position[axis] = slot->pose.position[axis];
        viewer.ahead[axis] = viewer.position[axis] + velocity[axis] * LOOK_AHEAD_S;
    }
    viewer.moving = !same_point(viewer.position, viewer.ahead);
    return viewer;
}

static bool same_viewer(const cellar_plan_viewer *a, const cellar_plan_viewer *b) {
    return a->id == b->id && a->range_m == b->range_m && a->focal_px == b->focal_px &&
           a->blind == b->blind && same_point(a->position, b->position) &&
           same_point(a->ahead, b->ahead);
}

cellar_viewers_news cellar_viewers_observe(cellar_viewers *viewers, double elapsed_s) {
    cellar_viewers_news news = {0};
    uint32_t count = 0;
    bool draws = false;
    for (uint32_t i = 0; i < viewers->slot_count; i++) {
        cellar_viewer_slot *slot = &viewers->slots[i];
        draws |= slot->id != 0 && !slot->desc.blind;
        if (!slot->posed) {
            continue;
        }

        const cellar_plan_viewer viewer = describe(slot, elapsed_s);
        news.changed |= !same_viewer(&viewer, &viewers->planned[count]);
        news.moved |= slot->seen && !same_point(viewer.position, slot->seen_position);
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
    const cellar_pose *pose = &viewers->planned_slots[planned]->pose;
    double reach = 0;
    for (int axis = 0; axis < 3; axis++) {
        const double corner = pose->direction[axis] > 0 ? bounds->max[axis] : bounds->min[axis];
        reach += (corner - pose->position[axis]) * pose->direction[axis];
    }
    return reach < 0;
}
