#include "cook/geometry/bvh.h"
#include "cook/lod/sweep.h"
#include "tests/support/support.h"

enum {
    SIDE = 48,
    VERTEX_COUNT = SIDE * SIDE,
    INDEX_COUNT = 6 * (SIDE - 1) * (SIDE - 1),
    LATTICE_LOG2 = -12,
};

typedef struct patch {
    cellar_vec positions[VERTEX_COUNT];
    uint8_t locks[VERTEX_COUNT];
    uint32_t indices[INDEX_COUNT];
    uint32_t out[INDEX_COUNT];
    cellar_collapse job;
} patch;

/* Hills on a grid of 1 m, each vertex up to `roughness` off its place, facing up. */
static patch *new_patch(float height, float roughness) {
    patch *self = g_new0(patch, 1);
    uint32_t *index = self->indices;
    for (uint32_t i = 0; i < VERTEX_COUNT; i++) {
        const uint32_t x = i % SIDE;
        const uint32_t z = i / SIDE;
        self->positions[i] = (cellar_vec){{x, height * sinf(x / 5.0f) * cosf(z / 7.0f), z}};
        for (int axis = 0; axis < 3; axis++) {
            self->positions[i].at[axis] += roughness * g_test_rand_double_range(-1, 1);
        }
        if (x + 1 < SIDE && z + 1 < SIDE) {
            const uint32_t quad[6] = {i, i + SIDE, i + 1, i + 1, i + SIDE, i + SIDE + 1};
            memcpy(index, quad, sizeof(quad));
            index += G_N_ELEMENTS(quad);
        }
    }
    self->job = (cellar_collapse){
        .positions = self->positions,
        .vertex_count = VERTEX_COUNT,
        .indices = self->indices,
        .index_count = INDEX_COUNT,
        .target_index_count = (size_t)INDEX_COUNT / 12 * 3,
        .max_error = 1,
        .lock_borders = true,
    };
    return self;
}

static gpointer edge_key(uint32_t from, uint32_t to) {
    return GUINT_TO_POINTER(from * VERTEX_COUNT + to);
}

/* The edges that have no reverse. None may be used twice. */
static GHashTable *find_open_edges(const uint32_t *indices, size_t count) {
    g_autoptr(GHashTable) used = g_hash_table_new(NULL, NULL);
    GHashTable *open = g_hash_table_new(NULL, NULL);
    for (size_t i = 0; i < count; i++) {
        const uint32_t from = indices[i];
        const uint32_t to = indices[i % 3 == 2 ? i - 2 : i + 1];
        g_assert_cmpuint(from, !=, to);
        g_assert_true(g_hash_table_add(used, edge_key(from, to)));
        if (!g_hash_table_remove(open, edge_key(to, from))) {
            g_hash_table_add(open, edge_key(from, to));
        }
    }
    return open;
}

static void assert_same_open_edges(const patch *self, size_t count) {
    g_autoptr(GHashTable) before = find_open_edges(self->indices, self->job.index_count);
    g_autoptr(GHashTable) after = find_open_edges(self->out, count);
    g_assert_cmpuint(g_hash_table_size(after), ==, g_hash_table_size(before));
    g_autoptr(GList) edges = g_hash_table_get_keys(before);
    for (const GList *edge = edges; edge != NULL; edge = edge->next) {
        g_assert_true(g_hash_table_contains(after, edge->data));
    }
}

/* The root of the mean square, from the patch's vertices to the triangles that are left. */
static double measure_distance(const patch *self, size_t count) {
    cellar_trimesh_builder builder = cellar_trimesh_begin(LATTICE_LOG2, count / 3);
    for (size_t i = 0; i < count; i++) {
        cellar_vertex vertex = {0};
        cellar_vertex_place(&vertex, self->positions[self->out[i]], ldexpf(1, LATTICE_LOG2));
        cellar_trimesh_add_corner(&builder, &vertex);
    }
    g_autoptr(cellar_trimesh) mesh = cellar_trimesh_finish(&builder);
    g_autoptr(cellar_bvh) bvh = cellar_bvh_new(mesh);
    double sum = 0;
    for (size_t i = 0; i < VERTEX_COUNT; i++) {
        sum += pow(cellar_bvh_nearest(bvh, self->positions[i]).distance, 2);
    }
    return sqrt(sum / VERTEX_COUNT);
}

