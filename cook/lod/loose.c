#include "cook/lod/loose.h"

#include "cook/geometry/bvh.h"
#include "cook/geometry/islands.h"
#include "cook/lod/limits.h"

enum {
    /* Fewer loose parts than this are landmarks and no crowd. */
    MIN_PARTS = 64,
    /* A loose part is at most the node's width over this. */
    WIDTHS_PER_PART = 16,
    /* With fewer triangles than this, on average, parts lose their volume. */
    PART_TRIANGLES = 10,
    RAYS_PER_SIDE = 96,
    /* With fewer hits than this, their ratio is noise. */
    MIN_HITS = 100,
};

static const float LEAST_GROWTH = 1.04f;
static const float MAX_GROWTH = 2;

typedef struct parts {
    cellar_islands islands;
    bool *is_loose; /* For each island. */
    uint32_t loose_count;
} parts;

static void clear_parts(parts *self) {
    cellar_islands_clear(&self->islands);
    g_free(self->is_loose);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(parts, clear_parts)

static uint32_t part_of(const parts *self, const cellar_vertex *vertex) {
    return cellar_islands_number(&self->islands, vertex);
}

/* For each island. */
static cellar_bounds *measure_parts(const parts *self, const cellar_trimesh *mesh) {
    cellar_bounds *bounds = g_new(cellar_bounds, self->islands.places.count);
    for (uint32_t i = 0; i < self->islands.places.count; i++) {
        bounds[i] = CELLAR_BOUNDS_EMPTY;
    }
    const float step = cellar_trimesh_step(mesh);
    for (const cellar_vertex *at = mesh->vertices; at < mesh->vertices + mesh->vertex_count; at++) {
        cellar_bounds_add_vec(&bounds[part_of(self, at)], cellar_vertex_position(at, step));
    }
    return bounds;
}

static parts find_parts(const cellar_trimesh *mesh, const cellar_model_cut_node *node,
                        double width) {
    parts self = {
        .islands = cellar_islands_find(mesh),
        .is_loose = g_new0(bool, mesh->vertex_count),
    };
    if (self.islands.count < MIN_PARTS) {
        return self;
    }

    g_autofree cellar_bounds *bounds = measure_parts(&self, mesh);
    for (uint32_t i = 0; i < self.islands.places.count; i++) {
        self.is_loose[i] = self.islands.leader[i] == i &&
                           cellar_bounds_extent(&bounds[i]) < width / WIDTHS_PER_PART;
    }
    for (const cellar_vertex *at = mesh->vertices; at < mesh->vertices + mesh->vertex_count; at++) {
        if (cellar_model_cut_is_shared(node, at->packed.position)) {
            self.is_loose[part_of(&self, at)] = false;
        }
    }
    for (uint32_t i = 0; i < self.islands.places.count; i++) {
        self.loose_count += self.is_loose[i];
    }
    return self;
}

static bool is_on_loose_part(const parts *self, const cellar_trimesh *mesh, uint32_t triangle) {
    return self->is_loose[part_of(self, cellar_trimesh_corner(mesh, triangle, 0))];
}

/* Of slanting rays from all round, those that meet a loose part first. Areas would not do: a window
 * that has gone took area with it, but hid nothing that its wall does not. */
static uint32_t count_hits(const parts *self, const cellar_trimesh *mesh,
                           const cellar_bounds *bounds) {
    g_autoptr(cellar_bvh) bvh = cellar_bvh_new(mesh);
    const float reach = 2 * (float)cellar_bounds_extent(bounds);
    uint32_t hits = 0;
    for (int i = 0; i < RAYS_PER_SIDE * RAYS_PER_SIDE; i++) {
        const int row = i / RAYS_PER_SIDE;
        const double shares[3] = {(i % RAYS_PER_SIDE + 0.5) / RAYS_PER_SIDE, 0.5,
                                  (row + 0.5) / RAYS_PER_SIDE};
        cellar_vec through;
        for (int axis = 0; axis < 3; axis++) {
            through.at[axis] =
                (float)(bounds->min[axis] + cellar_bounds_size(bounds, axis) * shares[axis]);
        }
        const cellar_vec slant = {{i & 1 ? 1.0f : -1.0f, -1, i & 2 ? 1.0f : -1.0f}};
        const cellar_bvh_hit hit =
            cellar_bvh_cast(bvh, through, cellar_vec_unit(slant), -reach, reach);
        hits += hit.triangle != CELLAR_NO_INDEX && is_on_loose_part(self, mesh, hit.triangle);
    }
    return hits;
}

/* Each from the middle of its foot. */
static void grow_parts(const parts *self, cellar_trimesh *mesh, float growth,
                       const cellar_bounds *limit) {
    g_autofree cellar_bounds *bounds = measure_parts(self, mesh);
    const float step = cellar_trimesh_step(mesh);
    for (cellar_vertex *at = mesh->vertices; at < mesh->vertices + mesh->vertex_count; at++) {
        const uint32_t part = part_of(self, at);
        if (!self->is_loose[part]) {
            continue;
        }
        cellar_vec position = cellar_vertex_position(at, step);
        for (int axis = 0; axis < 3; axis++) {
            const double foot =
                axis == 1 ? bounds[part].min[1] : cellar_bounds_centre(&bounds[part], axis);
            const double moved = foot + (position.at[axis] - foot) * growth;
            position.at[axis] = (float)CLAMP(moved, limit->min[axis], limit->max[axis]);
        }
        cellar_vertex_place(at, position, step);
    }
}

/* Parts are numbered much as they lie, so taking every so many spreads the loss evenly. */
static bool *choose_survivors(const parts *self, double kept_share) {
    bool *survives = g_new0(bool, self->islands.places.count);
    double owed = 0.5;
    for (uint32_t i = 0; i < self->islands.places.count; i++) {
        owed += self->is_loose[i] ? kept_share : 0;
        survives[i] = owed >= 1;
        owed -= survives[i];
    }
    return survives;
}

bool cellar_loose_set_apart(const cellar_trimesh *mesh, const cellar_model_cut_node *node,
                            const cellar_bounds *bounds, cellar_loose_split *out) {
    if (cellar_islands_at_most(mesh) < MIN_PARTS) {
        return false;
    }
    g_auto(parts) found = find_parts(mesh, node, cellar_bounds_extent(bounds));
    if (found.loose_count < MIN_PARTS) {
        return false;
    }
    uint32_t loose_triangles = 0;
    for (uint32_t i = 0; i < mesh->triangle_count; i++) {
        loose_triangles += is_on_loose_part(&found, mesh, i);
    }
    const double needed = fmin(loose_triangles, (double)PART_TRIANGLES * found.loose_count);
    const double room = (double)CELLAR_CELL_MAX_TRIANGLES * loose_triangles / mesh->triangle_count;
    g_autofree bool *survives = choose_survivors(&found, fmin(room / needed, 1));

    cellar_trimesh_builder loose = cellar_trimesh_begin(mesh->lattice_log2, loose_triangles);
    cellar_trimesh_builder rest =
        cellar_trimesh_begin(mesh->lattice_log2, mesh->triangle_count - loose_triangles);
    for (size_t i = 0; i < 3 * (size_t)mesh->triangle_count; i++) {
        const cellar_vertex *corner = &mesh->vertices[mesh->indices[i]];
        const uint32_t part = part_of(&found, corner);
        if (!found.is_loose[part]) {
            cellar_trimesh_add_corner(&rest, corner);
        } else if (survives[part]) {
            cellar_trimesh_add_corner(&loose, corner);
        }
    }
    *out = (cellar_loose_split){cellar_trimesh_finish(&loose), cellar_trimesh_finish(&rest),
                                (uint32_t)fmin(needed, room)};
    return true;
}

void cellar_loose_regrow(cellar_trimesh *coarse, const cellar_trimesh *fine,
                         const cellar_model_cut_node *node, const cellar_bounds *bounds) {
    g_auto(parts) found = find_parts(fine, node, cellar_bounds_extent(bounds));
    if (found.loose_count < MIN_PARTS) {
        return;
    }
    const uint32_t hits_before = count_hits(&found, fine, bounds);
    const uint32_t hits_after = count_hits(&found, coarse, bounds);
    const float growth = sqrtf((float)hits_before / (float)MAX(hits_after, 1));
    if (hits_before >= MIN_HITS && growth >= LEAST_GROWTH) {
        grow_parts(&found, coarse, MIN(growth, MAX_GROWTH), bounds);
    }
}
