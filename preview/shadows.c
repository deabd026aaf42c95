#include "preview/shadows.h"

#include "preview/vector.h"

#include <string.h>

/* The first map's radius for a camera on the ground, and in clearances for one in the air. */
static const double WALKING_RADIUS_M = 32;
static const double RADIUS_PER_CLEARANCE = 2;
static const double CASCADE_GROWTH = 4;
/* How far ahead of the camera a map is centred, and how far it may lag, in radii. */
static const double LEAD = 0.7;
static const double MAX_LAG = 0.15;
/* A map of the whole world is this much wider than it, since shadows fade at the rim. */
static const double WHOLE_WORLD_MARGIN = 1.15;
/* Pushes steep surfaces back, so that they do not shadow themselves. */
static const float SLOPE_BIAS = 2.5f;
static const float CONSTANT_BIAS = 4;

typedef struct cascade {
    double center[3];
    double radius_m; /* 0 while its map holds nothing. */
    uint64_t cut_hash;
} cascade;

struct cellar_shadows {
    GLuint maps;
    GLuint framebuffer;
    int side_px;
    int cascade_count;
    cascade cascades[CELLAR_MAX_CASCADES];
};

cellar_shadows *cellar_shadows_new(int cascade_count, int side_px) {
    cellar_shadows *shadows = g_new0(cellar_shadows, 1);
    shadows->cascade_count = cascade_count;
    shadows->side_px = side_px;

    glGenTextures(1, &shadows->maps);
    glBindTexture(GL_TEXTURE_2D_ARRAY, shadows->maps);
    glTexImage3D(GL_TEXTURE_2D_ARRAY, 0, GL_DEPTH_COMPONENT16, side_px, side_px, cascade_count, 0,
                 GL_DEPTH_COMPONENT, GL_UNSIGNED_SHORT, NULL);
    glTexParameteri(GL_TEXTURE_2D_ARRAY, GL_TEXTURE_MIN_FILTER, GL_LINEAR);
    glTexParameteri(GL_TEXTURE_2D_ARRAY, GL_TEXTURE_WRAP_S, GL_CLAMP_TO_EDGE);
    glTexParameteri(GL_TEXTURE_2D_ARRAY, GL_TEXTURE_WRAP_T, GL_CLAMP_TO_EDGE);
    glTexParameteri(GL_TEXTURE_2D_ARRAY, GL_TEXTURE_COMPARE_MODE, GL_COMPARE_REF_TO_TEXTURE);

    glGenFramebuffers(1, &shadows->framebuffer);
    glBindFramebuffer(GL_FRAMEBUFFER, shadows->framebuffer);
    glDrawBuffer(GL_NONE);
    glReadBuffer(GL_NONE);
    return shadows;
}

void cellar_shadows_free(cellar_shadows *shadows) {
    glDeleteFramebuffers(1, &shadows->framebuffer);
    glDeleteTextures(1, &shadows->maps);
    g_free(shadows);
}

/* The draw list's revision would not do: it changes in each frame of a fade, which casts nothing.
 */
static uint64_t hash_cut(const cellar_world *world, uint32_t generation) {
    static const uint64_t MIXER = 0x9e3779b97f4a7c15;
    const cellar_draws *draws = cellar_world_draws(world);
    uint64_t hash = generation;
    for (uint32_t i = 0; i < draws->cell_count; i++) {
        hash = hash * MIXER + CELLAR_AT(cellar_draw_cell, draws->cells, draws->cell_stride, i)->id;
    }
    return hash;
}

/* Radii are powers of two, so that they seldom change. Returns how many maps are needed. */
static int plan_cascades(const cellar_world *world, const cellar_camera *camera, int limit,
                         cascade *out) {
    cellar_world_info info = CELLAR_EMPTY(cellar_world_info);
    cellar_world_describe(world, &info);
    const double world_radius_m = cellar_bounds_radius_m(&info);
    const double clearance_m = cellar_camera_clearance_m(camera, world);
    const double least_m = fmin(WALKING_RADIUS_M, world_radius_m / 2);
    const cellar_camera_axes axes = cellar_camera_get_axes(camera);
    const uint64_t cut_hash = hash_cut(world, info.generation);

    double radius_m = exp2(round(log2(fmax(least_m, clearance_m * RADIUS_PER_CLEARANCE))));
    for (int i = 0; i < limit; i++) {
        out[i].cut_hash = cut_hash;
        if (radius_m >= world_radius_m) {
            out[i].radius_m = world_radius_m * WHOLE_WORLD_MARGIN;
            cellar_bounds_center(&info, out[i].center);
            return i + 1;
        }
        out[i].radius_m = radius_m;
        memcpy(out[i].center, camera->position, sizeof(out[i].center));
        cellar_dvec_advance(out[i].center, axes.forward, radius_m * LEAD);
        radius_m *= CASCADE_GROWTH;
    }
    return limit;
}

