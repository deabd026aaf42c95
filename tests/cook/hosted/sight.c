#include "tests/cook/hosted/sight.h"

#include <math.h>

enum { MAX_FRAMES = 5000 };

static cellar_answer upload_mesh(void *user, const cellar_mesh_upload *mesh,
                                 cellar_handle *handle) {
    sight *self = user;
    g_autofree sight_corner *corners = g_new0(sight_corner, mesh->vertex_count);
    sight_face face = {0};
    for (cellar_attribute_use use = 0; use <= CELLAR_ATTRIBUTE_COLOR; use++) {
        if (cellar_mesh_unpack(mesh, use, corners->values[use], sizeof(*corners))) {
            face.attributes |= 1u << use;
        }
    }

    GArray *faces = g_array_new(FALSE, FALSE, sizeof(face));
    for (uint32_t i = 0; i < mesh->index_count; i++) {
        face.corners[i % 3] = corners[mesh->indices[i]];
        if (i % 3 == 2) {
            g_array_append_val(faces, face);
        }
    }
    *handle = self->meshes->len;
    g_ptr_array_add(self->meshes, faces);
    return CELLAR_ANSWER_DONE;
}

static cellar_answer upload_texture(void *user, const cellar_texture_upload *upload,
                                    cellar_handle *handle) {
    sight *self = user;
    if (upload->first) {
        const sight_texture made = {
            .pixels = upload->pixels, .srgb = upload->srgb, .width = upload->width};
        *handle = self->textures->len;
        g_ptr_array_add(self->textures, g_memdup2(&made, sizeof(made)));
    }

    sight_texture *texture = self->textures->pdata[*handle];
    uint64_t bytes = 0;
    for (uint32_t i = 0; i < upload->slice_count; i++) {
        const cellar_texture_slice *slice =
            CELLAR_AT(cellar_texture_slice, upload->slices, upload->slice_stride, i);
        if (slice->first_row == 0) {
            g_clear_pointer(&texture->mips[slice->mip], g_byte_array_unref);
            texture->mips[slice->mip] = g_byte_array_new();
        }
        g_byte_array_append(texture->mips[slice->mip], slice->bytes, slice->byte_count);
        bytes += slice->byte_count;
    }
    g_assert_cmpuint(upload->charged_bytes, >=, bytes);
    return CELLAR_ANSWER_DONE;
}

static bool activate(void *user, const cellar_entity *entity) {
    g_hash_table_add(((sight *)user)->active, g_strdup(entity->name));
    return true;
}

static void deactivate(void *user, const cellar_entity *entity) {
    g_hash_table_remove(((sight *)user)->active, entity->name);
}

static void free_texture(gpointer data) {
    sight_texture *texture = data;
    for (size_t i = 0; i < G_N_ELEMENTS(texture->mips); i++) {
        g_clear_pointer(&texture->mips[i], g_byte_array_unref);
    }
    g_free(texture);
}

static void close_sight(gpointer data) {
    sight *self = data;
    cellar_world_close(self->world);
    g_ptr_array_unref(self->meshes);
    g_ptr_array_unref(self->textures);
    g_hash_table_unref(self->active);
    g_free(self);
}

static void settle(sight *self) {
    cellar_stats stats = CELLAR_EMPTY(cellar_stats);
    for (int frame = 0; !stats.settled; frame++) {
        g_assert_cmpint(frame, <, MAX_FRAMES);
        self->now_s += 0.1;
        g_assert_cmpint(cellar_world_update(self->world, self->now_s, 100), ==, CELLAR_OK);
        cellar_world_work(self->world);
        cellar_world_stats(self->world, &stats);
    }
    g_assert_cmpuint(stats.failures, ==, 0);
}

sight *sight_open(cellar_world_desc desc) {
    sight *self = g_new0(sight, 1);
    self->meshes = g_ptr_array_new_with_free_func((GDestroyNotify)g_array_unref);
    self->textures = g_ptr_array_new_with_free_func(free_texture);
    self->active = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_test_queue_destroy(close_sight, self);

    cellar_host host = desc.host != NULL ? *desc.host : CELLAR_EMPTY(cellar_host);
    host.user = self;
    host.upload_mesh = upload_mesh;
    host.upload_texture = upload_texture;
    host.activate = activate;
    host.deactivate = deactivate;
    desc.host = &host;
    desc.no_workers = true;
    self->world = cellar_world_open(&desc, NULL);
    g_assert_nonnull(self->world);
    self->viewer = cellar_viewer_add(self->world, NULL);
    sight_move(self, 0, 0, 0);
    return self;
}

