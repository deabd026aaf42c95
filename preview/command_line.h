/* The conventions of `cellar`, for the two programs that it starts. */
#ifndef CELLAR_PREVIEW_COMMAND_LINE_H
#define CELLAR_PREVIEW_COMMAND_LINE_H

#include <glib.h>
#include <stdbool.h>

typedef enum cellar_status_code {
    CELLAR_STATUS_DONE = 0,
    CELLAR_STATUS_FAILED = 1,
    CELLAR_STATUS_USAGE = 2,
} cellar_status_code;

/* Call it first. `name` is the command as the user types it: "cellar render". */
void cellar_command_line_begin(const char *name);

/* Parses the options and the one argument there may be, which *argument borrows; it is NULL if
 * there is none. `--help` prints and exits. */
bool cellar_command_line_parse(GOptionContext *context, int argc, char **argv,
                               const char **argument, GError **error);

/* Prints the error. An error of G_OPTION_ERROR is wrong usage. */
cellar_status_code cellar_command_line_fail(const GError *error);

void cellar_command_line_warn(const char *message);

#endif
