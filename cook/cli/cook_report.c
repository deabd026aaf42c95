#include "cook/cli/cook_report.h"

#include "cook/cli/cli.h"
#include "cook/inspect/labels.h"
#include "runtime/sim/options.h"

#include <inttypes.h>
#include <stdio.h>

static bool is_ok(const cellar_cook_outcome *outcome) {
    return outcome->is_written && (outcome->errors == NULL || outcome->errors[0] == NULL);
}

static void set_count(json_t *object, const char *key, uint64_t count) {
    json_object_set_new(object, key, json_integer((json_int_t)count));
}

static double since_save_ms(const cellar_watch_cause *cause) {
    return (double)(g_get_monotonic_time() - cause->saved_us) / G_TIME_SPAN_MILLISECOND;
}

static void add_round(json_t *object, const cellar_cook_round *round) {
    const cellar_watch_cause *cause = round->cause;
    json_object_set_new(object, "final", json_boolean(round->is_final));
    json_object_set_new(object, "since_save_ms",
                        cause->saved_us != 0 ? json_real(since_save_ms(cause)) : json_null());
    json_object_set_new(object, "changed", cellar_cli_json_lines(cause->changed));
}

static void print_json(const cellar_cook_outcome *outcome, const cellar_cook_style *style,
                       const cellar_cook_round *round) {
    const bool is_shard = style->shard.count > 0;
    json_t *object =
        json_pack("{s:b, s:b}", "ok", is_ok(outcome), "written", outcome->is_written && !is_shard);
    if (is_shard) {
        set_count(object, "shard", style->shard.index + 1);
        set_count(object, "shards", style->shard.count);
        set_count(object, "assets_built", outcome->built_assets);
    }
    set_count(object, "cells", outcome->cells);
    set_count(object, "levels", outcome->levels);
    set_count(object, "placements", outcome->placements);
    set_count(object, "triangles", outcome->triangles);
    set_count(object, "splats", outcome->splats);
    set_count(object, "bytes", outcome->bytes);
    set_count(object, "built", outcome->built);
    set_count(object, "reused", outcome->cells - outcome->built);
    json_object_set_new(object, "seconds", json_real(outcome->seconds));
    json_object_set_new(object, "warnings", cellar_cli_json_lines(outcome->warnings));
    json_object_set_new(object, "errors", cellar_cli_json_lines(outcome->errors));
    if (style->explain) {
        json_object_set_new(object, "explanations", cellar_cli_json_lines(outcome->explanations));
    }
    if (round != NULL) {
        add_round(object, round);
    }
    cellar_cli_print_json(object);
}

static char *describe_drawn(const cellar_cook_outcome *outcome) {
    g_autofree char *triangles = cellar_label_count(outcome->triangles, "triangle");
    g_autofree char *splats = cellar_label_count(outcome->splats, "splat");
    if (outcome->splats == 0 || outcome->triangles == 0) {
        return g_strdup_printf(" and %s", outcome->splats == 0 ? triangles : splats);
    }
    return g_strdup_printf(", %s and %s", triangles, splats);
}

static void print_summary(const cellar_cook_outcome *outcome, const char *output) {
    g_autofree char *placements = cellar_label_count(outcome->placements, "placement");
    g_autofree char *drawn = describe_drawn(outcome);
    g_autofree char *cells = cellar_label_count(outcome->cells, "cell");
    g_autofree char *levels = cellar_label_count(outcome->levels, "level");
    g_autofree char *size = cellar_format_size(outcome->bytes);
    printf("%s: %s%s in %s on %s, %s (%" PRIu64 " built, %" PRIu64 " reused, %.2f s)%s\n", output,
           placements, drawn, cells, levels, size, outcome->built, outcome->cells - outcome->built,
           outcome->seconds, is_ok(outcome) ? "" : "; what had errors is left out");
}

static void print_share(const cellar_cook_outcome *outcome, cellar_shard shard) {
    g_autofree char *cells = cellar_label_count(outcome->cells, "cell");
    g_autofree char *assets = cellar_label_count(outcome->built_assets, "asset");
    printf("shard %u/%u: %s in the cache (%" PRIu64 " built, %" PRIu64
           " reused, %s built, %.2f s)\n",
           shard.index + 1, shard.count, cells, outcome->built, outcome->cells - outcome->built,
           assets, outcome->seconds);
}

static void print_line(const char *line) {
    puts(line);
}

static void print_each(char *const *lines, void (*print)(const char *line)) {
    for (; lines != NULL && *lines != NULL; lines++) {
        print(*lines);
    }
}

/* "a.csv and more changed: ", or nothing. */
static void print_cause(const cellar_watch_cause *cause) {
    const guint count = g_strv_length(cause->changed);
    if (count == 0) {
        return;
    }
    g_autofree char *name = g_filename_display_basename(cause->changed[0]);
    printf("%s%s changed: ", name, count > 1 ? " and more" : "");
}

static void print_text(const cellar_cook_outcome *outcome, const char *output,
                       const cellar_cook_round *round) {
    print_each(outcome->explanations, print_line);
    if (round != NULL) {
        print_cause(round->cause);
    }

    if (round != NULL && !round->is_final) {
        printf("%s has the near levels (%.2f s); the far ones follow\n", output, outcome->seconds);
    } else if (outcome->is_written) {
        print_summary(outcome, output);
    } else if (round != NULL) {
        printf("%s is left as it was; waiting for the next save\n", output);
    }
    fflush(stdout);
}

int cellar_cli_report_cook(const cellar_cook_outcome *outcome, const cellar_cook_style *style,
                           const cellar_cook_round *round) {
    print_each(outcome->warnings, cellar_cli_print_warning);
    print_each(outcome->errors, cellar_cli_print_error);
    if (style->json) {
        print_json(outcome, style, round);
    } else if (style->shard.count == 0) {
        print_text(outcome, style->output, round);
    } else if (outcome->is_written) {
        print_share(outcome, style->shard);
    }
    return is_ok(outcome) ? CELLAR_EXIT_DONE : CELLAR_EXIT_FAILED;
}
