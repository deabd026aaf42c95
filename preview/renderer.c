#include "preview/renderer.h"

#include "preview/error.h"
#include "preview/lines.h"
#include "preview/shadows.h"
#include "preview/splatter.h"
#include "preview/target.h"

#include <string.h>

enum { MIN_GL_VERSION = 33, CLIP_CONTROL_GL_VERSION = 45 };

static const struct {
    int samples;
    int cascades;
    int shadow_side_px;
    /* Hundreds of faint splats may blend in one pixel, and bytes would round each of them. */
    GLenum splat_format;
} QUALITIES[] = {
    [CELLAR_QUALITY_FULL] = {4, CELLAR_MAX_CASCADES, 2048, GL_RGBA16F},
    [CELLAR_QUALITY_FAST] = {0, 2, 1024, GL_RGBA8},
};

/* An afternoon sun in the south-west, low enough to model the ground. */
static const float TO_SUN[3] = {-0.66f, 0.58f, 0.48f};

/* The near plane comes closer for a small model, as a share of its radius. */
static const double NEAR_M = 0.05;
static const double NEAR_PER_RADIUS = 0.002;

/* Haze hides 63% over this distance, and thins by as much over this height. Both grow with a big
 * world, so that all of it can still be seen. */
static const double HAZE_DISTANCE_M = 11000;
static const double HAZE_DISTANCE_PER_RADIUS = 1.5;
static const double HAZE_HEIGHT_M = 900;
static const double HAZE_HEIGHT_PER_RELIEF = 0.6;

struct cellar_renderer {
    cellar_quality quality;
    bool has_clip_control;
    cellar_programs *programs;
    cellar_surfaces *surfaces;
    cellar_splatter *splatter;
    cellar_shadows *shadows;
    cellar_lines *lines;
    float widest_line_px;
    cellar_target target;
    GLuint uniform_buffer;
    GLuint no_vertices;
};

bool cellar_gl_is_software(void) {
    static const char *const NAMES[] = {"llvmpipe", "softpipe", "SwiftShader", "Software"};
    const char *renderer = (const char *)glGetString(GL_RENDERER);
    for (size_t i = 0; i < G_N_ELEMENTS(NAMES); i++) {
        if (renderer != NULL && strstr(renderer, NAMES[i]) != NULL) {
            return true;
        }
    }
    return false;
}

/* A forward-compatible context refuses wide lines, whatever range it names. */
static float find_widest_line_px(void) {
    GLint flags = 0;
    GLfloat range_px[2] = {1, 1};
    glGetIntegerv(GL_CONTEXT_FLAGS, &flags);
    glGetFloatv(GL_ALIASED_LINE_WIDTH_RANGE, range_px);
    return (flags & GL_CONTEXT_FLAG_FORWARD_COMPATIBLE_BIT) != 0 ? 1 : range_px[1];
}

cellar_renderer *cellar_renderer_new(cellar_quality quality, GError **error) {
    if (!epoxy_is_desktop_gl() || epoxy_gl_version() < MIN_GL_VERSION ||
        !epoxy_has_gl_extension("GL_EXT_texture_compression_s3tc")) {
        g_set_error(error, CELLAR_PREVIEW_ERROR, CELLAR_PREVIEW_ERROR_GL,
                    "the preview needs OpenGL 3.3 with S3TC textures, which %s (%s) lacks; update "
                    "the driver, or set LIBGL_ALWAYS_SOFTWARE=1",
                    (const char *)glGetString(GL_RENDERER), (const char *)glGetString(GL_VERSION));
        return NULL;
    }

    /* In software, anisotropic filtering costs more than all the rest of a picture. */
    const bool anisotropic =
        epoxy_has_gl_extension("GL_EXT_texture_filter_anisotropic") && !cellar_gl_is_software();

    cellar_renderer *renderer = g_new0(cellar_renderer, 1);
    renderer->quality = quality;
    renderer->has_clip_control = epoxy_gl_version() >= CLIP_CONTROL_GL_VERSION ||
                                 epoxy_has_gl_extension("GL_ARB_clip_control");
    renderer->programs = cellar_programs_new();
    renderer->surfaces = cellar_surfaces_new(renderer->programs, anisotropic);
    renderer->splatter = cellar_splatter_new(renderer->programs);
    renderer->shadows =
        cellar_shadows_new(QUALITIES[quality].cascades, QUALITIES[quality].shadow_side_px);
    renderer->lines = cellar_lines_new();
    renderer->widest_line_px = find_widest_line_px();
    glGenBuffers(1, &renderer->uniform_buffer);
    glGenVertexArrays(1, &renderer->no_vertices);
    return renderer;
}

