/* `cellar render`: streams a world until it has settled, and writes one picture of it. */
#include "preview/command_line.h"
#include "preview/error.h"
#include "preview/framing.h"
#include "preview/render/headless.h"
#include "preview/render/request.h"
#include "preview/stage.h"
#include "preview/subject.h"

#include <epoxy/gl.h>
#include <gio/gio.h>
#include <inttypes.h>
#include <stb_image_write.h>
#include <stdio.h>

enum { CHANNELS = 3 };

/* There is no frame rate to keep: each update may take long, and the clock is a made-up one. */
static const double FRAME_S = 1.0 / 60;
static const double UPDATE_BUDGET_MS = 1000;
static const double WAIT_MS = 1000;

static void place_camera(cellar_render_request *request, const cellar_world *world) {
    const cellar_world_info info = cellar_subject_describe(world);
    cellar_shot *shot = &request->shot;
    if (!request->has_target) {
        cellar_bounds_center(&info, request->target);
    }
    if (request->has_eye) {
        cellar_camera_look_at(&shot->camera, request->target);
    } else {
        cellar_camera_frame(&shot->camera, world, request->has_target ? request->target : NULL,
                            (double)shot->width / shot->height);
    }
}

/* A picture with a coarse cell in place of a damaged one would pass for a good one, so a failed
 * load is an error. The last word on a budget is kept for a warning. */
static bool read_alerts(cellar_world *world, cellar_alert *over_budget, GError **error) {
    cellar_alert alert = CELLAR_EMPTY(cellar_alert);
    while (cellar_world_next_alert(world, &alert)) {
        if (alert.kind == CELLAR_ALERT_LOAD_FAILED) {
            g_set_error_literal(error, CELLAR_PREVIEW_ERROR, CELLAR_PREVIEW_ERROR_WORLD,
                                alert.message);
            return false;
        }
        if (alert.kind == CELLAR_ALERT_OVER_BUDGET) {
            *over_budget = alert;
        }
    }
    return true;
}

static bool settle(cellar_world *world, GError **error) {
    cellar_stats stats = CELLAR_EMPTY(cellar_stats);
    cellar_alert over_budget = CELLAR_EMPTY(cellar_alert);
    while (!stats.settled) {
        cellar_world_wait(world, WAIT_MS);
        const cellar_result result =
            cellar_world_update(world, (double)stats.frame * FRAME_S, UPDATE_BUDGET_MS);
        if (result != CELLAR_OK) {
            g_set_error(error, CELLAR_PREVIEW_ERROR, CELLAR_PREVIEW_ERROR_WORLD,
                        "streaming stopped: %s", cellar_result_text(result));
            return false;
        }
        if (!read_alerts(world, &over_budget, error)) {
            return false;
        }
        cellar_world_stats(world, &stats);
    }

    if (stats.over_budget && over_budget.message[0] != '\0') {
        cellar_command_line_warn(over_budget.message);
    }
    return true;
}

static void append_bytes(void *png, void *bytes, int count) {
    g_byte_array_append(png, bytes, (guint)count);
}

/* Writes the read framebuffer. An existing file is replaced only by a whole new one. */
static bool write_png(const char *path, int width, int height, GError **error) {
    g_autofree uint8_t *pixels = g_malloc_n((size_t)width * (size_t)height, CHANNELS);
    glPixelStorei(GL_PACK_ALIGNMENT, 1);
    glReadPixels(0, 0, width, height, GL_RGB, GL_UNSIGNED_BYTE, pixels);

    g_autoptr(GByteArray) png = g_byte_array_new();
    stbi_flip_vertically_on_write(true);
    if (!stbi_write_png_to_func(append_bytes, png, width, height, CHANNELS, pixels, 0)) {
        g_set_error(error, G_FILE_ERROR, G_FILE_ERROR_NOMEM,
                    "%s: there is no memory left to encode it; lower --size", path);
        return false;
    }
    /* Unlike g_file_set_contents(), this follows a link and never replaces a device. */
    g_autoptr(GFile) file = g_file_new_for_path(path);
    if (!g_file_replace_contents(file, (const char *)png->data, png->len, NULL, FALSE,
                                 G_FILE_CREATE_NONE, NULL, NULL, error)) {
        g_prefix_error(error, "%s cannot be written: ", path);
        return false;
    }
    return true;
}

