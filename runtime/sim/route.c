#include "runtime/sim/route.h"

#include <math.h>
#include <string.h>

enum { TOUR_LEGS = 24 };

/* A tour goes at a car's speed, but takes neither too little nor too long whatever the world. */
static const double TOUR_SPEED_M_PER_S = 30;
static const double MIN_TOUR_S = 10;
static const double MAX_TOUR_S = 120;
static const double TOUR_RADIUS_SHARE = 0.3;

struct cellar_route {
    GPtrArray *names;
    GPtrArray *tracks; /* By viewer: a GArray of keys. */
    double start_s;
    double end_s;
};

cellar_route *cellar_route_new(void) {
    cellar_route *route = g_new0(cellar_route, 1);
    route->names = g_ptr_array_new_with_free_func(g_free);
    route->tracks = g_ptr_array_new_with_free_func((GDestroyNotify)g_array_unref);
    route->start_s = INFINITY;
    route->end_s = -INFINITY;
    return route;
}

void cellar_route_free(cellar_route *route) {
    if (route != NULL) {
        g_ptr_array_unref(route->names);
        g_ptr_array_unref(route->tracks);
        g_free(route);
    }
}

bool cellar_route_add(cellar_route *route, const char *viewer, const cellar_route_key *key) {
    guint index = 0;
    if (!g_ptr_array_find_with_equal_func(route->names, viewer, g_str_equal, &index)) {
        index = route->names->len;
        g_ptr_array_add(route->names, g_strdup(viewer));
        g_ptr_array_add(route->tracks, g_array_new(FALSE, FALSE, sizeof(*key)));
    }

    GArray *keys = g_ptr_array_index(route->tracks, index);
    if (keys->len > 0 &&
        key->time_s < g_array_index(keys, cellar_route_key, keys->len - 1).time_s) {
        return false;
    }
    g_array_append_vals(keys, key, 1);
    route->start_s = fmin(route->start_s, key->time_s);
    route->end_s = fmax(route->end_s, key->time_s);
    return true;
}

char *cellar_route_take_row(void *user, const char *viewer, double time_s, const double position[3],
                            const double *target) {
    cellar_route *route = user;
    if (route->names->len == CELLAR_MAX_VIEWERS &&
        !g_ptr_array_find_with_equal_func(route->names, viewer, g_str_equal, NULL)) {
        return g_strdup_printf("there are more than %d viewers; use fewer", CELLAR_MAX_VIEWERS);
    }
    if (fmax(route->end_s, time_s) - fmin(route->start_s, time_s) > CELLAR_ROUTE_MAX_HOURS * 3600) {
        return g_strdup_printf("the route lasts more than %d hours; give t in seconds",
                               CELLAR_ROUTE_MAX_HOURS);
    }

    cellar_route_key key = {.time_s = time_s, .has_target = target != NULL};
    memcpy(key.position, position, sizeof(key.position));
    if (target != NULL) {
        memcpy(key.target, target, sizeof(key.target));
    }
    if (!cellar_route_add(route, viewer, &key)) {
        return g_strdup("t goes back; sort each viewer's rows by t");
    }
    return NULL;
}

/* With enough digits to be read back as the same number, so that the flight is the same. */
static void append_number(GString *text, double value) {
    char digits[G_ASCII_DTOSTR_BUF_SIZE];
    g_ascii_formatd(digits, sizeof(digits), "%.15g", value);
    if (g_ascii_strtod(digits, NULL) != value) {
        g_ascii_dtostr(digits, sizeof(digits), value);
    }
    g_string_append_printf(text, "%s,", digits);
}

static void append_key(GString *text, const cellar_route_key *key, uint32_t viewer) {
    append_number(text, key->time_s);
    for (int axis = 0; axis < 3; axis++) {
        append_number(text, key->position[axis]);
    }
    for (int axis = 0; axis < 3; axis++) {
        if (key->has_target) {
            append_number(text, key->target[axis]);
        } else {
            g_string_append_c(text, ',');
        }
    }
    g_string_append_printf(text, "%u\n", viewer + 1);
}

char *cellar_route_format(const cellar_route *route) {
    GString *text = g_string_new("t,x,y,z,tx,ty,tz,viewer\n");
    for (uint32_t viewer = 0; viewer < route->tracks->len; viewer++) {
        uint32_t count = 0;
        const cellar_route_key *keys = cellar_route_keys(route, viewer, &count);
        for (uint32_t i = 0; i < count; i++) {
            append_key(text, &keys[i], viewer);
        }
    }
    return g_string_free(text, FALSE);
}

