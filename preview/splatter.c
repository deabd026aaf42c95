#include "preview/splatter.h"

#include "preview/error.h"
#include "preview/splat_order.h"
#include "preview/vector.h"

#include <inttypes.h>

/* An ellipse is the two outputs of shaders/project.vert.glsl. */
enum { ELLIPSE_TEXELS = 2, ELLIPSE_BYTES = ELLIPSE_TEXELS * 4 * sizeof(uint32_t) };

/* Keeps the ellipses' buffer under 2 GiB, whatever the driver claims. */
static const uint64_t MAX_SPLATS = INT32_MAX / ELLIPSE_BYTES;

/* A software renderer holds all the vertices of a call at once. */
enum { SPLATS_PER_CALL = 1 << 16 };

/* The inputs of shaders/project.vert.glsl, in the order of their locations. */
static const struct {
    uint32_t band;
    GLint words;
    size_t first_word;
} INPUTS[] = {{0, 4, 0}, {0, 1, 4}, {1, 3, 0}, {2, 4, 0}, {3, 3, 0}, {3, 3, 3}};

/* A buffer that a shader reads as a texture. */
typedef struct table {
    GLuint buffer;
    GLuint texture;
} table;

struct cellar_splatter {
    cellar_programs *programs;
    cellar_splat_sorter *sorter;
    cellar_splat_order *sorting; /* NULL when none is. */
    cellar_splat_order *order;   /* The one in `numbers`; NULL with no splats. */
    cellar_splat_scene *scene;   /* The latest that the order can draw. */
    bool lags;
    uint64_t max_splats;
    uint64_t ellipse_capacity;
    table numbers;
    table ellipses;
    GLuint records;
    GLuint no_vertices;
};

static table make_table(void) {
    table made;
    glGenBuffers(1, &made.buffer);
    glGenTextures(1, &made.texture);
    return made;
}

static void delete_table(const table *deleted) {
    glDeleteTextures(1, &deleted->texture);
    glDeleteBuffers(1, &deleted->buffer);
}

static void bind_table(const table *bound, GLenum format, GLuint unit) {
    glActiveTexture(GL_TEXTURE0 + unit);
    glBindTexture(GL_TEXTURE_BUFFER, bound->texture);
    glTexBuffer(GL_TEXTURE_BUFFER, format, bound->buffer);
}

cellar_splatter *cellar_splatter_new(cellar_programs *programs) {
    GLint max_texels = 0;
    glGetIntegerv(GL_MAX_TEXTURE_BUFFER_SIZE, &max_texels);

    cellar_splatter *splatter = g_new0(cellar_splatter, 1);
    splatter->programs = programs;
    splatter->sorter = cellar_splat_sorter_new();
    splatter->max_splats = MIN((uint64_t)max_texels / ELLIPSE_TEXELS, MAX_SPLATS);
    splatter->numbers = make_table();
    splatter->ellipses = make_table();
    glGenVertexArrays(1, &splatter->records);
    glGenVertexArrays(1, &splatter->no_vertices);
    return splatter;
}

static void drop_order(cellar_splatter *splatter) {
    g_clear_pointer(&splatter->order, cellar_splat_order_free);
    g_clear_pointer(&splatter->scene, cellar_splat_scene_unref);
}

void cellar_splatter_free(cellar_splatter *splatter) {
    cellar_splat_sorter_free(splatter->sorter);
    g_clear_pointer(&splatter->sorting, cellar_splat_order_free);
    drop_order(splatter);
    delete_table(&splatter->numbers);
    delete_table(&splatter->ellipses);
    glDeleteVertexArrays(1, &splatter->records);
    glDeleteVertexArrays(1, &splatter->no_vertices);
    g_free(splatter);
}

/* With room to spare, so that it is not made anew with every cut. */
static void fit_ellipses(cellar_splatter *splatter, uint64_t count) {
    if (count <= splatter->ellipse_capacity && count > splatter->ellipse_capacity / 4) {
        return;
    }
    splatter->ellipse_capacity = MIN(count + count / 4, splatter->max_splats);
    glBindBuffer(GL_TEXTURE_BUFFER, splatter->ellipses.buffer);
    glBufferData(GL_TEXTURE_BUFFER, (GLsizeiptr)(splatter->ellipse_capacity * ELLIPSE_BYTES), NULL,
                 GL_DYNAMIC_COPY);
}

static void take_order(cellar_splatter *splatter, uint64_t timeout_us) {
    const uint32_t *numbers = cellar_splat_sorter_take(splatter->sorter, timeout_us);
    if (numbers == NULL) {
        return;
    }
    drop_order(splatter);
    splatter->order = g_steal_pointer(&splatter->sorting);
    splatter->scene = cellar_splat_scene_ref(splatter->order->scene);

    const uint64_t count = splatter->scene->splat_count;
    fit_ellipses(splatter, count);
    glBindBuffer(GL_TEXTURE_BUFFER, splatter->numbers.buffer);
    glBufferData(GL_TEXTURE_BUFFER, (GLsizeiptr)(count * sizeof(*numbers)), numbers,
                 GL_STREAM_DRAW);
}

