#include "cook/cli/audit_report.h"

#include "cook/cli/cli.h"
#include "runtime/sim/audit/legend.h"

#include <inttypes.h>
#include <math.h>
#include <stdio.h>

static const char *const OVER_BUDGET_OPTIONS[CELLAR_AUDIT_BUDGET_COUNT] = {
    [CELLAR_AUDIT_MEMORY] = "--memory",
    [CELLAR_AUDIT_TRIANGLES] = "--triangles",
    [CELLAR_AUDIT_SPLATS] = "--splats",
};

/* As --eye takes it. The caller frees it. */
static char *format_point(const double point[3]) {
    return g_strdup_printf("%.1f,%.1f,%.1f", point[0], point[1], point[2]);
}

static char *format_amount(cellar_audit_budget budget, uint64_t amount) {
    return budget == CELLAR_AUDIT_MEMORY ? cellar_format_size(amount)
                                         : g_strdup_printf("%" PRIu64, amount);
}

/* The share of the map's tiles that are over a budget, or else that cannot hold the range. */
static double share_of_map(const cellar_audit_map *map, bool of_range) {
    const uint32_t tile_count = map->columns * map->rows;
    uint32_t count = 0;
    for (uint32_t i = 0; i < tile_count; i++) {
        count += of_range ? map->tiles[i].exceeds_range : map->tiles[i].share > 1;
    }
    return (double)count / tile_count;
}

static GStrv list_failures(const cellar_audit_desc *desc, const cellar_audit *audit) {
    GPtrArray *lines = g_ptr_array_new();
    if (!audit->holds_range) {
        g_autofree char *place = format_point(audit->fullest.position);
        const double mebibytes = ceil((double)audit->fullest.range_bytes / (1 << 20) * 10) / 10;
        g_ptr_array_add(lines, g_strdup_printf("%s: memory cannot hold the range at %s; raise "
                                               "--memory to at least %.1fM, or shorten --range",
                                               desc->path, place, mebibytes));
    } else if (!audit->ok) {
        g_ptr_array_add(
            lines, g_strdup_printf("%s: %g m/s is not safe, and %g m/s is the most that is; "
                                   "--route-out writes a route that is late",
                                   desc->path, desc->speed_m_per_s, audit->safe_speed_m_per_s));
    }
    g_ptr_array_add(lines, NULL);
    return (GStrv)g_ptr_array_free(lines, FALSE);
}

static json_t *point_json(const double point[3]) {
    return json_pack("[f, f, f]", point[0], point[1], point[2]);
}

static json_t *amounts_json(const uint64_t amounts[CELLAR_AUDIT_BUDGET_COUNT]) {
    return json_pack("{s:I, s:I, s:I}", "bytes", (json_int_t)amounts[CELLAR_AUDIT_MEMORY],
                     "triangles", (json_int_t)amounts[CELLAR_AUDIT_TRIANGLES], "splats",
                     (json_int_t)amounts[CELLAR_AUDIT_SPLATS]);
}

static json_t *worst_json(const cellar_audit *audit) {
    json_t *assets = json_array();
    for (uint32_t i = 0; i < audit->asset_count; i++) {
        json_t *asset = json_pack("{s:o}", "name", cellar_cli_json_text(audit->assets[i].name));
        json_object_update_new(asset, amounts_json(audit->assets[i].asked));
        json_array_append_new(assets, asset);
    }
    json_t *worst =
        json_pack("{s:o, s:s, s:f}", "position", point_json(audit->worst.position), "budget",
                  cellar_audit_budget_name(audit->worst.budget), "share", audit->worst.share);
    json_object_update_new(worst, amounts_json(audit->worst.asked));
    json_object_set_new(worst, "assets", assets);
    return worst;
}

static json_t *late_json(const cellar_audit *audit) {
    if (audit->route == NULL) {
        return json_null();
    }
    return json_pack(
        "{s:f, s:o, s:o, s:s, s:s, s:f, s:I}", "speed", audit->late_speed_m_per_s, "position",
        point_json(audit->late_position), "cell", cellar_cli_json_text(audit->late_cell), "cause",
        cellar_audit_cause_name(audit->cause), "remedy", cellar_audit_cause_remedy(audit->cause),
        "route_speed", audit->route_speed_m_per_s, "route_late_frames",
        (json_int_t)audit->route_late_frames);
}

