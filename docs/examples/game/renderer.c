#include "renderer.h"

#include <cglm/cglm.h>

enum { SHADOW_PX = 2048, SHADOW_UNIT = 1 };

static const float SHADOW_REACH_M = 50;
static const float NEAR_M = 0.2f;
static const float FAR_M = 2000;
static const float SUN[3] = {-0.48f, 0.64f, 0.6f};

bool renderer_start(renderer *self) {
    for (shader which = 0; which < SHADER_COUNT; which++) {
        self->programs[which] = shader_build(which);
        if (self->programs[which] == 0) {
            return false;
        }
    }

    glGenTextures(1, &self->shadow_texture);
    glActiveTexture(GL_TEXTURE0 + SHADOW_UNIT);
    glBindTexture(GL_TEXTURE_2D, self->shadow_texture);
    glTexImage2D(GL_TEXTURE_2D, 0, GL_DEPTH_COMPONENT24, SHADOW_PX, SHADOW_PX, 0,
                 GL_DEPTH_COMPONENT, GL_FLOAT, NULL);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_LINEAR);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_COMPARE_MODE, GL_COMPARE_REF_TO_TEXTURE);
    glActiveTexture(GL_TEXTURE0);

    glGenFramebuffers(1, &self->shadow_framebuffer);
    glBindFramebuffer(GL_FRAMEBUFFER, self->shadow_framebuffer);
    glFramebufferTexture(GL_FRAMEBUFFER, GL_DEPTH_ATTACHMENT, self->shadow_texture, 0);
    glDrawBuffer(GL_NONE);
    glPolygonOffset(1, 1); /* Or the ground shades the foot of each wall. */

    glGenVertexArrays(1, &self->empty_array);
    glEnable(GL_DEPTH_TEST);
    glDepthFunc(GL_LEQUAL);
    return true;
}

static GLint wrap_of(cellar_wrap address) {
    if (address == CELLAR_WRAP_CLAMP) {
        return GL_CLAMP_TO_EDGE;
    }
    return address == CELLAR_WRAP_MIRROR ? GL_MIRRORED_REPEAT : GL_REPEAT;
}

static void use_map(GLuint program, const cellar_draw_map *map) {
    const bool has_map = map != NULL && map->texture->first_mip < map->texture->mip_count;
    glUniform1i(glGetUniformLocation(program, "has_map"), has_map);
    if (!has_map) {
        return;
    }

    glBindTexture(GL_TEXTURE_2D, (GLuint)map->texture->handle);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_BASE_LEVEL, (GLint)map->texture->first_mip);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_WRAP_S, wrap_of(map->wrap_u));
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_WRAP_T, wrap_of(map->wrap_v));
    glUniform4f(glGetUniformLocation(program, "uv_scale_offset"), map->uv_scale[0],
                map->uv_scale[1], map->uv_offset[0], map->uv_offset[1]);
}

static void use_material(GLuint program, const cellar_draw_material *material) {
    const float cutoff = material->blend == CELLAR_BLEND_MASK ? material->alpha_cutoff : 0;
    glUniform4fv(glGetUniformLocation(program, "base_color"), 1, material->base_color);
    glUniform1f(glGetUniformLocation(program, "alpha_cutoff"), cutoff);
    glUniform1i(glGetUniformLocation(program, "unlit"), material->unlit);
    use_map(program, material->maps[CELLAR_MAP_BASE_COLOR]);
    if (material->double_sided) {
        glDisable(GL_CULL_FACE);
    } else {
        glEnable(GL_CULL_FACE);
    }
}

/* The eye is taken off in doubles, so floats hold only small numbers however big the world. */
static void place_instance(const double frame[12], const float instance[12], const double eye[3],
                           mat4 out) {
    glm_mat4_identity(out);
    for (int row = 0; row < 3; row++) {
        for (int column = 0; column < 4; column++) {
            double sum = column == 3 ? frame[4 * row + 3] - eye[row] : 0;
            for (int i = 0; i < 3; i++) {
                sum += frame[4 * row + i] * instance[4 * i + column];
            }
            out[column][row] = (float)sum;
        }
    }
}

static void draw_batch(GLuint program, const cellar_draw_batch *batch, const double frame[12],
                       const double eye[3]) {
    use_material(program, batch->material);
    glFrontFace(batch->mirrored ? GL_CW : GL_CCW);
    glBindVertexArray((GLuint)batch->mesh);

    const GLint model_location = glGetUniformLocation(program, "model");
    for (uint32_t i = 0; i < batch->instance_count; i++) {
        const cellar_draw_instance *instance =
            CELLAR_AT(cellar_draw_instance, batch->instances, batch->instance_stride, i);
        mat4 model;
        place_instance(frame, instance->transform, eye, model);
        glUniformMatrix4fv(model_location, 1, GL_FALSE, model[0]);
        glDrawElements(GL_TRIANGLES, (GLsizei)batch->triangles * 3, GL_UNSIGNED_SHORT, NULL);
    }
}

