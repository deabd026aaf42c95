#include "runtime/sim/crew.h"

static cellar_crew_member *find_member(cellar_crew *crew, uint64_t name) {
    for (uint32_t i = 0; i < crew->count; i++) {
        if (crew->members[i].name == name) {
            return &crew->members[i];
        }
    }
    return NULL;
}

bool cellar_crew_configure(cellar_crew *crew, uint64_t name, const cellar_viewer_desc *desc) {
    cellar_crew_member *member = find_member(crew, name);
    if (member != NULL) {
        member->desc = *desc;
        return cellar_viewer_configure(crew->world, member->viewer, desc) == CELLAR_OK;
    }

    const cellar_viewer_id viewer = cellar_viewer_add(crew->world, desc);
    if (viewer != 0) {
        crew->members[crew->count++] =
            (cellar_crew_member){.name = name, .viewer = viewer, .desc = *desc};
    }
    return viewer != 0;
}

bool cellar_crew_move(cellar_crew *crew, uint64_t name, const cellar_pose *pose) {
    cellar_crew_member *member = find_member(crew, name);
    if (member == NULL) {
        return false;
    }
    member->pose = *pose;
    return cellar_viewer_move(crew->world, member->viewer, pose) == CELLAR_OK;
}

bool cellar_crew_remove(cellar_crew *crew, uint64_t name) {
    cellar_crew_member *member = find_member(crew, name);
    if (member == NULL || cellar_viewer_remove(crew->world, member->viewer) != CELLAR_OK) {
        return false;
    }
    *member = crew->members[--crew->count];
    return true;
}

void cellar_crew_learn_ranges(cellar_crew *crew) {
    cellar_viewer_info info = CELLAR_EMPTY(cellar_viewer_info);
    for (uint32_t i = 0; cellar_world_viewer(crew->world, i, &info) == CELLAR_OK; i++) {
        for (uint32_t member = 0; member < crew->count; member++) {
            if (crew->members[member].viewer == info.viewer) {
                crew->members[member].desc.range_m = info.range_m;
            }
        }
    }
}

bool cellar_crew_is_late(const cellar_crew *crew, const cellar_witness *witness) {
    for (uint32_t i = 0; i < crew->count; i++) {
        const cellar_crew_member *member = &crew->members[i];
        const double given_m = member->desc.range_m;
        const double range_m = given_m > 0 ? given_m : CELLAR_DEFAULT_RANGE_M;
        if (member->pose.size != 0 && !member->desc.preloads &&
            cellar_witness_sees_late(witness, &member->pose, range_m)) {
            return true;
        }
    }
    return false;
}

bool cellar_crew_sees_hole(const cellar_crew *crew, cellar_witness *witness) {
    cellar_pose poses[CELLAR_MAX_VIEWERS];
    uint32_t count = 0;
    for (uint32_t i = 0; i < crew->count; i++) {
        if (crew->members[i].pose.size != 0 && !crew->members[i].desc.blind) {
            poses[count++] = crew->members[i].pose;
        }
    }
    return count > 0 && cellar_witness_sees_hole(witness, poses, count);
}
