/* What a cook has to tell its user: every error and warning, gathered from all threads. */
#ifndef CELLAR_COOK_WORLD_REPORT_H
#define CELLAR_COOK_WORLD_REPORT_H

#include <glib.h>
#include <stdbool.h>
#include <stdint.h>

#define CELLAR_COOK_ERROR (cellar_cook_error_quark())
GQuark cellar_cook_error_quark(void);

typedef enum cellar_cook_error {
    CELLAR_COOK_ERROR_BAD_INPUT,   /* Damaged, or against the rules of its format. */
    CELLAR_COOK_ERROR_UNSUPPORTED, /* Valid, but of a kind that Cellar does not read. */
    CELLAR_COOK_ERROR_LIMIT,       /* Past a stated limit. */
    CELLAR_COOK_ERROR_FAILED,      /* Not the input's fault. */
} cellar_cook_error;

typedef enum cellar_severity { CELLAR_SEVERITY_ERROR, CELLAR_SEVERITY_WARNING } cellar_severity;

enum {
    /* One file with a fault in every row must not hide the other files' faults. */
    CELLAR_REPORT_MAX_PER_FILE = 100,
    CELLAR_REPORT_MAX_LINES = 1000,
};

/* Threads: every function but cellar_report_free() may be called from any thread at any time. */
typedef struct cellar_report cellar_report;

cellar_report *cellar_report_new(void);
void cellar_report_free(cellar_report *report);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(cellar_report, cellar_report_free)

/* Adds "FILE:LINE: text"; with line 0, "FILE: text"; with a NULL file, the text alone. A message
 * that is there already is dropped. Control characters and invalid UTF-8 are made harmless. */
void cellar_report_error(cellar_report *report, const char *file, uint32_t line, const char *format,
                         ...) G_GNUC_PRINTF(4, 5);
void cellar_report_warning(cellar_report *report, const char *file, uint32_t line,
                           const char *format, ...) G_GNUC_PRINTF(4, 5);

/* Adds everything in `from`, which is another report and stays as it is. */
void cellar_report_merge(cellar_report *report, cellar_report *from);

/* Distinct messages, those past the caps included. */
size_t cellar_report_count(cellar_report *report, cellar_severity severity);

/* The messages by file, line and text, whatever order they came in, with "and N more" lines where
 * a cap cut them. The caller owns the list, which is never NULL. */
GStrv cellar_report_lines(cellar_report *report, cellar_severity severity);

/* True without errors. Otherwise sets one CELLAR_COOK_ERROR_BAD_INPUT with an error a line. */
bool cellar_report_check(cellar_report *report, GError **error);

#endif
