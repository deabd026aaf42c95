#include "preview/surfaces.h"

#include "preview/gpu_texture.h"
#include "preview/queue.h"

#include <math.h>

enum { ADDRESS_COUNT = CELLAR_WRAP_MIRROR + 1 };

static const GLint GL_WRAPS[ADDRESS_COUNT] = {
    [CELLAR_WRAP_REPEAT] = GL_REPEAT,
    [CELLAR_WRAP_CLAMP] = GL_CLAMP_TO_EDGE,
    [CELLAR_WRAP_MIRROR] = GL_MIRRORED_REPEAT,
};
static const float ANISOTROPY = 8;

struct cellar_surfaces {
    cellar_programs *programs;
    cellar_queue queue;
    GLuint instance_buffer;
    GLuint samplers[ADDRESS_COUNT][ADDRESS_COUNT]; /* By U and V. */
};

static GLuint make_sampler(GLint wrap_u, GLint wrap_v, bool anisotropic) {
    GLuint sampler = 0;
    glGenSamplers(1, &sampler);
    glSamplerParameteri(sampler, GL_TEXTURE_WRAP_S, wrap_u);
    glSamplerParameteri(sampler, GL_TEXTURE_WRAP_T, wrap_v);
    glSamplerParameteri(sampler, GL_TEXTURE_MAG_FILTER, GL_LINEAR);
    glSamplerParameteri(sampler, GL_TEXTURE_MIN_FILTER, GL_LINEAR_MIPMAP_LINEAR);
    if (anisotropic) {
        glSamplerParameterf(sampler, GL_TEXTURE_MAX_ANISOTROPY_EXT, ANISOTROPY);
    }
    return sampler;
}

cellar_surfaces *cellar_surfaces_new(cellar_programs *programs, bool anisotropic) {
    cellar_surfaces *surfaces = g_new0(cellar_surfaces, 1);
    surfaces->programs = programs;
    cellar_queue_init(&surfaces->queue);
    glGenBuffers(1, &surfaces->instance_buffer);
    for (int u = 0; u < ADDRESS_COUNT; u++) {
        for (int v = 0; v < ADDRESS_COUNT; v++) {
            surfaces->samplers[u][v] = make_sampler(GL_WRAPS[u], GL_WRAPS[v], anisotropic);
        }
    }
    return surfaces;
}

void cellar_surfaces_free(cellar_surfaces *surfaces) {
    glDeleteSamplers(sizeof(surfaces->samplers) / sizeof(GLuint), &surfaces->samplers[0][0]);
    glDeleteBuffers(1, &surfaces->instance_buffer);
    cellar_queue_clear(&surfaces->queue);
    g_free(surfaces);
}

void cellar_surfaces_prepare(cellar_surfaces *surfaces, const cellar_world *world,
                             const cellar_view *view, const cellar_look *look) {
    cellar_queue_fill(&surfaces->queue, world, view, look);

    const GArray *instances = surfaces->queue.instances;
    glBindBuffer(GL_ARRAY_BUFFER, surfaces->instance_buffer);
    glBufferData(GL_ARRAY_BUFFER, (GLsizeiptr)(instances->len * sizeof(cellar_queued_instance)),
                 instances->data, GL_STREAM_DRAW);
}

static uint32_t resident_maps(const cellar_draw_material *material) {
    uint32_t features = 0;
    for (int slot = 0; slot < CELLAR_SHADED_MAPS; slot++) {
        const cellar_draw_map *map = material->maps[slot];
        if (map != NULL && map->texture->first_mip < map->texture->mip_count) {
            features |= 1u << slot;
        }
    }
    return features;
}

static bool is_fading(const cellar_queued_call *call) {
    return call->thresholds[0] > 0 || call->thresholds[1] < 1;
}