void sight_move(sight *self, double x, double y, double z) {
    cellar_viewer_move(self->world, self->viewer,
                       &CELLAR_POSE(.flags = CELLAR_POSE_TELEPORT, .position = {x, y, z}));
    settle(self);
}

void sight_show_level(sight *self, uint32_t level) {
    const cellar_settings settings = CELLAR_SETTINGS(.detail = CELLAR_DETAIL_LEVEL, .level = level);
    g_assert_cmpint(cellar_world_configure(self->world, &settings), ==, CELLAR_OK);
    settle(self);
}

uint32_t sight_level_count(const sight *self) {
    cellar_world_info info = CELLAR_EMPTY(cellar_world_info);
    cellar_world_describe(self->world, &info);
    return info.level_count;
}

static void place_corner(sight_corner *corner, const float *instance, const double *frame) {
    const float *own = corner->values[CELLAR_ATTRIBUTE_POSITION];
    double in_cell[3];
    for (size_t row = 0; row < 3; row++) {
        const float *m = &instance[4 * row];
        in_cell[row] = m[0] * own[0] + m[1] * own[1] + m[2] * own[2] + m[3];
    }
    for (size_t row = 0; row < 3; row++) {
        const double *m = &frame[4 * row];
        corner->position[row] = m[0] * in_cell[0] + m[1] * in_cell[1] + m[2] * in_cell[2] + m[3];
    }
}

static void add_batch(GArray *faces, const GArray *mesh, const cellar_draw_cell *cell,
                      const cellar_draw_batch *batch) {
    for (uint32_t i = 0; i < batch->instance_count; i++) {
        const cellar_draw_instance *instance =
            CELLAR_AT(cellar_draw_instance, batch->instances, batch->instance_stride, i);
        for (guint k = 0; k < mesh->len; k++) {
            sight_face face = g_array_index(mesh, sight_face, k);
            face.material = batch->material;
            face.entity = instance->entity;
            face.cell = cell->id;
            for (int corner = 0; corner < 3; corner++) {
                place_corner(&face.corners[corner], instance->transform, cell->frame);
            }
            g_array_append_val(faces, face);
        }
    }
}

const GArray *sight_faces(const sight *self, const char *material) {
    GArray *faces = g_array_new(FALSE, FALSE, sizeof(sight_face));
    g_test_queue_destroy((GDestroyNotify)g_array_unref, faces);
    const cellar_draws *draws = cellar_world_draws(self->world);
    for (uint32_t i = 0; i < draws->cell_count; i++) {
        const cellar_draw_cell *cell =
            CELLAR_AT(cellar_draw_cell, draws->cells, draws->cell_stride, i);
        for (uint32_t k = 0; k < cell->batch_count; k++) {
            const cellar_draw_batch *batch =
                CELLAR_AT(cellar_draw_batch, cell->batches, cell->batch_stride, k);
            if (g_str_equal(batch->material->name, material)) {
                add_batch(faces, self->meshes->pdata[batch->mesh], cell, batch);
            }
        }
    }
    return faces;
}

const cellar_draw_material *sight_material(const sight *self, const char *name) {
    const GArray *faces = sight_faces(self, name);
    g_assert_cmpuint(faces->len, >, 0);
    return g_array_index(faces, sight_face, 0).material;
}

const sight_texture *sight_texture_of(const sight *self, const char *material, cellar_map map) {
    const cellar_draw_map *use = sight_material(self, material)->maps[map];
    g_assert_nonnull(use);
    g_assert_cmpuint(use->texture->first_mip, <, use->texture->mip_count);
    return self->textures->pdata[use->texture->handle];
}

cellar_entity sight_entity(const sight *self, const char *name) {
    g_assert_true(g_hash_table_contains(self->active, name));
    cellar_entity entity = CELLAR_EMPTY(cellar_entity);
    g_assert_cmpint(cellar_world_find_entity(self->world, cellar_name_id(name), &entity), ==,
                    CELLAR_OK);
    return entity;
}

double sight_area(const GArray *faces) {
    double area = 0;
    for (guint i = 0; i < faces->len; i++) {
        const sight_corner *corners = g_array_index(faces, sight_face, i).corners;
        const double *a = corners[0].position;
        const double *b = corners[1].position;
        const double *c = corners[2].position;
        area += fabs((b[0] - a[0]) * (c[2] - a[2]) - (b[2] - a[2]) * (c[0] - a[0])) / 2;
    }
    return area;
}
