/* `cellar edit`: reads the command line and runs the application. */
#include "editor/application.h"
#include "preview/command_line.h"

#include <locale.h>

typedef struct request {
    cellar_stream_options options;
    const char *path;
    CellarGame *game;
    bool has_start;
    cellar_camera start;
} request;

static bool read_start(const char *eye, const char *target, request *out, GError **error) {
    if ((eye == NULL) != (target == NULL)) {
        g_set_error_literal(error, G_OPTION_ERROR, G_OPTION_ERROR_BAD_VALUE,
                            "--eye and --target go together");
        return false;
    }
    out->has_start = eye != NULL;
    if (!out->has_start) {
        return true;
    }

    double point[3];
    out->start = CELLAR_CAMERA_DEFAULT;
    if (!cellar_parse_point(eye, out->start.position, error) ||
        !cellar_parse_point(target, point, error)) {
        return false;
    }
    cellar_camera_look_at(&out->start, point);
    return true;
}

/* It connects once the main loop runs. */
static bool read_game(const char *address, request *out, GError **error) {
    if (address == NULL) {
        return true;
    }
    g_autoptr(GError) cause = NULL;
    out->game = cellar_game_new(address, out->options.token, &cause);
    if (out->game == NULL) {
        g_set_error(error, G_OPTION_ERROR, G_OPTION_ERROR_BAD_VALUE, "--attach: %s",
                    cause->message);
        return false;
    }
    cellar_game_set_followed(out->game, !out->has_start);
    return true;
}

static bool parse(int argc, char **argv, request *out, GError **error) {
    g_autofree char *eye = NULL;
    g_autofree char *target = NULL;
    g_autofree char *address = NULL;
    const GOptionEntry entries[] = {
        {"attach", 0, 0, G_OPTION_ARG_STRING, &address,
         "Watch the game whose debug port is there; --token-file holds its token", "HOST:PORT"},
        {"eye", 0, 0, G_OPTION_ARG_STRING, &eye,
         "Where the camera starts (default: with the whole world in view)", "X,Y,Z"},
        {"target", 0, 0, G_OPTION_ARG_STRING, &target, "What it looks at from there", "X,Y,Z"},
        G_OPTION_ENTRY_NULL,
    };
    g_autoptr(GOptionContext) context = g_option_context_new("[SOURCE_OR_COOKED]");
    g_option_context_set_summary(context,
                                 "Open the editor: cook a world if need be, and fly through it.");
    g_option_context_set_description(context, "Example:\n  cellar edit valley --memory 256M\n"
                                              "  cellar edit --attach 127.0.0.1:7846\n");
    g_option_context_set_main_group(context, cellar_stream_options_group(&out->options));
    g_option_context_add_main_entries(context, entries, NULL);
    return cellar_command_line_parse(context, argc, argv, &out->path, error) &&
           read_start(eye, target, out, error) && read_game(address, out, error);
}

static bool check_exists(const char *path, GError **error) {
    if (path != NULL && !cellar_path_is_link(path) && !g_file_test(path, G_FILE_TEST_EXISTS)) {
        g_set_error(error, G_FILE_ERROR, G_FILE_ERROR_NOENT,
                    "%s: there is no such file or folder; give a world, a model, a capture or a "
                    "cooked folder",
                    path);
        return false;
    }
    return true;
}

static bool open_display(GError **error) {
    if (!gtk_init_check()) {
        g_set_error_literal(error, G_IO_ERROR, G_IO_ERROR_NOT_CONNECTED,
                            "there is no display to open the editor on; `cellar render` draws a "
                            "picture without one");
        return false;
    }
    /* GTK has taken up the whole of the user's locale, but numbers must read as in the files. */
    setlocale(LC_NUMERIC, "C");
    return true;
}

static void clear_request(request *self) {
    g_clear_object(&self->game);
    cellar_stream_options_clear(&self->options);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(request, clear_request)

int main(int argc, char **argv) {
    cellar_command_line_begin("cellar edit");

    g_auto(request) asked = {0};
    g_autoptr(GError) error = NULL;
    if (!parse(argc, argv, &asked, &error) || !check_exists(asked.path, &error) ||
        !open_display(&error)) {
        return cellar_command_line_fail(error);
    }

    g_set_application_name("Cellar");
    g_autoptr(CellarApplication) application =
        cellar_application_new(asked.path, &asked.options, asked.has_start ? &asked.start : NULL);
    cellar_application_take_game(application, g_steal_pointer(&asked.game));
    return g_application_run(G_APPLICATION(application), 0, NULL);
}