void cellar_renderer_free(cellar_renderer *renderer) {
    glDeleteVertexArrays(1, &renderer->no_vertices);
    glDeleteBuffers(1, &renderer->uniform_buffer);
    cellar_target_clear(&renderer->target);
    cellar_lines_free(renderer->lines);
    cellar_shadows_free(renderer->shadows);
    cellar_splatter_free(renderer->splatter);
    cellar_surfaces_free(renderer->surfaces);
    cellar_programs_free(renderer->programs);
    g_free(renderer);
}

static double aspect_of(const cellar_shot *shot) {
    return (double)shot->width / shot->height;
}

static void describe_scene(const cellar_world *world, const cellar_shot *shot,
                           cellar_view_uniforms *out) {
    cellar_world_info info = CELLAR_EMPTY(cellar_world_info);
    cellar_world_describe(world, &info);
    const double radius_m = cellar_bounds_radius_m(&info);
    const double relief_m = info.bounds_max[1] - info.bounds_min[1];

    *out = (cellar_view_uniforms){
        .near_m = (float)fmin(NEAR_M, radius_m * NEAR_PER_RADIUS),
        .haze_per_m = (float)(1 / fmax(HAZE_DISTANCE_M, radius_m * HAZE_DISTANCE_PER_RADIUS)),
        .haze_height_m = (float)fmax(HAZE_HEIGHT_M, relief_m * HAZE_HEIGHT_PER_RELIEF),
        .eye_height_m = (float)(shot->camera.position[1] - info.bounds_min[1]),
        .fog_start_m = (float)shot->look.fog.start_m,
        .fog_strength = (float)shot->look.fog.strength,
        .picture_px = {(float)shot->width, (float)shot->height},
    };
    memcpy(out->to_sun, TO_SUN, sizeof(TO_SUN));
    glm_vec3_normalize(out->to_sun);

    const cellar_camera_axes axes = cellar_camera_get_axes(&shot->camera);
    const double half_height = cellar_camera_half_height(&shot->camera);
    for (int axis = 0; axis < 3; axis++) {
        out->ray_right[axis] = (float)(axes.right[axis] * half_height * aspect_of(shot));
        out->ray_up[axis] = (float)(axes.up[axis] * half_height);
        out->ray_forward[axis] = (float)axes.forward[axis];
    }
}

static void clear_to(uint32_t color) {
    uint8_t bytes[4];
    cellar_color_to_bytes(color, UINT8_MAX, bytes);
    glClearColor((float)bytes[0] / UINT8_MAX, (float)bytes[1] / UINT8_MAX,
                 (float)bytes[2] / UINT8_MAX, 1);
    glClearDepth(0);
    glClear(GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT);
}

static void draw_sky(const cellar_renderer *renderer, uint32_t features) {
    if (cellar_programs_use(renderer->programs, CELLAR_SHADER_SKY, features) != NULL) {
        glBindVertexArray(renderer->no_vertices);
        glDrawArrays(GL_TRIANGLES, 0, 3);
        glBindVertexArray(0);
    }
}

static void draw_marks(const cellar_renderer *renderer, const cellar_marks *marks,
                       const cellar_view *view, uint32_t features) {
    size_t count = 0;
    cellar_marks_list(marks, &count);
    if (count > 0 &&
        cellar_programs_use(renderer->programs, CELLAR_SHADER_LINES, features) != NULL) {
        cellar_lines_draw(renderer->lines, marks, view);
    }
}

/* What is solid may hide the boxes; nothing hides the guides. */
static void list_marks(const cellar_world *world, const cellar_shot *shot, cellar_marks *boxes,
                       cellar_marks *guides) {
    cellar_overlay_mark(shot->look.overlay, world, boxes);
    if ((shot->look.guides & CELLAR_GUIDE_COLLISION) != 0 && shot->colliders != NULL) {
        cellar_colliders_mark(shot->colliders, shot->camera.position, boxes, guides);
    }
    cellar_guides_mark(shot->look.guides, world, shot->camera.position, guides);
}

