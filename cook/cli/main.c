/* `cellar`: finds the subcommand and runs it. */
#include "cook/cli/cli.h"
#include "cook/cli/commands.h"
#include "cook/world/suggest.h"

#include <locale.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>

typedef struct command {
    const char *name;
    int (*run)(int argc, char **argv);
    const char *summary; /* NULL hides the command from the help. */
} command;

static const command COMMANDS[] = {
    {"new", cellar_command_new, "Start a world, or generate the sample"},
    {"cook", cellar_command_cook, "Cut a world into cells, levels and paks"},
    {"inspect", cellar_command_inspect, "Show what a cooked world holds"},
    {"verify", cellar_command_verify, "Check every blob of a cooked world"},
    {"deps", cellar_command_deps, "Show what depends on what"},
    {"diff", cellar_command_diff, "Compare two cooked worlds, and weigh the patch"},
    {"export", cellar_command_export, "Write a cooked world in another format"},
    {"fly", cellar_command_fly, "Stream a world along a route and report on it"},
    {"replay", cellar_command_replay, "Fly a trace again, or ask what if"},
    {"audit", cellar_command_audit, "Find the worst spot and the safe speed"},
    {"render", cellar_command_render, "Draw a picture of a cooked world"},
    {"serve", cellar_command_serve, "Stream a world to games over the network"},
    {"edit", cellar_command_edit, "Open the editor"},
    {"import-worker", cellar_command_import_worker, NULL},
};

static void print_help(FILE *stream) {
    fputs("Usage: cellar COMMAND [OPTION...]\n\nCommands:\n", stream);
    for (size_t i = 0; i < G_N_ELEMENTS(COMMANDS); i++) {
        if (COMMANDS[i].summary != NULL) {
            fprintf(stream, "  %-9s %s\n", COMMANDS[i].name, COMMANDS[i].summary);
        }
    }
    fputs("\nExample:\n  cellar new --sample valley && cellar edit valley\n"
          "\n`cellar COMMAND --help` describes a command; `cellar --version` gives the version.\n",
          stream);
}

static int refuse_command(const char *word) {
    if (word[0] == '-') {
        return cellar_cli_usage_error(NULL, "\"%s\" is no command; options go after the command",
                                      word);
    }

    const char *names[G_N_ELEMENTS(COMMANDS) + 1] = {NULL};
    size_t count = 0;
    for (size_t i = 0; i < G_N_ELEMENTS(COMMANDS); i++) {
        if (COMMANDS[i].summary != NULL) {
            names[count++] = COMMANDS[i].name;
        }
    }
    g_autofree char *suggestion = cellar_suggest_phrase(word, names);
    return cellar_cli_usage_error(NULL, "there is no command \"%s\"%s", word, suggestion);
}

static int run_command(int argc, char **argv) {
    for (size_t i = 0; i < G_N_ELEMENTS(COMMANDS); i++) {
        if (strcmp(argv[0], COMMANDS[i].name) == 0) {
            return COMMANDS[i].run(argc, argv);
        }
    }
    return refuse_command(argv[0]);
}

static bool asks_for_help(const char *word) {
    const char *const spellings[] = {"--help", "-h", "help", NULL};
    return g_strv_contains(spellings, word);
}

/* `cellar help cook` is `cellar cook --help`. */
static int show_help(char *name) {
    if (name == NULL || asks_for_help(name)) {
        print_help(stdout);
        return CELLAR_EXIT_DONE;
    }
    char option[] = "--help";
    char *arguments[] = {name, option, NULL};
    return run_command(2, arguments);
}

int main(int argc, char **argv) {
    /* Only the character set follows the user's locale: numbers must read the same everywhere. */
    setlocale(LC_CTYPE, "");
    /* A closed pipe or a file size limit is an error to report, not a reason to die. */
    signal(SIGPIPE, SIG_IGN);
    signal(SIGXFSZ, SIG_IGN);

    if (argc < 2) {
        print_help(stderr);
        return CELLAR_EXIT_USAGE;
    }

    int status = CELLAR_EXIT_DONE;
    if (asks_for_help(argv[1])) {
        status = show_help(argv[2]);
    } else if (strcmp(argv[1], "--version") == 0) {
        puts("cellar " CELLAR_VERSION_TEXT);
    } else {
        status = run_command(argc - 1, argv + 1);
    }

    if ((fflush(stdout) != 0 || ferror(stdout)) && status == CELLAR_EXIT_DONE) {
        fputs("cellar: standard output could not be written\n", stderr);
        return CELLAR_EXIT_FAILED;
    }
    return status;
}
