/* Checks a mesh, moves it near its origin, and stores it unless an identical one is there. */
#include "cook/import/import_limits.h"
#include "cook/import/scene_draft.h"

#include <math.h>

/* Within this distance a float resolves 0.02 mm, so moving a mesh would gain nothing. */
static const double NEAR_ORIGIN = 256;

typedef struct box {
    double min[3];
    double max[3];
} box;

typedef struct mesh_work {
    cellar_import_job *job;
    const char *name;
    GPtrArray *scratch; /* Arrays that replace the reader's. */
} mesh_work;

static double coordinate(const cellar_scene_draft_primitive *primitive, size_t index) {
    return primitive->exact_positions != NULL ? primitive->exact_positions[index]
                                              : primitive->shape.positions[index];
}

static bool grow_box(const mesh_work *work, const cellar_scene_draft_primitive *primitive,
                     box *bounds) {
    box grown = *bounds;
    for (size_t vertex = 0; vertex < primitive->shape.vertex_count; vertex++) {
        for (size_t axis = 0; axis < 3; axis++) {
            const double value = coordinate(primitive, 3 * vertex + axis);
            if (!(fabs(value) <= CELLAR_IMPORT_MAX_COORDINATE)) {
                return cellar_import_job_fail(
                    work->job,
                    isfinite(value) ? CELLAR_IMPORT_ERROR_LIMIT : CELLAR_IMPORT_ERROR_INVALID,
                    "mesh \"%s\": vertex %zu has the coordinate %g, which is not a number within "
                    "%g of 0; remove or move that vertex",
                    work->name, vertex, value, CELLAR_IMPORT_MAX_COORDINATE);
            }
            grown.min[axis] = MIN(grown.min[axis], value);
            grown.max[axis] = MAX(grown.max[axis], value);
        }
    }
    *bounds = grown;
    return true;
}

static bool check_indices(const mesh_work *work, const cellar_scene_primitive *shape) {
    uint32_t highest = 0;
    for (size_t i = 0; i < (size_t)shape->triangle_count * 3; i++) {
        highest = MAX(highest, shape->indices[i]);
    }
    return highest < shape->vertex_count ||
           cellar_import_job_fail_damaged(
               work->job, "mesh \"%s\": a face uses vertex %u, but there are only %u", work->name,
               highest, shape->vertex_count);
}

/* A whole number that is nearer to each vertex than 0 is, so that floats move without rounding. */
static double choose_origin(double min, double max) {
    const double centre = round((min + max) / 2);
    const bool is_far = fabs(centre) > NEAR_ORIGIN && fabs(centre) > 1.5 * (max - min);
    return is_far ? centre : 0;
}

static float *new_floats(const mesh_work *work, size_t count) {
    float *values = g_new(float, count);
    g_ptr_array_add(work->scratch, values);
    return values;
}

static const float *move_positions(const mesh_work *work,
                                   const cellar_scene_draft_primitive *primitive,
                                   const double origin[3]) {
    if (primitive->exact_positions == NULL && origin[0] == 0 && origin[1] == 0 && origin[2] == 0) {
        return primitive->shape.positions;
    }
    const size_t count = (size_t)primitive->shape.vertex_count * 3;
    float *positions = new_floats(work, count);
    for (size_t i = 0; i < count; i++) {
        positions[i] = (float)(coordinate(primitive, i) - origin[i % 3]);
    }
    return positions;
}

static bool all_finite(const float *values, size_t count) {
    for (size_t i = 0; i < count; i++) {
        if (!isfinite(values[i])) {
            return false;
        }
    }
    return true;
}

/* Directions can be worked out again from the triangles. */
static const float *drop_unless_finite(const mesh_work *work, const char *what, const float *values,
                                       size_t count) {
    if (values == NULL || all_finite(values, count)) {
        return values;
    }
    cellar_import_job_warn(work->job, "mesh \"%s\": some %s are not numbers, so all are dropped",
                           work->name, what);
    return NULL;
}

static const float *zero_unless_finite(const mesh_work *work, const char *what, const float *values,
                                       size_t count) {
    if (values == NULL || all_finite(values, count)) {
        return values;
    }
    cellar_import_job_warn(work->job, "mesh \"%s\": some %s are not numbers, and are taken as 0",
                           work->name, what);
    float *mended = new_floats(work, count);
    for (size_t i = 0; i < count; i++) {
        mended[i] = isfinite(values[i]) ? values[i] : 0;
    }
    return mended;
}