static void print_json(const cellar_audit *audit, char *const *failures) {
    json_t *range = json_pack("{s:b, s:o, s:I}", "held", audit->holds_range, "position",
                              point_json(audit->fullest.position), "bytes",
                              (json_int_t)audit->fullest.range_bytes);
    cellar_cli_print_json(json_pack("{s:b, s:f, s:o, s:o, s:o, s:o, s:o}", "ok", audit->ok,
                                    "safe_speed", audit->safe_speed_m_per_s, "worst",
                                    worst_json(audit), "range", range, "late", late_json(audit),
                                    "layers_off", cellar_cli_json_lines(audit->layers_off),
                                    "errors", cellar_cli_json_lines(failures)));
}

static void print_assets(const cellar_audit *audit) {
    const cellar_audit_budget budget = audit->worst.budget;
    printf("  Heaviest in %s:\n", cellar_audit_budget_name(budget));
    for (uint32_t i = 0; i < audit->asset_count; i++) {
        g_autofree char *amount = format_amount(budget, audit->assets[i].asked[budget]);
        printf("  %12s  %s\n", amount, audit->assets[i].name);
    }
}

static void print_worst(const cellar_audit *audit) {
    const cellar_audit_spot *worst = &audit->worst;
    g_autofree char *place = format_point(worst->position);
    printf("Worst spot: %s\n", place);
    for (cellar_audit_budget budget = 0; budget < CELLAR_AUDIT_BUDGET_COUNT; budget++) {
        g_autofree char *asked = format_amount(budget, worst->asked[budget]);
        g_autofree char *limit = format_amount(budget, audit->budgets[budget]);
        if (worst->asked[budget] > 0) {
            printf("  %-9s  %s of %s (%.0f%%)\n", cellar_audit_budget_name(budget), asked, limit,
                   100 * (double)worst->asked[budget] / (double)audit->budgets[budget]);
        }
    }
    if (audit->asset_count > 0) {
        print_assets(audit);
    }
    if (worst->share > 1) {
        printf("  Detail is held back on %.0f%% of the map. Lighten those assets, or raise %s or "
               "--pixel-error.\n",
               ceil(100 * share_of_map(&audit->map, false)), OVER_BUDGET_OPTIONS[worst->budget]);
    }
}

static void print_range(const cellar_audit *audit) {
    g_autofree char *place = format_point(audit->fullest.position);
    g_autofree char *size = cellar_format_size(audit->fullest.range_bytes);
    if (audit->holds_range) {
        printf("\nRange of %g m: held everywhere\n", audit->range_m);
    } else {
        printf("\nRange of %g m: NOT held on %.0f%% of the map\n", audit->range_m,
               ceil(100 * share_of_map(&audit->map, true)));
    }
    printf("  The fullest spot found, %s, needs %s.\n", place, size);
}

static void print_speed(const cellar_audit_desc *desc, const cellar_audit *audit) {
    if (audit->route == NULL) {
        printf("\nSafe speed: any\n  %s\n", cellar_audit_cause_text(audit->cause));
        return;
    }
    g_autofree char *rate = cellar_format_size(desc->disk.bytes_per_s);
    g_autofree char *place = format_point(audit->late_position);
    if (audit->safe_speed_m_per_s > 0) {
        printf("\nSafe speed: %g m/s, from a disk of %s/s and %g ms\n", audit->safe_speed_m_per_s,
               rate, desc->disk.latency_ms);
        printf("  At %.*f m/s, cell %s is late for a viewer at %s.\n",
               MAX(2 - (int)floor(log10(audit->late_speed_m_per_s)), 0), audit->late_speed_m_per_s,
               audit->late_cell, place);
    } else {
        printf("\nSafe speed: none\n  At any speed, cell %s is late for a viewer at %s.\n",
               audit->late_cell, place);
    }
    printf("  %s\n  %s\n", cellar_audit_cause_text(audit->cause),
           cellar_audit_cause_remedy(audit->cause));
    printf("  The route that shows it goes at %g m/s, and has %" PRIu64 " late frame%s.\n",
           audit->route_speed_m_per_s, audit->route_late_frames,
           audit->route_late_frames == 1 ? "" : "s");
}

static void print_text(const cellar_audit_desc *desc, const cellar_audit *audit) {
    print_worst(audit);
    print_range(audit);
    print_speed(desc, audit);
    if (audit->layers_off[0] != NULL) {
        g_autofree char *names = g_strjoinv(", ", audit->layers_off);
        printf("\nTrigger layers that are off, until --layer names them: %s\n", names);
    }
    fflush(stdout);
}

void cellar_audit_report_print(const cellar_audit_desc *desc, const cellar_audit *audit,
                               bool json) {
    g_auto(GStrv) failures = list_failures(desc, audit);
    if (json) {
        print_json(audit, failures);
    } else {
        print_text(desc, audit);
    }
    for (char **failure = failures; *failure != NULL; failure++) {
        cellar_cli_print_error(*failure);
    }
}
