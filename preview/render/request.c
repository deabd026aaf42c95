#include "preview/render/request.h"

#include "preview/command_line.h"
#include "preview/vector.h"

#include <string.h>

enum {
    DEFAULT_WIDTH = 1280,
    DEFAULT_HEIGHT = 720,
    /* With four samples of colour and depth, the biggest picture takes 2 GiB. */
    MAX_SIDE_PX = 8192,
    COLOR_DIGITS = 6,
};
static const double MIN_FOV_DEGREES = 0.1;
static const double MAX_FOV_DEGREES = 170;

#define OVERLAY_NAMES                                                                           \
    "one of boxes, levels, residency, memory, triangles, splats, and any of wireframe, zones, " \
    "ranges, collision"

static bool refuse(GError **error, const char *text, const char *wanted) {
    g_set_error(error, G_OPTION_ERROR, G_OPTION_ERROR_BAD_VALUE, "\"%s\" is not %s", text, wanted);
    return false;
}

static bool parse_picture_size(const char *text, cellar_shot *shot, GError **error) {
    g_auto(GStrv) sides = g_strsplit_set(text, "xX", 0);
    uint64_t width = 0;
    uint64_t height = 0;
    if (g_strv_length(sides) != 2 || !cellar_parse_count(sides[0], 1, MAX_SIDE_PX, &width, NULL) ||
        !cellar_parse_count(sides[1], 1, MAX_SIDE_PX, &height, NULL)) {
        g_autofree char *wanted =
            g_strdup_printf("a size such as 1920x1080, with sides from 1 to %d", MAX_SIDE_PX);
        return refuse(error, text, wanted);
    }
    shot->width = (int)width;
    shot->height = (int)height;
    return true;
}

static bool parse_background(const char *text, cellar_shot *shot, GError **error) {
    const char *digits = text[0] == '#' ? text + 1 : text;
    guint64 color = 0;
    if (strlen(digits) != COLOR_DIGITS ||
        !g_ascii_string_to_unsigned(digits, 16, 0, G_MAXUINT32, &color, NULL)) {
        return refuse(error, text, "a colour RRGGBB, such as 202830");
    }
    shot->has_background = true;
    shot->background = (uint32_t)color;
    return true;
}

static bool parse_overlay(const char *name, cellar_look *look, GError **error) {
    cellar_guide guide;
    if (cellar_guide_parse(name, &guide)) {
        look->guides |= guide;
        return true;
    }

    cellar_overlay overlay;
    if (!cellar_overlay_parse(name, &overlay)) {
        return refuse(error, name, "an overlay: " OVERLAY_NAMES);
    }
    if (look->overlay != CELLAR_OVERLAY_NONE && look->overlay != overlay) {
        g_set_error(error, G_OPTION_ERROR, G_OPTION_ERROR_BAD_VALUE,
                    "%s and %s both colour the cells; give one of them",
                    cellar_overlay_name(look->overlay), name);
        return false;
    }
    look->overlay = overlay;
    return true;
}

static bool parse_overlays(const char *text, cellar_look *look, GError **error) {
    if (text[0] == '\0') {
        return parse_overlay(text, look, error);
    }
    g_auto(GStrv) names = g_strsplit(text, ",", 0);
    for (char **name = names; *name != NULL; name++) {
        if (!parse_overlay(*name, look, error)) {
            return false;
        }
    }
    return true;
}

static bool parse_value(const char *name, const char *text, cellar_render_request *request,
                        GError **error) {
    cellar_shot *shot = &request->shot;
    if (g_str_has_suffix(name, "eye")) {
        request->has_eye = true;
        return cellar_parse_point(text, shot->camera.position, error);
    }
    if (g_str_has_suffix(name, "target")) {
        request->has_target = true;
        return cellar_parse_point(text, request->target, error);
    }
    if (g_str_has_suffix(name, "size")) {
        return parse_picture_size(text, shot, error);
    }
    if (g_str_has_suffix(name, "fov")) {
        return cellar_parse_number(text, MIN_FOV_DEGREES, MAX_FOV_DEGREES,
                                   &shot->camera.fov_degrees, error);
    }
    if (g_str_has_suffix(name, "background")) {
        return parse_background(text, shot, error);
    }
    return parse_overlays(text, &shot->look, error);
}