static void test_it_is_as_near_to_the_surface_as_meshoptimizer(void) {
    g_autofree patch *self = new_patch(4, 0.03f);
    float peer_error = 0;
    const double peer_distance =
        measure_distance(self, cellar_collapse_run(&self->job, self->out, &peer_error));

    float error = 0;
    const size_t count = cellar_sweep_run(&self->job, self->out, &error);
    g_assert_cmpuint(count, <=, self->job.target_index_count);
    g_assert_cmpuint(count + 6, >, self->job.target_index_count);
    const double distance = measure_distance(self, count);
    g_assert_cmpfloat(distance, <, 1.1 * peer_distance);
    g_assert_cmpfloat(error, >, distance);
    g_assert_cmpfloat(error, <, 1.2 * peer_error);
}

static void test_borders_holes_and_locks_stay_and_nothing_opens(void) {
    for (int round = 0; round < 10; round++) {
        g_autofree patch *self = new_patch(4, 0.2f);
        self->job.locks = self->locks;
        for (int i = 0; i < 20; i++) {
            const size_t hole = 3 * (size_t)g_test_rand_int_range(0, self->job.index_count / 3);
            self->job.index_count -= 3;
            memmove(&self->indices[hole], &self->indices[self->job.index_count],
                    3 * sizeof(uint32_t));
        }
        const uint32_t locked = self->indices[g_test_rand_int_range(0, self->job.index_count)];
        self->locks[locked] = 1;

        float error = 0;
        const size_t count = cellar_sweep_run(&self->job, self->out, &error);
        g_assert_cmpuint(count, >, 0);
        assert_same_open_edges(self, count);
        bool is_there = false;
        for (size_t i = 0; i < count; i++) {
            is_there = is_there || self->out[i] == locked;
        }
        g_assert_true(is_there);
    }
}

static void test_level_ground_of_any_size_gets_no_fold(void) {
    const float scales[] = {1e-15f, 1, 1e15f};
    for (size_t round = 0; round < G_N_ELEMENTS(scales); round++) {
        g_autofree patch *self = new_patch(0, 0);
        for (size_t i = 0; i < VERTEX_COUNT; i++) {
            self->positions[i] = cellar_vec_scale(self->positions[i], scales[round]);
        }
        self->job.max_error = scales[round] / 10;
        float error = 0;
        const size_t count = cellar_sweep_run(&self->job, self->out, &error);
        g_assert_cmpuint(count, >, 0);
        for (const uint32_t *at = self->out; at < self->out + count; at += 3) {
            const cellar_triangle face = {
                {self->positions[at[0]], self->positions[at[1]], self->positions[at[2]]}};
            g_assert_cmpfloat(cellar_triangle_cross(&face).at[1], >, 0);
        }
    }
}

static void test_it_gives_up_rather_than_pass_the_error(void) {
    g_autofree patch *self = new_patch(4, 0.2f);
    float error = 0;
    g_assert_cmpuint(cellar_sweep_run(&self->job, self->out, &error), >, 0);
    self->job.max_error = error / 2;
    g_assert_cmpuint(cellar_sweep_run(&self->job, self->out, &error), ==, 0);
}

/* Fins, turned faces and poles: the vertices at them stay, so each stray triangle does. */
static void test_stray_triangles_stay(void) {
    enum { STRAY_COUNT = 30 };
    g_autofree patch *self = new_patch(4, 0.1f);
    uint32_t *strays = &self->indices[INDEX_COUNT - 3 * STRAY_COUNT];
    for (size_t i = 0; i < STRAY_COUNT; i++) {
        const uint32_t *face = &self->indices[3 * (size_t)g_test_rand_int_range(0, VERTEX_COUNT)];
        const uint32_t pole = VERTEX_COUNT - 5 * SIDE - SIDE / 2;
        strays[3 * i] = face[1];
        strays[3 * i + 1] = face[0];
        strays[3 * i + 2] = i % 2 == 0 ? face[2] : pole;
    }
    float error = 0;
    const size_t count = cellar_sweep_run(&self->job, self->out, &error);
    const size_t stray_bytes = sizeof(uint32_t) * 3 * STRAY_COUNT;
    g_assert_cmpuint(count, >, 0);
    g_assert_cmpmem(&self->out[count - (size_t)3 * STRAY_COUNT], stray_bytes, strays, stray_bytes);
}

int main(int argc, char **argv) {
    test_init(&argc, &argv);
    g_test_add_func("/sweep/quality", test_it_is_as_near_to_the_surface_as_meshoptimizer);
    g_test_add_func("/sweep/borders", test_borders_holes_and_locks_stay_and_nothing_opens);
    g_test_add_func("/sweep/folds", test_level_ground_of_any_size_gets_no_fold);
    g_test_add_func("/sweep/error-limit", test_it_gives_up_rather_than_pass_the_error);
    g_test_add_func("/sweep/strays", test_stray_triangles_stay);
    return g_test_run();
}