static bool check_output_folder(const char *path, GError **error) {
    g_autofree char *folder = g_path_get_dirname(path);
    if (!g_file_test(folder, G_FILE_TEST_IS_DIR)) {
        g_set_error(error, G_FILE_ERROR, G_FILE_ERROR_NOENT,
                    "%s cannot be written: there is no folder %s; make it first", path, folder);
        return false;
    }
    return true;
}

/* The picture has no text, so what its colours mean goes to standard output. */
static void print_legend(const cellar_look *look, const cellar_world *world) {
    cellar_stats stats = CELLAR_EMPTY(cellar_stats);
    cellar_world_stats(world, &stats);
    g_autoptr(GArray) rows = cellar_overlay_legend(look->overlay, world);
    for (guint i = 0; i < rows->len; i++) {
        const cellar_legend_row *row = &g_array_index(rows, cellar_legend_row, i);
        printf("#%06x  %-14s %7" PRIu64 " cells %11" PRIu64 " triangles", row->color, row->label,
               row->cells, row->triangles);
        if (stats.splats > 0) {
            printf(" %11" PRIu64 " splats", row->splats);
        }
        printf("\n");
    }
    g_autoptr(GArray) guides = cellar_guides_legend(look->guides, world);
    for (guint i = 0; i < guides->len; i++) {
        const cellar_legend_row *row = &g_array_index(guides, cellar_legend_row, i);
        printf("#%06x  %s\n", row->color, row->label);
    }
}

static bool render(cellar_render_request *request, GError **error) {
    g_autoptr(cellar_headless) headless = cellar_headless_open(error);
    if (headless == NULL) {
        return false;
    }
    g_autoptr(cellar_renderer) renderer = cellar_renderer_new(CELLAR_QUALITY_FULL, error);
    if (renderer == NULL) {
        return false;
    }
    const cellar_stage_desc desc = {
        .path = request->cooked,
        .settings = &request->streaming.settings,
        .range_m = request->streaming.range_m,
        .layers = (const char *const *)request->streaming.layers,
        .mounts = (const char *const *)request->streaming.mounts,
        .follow = CELLAR_FOLLOW_ASKED,
        .link = cellar_stream_options_link(&request->streaming),
        .collides = (request->shot.look.guides & CELLAR_GUIDE_COLLISION) != 0,
    };
    g_autoptr(cellar_stage) stage = cellar_stage_open(&desc, error);
    if (stage == NULL) {
        return false;
    }

    request->shot.colliders = stage->colliders;
    const cellar_shot *shot = &request->shot;
    place_camera(request, stage->world);
    cellar_stage_aim(stage, shot, CELLAR_POSE_TELEPORT);
    if (!settle(stage->world, error) ||
        !cellar_renderer_draw(renderer, stage->world, shot, error) ||
        !write_png(request->output, shot->width, shot->height, error)) {
        return false;
    }
    print_legend(&shot->look, stage->world);
    return true;
}

int main(int argc, char **argv) {
    cellar_command_line_begin("cellar render");

    g_auto(cellar_render_request) request = {0};
    g_autoptr(GError) error = NULL;
    if (!cellar_render_request_parse(&request, argc, argv, &error) ||
        !cellar_check_cooked_argument(request.cooked, &error) ||
        !check_output_folder(request.output, &error) || !render(&request, &error)) {
        return cellar_command_line_fail(error);
    }
    return CELLAR_STATUS_DONE;
}