/* The entries join the streaming options' group, so that --help lists both. Its data is the
 * request's first field. */
G_STATIC_ASSERT(offsetof(cellar_render_request, streaming) == 0);

static gboolean on_value(const char *name, const char *text, gpointer request, GError **error) {
    if (!parse_value(name, text, request, error)) {
        g_prefix_error(error, "%s: ", name);
        return FALSE;
    }
    return TRUE;
}

static GOptionGroup *option_group(cellar_render_request *request) {
    const GOptionEntry entries[] = {
        {"output", 'o', 0, G_OPTION_ARG_FILENAME, &request->output, "The picture to write",
         "FILE.png"},
        {"eye", 0, 0, G_OPTION_ARG_CALLBACK, on_value,
         "Where the camera stands (default: with the whole world in view)", "X,Y,Z"},
        {"target", 0, 0, G_OPTION_ARG_CALLBACK, on_value,
         "What it looks at (default: the world's centre)", "X,Y,Z"},
        {"size", 0, 0, G_OPTION_ARG_CALLBACK, on_value, "The size in pixels (default: 1280x720)",
         "WxH"},
        {"fov", 0, 0, G_OPTION_ARG_CALLBACK, on_value, "The vertical field of view (default: 60)",
         "DEGREES"},
        {"background", 0, 0, G_OPTION_ARG_CALLBACK, on_value,
         "A flat colour, and no sky, fog, shadows or antialiasing", "RRGGBB"},
        {"overlay", 0, 0, G_OPTION_ARG_CALLBACK, on_value, "Show " OVERLAY_NAMES, "NAME,..."},
        G_OPTION_ENTRY_NULL,
    };
    GOptionGroup *group = cellar_stream_options_group(&request->streaming);
    g_option_group_add_entries(group, entries);
    return group;
}

/* NULL if the request is whole. */
static const char *find_fault(const cellar_render_request *request) {
    if (request->cooked == NULL) {
        return "it needs COOKED";
    }
    if (request->output == NULL) {
        return "it needs -o FILE.png";
    }
    g_autofree char *lower_case = g_ascii_strdown(request->output, -1);
    if (!g_str_has_suffix(lower_case, ".png")) {
        return "-o: the picture is a PNG, so its name must end in .png";
    }
    if (request->has_eye && request->has_target &&
        cellar_dvec_distance(request->shot.camera.position, request->target) == 0) {
        return "--eye and --target are the same point; move one of them";
    }
    return NULL;
}

bool cellar_render_request_parse(cellar_render_request *request, int argc, char **argv,
                                 GError **error) {
    request->shot = (cellar_shot){
        .camera = CELLAR_CAMERA_DEFAULT, .width = DEFAULT_WIDTH, .height = DEFAULT_HEIGHT};

    g_autoptr(GOptionContext) context = g_option_context_new("COOKED -o FILE.png");
    g_option_context_set_summary(
        context, "Stream a cooked world around a camera until it has settled, and draw it.");
    g_option_context_set_description(
        context, "Example:\n"
                 "  cellar render valley.cooked -o valley.png --eye 0,900,1500 --target 0,500,0\n");
    g_option_context_set_main_group(context, option_group(request));
    if (!cellar_command_line_parse(context, argc, argv, &request->cooked, error)) {
        return false;
    }

    const char *fault = find_fault(request);
    if (fault != NULL) {
        g_set_error_literal(error, G_OPTION_ERROR, G_OPTION_ERROR_FAILED, fault);
        return false;
    }
    return true;
}

void cellar_render_request_clear(cellar_render_request *request) {
    g_clear_pointer(&request->output, g_free);
    cellar_stream_options_clear(&request->streaming);
}
