#include "cook/lod/kept.h"

#include "cook/geometry/islands.h"

/* Along the diagonals of a cube, the outermost points of a tile are its corners. */
enum { DIAGONALS = 8 };

typedef struct anchors {
    cellar_numbering positions;
    const cellar_simplify_desc *asked; /* Its locks hold too. */
} anchors;

static bool is_kept(const cellar_trimesh *mesh, const cellar_palette *palette, uint32_t triangle) {
    return cellar_palette_keeps(palette, cellar_trimesh_corner(mesh, triangle, 0)->paint);
}

bool cellar_kept_set_apart(const cellar_trimesh *mesh, const cellar_palette *palette,
                           cellar_kept_split *out) {
    uint32_t kept_count = 0;
    for (uint32_t i = 0; i < mesh->triangle_count; i++) {
        kept_count += is_kept(mesh, palette, i);
    }
    if (kept_count == 0) {
        return false;
    }

    cellar_trimesh_builder kept = cellar_trimesh_begin(mesh->lattice_log2, kept_count);
    cellar_trimesh_builder rest =
        cellar_trimesh_begin(mesh->lattice_log2, mesh->triangle_count - kept_count);
    for (uint32_t i = 0; i < mesh->triangle_count; i++) {
        cellar_trimesh_builder *side = is_kept(mesh, palette, i) ? &kept : &rest;
        for (int corner = 0; corner < 3; corner++) {
            cellar_trimesh_add_corner(side, cellar_trimesh_corner(mesh, i, corner));
        }
    }
    *out = (cellar_kept_split){cellar_trimesh_finish(&kept), cellar_trimesh_finish(&rest)};
    return true;
}

static int64_t reach_along(const cellar_vertex *vertex, int diagonal) {
    int64_t reach = 0;
    for (int axis = 0; axis < 3; axis++) {
        const int64_t steps = vertex->packed.position[axis];
        reach += (diagonal & (1 << axis)) ? steps : -steps;
    }
    return reach;
}

static cellar_numbering find_outermost(const cellar_trimesh *mesh, const cellar_islands *islands) {
    g_autofree uint32_t *island_of = g_new(uint32_t, mesh->vertex_count);
    for (uint32_t i = 0; i < mesh->vertex_count; i++) {
        island_of[i] = cellar_islands_number(islands, &mesh->vertices[i]);
    }

    cellar_numbering positions = cellar_numbering_make(3 * sizeof(int32_t), 0);
    for (int diagonal = 0; diagonal < DIAGONALS; diagonal++) {
        g_autofree const cellar_vertex **outermost =
            g_new0(const cellar_vertex *, islands->places.count);
        for (uint32_t i = 0; i < mesh->vertex_count; i++) {
            const cellar_vertex **best = &outermost[island_of[i]];
            if (*best == NULL ||
                reach_along(&mesh->vertices[i], diagonal) > reach_along(*best, diagonal)) {
                *best = &mesh->vertices[i];
            }
        }
        for (uint32_t i = 0; i < islands->places.count; i++) {
            if (outermost[i] != NULL) {
                cellar_numbering_add(&positions, outermost[i]->packed.position);
            }
        }
    }
    return positions;
}

static bool is_anchored(const void *data, const int32_t position[3]) {
    const anchors *self = data;
    const cellar_simplify_desc *asked = self->asked;
    return cellar_numbering_find(&self->positions, position) != CELLAR_NO_INDEX ||
           (asked->is_locked != NULL && asked->is_locked(asked->lock_data, position));
}

/* A sliver's outermost corners are only its two ends, and nothing need be left between those.
 * Takes `coarse`. */
static cellar_trimesh *restore_lost_islands(cellar_trimesh *coarse, const cellar_trimesh *fine,
                                            const cellar_islands *islands) {
    g_autoptr(cellar_trimesh) survivors = coarse;
    g_autofree bool *is_left = g_new0(bool, islands->places.count);
    for (uint32_t i = 0; i < coarse->vertex_count; i++) {
        is_left[cellar_islands_number(islands, &coarse->vertices[i])] = true;
    }

    cellar_trimesh_builder builder = cellar_trimesh_begin(fine->lattice_log2, fine->triangle_count);
    for (size_t i = 0; i < 3 * (size_t)fine->triangle_count; i++) {
        const cellar_vertex *corner = &fine->vertices[fine->indices[i]];
        if (!is_left[cellar_islands_number(islands, corner)]) {
            cellar_trimesh_add_corner(&builder, corner);
        }
    }
    g_autoptr(cellar_trimesh) lost = cellar_trimesh_finish(&builder);
    return cellar_trimesh_join((cellar_trimesh *[]){survivors, lost}, 2);
}

static bool has_all(const cellar_trimesh *mesh, const cellar_numbering *positions) {
    g_autofree bool *is_found = g_new0(bool, positions->count);
    uint32_t found_count = 0;
    for (uint32_t i = 0; i < mesh->vertex_count; i++) {
        const uint32_t number = cellar_numbering_find(positions, mesh->vertices[i].packed.position);
        if (number != CELLAR_NO_INDEX && !is_found[number]) {
            is_found[number] = true;
            found_count++;
        }
    }
    return found_count == positions->count;
}

cellar_simplified cellar_kept_simplify(const cellar_trimesh *mesh, cellar_simplify_desc desc) {
    g_auto(cellar_islands) islands = cellar_islands_find(mesh);
    const cellar_simplify_desc asked = desc;
    anchors fixed = {find_outermost(mesh, &islands), &asked};
    desc.method = CELLAR_SIMPLIFY_KEEPING_SEAMS;
    desc.may_prune = false;
    desc.must_not_fold = true;

    /* meshoptimizer 0.18 joins no border vertex to a locked one, so locks are the second resort. */
    cellar_simplified result = cellar_simplify(mesh, &desc);
    if (!has_all(result.mesh, &fixed.positions)) {
        cellar_trimesh_free(result.mesh);
        desc.is_locked = is_anchored;
        desc.lock_data = &fixed;
        result = cellar_simplify(mesh, &desc);
    }
    result.mesh = restore_lost_islands(result.mesh, mesh, &islands);
    cellar_numbering_clear(&fixed.positions);
    return result;
}