/* The top of the finest cells at or nearest to a point of the map. */
typedef struct surface_search {
    double x;
    double z;
    double gap_m;
    double height;
} surface_search;

static bool find_surface(void *user, const cellar_cell_info *cell) {
    surface_search *search = user;
    const double gap_m =
        hypot(search->x - CLAMP(search->x, cell->bounds_min[0], cell->bounds_max[0]),
              search->z - CLAMP(search->z, cell->bounds_min[2], cell->bounds_max[2]));
    if (cell->child_count == 0 && gap_m < search->gap_m) {
        search->gap_m = gap_m;
        search->height = cell->bounds_max[1];
    }
    return gap_m < search->gap_m;
}

cellar_route *cellar_route_tour(const cellar_world *world) {
    cellar_world_info info = CELLAR_EMPTY(cellar_world_info);
    cellar_world_describe(world, &info);
    const double width_m = info.bounds_max[0] - info.bounds_min[0];
    const double depth_m = info.bounds_max[2] - info.bounds_min[2];
    const double length_m = G_PI * TOUR_RADIUS_SHARE * (width_m + depth_m);
    const double duration_s = CLAMP(length_m / TOUR_SPEED_M_PER_S, MIN_TOUR_S, MAX_TOUR_S);

    cellar_route *route = cellar_route_new();
    for (int leg = 0; leg <= TOUR_LEGS; leg++) {
        const double done = (double)leg / TOUR_LEGS;
        const double radius_share = TOUR_RADIUS_SHARE * (1 - pow(done, 4));
        surface_search search = {
            .x = info.bounds_min[0] + width_m * (0.5 + radius_share * cos(2 * G_PI * done)),
            .z = info.bounds_min[2] + depth_m * (0.5 + radius_share * sin(2 * G_PI * done)),
            .gap_m = INFINITY,
        };
        cellar_world_visit(world, find_surface, &search);
        const cellar_route_key key = {.time_s = duration_s * done,
                                      .position = {search.x, search.height, search.z}};
        cellar_route_add(route, "", &key);
    }
    return route;
}

uint32_t cellar_route_viewer_count(const cellar_route *route) {
    return route->tracks->len;
}

const cellar_route_key *cellar_route_keys(const cellar_route *route, uint32_t viewer,
                                          uint32_t *count) {
    const GArray *track = g_ptr_array_index(route->tracks, viewer);
    *count = track->len;
    return &g_array_index(track, cellar_route_key, 0);
}

double cellar_route_duration_s(const cellar_route *route) {
    return route->tracks->len > 0 ? route->end_s - route->start_s : 0;
}

/* The last key at or before that time, or else the first. */
static guint find_key(const cellar_route *route, const GArray *keys, double at_s) {
    guint low = 0;
    guint high = keys->len;
    while (high - low > 1) {
        const guint middle = low + (high - low) / 2;
        if (g_array_index(keys, cellar_route_key, middle).time_s - route->start_s <= at_s) {
            low = middle;
        } else {
            high = middle;
        }
    }
    return low;
}

cellar_pose cellar_route_pose(const cellar_route *route, uint32_t viewer, double since_s,
                              double at_s) {
    const GArray *track = g_ptr_array_index(route->tracks, viewer);
    const cellar_route_key *keys = &g_array_index(track, cellar_route_key, 0);
    const guint index = find_key(route, track, at_s);
    const cellar_route_key *from = &keys[index];
    const cellar_route_key *to = &keys[MIN(index + 1, track->len - 1)];
    const double span_s = to->time_s - from->time_s;
    const double share = span_s > 0 ? fmax(at_s - (from->time_s - route->start_s), 0) / span_s : 0;

    cellar_pose pose = CELLAR_EMPTY(cellar_pose);
    for (int axis = 0; axis < 3; axis++) {
        const double step = to->position[axis] - from->position[axis];
        const double turn = to->has_target ? to->target[axis] - from->target[axis] : 0;
        pose.position[axis] = from->position[axis] + step * share;
        pose.direction[axis] =
            from->has_target ? from->target[axis] + turn * share - pose.position[axis] : step;
    }
    for (guint i = find_key(route, track, since_s); i < index; i++) {
        if (keys[i].time_s == keys[i + 1].time_s) {
            pose.flags |= CELLAR_POSE_TELEPORT;
        }
    }
    return pose;
}
