#include "cook/inspect/verify.h"
#include "cook/cli/cli.h"
#include "cook/cli/commands.h"
#include "cook/inspect/labels.h"

static void print_json(const cellar_manifest *manifest, const GPtrArray *problems) {
    json_t *errors = json_array();
    for (guint i = 0; i < problems->len; i++) {
        json_array_append_new(errors, cellar_cli_json_text(problems->pdata[i]));
    }
    cellar_cli_print_json(json_pack("{s:b, s:I, s:I, s:o}", "ok", problems->len == 0, "paks",
                                    (json_int_t)manifest->pak_count, "blobs",
                                    (json_int_t)manifest->blob_count, "errors", errors));
}

static void print_all_clear(const cellar_cooked *cooked) {
    g_autofree char *cells = cellar_label_count(cooked->manifest.cell_count, "cell");
    g_autofree char *blobs = cellar_label_count(cooked->manifest.blob_count, "blob");
    g_autofree char *paks = cellar_label_count(cooked->manifest.pak_count, "pak");
    printf("%s is sound: %s, %s in %s\n", cooked->folder, cells, blobs, paks);
}

int cellar_command_verify(int argc, char **argv) {
    gboolean json = FALSE;
    const GOptionEntry options[] = {
        {"json", 0, 0, G_OPTION_ARG_NONE, &json, "Report as JSON", NULL},
        G_OPTION_ENTRY_NULL,
    };
    const cellar_cli_usage usage = {
        .command = "verify",
        .arguments = "COOKED",
        .summary =
            "Decode every blob, check the manifest against them, and name each damaged file.",
        .example = "cellar verify valley.cooked",
        .min_arguments = 1,
        .max_arguments = 1,
        .options = options,
    };
    if (!cellar_cli_parse(&usage, &argc, &argv)) {
        return CELLAR_EXIT_USAGE;
    }

    g_autoptr(GError) error = NULL;
    g_autoptr(cellar_cooked) cooked = cellar_cooked_open(argv[1], &error);
    if (cooked == NULL) {
        return cellar_cli_fail(error, json);
    }

    g_autoptr(GPtrArray) problems = cellar_verify(cooked);
    for (guint i = 0; i < problems->len; i++) {
        g_autofree char *line = cellar_label_printable(problems->pdata[i]);
        cellar_cli_print_error(line);
    }
    if (json) {
        print_json(&cooked->manifest, problems);
    } else if (problems->len == 0) {
        print_all_clear(cooked);
    }
    return problems->len == 0 ? CELLAR_EXIT_DONE : CELLAR_EXIT_FAILED;
}
