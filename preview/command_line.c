#include "preview/command_line.h"

#include <locale.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

void cellar_command_line_begin(const char *name) {
    g_set_prgname(name);
    /* Only the character set follows the user's locale: numbers must read the same everywhere. */
    setlocale(LC_CTYPE, "");
    /* A closed pipe or a file size limit is an error to report, not a reason to die. */
    signal(SIGPIPE, SIG_IGN);
    signal(SIGXFSZ, SIG_IGN);
}

bool cellar_command_line_parse(GOptionContext *context, int argc, char **argv,
                               const char **argument, GError **error) {
    if (!g_option_context_parse(context, &argc, &argv, error)) {
        return false;
    }

    *argument = NULL;
    for (int i = 1; i < argc; i++) {
        /* GLib leaves the mark that ends the options in place when an argument needs it. */
        if (strcmp(argv[i], "--") == 0) {
            continue;
        }
        if (*argument != NULL) {
            g_set_error(error, G_OPTION_ERROR, G_OPTION_ERROR_FAILED,
                        "\"%s\" is one argument too many", argv[i]);
            return false;
        }
        *argument = argv[i];
    }
    return true;
}

static void print_labelled(const char *label, const char *color, const char *message) {
    const char *no_color = g_getenv("NO_COLOR");
    if (isatty(STDERR_FILENO) && (no_color == NULL || no_color[0] == '\0')) {
        fprintf(stderr, "\033[1;%sm%s:\033[0m %s\n", color, label, message);
    } else {
        fprintf(stderr, "%s: %s\n", label, message);
    }
}

cellar_status_code cellar_command_line_fail(const GError *error) {
    if (error->domain == G_OPTION_ERROR) {
        fprintf(stderr, "%s: %s\nSee `%s --help`.\n", g_get_prgname(), error->message,
                g_get_prgname());
        return CELLAR_STATUS_USAGE;
    }
    print_labelled("error", "31", error->message);
    return CELLAR_STATUS_FAILED;
}

void cellar_command_line_warn(const char *message) {
    print_labelled("warning", "33", message);
}
