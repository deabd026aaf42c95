/* Ear clipping, after Meisters, "Polygons have ears" (1975). assimp's own gives up on faces with
 * holes, and works on floats, which cannot tell the corners of a surveyed building apart. */
#include "cook/import/polygon.h"

#include <glib.h>
#include <math.h>
#include <stdbool.h>
#include <string.h>

/* A corner of what is left of the face, which is laid flat and anticlockwise. */
typedef struct corner {
    double x;
    double y;
    uint32_t vertex;
    struct corner *previous;
    struct corner *next;
} corner;

/* What may be cut off. Each is tried only when a whole round finds none of the one before. */
typedef enum cut_rule { CUT_EAR, CUT_FLAT, CUT_ANY } cut_rule;

/* Newell's method, about the first corner so that far coordinates do not cancel. */
static void find_normal(const double *positions, const uint32_t *corners, uint32_t count,
                        double normal[3]) {
    const double *origin = &positions[(size_t)corners[0] * 3];
    for (uint32_t i = 1; i + 1 < count; i++) {
        const double *a = &positions[(size_t)corners[i] * 3];
        const double *b = &positions[(size_t)corners[i + 1] * 3];
        for (int axis = 0; axis < 3; axis++) {
            const int u = (axis + 1) % 3;
            const int v = (axis + 2) % 3;
            normal[axis] +=
                (a[u] - origin[u]) * (b[v] - origin[v]) - (a[v] - origin[v]) * (b[u] - origin[u]);
        }
    }
}

static corner *lay_flat(const double *positions, const uint32_t *corners, uint32_t count) {
    double normal[3] = {0, 0, 0};
    find_normal(positions, corners, count, normal);
    int facing = fabs(normal[1]) > fabs(normal[0]) ? 1 : 0;
    facing = fabs(normal[2]) > fabs(normal[facing]) ? 2 : facing;
    const double mirror = normal[facing] < 0 ? -1 : 1;

    corner *ring = g_new(corner, count);
    for (uint32_t i = 0; i < count; i++) {
        const double *position = &positions[(size_t)corners[i] * 3];
        ring[i] = (corner){
            .x = position[(facing + 1) % 3] * mirror,
            .y = position[(facing + 2) % 3],
            .vertex = corners[i],
            .previous = &ring[(i + count - 1) % count],
            .next = &ring[(i + 1) % count],
        };
    }
    return ring;
}

/* Positive for a left turn. */
static double turn(const corner *a, const corner *b, const corner *c) {
    return (b->x - a->x) * (c->y - a->y) - (b->y - a->y) * (c->x - a->x);
}

static bool coincide(const corner *a, const corner *b) {
    return a->x == b->x && a->y == b->y;
}

static bool is_ear(const corner *tip) {
    const corner *a = tip->previous;
    const corner *c = tip->next;
    if (!(turn(a, tip, c) > 0)) {
        return false;
    }
    for (const corner *other = c->next; other != a; other = other->next) {
        const bool is_inside =
            turn(a, tip, other) >= 0 && turn(tip, c, other) >= 0 && turn(c, a, other) >= 0;
        if (is_inside && !coincide(other, a) && !coincide(other, tip) && !coincide(other, c)) {
            return false;
        }
    }
    return true;
}

/* Such a corner hides the true turn at its place from is_ear(), so it goes first. */
static bool is_redundant(const corner *tip) {
    return coincide(tip, tip->next) || coincide(tip->previous, tip->next);
}

static bool may_cut(const corner *tip, cut_rule rule) {
    if (rule == CUT_EAR) {
        return is_ear(tip);
    }
    return rule == CUT_ANY || turn(tip->previous, tip, tip->next) == 0;
}

static corner *choose_tip(corner *start) {
    for (cut_rule rule = CUT_EAR;; rule++) {
        corner *tip = start;
        do {
            if (is_redundant(tip->previous)) {
                return tip->previous;
            }
            if (is_redundant(tip->next)) {
                return tip->next;
            }
            if (is_redundant(tip) || may_cut(tip, rule)) {
                return tip;
            }
            tip = tip->next;
        } while (tip != start);
    }
}

void cellar_polygon_triangulate(const double *positions, const uint32_t *corners, uint32_t count,
                                uint32_t *triangles) {
    if (count == 3) {
        memcpy(triangles, corners, 3 * sizeof(*corners));
        return;
    }

    g_autofree corner *ring = lay_flat(positions, corners, count);
    corner *start = &ring[1];
    for (size_t done = 0; done < count - 2; done++) {
        const corner *tip = choose_tip(start);
        triangles[3 * done] = tip->previous->vertex;
        triangles[3 * done + 1] = tip->vertex;
        triangles[3 * done + 2] = tip->next->vertex;
        tip->previous->next = tip->next;
        tip->next->previous = tip->previous;
        /* Skipping a corner makes a strip of triangles, not a fan of slivers. */
        start = tip->next->next;
    }
}
