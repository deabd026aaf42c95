/* A host that adds up what it is given. A sum has no order, and each component has a weight of its
 * own, so that two which change places show. */
#include "tests/frozen/facts.h"

#include <cellar.h>

enum { MAX_UPDATES = 1000, COARSEST_LEVEL = 30, MAX_COMPONENTS = 4 };

typedef struct game {
    json_t *facts;
    json_t *uploads; /* Each one's sums, which count once it is drawn. A handle is an index + 1. */
} game;

static void add(json_t *sums, const char *name, double value) {
    const double before = json_number_value(json_object_get(sums, name));
    json_object_set_new(sums, name, json_real(before + value));
}

static double weigh_floats(const float *values, size_t count) {
    double sum = 0;
    for (size_t i = 0; i < count; i++) {
        sum += (double)values[i] * (double)(i + 1);
    }
    return sum;
}

static double weigh_transform(const double transform[12]) {
    double sum = 0;
    for (int i = 0; i < 12; i++) {
        sum += transform[i] * (i + 1);
    }
    return sum;
}

static json_t *new_upload(game *self, cellar_handle *handle) {
    json_t *sums = json_object();
    json_array_append_new(self->uploads, sums);
    *handle = json_array_size(self->uploads);
    return sums;
}

static void count_upload(game *self, cellar_handle handle) {
    json_t *sums = json_array_get(self->uploads, handle - 1);
    const char *name = NULL;
    json_t *value = NULL;
    g_assert_nonnull(sums);
    json_object_foreach(sums, name, value) {
        add(self->facts, name, json_number_value(value));
    }
}

static cellar_answer upload_mesh(void *user, const cellar_mesh_upload *mesh,
                                 cellar_handle *handle) {
    static const char *const NAMES[] = {"positions", "normals", "tangents", "uv0", "uv1", "colors"};
    json_t *sums = new_upload(user, handle);
    for (size_t use = 0; use < G_N_ELEMENTS(NAMES); use++) {
        g_autofree float *values = g_new0(float, (size_t)mesh->vertex_count *MAX_COMPONENTS);
        if (!cellar_mesh_unpack(mesh, use, values, MAX_COMPONENTS * sizeof(float))) {
            continue;
        }
        for (uint32_t i = 0; i < mesh->index_count; i++) {
            const float *vertex = &values[(size_t)mesh->indices[i] * MAX_COMPONENTS];
            add(sums, NAMES[use], weigh_floats(vertex, MAX_COMPONENTS));
        }
    }
    return CELLAR_ANSWER_DONE;
}

static cellar_answer upload_splats(void *user, const cellar_splat_upload *piece,
                                   cellar_handle *handle) {
    json_t *sums = new_upload(user, handle);
    for (uint32_t i = 0; i < piece->splat_count; i++) {
        cellar_splat splat;
        float band[3 * (2 * CELLAR_MAX_HARMONIC_DEGREE + 1)] = {0};
        if (cellar_splats_unpack(piece, i, 1, &splat, sizeof(splat))) {
            add(sums, "splat positions", weigh_floats(splat.position, 3));
            add(sums, "splat scales", weigh_floats(splat.scale, 3));
            add(sums, "splat rotations", weigh_floats(splat.rotation, 4));
            add(sums, "splat colors", weigh_floats(splat.color, 3));
            add(sums, "splat opacities", splat.opacity);
        } else {
            g_assert_true(cellar_harmonics_unpack(piece, i, 1, band, sizeof(band)));
            add(sums, "harmonics", weigh_floats(band, G_N_ELEMENTS(band)) * piece->band);
        }
    }
    return CELLAR_ANSWER_DONE;
}

static cellar_answer upload_texture(void *user, const cellar_texture_upload *texture,
                                    cellar_handle *handle) {
    json_t *sums = new_upload(user, handle);
    for (uint32_t i = 0; i < texture->slice_count; i++) {
        const cellar_texture_slice *slice =
            CELLAR_AT(cellar_texture_slice, texture->slices, texture->slice_stride, i);
        const uint8_t *bytes = slice->bytes;
        for (uint32_t j = 0; j < slice->byte_count; j++) {
            add(sums, "texels", (double)bytes[j] * (j % 7 + 1));
        }
    }
    add(sums, "texture formats", 2.0 * texture->pixels + texture->srgb);
    return CELLAR_ANSWER_DONE;
}

static cellar_answer upload_data(void *user, const cellar_data_upload *data,
                                 cellar_handle *handle) {
    game *self = user;
    g_autofree char *name = g_strconcat("data ", data->asset_name, NULL);
    json_object_set_new(self->facts, name, json_stringn(data->bytes, data->byte_count));
    *handle = 1;
    return CELLAR_ANSWER_DONE;
}

static bool upload_shape(void *user, const cellar_collision_shape *shape, cellar_host_shape *out) {
    json_t *sums = new_upload(user, &out->handle);
    g_autofree float *positions = g_new(float, (size_t)shape->vertex_count * 3);
    g_autofree uint32_t *indices = g_new(uint32_t, (size_t)shape->triangle_count * 3);
    g_assert_true(cellar_collision_shape_unpack(shape, positions, indices));
    for (uint32_t i = 0; i < shape->triangle_count * 3; i++) {
        add(sums, "shape positions", weigh_floats(&positions[(size_t)indices[i] * 3], 3));
    }
    return true;
}