static bool is_in_view(const cellar_draw_cell *cell, const double eye[3], mat4 to_screen) {
    vec3 box[2];
    for (int axis = 0; axis < 3; axis++) {
        box[0][axis] = (float)(cell->bounds_min[axis] - eye[axis]);
        box[1][axis] = (float)(cell->bounds_max[axis] - eye[axis]);
    }
    vec4 planes[6];
    glm_frustum_planes(to_screen, planes);
    return glm_aabb_frustum(box, planes);
}

static void draw_cells(GLuint program, const scene *shown, const cellar_draw_cell *cells,
                       uint32_t count, mat4 to_screen) {
    for (uint32_t i = 0; i < count; i++) {
        const cellar_draw_cell *cell =
            CELLAR_AT(cellar_draw_cell, cells, shown->draws->cell_stride, i);
        if (!is_in_view(cell, shown->eye, to_screen)) {
            continue;
        }
        for (uint32_t j = 0; j < cell->batch_count; j++) {
            draw_batch(program, CELLAR_AT(cellar_draw_batch, cell->batches, cell->batch_stride, j),
                       cell->frame, shown->eye);
        }
    }
}

static void draw_pass(GLuint program, const scene *shown, mat4 to_screen, mat4 to_shadow) {
    glClear(GL_DEPTH_BUFFER_BIT);
    glUseProgram(program);
    glUniformMatrix4fv(glGetUniformLocation(program, "to_screen"), 1, GL_FALSE, to_screen[0]);
    glUniformMatrix4fv(glGetUniformLocation(program, "to_shadow"), 1, GL_FALSE, to_shadow[0]);
    glUniform3fv(glGetUniformLocation(program, "sun"), 1, SUN);
    glUniform1i(glGetUniformLocation(program, "shadows"), SHADOW_UNIT);

    draw_cells(program, shown, shown->draws->cells, shown->draws->cell_count, to_screen);
    draw_cells(program, shown, shown->draws->moved, shown->draws->moved_count, to_screen);

    const cellar_held_asset *figure = &shown->figure;
    for (uint32_t i = 0; i < figure->batch_count; i++) {
        draw_batch(program, CELLAR_AT(cellar_draw_batch, figure->batches, figure->batch_stride, i),
                   shown->figure_frame, shown->eye);
    }
}

static void aim_camera(const scene *shown, mat4 out) {
    vec3 ahead;
    for (int axis = 0; axis < 3; axis++) {
        ahead[axis] = (float)(shown->target[axis] - shown->eye[axis]);
    }
    mat4 view;
    glm_look(GLM_VEC3_ZERO, ahead, GLM_YUP, view);
    glm_perspective(glm_rad((float)CELLAR_DEFAULT_FOV_DEGREES),
                    (float)shown->width_px / (float)shown->height_px, NEAR_M, FAR_M, out);
    glm_mat4_mul(out, view, out);
}

static void aim_sun(const double eye[3], mat4 out) {
    const float reach = SHADOW_REACH_M;
    mat4 view;
    glm_look(GLM_VEC3_ZERO, (vec3){-SUN[0], -SUN[1], -SUN[2]}, GLM_YUP, view);

    /* Unless the map moves by whole texels, the edges of shadows crawl. */
    for (int row = 0; row < 2; row++) {
        const double moved = view[0][row] * eye[0] + view[1][row] * eye[1] + view[2][row] * eye[2];
        view[3][row] = (float)fmod(moved, 2 * reach / SHADOW_PX);
    }
    glm_ortho(-reach, reach, -reach, reach, -4 * reach, 4 * reach, out);
    glm_mat4_mul(out, view, out);
}

void renderer_draw(const renderer *self, const scene *shown) {
    mat4 to_screen;
    mat4 to_shadow;
    aim_camera(shown, to_screen);
    aim_sun(shown->eye, to_shadow);

    glBindFramebuffer(GL_FRAMEBUFFER, self->shadow_framebuffer);
    glViewport(0, 0, SHADOW_PX, SHADOW_PX);
    glEnable(GL_POLYGON_OFFSET_FILL);
    draw_pass(self->programs[SHADER_SHADOW], shown, to_shadow, to_shadow);
    glDisable(GL_POLYGON_OFFSET_FILL);

    glBindFramebuffer(GL_FRAMEBUFFER, 0);
    glViewport(0, 0, shown->width_px, shown->height_px);
    draw_pass(self->programs[SHADER_SURFACE], shown, to_screen, to_shadow);

    glUseProgram(self->programs[SHADER_SKY]);
    glDisable(GL_CULL_FACE);
    glBindVertexArray(self->empty_array);
    glDrawArrays(GL_TRIANGLES, 0, 3);
}
