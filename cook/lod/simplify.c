/* Flat-shaded models split every vertex by its normals, and an edge collapse cannot move a vertex
 * that is split. So vertices that differ in nothing that the method keeps are first made one knot,
 * and afterward each corner takes the knot's vertex that suits its new face. */
#include "cook/lod/simplify.h"

#include "cook/geometry/tangents.h"
#include "cook/lod/collapse.h"
#include "cook/lod/sweep.h"

#include <string.h>

/* A split vertex with no normal within 45 degrees of its new face takes that face's. */
static const float SUITABLE_COSINE = 0.707f;

enum {
    GRID_SEARCH_STEPS = 8,
    MIN_TRIANGLES_PER_BORDER = 4,
    /* Bounds the choice at a pole where thousands of faces meet. */
    MAX_CANDIDATES = 32,
    /* A sweep saves nothing worth having on fewer triangles than this. */
    MIN_SWEPT_TRIANGLES = 16384,
    /* It leaves seams and the last of each island, so it needs this many knots for each. */
    KNOTS_PER_FLAW = 128,
    /* A border much finer than the result needs wider fans beside it than a sweep can make. */
    TRIANGLES_PER_OPEN_EDGE = 6,
};

typedef struct knot_key {
    int32_t position[3];
    uint32_t paint;
    uint8_t color[4];
    int32_t uv0[2];
    int32_t uv1[2];
    int32_t handedness;
} knot_key;

typedef struct knots {
    uint32_t count;
    cellar_vec *positions;
    uint8_t *locks;
    uint32_t *first_vertex; /* For each knot. */
    uint32_t *next_vertex;  /* For each vertex: the next of its knot that differs from the first. */
    uint32_t *indices;      /* The triangles, without those that have no area. */
    size_t index_count;
    uint32_t *place_of; /* For each knot: those in one position have one place. */
    uint32_t place_count;
} knots;

