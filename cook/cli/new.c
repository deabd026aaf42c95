#include "cook/cli/cli.h"
#include "cook/cli/commands.h"
#include "cook/sample/sample.h"

#include <stdio.h>

static bool parse_size(const char *text, double *size_km) {
    char *end = NULL;
    *size_km = g_ascii_strtod(text, &end);
    const bool whole = *end == '\0' || g_ascii_strcasecmp(end, "km") == 0;
    return whole && *size_km >= CELLAR_SAMPLE_MIN_KM && *size_km <= CELLAR_SAMPLE_MAX_KM;
}

static void print_result(const char *folder, uint32_t placements, bool json) {
    if (json) {
        cellar_cli_print_json(json_pack("{s:b, s:o, s:I}", "ok", 1, "folder",
                                        cellar_cli_json_text(folder), "placements",
                                        (json_int_t)placements));
        return;
    }
    g_autofree char *world = g_build_filename(folder, "world.json", NULL);
    g_autofree char *quoted = g_shell_quote(folder);
    printf("Wrote %s, with %u placements.\nSee it with: cellar edit %s\n", world, placements,
           quoted);
}

int cellar_command_new(int argc, char **argv) {
    gboolean sample = FALSE;
    gboolean json = FALSE;
    g_autofree char *size = NULL;
    g_autofree char *size_help =
        g_strdup_printf("The sample's width, from %d to %d km (default: %d)", CELLAR_SAMPLE_MIN_KM,
                        CELLAR_SAMPLE_MAX_KM, CELLAR_SAMPLE_DEFAULT_KM);
    const GOptionEntry options[] = {
        {"sample", 0, 0, G_OPTION_ARG_NONE, &sample,
         "Generate a valley with terrain, towns, forests and every kind of layer", NULL},
        {"size", 0, 0, G_OPTION_ARG_FILENAME, &size, size_help, "KM"},
        {"json", 0, 0, G_OPTION_ARG_NONE, &json, "Report as JSON", NULL},
        G_OPTION_ENTRY_NULL,
    };
    const cellar_cli_usage usage = {
        .command = "new",
        .arguments = "DIR",
        .summary = "Start a world in a new or empty folder.",
        .example = "cellar new valley --sample --size 8",
        .min_arguments = 1,
        .max_arguments = 1,
        .options = options,
    };
    if (!cellar_cli_parse(&usage, &argc, &argv)) {
        return CELLAR_EXIT_USAGE;
    }

    double size_km = CELLAR_SAMPLE_DEFAULT_KM;
    if (size != NULL && !sample) {
        return cellar_cli_usage_error("new", "--size is the sample's width; add --sample");
    }
    if (size != NULL && !parse_size(size, &size_km)) {
        return cellar_cli_usage_error("new", "--size takes kilometres from %d to %d, not \"%s\"",
                                      CELLAR_SAMPLE_MIN_KM, CELLAR_SAMPLE_MAX_KM, size);
    }

    g_autoptr(GError) error = NULL;
    uint32_t placements = 0;
    const bool written = sample ? cellar_sample_write(argv[1], size_km, &placements, &error)
                                : cellar_starter_write(argv[1], &placements, &error);
    if (!written) {
        return cellar_cli_fail(error, json);
    }
    print_result(argv[1], placements, json);
    return CELLAR_EXIT_DONE;
}