static bool has_order_for(const cellar_splatter *splatter, const cellar_splat_scene *scene,
                          const cellar_view *view) {
    return splatter->order != NULL && cellar_splat_order_suits(splatter->order, scene, view);
}

static void sort_patiently(cellar_splatter *splatter, cellar_splat_scene *scene,
                           const cellar_view *view, double patience_s) {
    const gint64 start_us = g_get_monotonic_time();
    while (!has_order_for(splatter, scene, view)) {
        if (splatter->sorting == NULL) {
            splatter->sorting = cellar_splat_order_new(scene, view);
            cellar_splat_sorter_start(splatter->sorter, splatter->sorting);
        }
        const double waited_us = (double)(g_get_monotonic_time() - start_us);
        const double left_us = patience_s * G_USEC_PER_SEC - waited_us;
        if (left_us <= 0) {
            return;
        }
        take_order(splatter, (uint64_t)fmin(left_us, G_USEC_PER_SEC));
    }
}

bool cellar_splatter_prepare(cellar_splatter *splatter, const cellar_world *world,
                             const cellar_view *view, const cellar_look *look, double patience_s,
                             GError **error) {
    g_autoptr(cellar_splat_scene) scene = cellar_splat_scene_new(world, look);
    if (scene->splat_count > splatter->max_splats) {
        g_set_error(error, CELLAR_PREVIEW_ERROR, CELLAR_PREVIEW_ERROR_GL,
                    "%s can draw %" PRIu64 " splats at once, and not %" PRIu64
                    "; lower the splat budget, or choose a coarser level",
                    (const char *)glGetString(GL_RENDERER), splatter->max_splats,
                    scene->splat_count);
        return false;
    }

    take_order(splatter, 0);
    if (scene->splat_count == 0) {
        drop_order(splatter);
        splatter->lags = false;
        return true;
    }
    sort_patiently(splatter, scene, view, patience_s);
    splatter->lags = !has_order_for(splatter, scene, view);

    /* A drag, a fade or a tint need not wait for the order. */
    if (splatter->order != NULL && cellar_splat_scenes_match(splatter->order->scene, scene)) {
        cellar_splat_scene_unref(splatter->scene);
        splatter->scene = g_steal_pointer(&scene);
    }
    return true;
}

bool cellar_splatter_lags(const cellar_splatter *splatter) {
    return splatter->lags;
}

bool cellar_splatter_has_newer_order(const cellar_splatter *splatter) {
    return splatter->lags && cellar_splat_sorter_is_done(splatter->sorter);
}

static void point_at_records(const cellar_placed_piece *placed) {
    for (GLuint location = 0; location < G_N_ELEMENTS(INPUTS); location++) {
        const uint32_t band = INPUTS[location].band;
        if (band > placed->degree) {
            glDisableVertexAttribArray(location);
            continue;
        }
        const cellar_gpu_splats *source = band == 0 ? placed->piece : placed->bands[band - 1];
        glBindBuffer(GL_ARRAY_BUFFER, source->buffer);
        glEnableVertexAttribArray(location);
        glVertexAttribIPointer(location, INPUTS[location].words, GL_UNSIGNED_INT,
                               (GLsizei)source->upload.stride,
                               (const void *)(INPUTS[location].first_word * sizeof(uint32_t)));
    }
}

/* In the order of the constants of shaders/project.vert.glsl. */
static void send_piece(const cellar_program *program, const cellar_placed_piece *placed,
                       const double eye[3]) {
    struct {
        float from_steps[12];
        vec4 scales;
        vec4 color_min;
        vec4 color_step;
        vec4 tint;
    } values;
    const cellar_splat_upload *upload = &placed->piece->upload;
    double from_steps[12];
    cellar_placed_piece_from_steps(placed, eye, from_steps);
    for (size_t i = 0; i < G_N_ELEMENTS(from_steps); i++) {
        values.from_steps[i] = (float)from_steps[i];
    }
    glm_vec4_copy((vec4){upload->log_scale_min, upload->log_scale_step, upload->position_step, 0},
                  values.scales);
    glm_vec4((float *)upload->color_min, (float)upload->opaque_code, values.color_min);
    glm_vec4((float *)upload->color_step, upload->antialiased, values.color_step);
    for (int channel = 0; channel < 4; channel++) {
        values.tint[channel] = (float)placed->tint[channel] / UINT8_MAX;
    }
    glUniform4fv(program->piece, sizeof(values) / sizeof(vec4), (const float *)&values);
    glUniform2fv(program->thresholds, 1, placed->thresholds);
}