static uint32_t features_of(const cellar_queued_call *call, cellar_shader shader) {
    const cellar_draw_material *material = call->material;
    if (shader == CELLAR_SHADER_WIRE) {
        return CELLAR_FEATURE_LIFTED;
    }

    const bool masked = material->blend == CELLAR_BLEND_MASK;
    uint32_t features = resident_maps(material);
    features |= masked ? CELLAR_FEATURE_MASK : 0;
    if (shader == CELLAR_SHADER_SHADOW) {
        return masked ? features & (CELLAR_FEATURE_MASK | 1u << CELLAR_MAP_BASE_COLOR) : 0;
    }

    features |= material->blend == CELLAR_BLEND_ALPHA ? CELLAR_FEATURE_BLEND : 0;
    features |= is_fading(call) ? CELLAR_FEATURE_FADE : 0;
    features |= material->unlit ? CELLAR_FEATURE_UNLIT : 0;
    features |= call->mesh->has_normals ? 0 : CELLAR_FEATURE_FACE_NORMALS;
    return features;
}

/* Three columns of two. */
static void write_uv_transform(const cellar_draw_map *map, float out[3][2]) {
    const float cosine = cosf(map->uv_rotation_rad);
    const float sine = sinf(map->uv_rotation_rad);
    out[0][0] = map->uv_scale[0] * cosine;
    out[0][1] = -map->uv_scale[0] * sine;
    out[1][0] = map->uv_scale[1] * sine;
    out[1][1] = map->uv_scale[1] * cosine;
    out[2][0] = map->uv_offset[0];
    out[2][1] = map->uv_offset[1];
}

static void bind_maps(const cellar_surfaces *surfaces, const cellar_program *program,
                      const cellar_draw_material *material, uint32_t features) {
    float uv_transforms[CELLAR_SHADED_MAPS][3][2] = {0};
    GLint second_uv_maps = 0;
    for (GLuint slot = 0; slot < CELLAR_SHADED_MAPS; slot++) {
        if ((features & 1u << slot) != 0) {
            const cellar_draw_map *map = material->maps[slot];
            glActiveTexture(GL_TEXTURE0 + slot);
            cellar_gpu_texture_bind(map->texture);
            glBindSampler(slot, surfaces->samplers[map->wrap_u][map->wrap_v]);
            second_uv_maps |= map->uv_set == 1 ? 1 << slot : 0;
            write_uv_transform(map, uv_transforms[slot]);
        }
    }
    glUniform1i(program->second_uv_maps, second_uv_maps);
    glUniformMatrix3x2fv(program->uv_transforms, CELLAR_SHADED_MAPS, GL_FALSE, uv_transforms[0][0]);
}

static bool use_material(const cellar_surfaces *surfaces, const cellar_queued_call *call,
                         cellar_shader shader, uint32_t features) {
    const cellar_draw_material *material = call->material;
    const cellar_program *program = cellar_programs_use(surfaces->programs, shader, features);
    if (program == NULL) {
        return false;
    }

    glUniform4fv(program->base_color, 1, material->base_color);
    glUniform3fv(program->emissive, 1, material->emissive);
    glUniform1f(program->metallic, material->metallic);
    glUniform1f(program->roughness, material->roughness);
    glUniform1f(program->alpha_cutoff, material->alpha_cutoff);
    glUniform1f(program->normal_scale, material->normal_scale);
    glUniform1f(program->occlusion_strength, material->occlusion_strength);
    glUniform2fv(program->thresholds, 1, call->thresholds);
    bind_maps(surfaces, program, material, features);

    /* A wall or a roof with one side still keeps the sun out from behind. */
    if (material->double_sided || shader == CELLAR_SHADER_SHADOW) {
        glDisable(GL_CULL_FACE);
    } else {
        glEnable(GL_CULL_FACE);
    }
    return true;
}

/* GL 3.3 cannot start at an instance other than the first, so the pointers move instead. */
static void point_at_instances(uint32_t first_instance) {
    const GLsizei stride = sizeof(cellar_queued_instance);
    const size_t start = first_instance * sizeof(cellar_queued_instance);
    for (GLuint row = 0; row < 3; row++) {
        glVertexAttribPointer(CELLAR_LOCATION_TRANSFORM + row, 4, GL_FLOAT, GL_FALSE, stride,
                              (const void *)(start + row * sizeof(vec4)));
    }
    glVertexAttribPointer(CELLAR_LOCATION_TINT, 4, GL_UNSIGNED_BYTE, GL_TRUE, stride,
                          (const void *)(start + offsetof(cellar_queued_instance, tint)));
}

