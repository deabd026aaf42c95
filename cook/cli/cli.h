/* What every subcommand does alike: options, messages, JSON and exit statuses. */
#ifndef CELLAR_COOK_CLI_CLI_H
#define CELLAR_COOK_CLI_CLI_H

#include <glib.h>
#include <jansson.h>
#include <stdbool.h>

enum {
    CELLAR_EXIT_DONE = 0,
    CELLAR_EXIT_FAILED = 1, /* Bad input or a failed check. */
    CELLAR_EXIT_USAGE = 2,
};

typedef struct cellar_cli_usage {
    const char *command;   /* "cook" */
    const char *arguments; /* "SOURCE" */
    const char *summary;
    const char *example;
    int min_arguments;
    int max_arguments;
    const GOptionEntry *options; /* May be NULL. */
    GOptionGroup *group;         /* More options, or NULL. Consumed. */
} cellar_cli_usage;

/* Takes the options out of argv, leaving the arguments from argv[1] on. `--help` prints and exits.
 * On wrong usage it prints why and returns false. */
bool cellar_cli_parse(const cellar_cli_usage *usage, int *argc, char ***argv);

/* Prints the message and where to find help; returns CELLAR_EXIT_USAGE. `command` may be NULL. */
int cellar_cli_usage_error(const char *command, const char *format, ...) G_GNUC_PRINTF(2, 3);

/* Prints each line of the error, with `json` also as {"ok": false, "errors": [...]} on standard
 * output; returns CELLAR_EXIT_FAILED. */
int cellar_cli_fail(const GError *error, bool json);

void cellar_cli_print_error(const char *message);
void cellar_cli_print_warning(const char *message);

/* A JSON string of any bytes: what is not UTF-8, such as an odd file name, is replaced. */
json_t *cellar_cli_json_text(const char *text);

/* A JSON array of such strings. `lines` ends with NULL, or is NULL. */
json_t *cellar_cli_json_lines(char *const *lines);

/* Prints one flushed line, and releases `object`. */
void cellar_cli_print_json(json_t *object);

/* The path of the running `cellar`. */
char *cellar_cli_own_path(void);

#endif
