/* `cellar diff` */
#include "cook/diff/diff.h"
#include "cook/cli/cli.h"
#include "cook/cli/commands.h"
#include "cook/cli/diff_text.h"
#include "runtime/sim/options.h"

#include <inttypes.h>

static json_t *compare(const char *old_folder, const char *new_folder, GError **error) {
    g_autoptr(cellar_cooked) before = cellar_cooked_open_whole(old_folder, error);
    if (before == NULL) {
        return NULL;
    }
    g_autoptr(cellar_cooked) after = cellar_cooked_open_whole(new_folder, error);
    return after != NULL ? cellar_diff(before, after, error) : NULL;
}

/* NULL if the patch is within the limit. */
static char *complain_of_size(const json_t *report, const char *new_folder, uint64_t max_bytes) {
    const uint64_t bytes = (uint64_t)json_integer_value(json_object_get(report, "patch_bytes"));
    if (bytes <= max_bytes) {
        return NULL;
    }
    return g_strdup_printf("%s: its patch has %" PRIu64 " bytes, and --max-patch allows %" PRIu64
                           "; undo a change that it lists, or raise the limit",
                           new_folder, bytes, max_bytes);
}

/* Releases `report`. */
static void print_report(json_t *report, const char *complaint, bool json) {
    if (json) {
        json_t *errors = json_array();
        if (complaint != NULL) {
            json_array_append_new(errors, cellar_cli_json_text(complaint));
        }
        json_object_set_new(report, "ok", json_boolean(complaint == NULL));
        json_object_set_new(report, "errors", errors);
        cellar_cli_print_json(report);
    } else {
        g_autofree char *text = cellar_diff_text(report);
        fputs(text, stdout);
        fflush(stdout);
        json_decref(report);
    }
    if (complaint != NULL) {
        cellar_cli_print_error(complaint);
    }
}

int cellar_command_diff(int argc, char **argv) {
    g_autofree char *max_patch = NULL;
    gboolean json = FALSE;
    const GOptionEntry options[] = {
        {"max-patch", 0, 0, G_OPTION_ARG_STRING, (gpointer)&max_patch,
         "Fail if the files to ship weigh more", "SIZE"},
        {"json", 0, 0, G_OPTION_ARG_NONE, &json, "Report as JSON", NULL},
        G_OPTION_ENTRY_NULL,
    };
    const cellar_cli_usage usage = {
        .command = "diff",
        .arguments = "OLD NEW",
        .summary = "Show what changed between two cooked worlds, and what the patch weighs.",
        .example = "cellar diff shipped.cooked valley.cooked --max-patch 50M",
        .min_arguments = 2,
        .max_arguments = 2,
        .options = options,
    };
    if (!cellar_cli_parse(&usage, &argc, &argv)) {
        return CELLAR_EXIT_USAGE;
    }
    g_autoptr(GError) error = NULL;
    uint64_t max_bytes = UINT64_MAX;
    if (max_patch != NULL && !cellar_parse_size(max_patch, &max_bytes, &error)) {
        return cellar_cli_usage_error("diff", "--max-patch: %s", error->message);
    }

    json_t *report = compare(argv[1], argv[2], &error);
    if (report == NULL) {
        return cellar_cli_fail(error, json);
    }
    g_autofree char *complaint = complain_of_size(report, argv[2], max_bytes);
    print_report(report, complaint, json);
    return complaint == NULL ? CELLAR_EXIT_DONE : CELLAR_EXIT_FAILED;
}