static void draw_call(const cellar_queued_call *call) {
    glBindVertexArray(call->mesh->vertex_array);
    point_at_instances(call->first_instance);
    /* What a mesh without colours reads. Drawing one that has them may undefine it. */
    glVertexAttrib4f(CELLAR_LOCATION_COLOR, 1, 1, 1, 1);
    glFrontFace(call->mirrored ? GL_CW : GL_CCW);
    glDrawElementsInstanced(GL_TRIANGLES, call->mesh->index_count, GL_UNSIGNED_SHORT, NULL,
                            (GLsizei)call->instance_count);
}

static void draw_calls(const cellar_surfaces *surfaces, const GArray *calls, cellar_shader shader,
                       uint32_t pass_features) {
    glBindBuffer(GL_ARRAY_BUFFER, surfaces->instance_buffer);
    const cellar_queued_call *last = NULL;
    for (guint i = 0; i < calls->len; i++) {
        const cellar_queued_call *call = &g_array_index(calls, cellar_queued_call, i);
        if (shader == CELLAR_SHADER_SHADOW && call->material->unlit) {
            continue;
        }

        const bool same_state = last != NULL && last->material == call->material &&
                                last->mesh->has_normals == call->mesh->has_normals &&
                                last->thresholds[0] == call->thresholds[0] &&
                                last->thresholds[1] == call->thresholds[1];
        if (!same_state &&
            !use_material(surfaces, call, shader, pass_features | features_of(call, shader))) {
            break;
        }
        draw_call(call);
        last = call;
    }
    glBindVertexArray(0);
    glDisable(GL_CULL_FACE);
}

void cellar_surfaces_draw_solid(cellar_surfaces *surfaces, uint32_t features) {
    draw_calls(surfaces, surfaces->queue.solid, CELLAR_SHADER_SURFACE, features);
}

void cellar_surfaces_draw_blended(cellar_surfaces *surfaces, uint32_t features) {
    draw_calls(surfaces, surfaces->queue.blended, CELLAR_SHADER_SURFACE, features);
}

void cellar_surfaces_draw_wires(cellar_surfaces *surfaces, uint32_t features) {
    glPolygonMode(GL_FRONT_AND_BACK, GL_LINE);
    draw_calls(surfaces, surfaces->queue.solid, CELLAR_SHADER_WIRE, features);
    draw_calls(surfaces, surfaces->queue.blended, CELLAR_SHADER_WIRE, features);
    glPolygonMode(GL_FRONT_AND_BACK, GL_FILL);
}

void cellar_surfaces_draw_casters(cellar_surfaces *surfaces) {
    draw_calls(surfaces, surfaces->queue.solid, CELLAR_SHADER_SHADOW, 0);
}

void cellar_surfaces_draw_depth(cellar_surfaces *surfaces, const cellar_view *view,
                                const cellar_draw_cell *cell, const cellar_draw_batch *batch,
                                const cellar_draw_instance *instance) {
    cellar_queue_fill_one(&surfaces->queue, view, cell, batch, instance);
    if (surfaces->queue.solid->len == 0) {
        return;
    }
    const cellar_queued_call *call = &g_array_index(surfaces->queue.solid, cellar_queued_call, 0);
    const uint32_t features = features_of(call, CELLAR_SHADER_SHADOW);
    if (!use_material(surfaces, call, CELLAR_SHADER_SHADOW, features)) {
        return;
    }

    if (!call->material->double_sided) {
        glEnable(GL_CULL_FACE);
    }
    glBindBuffer(GL_ARRAY_BUFFER, surfaces->instance_buffer);
    glBufferData(GL_ARRAY_BUFFER, sizeof(cellar_queued_instance), surfaces->queue.instances->data,
                 GL_STREAM_DRAW);
    draw_call(call);
    glBindVertexArray(0);
    glDisable(GL_CULL_FACE);
}
