#include "runtime/link/links.h"

#include "runtime/world.h"

#include <math.h>

/* Only one thing can be waited on at a time, so the others are looked at this often. */
static const double MAX_WAIT_S = 0.01;

static void report_loss(cellar_world *world, const cellar_origin *origin) {
    uint32_t kind = 0;
    const char *cause = cellar_remote_take_loss(origin->remote, &kind);
    if (cause != NULL) {
        const uint64_t subject = (uint64_t)kind << 32 | origin->number;
        const cellar_alarm alarm = {CELLAR_ALERT_LINK_LOST, .subject = subject, .figure = 1};
        cellar_watchdog_raise(&world->watchdog, alarm,
                              "%s: %s; what has arrived stays, and the server is tried again, so "
                              "look at it and the network if this lasts",
                              origin->folder.path, cause);
    }
}

void cellar_links_tend(cellar_world *world, double frame_s, double budget_ms) {
    if (world->origins.link_count == 0) {
        return;
    }
    cellar_pace *pace = &world->loader.pace;
    cellar_pace_note(&pace->frame_s, fmin(frame_s, 1));
    cellar_pace_note(&pace->budget_s, fmin(budget_ms / 1000, 1));
    const double rate = cellar_pace_blobs_per_tick(pace, world->loader.workers.thread_count);

    for (uint32_t i = 0; i < world->origins.count; i++) {
        const cellar_origin *origin = &world->origins.items[i];
        if (origin->remote != NULL) {
            cellar_remote_flush(origin->remote, rate / world->origins.link_count,
                                world->has_teleported);
            report_loss(world, origin);
        }
    }
    world->has_teleported = false;
}

bool cellar_links_are_interrupted(const cellar_world *world) {
    for (uint32_t i = 0; i < world->origins.count; i++) {
        cellar_remote *remote = world->origins.items[i].remote;
        if (remote != NULL && cellar_remote_is_interrupted(remote)) {
            return true;
        }
    }
    return false;
}

bool cellar_links_wait(const cellar_world *world, double timeout_s) {
    if (world->loader.busy_count > world->loader.with_link_count) {
        return false;
    }
    for (uint32_t i = 0; i < world->origins.count; i++) {
        cellar_remote *remote = world->origins.items[i].remote;
        if (remote != NULL && cellar_remote_wait(remote, fmin(timeout_s, MAX_WAIT_S))) {
            return true;
        }
    }
    return false;
}

void cellar_links_stop(const cellar_world *world) {
    for (uint32_t i = 0; i < world->origins.count; i++) {
        if (world->origins.items[i].remote != NULL) {
            cellar_remote_stop(world->origins.items[i].remote);
        }
    }
}
