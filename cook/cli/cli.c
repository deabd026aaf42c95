#include "cook/cli/cli.h"

#include "cook/world/suggest.h"

#include <stdio.h>
#include <string.h>
#include <unistd.h>

/* Enough for a millimetre at the limit of the coordinates, without a double's noise digits. */
enum { JSON_DIGITS = 13 };

static void drop_end_of_options_mark(int *argc, char **argv) {
    for (int i = 1; i < *argc; i++) {
        if (strcmp(argv[i], "--") == 0) {
            memmove(&argv[i], &argv[i + 1], (size_t)(*argc - i) * sizeof(*argv));
            (*argc)--;
            return;
        }
    }
}

/* GLib has no way to list a context's options but its help. */
static GStrv list_options(GOptionContext *context) {
    g_autofree char *help = g_option_context_get_help(context, TRUE, NULL);
    g_auto(GStrv) words = g_strsplit_set(help, " =\n", -1);
    g_autoptr(GStrvBuilder) options = g_strv_builder_new();
    for (char **word = words; *word != NULL; word++) {
        if (g_regex_match_simple("^--[a-z-]+$", *word, 0, 0)) {
            g_strv_builder_add(options, *word);
        }
    }
    return g_strv_builder_end(options);
}

/* The message ends with the option as it was typed. */
static char *suggest_option(GOptionContext *context, const GError *error) {
    const char *typed = strstr(error->message, " -");
    if (error->code != G_OPTION_ERROR_UNKNOWN_OPTION || typed == NULL) {
        return g_strdup("");
    }
    typed++;
    g_autofree char *name = g_strndup(typed, strcspn(typed, "="));
    g_auto(GStrv) options = list_options(context);
    return cellar_suggest_phrase(name, (const char *const *)options);
}

bool cellar_cli_parse(const cellar_cli_usage *usage, int *argc, char ***argv) {
    g_autofree char *program = g_strconcat("cellar ", usage->command, NULL);
    g_autofree char *example = g_strconcat("Example:\n  ", usage->example, "\n", NULL);
    g_set_prgname(program);

    g_autoptr(GOptionContext) context = g_option_context_new(usage->arguments);
    g_option_context_set_summary(context, usage->summary);
    g_option_context_set_description(context, example);
    if (usage->group != NULL) {
        g_option_context_set_main_group(context, usage->group);
    }
    if (usage->options != NULL) {
        g_option_context_add_main_entries(context, usage->options, NULL);
    }

    g_autoptr(GError) error = NULL;
    if (!g_option_context_parse(context, argc, argv, &error)) {
        g_autofree char *suggestion = suggest_option(context, error);
        cellar_cli_usage_error(usage->command, "%s%s", error->message, suggestion);
        return false;
    }
    drop_end_of_options_mark(argc, *argv);

    const int count = *argc - 1;
    if (count < usage->min_arguments) {
        cellar_cli_usage_error(usage->command, "it needs %s", usage->arguments);
        return false;
    }
    if (count > usage->max_arguments) {
        cellar_cli_usage_error(usage->command, "\"%s\" is one argument too many",
                               (*argv)[usage->max_arguments + 1]);
        return false;
    }
    return true;
}

int cellar_cli_usage_error(const char *command, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *message = g_strdup_vprintf(format, arguments);
    va_end(arguments);

    g_autofree char *program = g_strjoin(" ", "cellar", command, NULL);
    fprintf(stderr, "%s: %s\nSee `%s --help`.\n", program, message, program);
    return CELLAR_EXIT_USAGE;
}

static void print_labelled(const char *label, const char *colour, const char *message) {
    const char *no_colour = g_getenv("NO_COLOR");
    if (isatty(STDERR_FILENO) && (no_colour == NULL || no_colour[0] == '\0')) {
        fprintf(stderr, "\033[1;%sm%s:\033[0m %s\n", colour, label, message);
    } else {
        fprintf(stderr, "%s: %s\n", label, message);
    }
}

void cellar_cli_print_error(const char *message) {
    print_labelled("error", "31", message);
}

void cellar_cli_print_warning(const char *message) {
    print_labelled("warning", "33", message);
}

int cellar_cli_fail(const GError *error, bool json) {
    g_autofree char *message = g_strchomp(g_strdup(error->message));
    g_auto(GStrv) lines = g_strsplit(message, "\n", -1);
    for (char **line = lines; *line != NULL; line++) {
        cellar_cli_print_error(*line);
    }
    if (json) {
        cellar_cli_print_json(
            json_pack("{s:b, s:o}", "ok", 0, "errors", cellar_cli_json_lines(lines)));
    }
    return CELLAR_EXIT_FAILED;
}

json_t *cellar_cli_json_text(const char *text) {
    g_autofree char *valid = g_utf8_make_valid(text, -1);
    return json_string(valid);
}

json_t *cellar_cli_json_lines(char *const *lines) {
    json_t *array = json_array();
    for (; lines != NULL && *lines != NULL; lines++) {
        json_array_append_new(array, cellar_cli_json_text(*lines));
    }
    return array;
}

void cellar_cli_print_json(json_t *object) {
    json_dumpf(object, stdout, JSON_REAL_PRECISION(JSON_DIGITS));
    fputc('\n', stdout);
    fflush(stdout);
    json_decref(object);
}

char *cellar_cli_own_path(void) {
    char *path = g_file_read_link("/proc/self/exe", NULL);
    return path != NULL ? path : g_find_program_in_path("cellar");
}