static cellar_scene_primitive
tidy(const mesh_work *work, const cellar_scene_draft_primitive *primitive, const double origin[3]) {
    cellar_scene_primitive shape = primitive->shape;
    const size_t count = shape.vertex_count;
    shape.positions = move_positions(work, primitive, origin);
    shape.normals = drop_unless_finite(work, "normals", shape.normals, 3 * count);
    shape.tangents = drop_unless_finite(work, "tangents", shape.tangents, 4 * count);
    shape.uvs[0] = zero_unless_finite(work, "UVs", shape.uvs[0], 2 * count);
    shape.uvs[1] = zero_unless_finite(work, "UVs", shape.uvs[1], 2 * count);
    shape.colors = zero_unless_finite(work, "colours", shape.colors, 4 * count);
    return shape;
}

typedef const void *array_visitor(void *user, const void *values, size_t size);

/* Replaces each array, NULL or not, with what `visit` returns. */
static void visit_arrays(cellar_scene_primitive *shape, array_visitor *visit, void *user) {
    const size_t column_bytes = shape->vertex_count * sizeof(float);
    shape->indices = visit(user, shape->indices, 3 * sizeof(uint32_t) * shape->triangle_count);
    shape->positions = visit(user, shape->positions, 3 * column_bytes);
    shape->normals = visit(user, shape->normals, 3 * column_bytes);
    shape->tangents = visit(user, shape->tangents, 4 * column_bytes);
    shape->uvs[0] = visit(user, shape->uvs[0], 2 * column_bytes);
    shape->uvs[1] = visit(user, shape->uvs[1], 2 * column_bytes);
    shape->colors = visit(user, shape->colors, 4 * column_bytes);
}

static const void *hash_array(void *hashes, const void *values, size_t size) {
    const cellar_hash hash = cellar_hash_bytes(values, values != NULL ? size : 0);
    g_array_append_val((GArray *)hashes, hash);
    return values;
}

static const void *store_array(void *store, const void *values, size_t size) {
    return cellar_import_store_put(store, values, size);
}

static char *content_key(cellar_scene_primitive *shapes, uint32_t count) {
    g_autoptr(GArray) hashes = g_array_new(FALSE, FALSE, sizeof(cellar_hash));
    for (uint32_t i = 0; i < count; i++) {
        hash_array(hashes, &shapes[i].material, sizeof(shapes[i].material));
        visit_arrays(&shapes[i], hash_array, hashes);
    }
    char text[CELLAR_HASH_TEXT_BYTES];
    cellar_hash_format(cellar_hash_bytes(hashes->data, hashes->len * sizeof(cellar_hash)), text);
    return g_strconcat("mesh ", text, NULL);
}

static uint32_t store_once(cellar_scene_draft *draft, cellar_scene_mesh mesh,
                           cellar_scene_primitive *shapes) {
    g_autofree char *key = content_key(shapes, mesh.primitive_count);
    const uint32_t index = cellar_scene_draft_intern(draft, key, draft->meshes->len);
    if (index < draft->meshes->len) {
        return index;
    }

    cellar_import_store *store = draft->job->store;
    for (uint32_t i = 0; i < mesh.primitive_count; i++) {
        visit_arrays(&shapes[i], store_array, store);
    }
    mesh.name = cellar_scene_draft_put_name(draft, mesh.name);
    mesh.primitives =
        cellar_import_store_put(store, shapes, mesh.primitive_count * sizeof(*shapes));
    g_array_append_val(draft->meshes, mesh);
    return index;
}

cellar_scene_draft_mesh cellar_scene_draft_add_mesh(cellar_scene_draft *draft, const char *name,
                                                    const cellar_scene_draft_primitive *primitives,
                                                    uint32_t count) {
    cellar_scene_draft_mesh added = {.index = CELLAR_SCENE_NONE};
    if (count == 0 || cellar_import_job_failed(draft->job)) {
        return added;
    }

    g_autoptr(GPtrArray) scratch = g_ptr_array_new_with_free_func(g_free);
    const mesh_work work = {.job = draft->job, .name = name, .scratch = scratch};
    box bounds = {{INFINITY, INFINITY, INFINITY}, {-INFINITY, -INFINITY, -INFINITY}};
    for (uint32_t i = 0; i < count; i++) {
        if (!check_indices(&work, &primitives[i].shape) ||
            !grow_box(&work, &primitives[i], &bounds)) {
            return added;
        }
    }

    cellar_scene_mesh mesh = {.name = name, .primitive_count = count};
    for (int axis = 0; axis < 3; axis++) {
        added.origin[axis] = choose_origin(bounds.min[axis], bounds.max[axis]);
        mesh.min[axis] = (float)(bounds.min[axis] - added.origin[axis]);
        mesh.max[axis] = (float)(bounds.max[axis] - added.origin[axis]);
    }
    g_autofree cellar_scene_primitive *shapes = g_new(cellar_scene_primitive, count);
    for (uint32_t i = 0; i < count; i++) {
        shapes[i] = tidy(&work, &primitives[i], added.origin);
    }
    added.index = store_once(draft, mesh, shapes);
    return added;
}
