#include "cook/cli/cook_report.h"

#include "cook/cli/cli.h"
#include "runtime/sim/options.h"

#include <inttypes.h>
#include <stdio.h>

static bool is_ok(const cellar_cook_outcome *outcome) {
    return outcome->is_written && outcome->errors[0] == NULL;
}

static json_t *json_lines(char *const *lines) {
    json_t *array = json_array();
    for (; *lines != NULL; lines++) {
        json_array_append_new(array, cellar_cli_json_text(*lines));
    }
    return array;
}

static void set_count(json_t *object, const char *key, uint64_t count) {
    json_object_set_new(object, key, json_integer((json_int_t)count));
}

static void print_json(const cellar_cook_outcome *outcome) {
    json_t *object = json_pack("{s:b, s:b}", "ok", is_ok(outcome), "written", outcome->is_written);
    set_count(object, "cells", outcome->cells);
    set_count(object, "levels", outcome->levels);
    set_count(object, "placements", outcome->placements);
    set_count(object, "triangles", outcome->triangles);
    set_count(object, "splats", 0);
    set_count(object, "bytes", outcome->bytes);
    set_count(object, "built", outcome->built);
    set_count(object, "reused", outcome->cells - outcome->built);
    json_object_set_new(object, "seconds", json_real(outcome->seconds));
    json_object_set_new(object, "warnings", json_lines(outcome->warnings));
    json_object_set_new(object, "errors", json_lines(outcome->errors));
    cellar_cli_print_json(object);
}

static void print_summary(const cellar_cook_outcome *outcome, const char *output) {
    g_autofree char *size = cellar_format_size(outcome->bytes);
    printf("%s: %" PRIu64 " placements and %" PRIu64 " triangles in %" PRIu64
           " cells on %u levels, %s (%" PRIu64 " built, %" PRIu64 " reused, %.2f s)%s\n",
           output, outcome->placements, outcome->triangles, outcome->cells, outcome->levels, size,
           outcome->built, outcome->cells - outcome->built, outcome->seconds,
           is_ok(outcome) ? "" : "; what had errors is left out");
    fflush(stdout);
}

int cellar_cli_report_cook(const cellar_cook_outcome *outcome, const char *output, bool json) {
    for (char *const *line = outcome->warnings; *line != NULL; line++) {
        cellar_cli_print_warning(*line);
    }
    for (char *const *line = outcome->errors; *line != NULL; line++) {
        cellar_cli_print_error(*line);
    }

    if (json) {
        print_json(outcome);
    } else if (outcome->is_written) {
        print_summary(outcome, output);
    }
    return is_ok(outcome) ? CELLAR_EXIT_DONE : CELLAR_EXIT_FAILED;
}