static void clear_knots(knots *self) {
    g_free(self->positions);
    g_free(self->locks);
    g_free(self->first_vertex);
    g_free(self->next_vertex);
    g_free(self->indices);
    g_free(self->place_of);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(knots, clear_knots)

/* UVs that no texture here reads count too: a game may bind a lightmap to them. */
static knot_key key_of(const cellar_vertex *vertex, bool keeps_seams) {
    knot_key key = {0};
    memcpy(key.position, vertex->packed.position, sizeof(key.position));
    if (!keeps_seams) {
        return key;
    }
    key.paint = vertex->paint;
    key.handedness = (uint8_t)vertex->packed.tangent[3];
    memcpy(key.color, vertex->packed.color, sizeof(key.color));
    memcpy(key.uv0, vertex->packed.uv0, sizeof(key.uv0));
    memcpy(key.uv1, vertex->packed.uv1, sizeof(key.uv1));
    return key;
}

static void list_triangles(knots *self, const cellar_trimesh *mesh, const uint32_t *knot_of) {
    self->indices = g_new(uint32_t, 3 * (size_t)mesh->triangle_count + 1);
    for (size_t i = 0; i < 3 * (size_t)mesh->triangle_count; i += 3) {
        uint32_t *corners = &self->indices[self->index_count];
        for (size_t k = 0; k < 3; k++) {
            corners[k] = knot_of[mesh->indices[i + k]];
        }
        const uint32_t *place = self->place_of;
        if (place[corners[0]] != place[corners[1]] && place[corners[1]] != place[corners[2]] &&
            place[corners[2]] != place[corners[0]]) {
            self->index_count += 3;
        }
    }
}

/* Most places have one knot, so only the vertices on a seam are looked up by their whole key. */
typedef struct knot_finder {
    cellar_numbering places;
    uint32_t *knot_of_place; /* Its first. */
    cellar_numbering others;
    uint32_t *knot_of_other;
} knot_finder;

static void clear_knot_finder(knot_finder *self) {
    cellar_numbering_clear(&self->places);
    g_free(self->knot_of_place);
    cellar_numbering_clear(&self->others);
    g_free(self->knot_of_other);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(knot_finder, clear_knot_finder)

/* tied->count if the vertex starts a new one. */
static uint32_t find_knot(knot_finder *finder, const knots *tied, const cellar_trimesh *mesh,
                          const cellar_vertex *vertex, uint32_t place, bool keeps_seams) {
    if (place == tied->place_count) {
        finder->knot_of_place[place] = tied->count;
        return tied->count;
    }
    const uint32_t first_knot = finder->knot_of_place[place];
    const cellar_vertex *first = &mesh->vertices[tied->first_vertex[first_knot]];
    const knot_key key = key_of(vertex, keeps_seams);
    const knot_key first_key = key_of(first, keeps_seams);
    if (memcmp(&key, &first_key, sizeof(key)) == 0) {
        return first_knot;
    }

    const uint32_t count_before = finder->others.count;
    const uint32_t other = cellar_numbering_add(&finder->others, &key);
    if (other == count_before) {
        finder->knot_of_other[other] = tied->count;
    }
    return finder->knot_of_other[other];
}

static knots tie_knots(const cellar_trimesh *mesh, const cellar_simplify_desc *desc) {
    const size_t count = mesh->vertex_count;
    knots self = {
        .positions = g_new(cellar_vec, count),
        .locks = desc->is_locked != NULL ? g_new(uint8_t, count) : NULL,
        .first_vertex = g_new(uint32_t, count),
        .next_vertex = g_new(uint32_t, count),
        .place_of = g_new(uint32_t, count),
    };
    g_auto(knot_finder) finder = {
        .places = cellar_numbering_make(sizeof(cellar_vec), count),
        .knot_of_place = g_new(uint32_t, count),
        .others = cellar_numbering_make(sizeof(knot_key), 0),
        .knot_of_other = g_new(uint32_t, count),
    };
    const bool keeps_seams = desc->method == CELLAR_SIMPLIFY_KEEPING_SEAMS;
    g_autofree uint32_t *knot_of = g_new(uint32_t, count);
    const float step = cellar_trimesh_step(mesh);

    for (uint32_t i = 0; i < count; i++) {
        const cellar_vertex *vertex = &mesh->vertices[i];
        const cellar_vec position = cellar_vertex_position(vertex, step);
        const uint32_t place = cellar_numbering_add(&finder.places, &position);
        const uint32_t knot = find_knot(&finder, &self, mesh, vertex, place, keeps_seams);
        self.place_count = finder.places.count;
        knot_of[i] = knot;
        self.next_vertex[i] = CELLAR_NO_INDEX;
        if (knot == self.count) {
            self.count++;
            self.first_vertex[knot] = i;
            self.positions[knot] = position;
            self.place_of[knot] = place;
            if (self.locks != NULL) {
                self.locks[knot] = desc->is_locked(desc->lock_data, vertex->packed.position);
            }
            continue;
        }

        const uint32_t first = self.first_vertex[knot];
        if (memcmp(vertex, &mesh->vertices[first], sizeof(*vertex)) != 0) {
            self.next_vertex[i] = self.next_vertex[first];
            self.next_vertex[first] = i;
        }
    }
    list_triangles(&self, mesh, knot_of);
    return self;
}

static cellar_vertex suit_face(const cellar_trimesh *mesh, const knots *tied, uint32_t knot,
                               cellar_vec face_normal) {
    cellar_vertex best = mesh->vertices[tied->first_vertex[knot]];
    float best_cosine = -1;
    uint32_t index = tied->first_vertex[knot];
    for (int tried = 0; index != CELLAR_NO_INDEX && tried < MAX_CANDIDATES; tried++) {
        const float cosine =
            cellar_vec_dot(cellar_vertex_normal(&mesh->vertices[index]), face_normal);
        if (cosine > best_cosine) {
            best_cosine = cosine;
            best = mesh->vertices[index];
        }
        index = tied->next_vertex[index];
    }
    if (best_cosine < SUITABLE_COSINE) {
        cellar_mesh_pack_direction(face_normal.at, best.packed.normal);
        cellar_tangent_straighten(&best);
    }
    return best;
}

static cellar_trimesh *untie_knots(const cellar_trimesh *mesh, const knots *tied,
                                   const uint32_t *indices, size_t index_count) {
    cellar_trimesh_builder builder = cellar_trimesh_begin(mesh->lattice_log2, index_count / 3);
    g_autofree uint32_t *added_plus_one = g_new0(uint32_t, tied->count);

    for (size_t i = 0; i < index_count; i++) {
        const uint32_t knot = indices[i];
        const uint32_t first = tied->first_vertex[knot];
        const uint32_t *face = &indices[i - i % 3];
        const uint32_t paint = mesh->vertices[tied->first_vertex[face[0]]].paint;
        const bool is_plain =
            tied->next_vertex[first] == CELLAR_NO_INDEX && mesh->vertices[first].paint == paint;

        if (is_plain && added_plus_one[knot] != 0) {
            cellar_trimesh_repeat_corner(&builder, added_plus_one[knot] - 1);
        } else if (is_plain) {
            added_plus_one[knot] = cellar_trimesh_add_corner(&builder, &mesh->vertices[first]) + 1;
        } else {
            const cellar_triangle triangle = {
                {tied->positions[face[0]], tied->positions[face[1]], tied->positions[face[2]]}};
            cellar_vertex vertex =
                suit_face(mesh, tied, knot, cellar_vec_unit(cellar_triangle_cross(&triangle)));
            vertex.paint = paint;
            cellar_trimesh_add_corner(&builder, &vertex);
        }
    }
    return cellar_trimesh_finish(&builder);
}

/* Rossignac and Borrel, "Multi-resolution 3D Approximations for Rendering Complex Scenes", 1993. */
static size_t merge_on_grid(const knots *tied, float box_size, uint32_t *out) {
    g_auto(cellar_numbering) boxes = cellar_numbering_make(sizeof(cellar_vec), tied->count);
    g_autofree uint32_t *box_knot = g_new(uint32_t, tied->count);
    g_autofree uint32_t *merged = g_new(uint32_t, tied->count);
    for (uint32_t knot = 0; knot < tied->count; knot++) {
        merged[knot] = knot;
        if (tied->locks != NULL && tied->locks[knot]) {
            continue;
        }
        cellar_vec box;
        for (int axis = 0; axis < 3; axis++) {
            box.at[axis] = floorf(tied->positions[knot].at[axis] / box_size);
        }
        const uint32_t boxes_before = boxes.count;
        const uint32_t number = cellar_numbering_add(&boxes, &box);
        if (number == boxes_before) {
            box_knot[number] = knot;
        }
        merged[knot] = box_knot[number];
    }

    g_auto(cellar_numbering) faces = cellar_numbering_make(3 * sizeof(uint32_t), tied->count);
    for (size_t i = 0; i < tied->index_count; i += 3) {
        const uint32_t a = merged[tied->indices[i]];
        const uint32_t b = merged[tied->indices[i + 1]];
        const uint32_t c = merged[tied->indices[i + 2]];
        /* Starting from the least corner makes equal faces equal keys. */
        const uint32_t turns[5] = {a, b, c, a, b};
        const int least = b < a ? 1 : 0;
        if (a != b && b != c && c != a) {
            cellar_numbering_add(&faces, &turns[c < turns[least] ? 2 : least]);
        }
    }
    memcpy(out, faces.keys, 3 * sizeof(uint32_t) * faces.count);
    return 3 * (size_t)faces.count;
}

static size_t search_grid(const knots *tied, float extent, size_t target_index_count,
                          uint32_t *out) {
    float too_fine = extent / 4096;
    float coarse_enough = extent;
    for (int i = 0; i < GRID_SEARCH_STEPS; i++) {
        const float box_size = sqrtf(too_fine) * sqrtf(coarse_enough);
        if (merge_on_grid(tied, box_size, out) <= target_index_count) {
            coarse_enough = box_size;
        } else {
            too_fine = box_size;
        }
    }
    return merge_on_grid(tied, coarse_enough, out);
}

/* Each open edge needs a triangle, and there are as many of those as of positions on them. Round
 * any other position, the corners that come before it and those that come after are the same. */
static uint32_t count_border_triangles(const knots *tied) {
    const uint32_t *place_of = tied->place_of;
    g_autofree uint32_t *imbalance = g_new0(uint32_t, tied->place_count);
    for (size_t i = 0; i < tied->index_count; i += 3) {
        const uint32_t a = place_of[tied->indices[i]];
        const uint32_t b = place_of[tied->indices[i + 1]];
        const uint32_t c = place_of[tied->indices[i + 2]];
        imbalance[a] += b - c;
        imbalance[b] += c - a;
        imbalance[c] += a - b;
    }
    size_t open_count = 0;
    for (uint32_t i = 0; i < tied->place_count; i++) {
        open_count += imbalance[i] != 0;
    }
    /* A mesh of cards is all border, and must still be made to shrink. */
    return (uint32_t)MIN(open_count, tied->index_count / 3 / MIN_TRIANGLES_PER_BORDER);
}

/* By Euler's formula, twice the places less the triangles and open edges is twice the islands. */
static bool suits_a_sweep(const knots *tied, const cellar_collapse *job, uint32_t open_count) {
    const int64_t triangles = (int64_t)tied->index_count / 3;
    const int64_t islands = (2 * (int64_t)tied->place_count - triangles - open_count) / 2;
    const int64_t flaws = MAX(islands, 0) + (tied->count - tied->place_count);
    const bool has_fine_border = open_count > job->target_index_count / 3 / TRIANGLES_PER_OPEN_EDGE;
    return job->lock_borders && !has_fine_border && !job->may_prune && !job->must_not_fold &&
           triangles >= MIN_SWEPT_TRIANGLES && flaws <= tied->count / KNOTS_PER_FLAW;
}

/* Knots in one place must stay together, even if each has a closed fan of its own. */
static size_t sweep_knots(const knots *tied, cellar_collapse job, uint32_t *out, float *error) {
    g_autofree uint32_t *knot_counts = g_new0(uint32_t, tied->place_count);
    for (uint32_t i = 0; i < tied->count; i++) {
        knot_counts[tied->place_of[i]]++;
    }
    g_autofree uint8_t *locks = g_new(uint8_t, tied->count);
    for (uint32_t i = 0; i < tied->count; i++) {
        locks[i] = knot_counts[tied->place_of[i]] > 1 || (job.locks != NULL && job.locks[i]);
    }
    job.locks = locks;
    return cellar_sweep_run(&job, out, error);
}

static size_t collapse_knots(const knots *tied, const cellar_collapse *job, uint32_t *out,
                             cellar_simplified *result) {
    size_t count = 0;
    if (suits_a_sweep(tied, job, result->border_triangles)) {
        count = sweep_knots(tied, *job, out, &result->error);
    }
    return count > 0 ? count : cellar_collapse_run(job, out, &result->error);
}

cellar_simplified cellar_simplify(const cellar_trimesh *mesh, const cellar_simplify_desc *desc) {
    g_auto(knots) tied = tie_knots(mesh, desc);
    cellar_simplified result = {
        .border_triangles = desc->lock_borders ? count_border_triangles(&tied) : 0,
    };
    const cellar_collapse job = {
        .positions = tied.positions,
        .locks = tied.locks,
        .vertex_count = tied.count,
        .indices = tied.indices,
        .index_count = tied.index_count,
        .target_index_count = 3 * ((size_t)desc->target_triangles + result.border_triangles),
        .max_error = desc->max_error,
        .lock_borders = desc->lock_borders,
        .may_prune = desc->may_prune,
        .must_not_fold = desc->must_not_fold,
    };

    g_autofree uint32_t *indices = g_new(uint32_t, tied.index_count + 1);
    size_t index_count = 0;
    if (desc->method != CELLAR_SIMPLIFY_ON_GRID) {
        index_count = collapse_knots(&tied, &job, indices, &result);
    } else if (tied.index_count > 0) {
        const cellar_bounds bounds = cellar_trimesh_bounds(mesh);
        const float extent = (float)cellar_bounds_extent(&bounds);
        index_count = search_grid(&tied, extent, job.target_index_count, indices);
    }
    result.mesh = untie_knots(mesh, &tied, indices, index_count);
    return result;
}
