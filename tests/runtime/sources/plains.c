#include "tests/runtime/sources/plains.h"

#include <math.h>

/* Far more than is used, so that budgets have something to hold back. */
enum { MAX_VERTICES = 300, MAX_TRIANGLES = 2, MAX_ENTITIES = 2 };

static void check_thread(plains *self) {
    g_assert_true(g_atomic_pointer_get(&self->frame_thread) != g_thread_self());
}

static void give_cell(const plains *self, cellar_cell_sink *sink, uint32_t level, int64_t column,
                      int64_t row) {
    const double width = ldexp(PLAINS_LEAF_M, (int)level);
    const double x = (double)column * width;
    const double z = (double)row * width;
    cellar_provided_cell cell = CELLAR_STRUCT(
        cellar_provided_cell, .level = level, .key = {column, 0, row}, .bounds_min = {x, 0, z},
        .bounds_max = {x + width, 1, z + width}, .origin = {x, 0, z},
        .error_m = level > 0 ? width / 200 : 0, .max_vertices = MAX_VERTICES,
        .max_triangles = MAX_TRIANGLES, .max_entities = level == 0 ? MAX_ENTITIES : 0,
        .max_text_bytes = sizeof("post wood oak"));

    const plains_fault fault = level == 1 && column % 2 != 0 ? self->fault : PLAINS_SOUND;
    if (fault == PLAINS_OUTSIDE_PARENT) {
        cell.bounds_max[1] = 2;
    } else if (fault == PLAINS_NAN_BOUNDS) {
        cell.bounds_min[2] = NAN;
    } else if (fault == PLAINS_HUGE_BOUND) {
        cell.max_entities = UINT32_MAX;
    }
    cellar_provide_cell(sink, &cell);
}

static int64_t root_at(double metres) {
    return (int64_t)floor(metres / (PLAINS_LEAF_M << PLAINS_ROOT_LEVEL));
}

static void list_roots(void *user, const double min[3], const double max[3],
                       cellar_cell_sink *sink) {
    check_thread(user);
    for (int64_t row = root_at(min[2]) - 1; row <= root_at(max[2]); row++) {
        for (int64_t column = root_at(min[0]) - 1; column <= root_at(max[0]); column++) {
            give_cell(user, sink, PLAINS_ROOT_LEVEL, column, row);
        }
    }
}

static void list_children(void *user, const cellar_provided_cell *parent, cellar_cell_sink *sink) {
    check_thread(user);
    for (int i = 0; i < 4; i++) {
        give_cell(user, sink, parent->level - 1, 2 * parent->key[0] + i % 2,
                  2 * parent->key[2] + i / 2);
    }
}

static bool succeeds(plains *self) {
    check_thread(self);
    const int count = g_atomic_int_add(&self->made_count, 1);
    return self->fails_every == 0 || count % self->fails_every != 0;
}

/* It ignores what the sink answers, as a careless game would. */
static bool make_mesh(void *user, const cellar_provided_cell *cell, cellar_mesh_sink *sink) {
    plains *self = user;
    const plains_fault fault = cell->level == 1 ? self->fault : PLAINS_SOUND;
    if (fault == PLAINS_EMPTY_MESH) {
        return true;
    }

    const cellar_provided_vertex vertex =
        CELLAR_STRUCT(cellar_provided_vertex,
                      .position = {fault == PLAINS_NAN_VERTEX ? NAN : 0, (float)cell->level, 0},
                      .uv = {(float)cell->origin[0], (float)cell->origin[2]});
    for (int i = 0; i < (fault == PLAINS_MORE_VERTICES ? MAX_VERTICES + 1 : 3); i++) {
        cellar_provide_vertex(sink, &vertex);
    }
    for (int i = 0; i < (fault == PLAINS_MORE_TRIANGLES ? MAX_TRIANGLES + 1 : 1); i++) {
        cellar_provide_triangle(sink, 0, 1, fault == PLAINS_WILD_INDEX ? 3 : 2);
    }
    return succeeds(self);
}

static bool make_entities(void *user, const cellar_provided_cell *cell, cellar_entity_sink *sink) {
    plains *self = user;
    cellar_entity entity = CELLAR_STRUCT(
        cellar_entity, .name = self->fault == PLAINS_MORE_TEXT ? "posts" : "post",
        .property_count = 1, .properties = "wood\0oak",
        .transform = {1, 0, 0, cell->origin[0], 0, 1, 0, 0, 0, 0, 1, cell->origin[2]});
    g_autofree char *key = g_strdup_printf("%.0f %.0f", cell->origin[0], cell->origin[2]);
    entity.id = cellar_name_id(key);
    cellar_provide_entity(sink, &entity);

    cellar_entity bare = CELLAR_STRUCT(cellar_entity, .id = entity.id);
    if (self->fault == PLAINS_SAME_IDS) {
        cellar_provide_entity(sink, &bare);
    }
    for (int i = 0; self->fault == PLAINS_MORE_ENTITIES && i < MAX_ENTITIES; i++) {
        bare.id++;
        cellar_provide_entity(sink, &bare);
    }
    return succeeds(self);
}

cellar_provider plains_provider(plains *self) {
    return CELLAR_PROVIDER(.user = self, .max_cells = 1024, .horizon_m = PLAINS_HORIZON_M,
                           .list_roots = list_roots, .list_children = list_children,
                           .make_mesh = make_mesh, .make_entities = make_entities);
}
