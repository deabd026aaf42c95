/* `cellar edit`: reads the command line and runs the application. */
#include "editor/application.h"
#include "preview/command_line.h"

static bool parse(int argc, char **argv, cellar_stream_options *options, const char **path,
                  GError **error) {
    g_autoptr(GOptionContext) context = g_option_context_new("[SOURCE_OR_COOKED]");
    g_option_context_set_summary(context,
                                 "Open the editor: cook a world if need be, and fly through it.");
    g_option_context_set_description(context, "Example:\n  cellar edit valley --memory 256M\n");
    g_option_context_set_main_group(context, cellar_stream_options_group(options));
    return cellar_command_line_parse(context, argc, argv, path, error);
}

static bool check_exists(const char *path, GError **error) {
    if (path != NULL && !g_file_test(path, G_FILE_TEST_EXISTS)) {
        g_set_error(error, G_FILE_ERROR, G_FILE_ERROR_NOENT,
                    "%s: there is no such file or folder; give a world, a model or a cooked folder",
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
    return true;
}

int main(int argc, char **argv) {
    cellar_command_line_begin("cellar edit");

    g_auto(cellar_stream_options) options = {0};
    g_autoptr(GError) error = NULL;
    const char *path = NULL;
    if (!parse(argc, argv, &options, &path, &error) || !check_exists(path, &error) ||
        !open_display(&error)) {
        return cellar_command_line_fail(error);
    }

    g_set_application_name("Cellar");
    g_autoptr(CellarApplication) application = cellar_application_new(path, &options);
    return g_application_run(G_APPLICATION(application), 0, NULL);
}