static void draw_passes(cellar_renderer *renderer, const cellar_world *world,
                        const cellar_shot *shot, const cellar_view *view) {
    const uint32_t depth = renderer->has_clip_control ? 0 : CELLAR_FEATURE_OWN_DEPTH;
    const uint32_t outdoors =
        shot->has_background ? 0 : CELLAR_FEATURE_FOG | CELLAR_FEATURE_SHADOWS;

    clear_to(shot->background);
    glDepthFunc(GL_GEQUAL);
    glLineWidth(CLAMP((float)shot->line_width_px, 1, renderer->widest_line_px));
    cellar_surfaces_prepare(renderer->surfaces, world, view, &shot->look);
    cellar_surfaces_draw_solid(renderer->surfaces, depth | outdoors);

    glDepthMask(GL_FALSE);
    if (!shot->has_background) {
        draw_sky(renderer, depth);
    }

    /* The picture stays opaque, or a window would show the desktop through glass. */
    glEnable(GL_BLEND);
    glBlendFuncSeparate(GL_SRC_ALPHA, GL_ONE_MINUS_SRC_ALPHA, GL_ZERO, GL_ONE);
    cellar_surfaces_draw_blended(renderer->surfaces, depth | outdoors);
    if ((shot->look.guides & CELLAR_GUIDE_WIREFRAME) != 0) {
        cellar_surfaces_draw_wires(renderer->surfaces, depth);
    }
    glDisable(GL_BLEND);

    /* Splats write no depth, so the boxes must, and come first. */
    g_autoptr(cellar_marks) boxes = cellar_marks_new();
    g_autoptr(cellar_marks) guides = cellar_marks_new();
    list_marks(world, shot, boxes, guides);
    glDepthMask(GL_TRUE);
    draw_marks(renderer, boxes, view, depth);
    glDepthMask(GL_FALSE);
    cellar_splatter_draw(renderer->splatter, view, depth | outdoors);

    glDisable(GL_DEPTH_TEST);
    draw_marks(renderer, guides, view, depth);
    if (shot->marks != NULL) {
        draw_marks(renderer, shot->marks, view, depth);
    }
    glDepthMask(GL_TRUE);
}

/* GL's usual depth range is -1 to 1, and halving it would round away what reversing depth gains.
 * Where that cannot be changed, the shaders write their own depth. */
static void set_depth_range(const cellar_renderer *renderer, GLenum range) {
    if (renderer->has_clip_control) {
        glClipControl(GL_LOWER_LEFT, range);
    }
}

static bool check_gl(const cellar_renderer *renderer, GError **error) {
    const GLenum code = glGetError();
    if (!cellar_programs_check(renderer->programs, error)) {
        return false;
    }
    if (code != GL_NO_ERROR) {
        g_set_error(error, CELLAR_PREVIEW_ERROR, CELLAR_PREVIEW_ERROR_GL,
                    "%s failed to draw (OpenGL error 0x%04x); try a smaller picture or budget",
                    (const char *)glGetString(GL_RENDERER), code);
        return false;
    }
    return true;
}

static GLenum choose_format(const cellar_renderer *renderer, const cellar_world *world) {
    cellar_stats stats = CELLAR_EMPTY(cellar_stats);
    cellar_world_stats(world, &stats);
    return stats.splats > 0 ? QUALITIES[renderer->quality].splat_format : GL_RGBA8;
}

bool cellar_renderer_draw(cellar_renderer *renderer, const cellar_world *world,
                          const cellar_shot *shot, GError **error) {
    cellar_view_uniforms uniforms;
    describe_scene(world, shot, &uniforms);
    glBindBufferBase(GL_UNIFORM_BUFFER, CELLAR_VIEW_BINDING, renderer->uniform_buffer);
    glEnable(GL_DEPTH_TEST);
    if (!shot->has_background) {
        cellar_shadows_update(renderer->shadows, renderer->surfaces, world, &shot->camera,
                              &uniforms);
    }

    const int samples = shot->has_background ? 0 : QUALITIES[renderer->quality].samples;
    if (!cellar_target_begin(&renderer->target, shot->width, shot->height, samples,
                             choose_format(renderer, world), error)) {
        return false;
    }
    cellar_view view;
    cellar_view_init_camera(&view, &shot->camera, aspect_of(shot), uniforms.near_m);
    cellar_view_send(&view, &uniforms);
    const double patience_s = shot->may_lag ? shot->patience_s : INFINITY;
    if (!cellar_splatter_prepare(renderer->splatter, world, &view, &shot->look, patience_s,
                                 error)) {
        return false;
    }

    set_depth_range(renderer, GL_ZERO_TO_ONE);
    draw_passes(renderer, world, shot, &view);
    set_depth_range(renderer, GL_NEGATIVE_ONE_TO_ONE);

    cellar_target_end(&renderer->target);
    return check_gl(renderer, error);
}

bool cellar_renderer_lags(const cellar_renderer *renderer) {
    return cellar_splatter_lags(renderer->splatter);
}

bool cellar_renderer_has_newer_order(const cellar_renderer *renderer) {
    return cellar_splatter_has_newer_order(renderer->splatter);
}