static void project_piece(const cellar_splatter *splatter, const cellar_placed_piece *placed,
                          const cellar_view *view, uint32_t features) {
    for (uint32_t band = 0; band < placed->degree; band++) {
        features |= CELLAR_FEATURE_BAND_1 << band;
    }
    const cellar_program *program =
        cellar_programs_use(splatter->programs, CELLAR_SHADER_PROJECT, features);
    if (program == NULL) {
        return;
    }
    send_piece(program, placed, view->eye);
    point_at_records(placed);

    const uint32_t count = placed->piece->upload.splat_count;
    glBindBufferRange(GL_TRANSFORM_FEEDBACK_BUFFER, 0, splatter->ellipses.buffer,
                      (GLintptr)(placed->first * ELLIPSE_BYTES), (GLsizeiptr)count * ELLIPSE_BYTES);
    glBeginTransformFeedback(GL_POINTS);
    glDrawArrays(GL_POINTS, 0, (GLsizei)count);
    glEndTransformFeedback();
}

/* A piece that has come into view since the order was sorted. */
typedef struct newcomer {
    uint32_t start;
    uint32_t count;
    double distance_m;
} newcomer;

static int compare_far_to_near(gconstpointer first, gconstpointer second) {
    const double a = ((const newcomer *)first)->distance_m;
    const double b = ((const newcomer *)second)->distance_m;
    return (a < b) - (a > b);
}

/* Returns the newcomers, from far to near. */
static GArray *project_scene(const cellar_splatter *splatter, const cellar_view *view,
                             uint32_t features) {
    GArray *newcomers = g_array_new(FALSE, FALSE, sizeof(newcomer));
    glEnable(GL_RASTERIZER_DISCARD);
    glBindVertexArray(splatter->records);
    for (uint32_t i = 0; i < splatter->scene->piece_count; i++) {
        const cellar_placed_piece *placed = &splatter->scene->pieces[i];
        const cellar_piece_order *sorted = &splatter->order->pieces[i];
        if (!sorted->is_in_view) {
            if (!cellar_placed_piece_is_seen(placed, view)) {
                continue;
            }
            const cellar_outline box = cellar_placed_piece_outline(placed, 0);
            const newcomer added = {sorted->start, placed->piece->upload.splat_count,
                                    cellar_dvec_distance(box.center, view->eye)};
            g_array_append_val(newcomers, added);
        }
        project_piece(splatter, placed, view, features);
    }
    glBindBufferBase(GL_TRANSFORM_FEEDBACK_BUFFER, 0, 0);
    glDisable(GL_RASTERIZER_DISCARD);
    g_array_sort(newcomers, compare_far_to_near);
    return newcomers;
}

static bool has_fades(const cellar_splat_scene *scene) {
    for (uint32_t i = 0; i < scene->piece_count; i++) {
        if (scene->pieces[i].thresholds[0] > 0 || scene->pieces[i].thresholds[1] < 1) {
            return true;
        }
    }
    return false;
}

static void draw_ellipses(uint32_t start, uint32_t count) {
    for (uint32_t done = 0; done < count; done += SPLATS_PER_CALL) {
        glDrawArrays(GL_TRIANGLES, (GLint)(3 * (start + done)),
                     (GLsizei)(3 * MIN(count - done, SPLATS_PER_CALL)));
    }
}

void cellar_splatter_draw(cellar_splatter *splatter, const cellar_view *view, uint32_t features) {
    if (splatter->order == NULL) {
        return;
    }
    g_autoptr(GArray) newcomers = project_scene(splatter, view, features & CELLAR_FEATURE_FOG);

    features &= CELLAR_FEATURE_OWN_DEPTH;
    features |= has_fades(splatter->scene) ? CELLAR_FEATURE_FADE : 0;
    if (cellar_programs_use(splatter->programs, CELLAR_SHADER_SPLAT, features) != NULL) {
        bind_table(&splatter->numbers, GL_R32UI, CELLAR_NUMBERS_UNIT);
        bind_table(&splatter->ellipses, GL_RGBA32UI, CELLAR_ELLIPSES_UNIT);
        glBindVertexArray(splatter->no_vertices);
        glEnable(GL_BLEND);
        glBlendFuncSeparate(GL_ONE, GL_ONE_MINUS_SRC_ALPHA, GL_ZERO, GL_ONE);
        for (guint i = 0; i < newcomers->len; i++) {
            const newcomer *drawn = &g_array_index(newcomers, newcomer, i);
            draw_ellipses(drawn->start, drawn->count);
        }
        draw_ellipses(0, splatter->order->in_view_count);
        glDisable(GL_BLEND);
    }
    glBindVertexArray(0);
}