static bool still_serves(const cascade *held, const cascade *wanted) {
    return held->radius_m == wanted->radius_m && held->cut_hash == wanted->cut_hash &&
           cellar_dvec_distance(held->center, wanted->center) < MAX_LAG * held->radius_m;
}

/* The map's axes in the world: two across the light, and one along it. */
static void light_axes(vec3 to_sun, double out[3][3]) {
    mat3 axes;
    glm_vec3_negate_to(to_sun, axes[2]);
    glm_vec3_crossn(axes[2], GLM_YUP, axes[0]);
    glm_vec3_crossn(axes[0], axes[2], axes[1]);
    for (int row = 0; row < 3; row++) {
        for (int axis = 0; axis < 3; axis++) {
            out[row][axis] = axes[row][axis];
        }
    }
}

static double texel_m(const cellar_shadows *shadows, const cascade *map) {
    return 2 * map->radius_m / shadows->side_px;
}

/* The centre moves by whole texels, or the edges of shadows would crawl as the camera flies. */
static void project(const cellar_shadows *shadows, const cascade *map, const double eye[3],
                    vec3 to_sun, mat4 out) {
    double axes[3][3];
    light_axes(to_sun, axes);
    const double step_m = texel_m(shadows, map);

    glm_mat4_identity(out);
    for (int row = 0; row < 3; row++) {
        const double center = round(cellar_dvec_dot(axes[row], map->center) / step_m) * step_m;
        for (int axis = 0; axis < 3; axis++) {
            out[axis][row] = (float)(axes[row][axis] / map->radius_m);
        }
        out[3][row] = (float)((cellar_dvec_dot(axes[row], eye) - center) / map->radius_m);
    }
}

static void draw_map(const cellar_shadows *shadows, int index, cellar_surfaces *surfaces) {
    glBindFramebuffer(GL_FRAMEBUFFER, shadows->framebuffer);
    glFramebufferTextureLayer(GL_FRAMEBUFFER, GL_DEPTH_ATTACHMENT, shadows->maps, 0, index);
    glViewport(0, 0, shadows->side_px, shadows->side_px);
    glClearDepth(1);
    glClear(GL_DEPTH_BUFFER_BIT);

    /* Clamping lets a mountain far toward the sun cast its shadow into the map. */
    glEnable(GL_DEPTH_CLAMP);
    glEnable(GL_POLYGON_OFFSET_FILL);
    glPolygonOffset(SLOPE_BIAS, CONSTANT_BIAS);
    glDepthFunc(GL_LESS);
    cellar_surfaces_draw_casters(surfaces);
    glDisable(GL_POLYGON_OFFSET_FILL);
    glDisable(GL_DEPTH_CLAMP);
}

void cellar_shadows_update(cellar_shadows *shadows, cellar_surfaces *surfaces,
                           const cellar_world *world, const cellar_camera *camera,
                           cellar_view_uniforms *uniforms) {
    cascade wanted[CELLAR_MAX_CASCADES];
    uniforms->cascade_count = plan_cascades(world, camera, shadows->cascade_count, wanted);

    for (int i = 0; i < uniforms->cascade_count; i++) {
        cascade *map = &shadows->cascades[i];
        const bool stale = !still_serves(map, &wanted[i]);
        if (stale) {
            *map = wanted[i];
        }
        project(shadows, map, camera->position, uniforms->to_sun, uniforms->cascade_from_eye[i]);
        uniforms->cascade_texel_m[i] = (float)texel_m(shadows, map);

        if (stale) {
            cellar_view view;
            cellar_view_init(&view, camera->position, uniforms->cascade_from_eye[i]);
            view.smallest_m = uniforms->cascade_texel_m[i];
            cellar_view_send(&view, uniforms);
            cellar_surfaces_prepare(surfaces, world, &view, NULL);
            draw_map(shadows, i, surfaces);
        }
    }
    glActiveTexture(GL_TEXTURE0 + CELLAR_SHADOW_UNIT);
    glBindTexture(GL_TEXTURE_2D_ARRAY, shadows->maps);
}