static void add_collider(void *user, const cellar_collider *collider, cellar_handle *handle) {
    game *self = user;
    add(self->facts, "collider transforms", weigh_transform(collider->transform));
    for (uint32_t i = 0; i < collider->shape_count; i++) {
        count_upload(self, collider->shapes[i]);
    }
    *handle = 1;
}

static bool activate(void *user, const cellar_entity *entity) {
    game *self = user;
    const char *owner = cellar_entity_property(entity, "owner");
    g_autofree char *name = g_strdup_printf("entity %016" G_GINT64_MODIFIER "x", entity->id);
    json_t *fact = json_sprintf("\"%s\" of \"%s\", owner \"%s\"%s", entity->name,
                                entity->asset_name != NULL ? entity->asset_name : "",
                                owner != NULL ? owner : "", entity->dynamic ? ", dynamic" : "");
    json_object_set_new(self->facts, name, fact);
    add(self->facts, "entity transforms", weigh_transform(entity->transform));
    return true;
}

static void count_material(game *self, const cellar_draw_material *material) {
    const float factors[] = {material->metallic, material->roughness, material->alpha_cutoff,
                             (float)material->blend, material->double_sided};
    add(self->facts, "base colors", weigh_floats(material->base_color, 4));
    add(self->facts, "material factors", weigh_floats(factors, G_N_ELEMENTS(factors)));
    for (int map = 0; map < CELLAR_MAP_LIMIT; map++) {
        if (material->maps[map] != NULL) {
            count_upload(self, material->maps[map]->texture->handle);
        }
    }
}

static void count_instances(game *self, const cellar_draw_instance *instances, uint32_t stride,
                            uint32_t count, cellar_handle upload) {
    for (uint32_t i = 0; i < count; i++) {
        const cellar_draw_instance *instance =
            CELLAR_AT(cellar_draw_instance, instances, stride, i);
        add(self->facts, "instance transforms", weigh_floats(instance->transform, 12));
        count_upload(self, upload);
    }
}

static void count_cell(game *self, const cellar_draw_cell *cell) {
    add(self->facts, "cells", 1);
    add(self->facts, "frames", weigh_transform(cell->frame));
    for (uint32_t i = 0; i < cell->batch_count; i++) {
        const cellar_draw_batch *batch =
            CELLAR_AT(cellar_draw_batch, cell->batches, cell->batch_stride, i);
        count_material(self, batch->material);
        count_instances(self, batch->instances, batch->instance_stride, batch->instance_count,
                        batch->mesh);
    }
    for (uint32_t i = 0; i < cell->splat_batch_count; i++) {
        const cellar_splat_batch *batch =
            CELLAR_AT(cellar_splat_batch, cell->splat_batches, cell->splat_batch_stride, i);
        count_instances(self, batch->instances, batch->instance_stride, batch->instance_count,
                        batch->splats);
        for (uint32_t band = 0; band < batch->degree; band++) {
            count_upload(self, batch->bands[band]);
        }
    }
}

/* Inside the zone, with the trigger layer on. */
static void settle(cellar_world *world) {
    const cellar_viewer_id viewer = cellar_viewer_add(world, &CELLAR_VIEWER_DESC(.range_m = 200));
    g_assert_cmpint(cellar_layer_trigger(world, "fair", true), ==, CELLAR_OK);
    cellar_stats stats = CELLAR_EMPTY(cellar_stats);
    for (int update = 0; !stats.settled; update++) {
        g_assert_cmpint(update, <, MAX_UPDATES);
        cellar_viewer_move(world, viewer, &CELLAR_POSE(.position = {8, 6, 8}));
        g_assert_cmpint(cellar_world_update(world, update / 60.0, 1000), ==, CELLAR_OK);
        cellar_world_work(world);
        cellar_world_stats(world, &stats);
        g_assert_cmpuint(stats.failures, ==, 0);
    }
}

static json_t *play(const char *folder, uint32_t level) {
    g_autoptr(json_t) uploads = json_array();
    game self = {.facts = json_object(), .uploads = uploads};
    const cellar_host host =
        CELLAR_HOST(.user = &self, .whole_chains = true, .upload_mesh = upload_mesh,
                    .upload_splats = upload_splats, .upload_texture = upload_texture,
                    .upload_data = upload_data, .upload_shape = upload_shape,
                    .add_collider = add_collider, .activate = activate);
    const cellar_settings settings = CELLAR_SETTINGS(.detail = CELLAR_DETAIL_LEVEL, .level = level);
    cellar_error error = CELLAR_EMPTY(cellar_error);
    cellar_world *world =
        cellar_world_open(&CELLAR_WORLD_DESC(.path = test_path(folder, "cooked"), .host = &host,
                                             .settings = &settings, .no_workers = true),
                          &error);
    g_assert_cmpstr(error.message, ==, "");
    settle(world);

    const cellar_draws *draws = cellar_world_draws(world);
    for (uint32_t i = 0; i < draws->cell_count; i++) {
        count_cell(&self, CELLAR_AT(cellar_draw_cell, draws->cells, draws->cell_stride, i));
    }
    double height_m = 0;
    g_assert_cmpint(cellar_world_ground(world, 20, 6, &height_m), ==, CELLAR_GROUND_EXACT);
    add(self.facts, "ground at 20, 6", height_m);
    cellar_world_close(world);
    return self.facts;
}

json_t *test_near_facts(const char *folder) {
    return play(folder, 0);
}

json_t *test_far_facts(const char *folder) {
    return play(folder, COARSEST_LEVEL);
}
