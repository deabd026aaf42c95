/* `cellar cook` */
#include "cook/cli/cli.h"
#include "cook/cli/commands.h"
#include "cook/cli/cook_farm_options.h"
#include "cook/cli/cook_report.h"
#include "cook/cli/cook_slurm.h"
#include "cook/cli/cook_watch.h"
#include "cook/cli/progress.h"
#include "cook/steps/jobs.h"
#include "runtime/sim/options.h"

#include <stdio.h>
#include <string.h>

typedef struct cook_options {
    char *output;
    char *threads;
    char *cell_size;
    char *up;
    char *collision;
    char *scale;
    char *cache;
    char *cache_size;
    char *textures;
    char *unsaved;
    gboolean no_cache;
    gboolean keep_going;
    gboolean watch;
    gboolean explain;
    gboolean progress;
    gboolean json;
    cellar_farm_options farm;
} cook_options;

static void clear_options(cook_options *options) {
    g_free(options->output);
    g_free(options->threads);
    g_free(options->cell_size);
    g_free(options->up);
    g_free(options->collision);
    g_free(options->scale);
    g_free(options->cache);
    g_free(options->cache_size);
    g_free(options->textures);
    g_free(options->unsaved);
    cellar_farm_options_clear(&options->farm);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(cook_options, clear_options)

/* GOption knows "-j 4", but not the "-j4" that people bring from make. */
static void spell_out_jobs(int argc, char **argv, GStringChunk *texts) {
    for (int i = 1; i < argc && strcmp(argv[i], "--") != 0; i++) {
        if (g_str_has_prefix(argv[i], "-j") && g_ascii_isdigit(argv[i][2])) {
            g_autofree char *spelled = g_strconcat("--jobs=", argv[i] + 2, NULL);
            argv[i] = g_string_chunk_insert(texts, spelled);
        }
    }
}

static bool parse_options(cook_options *options, int *argc, char ***argv) {
    const GOptionEntry entries[] = {
        {"output", 'o', 0, G_OPTION_ARG_FILENAME, &options->output,
         "The folder to write (default: NAME.cooked)", "COOKED"},
        {"jobs", 'j', 0, G_OPTION_ARG_STRING, &options->threads,
         "Threads (default: one for each core)", "N"},
        {"cell-size", 0, 0, G_OPTION_ARG_STRING, &options->cell_size,
         "The width of a leaf, in metres (default: the world's, or 128)", "M"},
        {"up", 0, 0, G_OPTION_ARG_STRING, &options->up, "Which way is up in a single file",
         "y|-y|z"},
        {"scale", 0, 0, G_OPTION_ARG_STRING, &options->scale, "Scale a single file", "F"},
        {"collision", 0, 0, G_OPTION_ARG_FILENAME, &options->collision,
         "What a single file collides as (default: its collision nodes)", "none|mesh|convex|FILE"},
        {"textures", 0, 0, G_OPTION_ARG_STRING, &options->textures,
         "Block-compressed (the default) or plain", "bc|rgba"},
        {"cache", 0, 0, G_OPTION_ARG_FILENAME, &options->cache,
         "Where finished steps are kept (default: $XDG_CACHE_HOME/cellar)", "DIR"},
        {"cache-size", 0, 0, G_OPTION_ARG_STRING, &options->cache_size,
         "Prune the cache to this size, oldest first (default: 10G)", "SIZE"},
        {"no-cache", 0, 0, G_OPTION_ARG_NONE, &options->no_cache, "Build everything anew", NULL},
        {"keep-going", 0, 0, G_OPTION_ARG_NONE, &options->keep_going,
         "Write the world without what has errors", NULL},
        {"watch", 0, 0, G_OPTION_ARG_NONE, &options->watch, "Stay, and cook again after every save",
         NULL},
        {"unsaved", 0, 0, G_OPTION_ARG_FILENAME, &options->unsaved,
         "Read an editor's unsaved files from here, in place of the saved ones", "DIR"},
        {"explain", 0, 0, G_OPTION_ARG_NONE, &options->explain, "Say why each step was built",
         NULL},
        {"progress", 0, 0, G_OPTION_ARG_NONE, &options->progress,
         "Print \"progress DONE TOTAL STAGE\" lines on standard error", NULL},
        {"json", 0, 0, G_OPTION_ARG_NONE, &options->json, "Report as JSON", NULL},
        G_OPTION_ENTRY_NULL,
    };
    const cellar_cli_usage usage = {
        .command = "cook",
        .arguments = "SOURCE",
        .summary = "Cut a world into cells, build their levels and write them as paks.\n"
                   "SOURCE is a world.json, a folder that holds one, or a single model or capture.",
        .example = "cellar cook valley -o valley.cooked",
        .min_arguments = 1,
        .max_arguments = 1,
        .options = entries,
        .group = cellar_farm_options_group(&options->farm),
    };
    if (!cellar_cli_parse(&usage, argc, argv)) {
        return false;
    }
    cellar_farm_options_pass_on(&options->farm, entries);
    return true;
}

static bool refuse(GError **error, const char *message) {
    g_set_error_literal(error, G_OPTION_ERROR, G_OPTION_ERROR_BAD_VALUE, message);
    return false;
}

static bool read_number(const char *option, const char *text, double min, double max, double *out,
                        GError **error) {
    if (text != NULL && !cellar_parse_number(text, min, max, out, error)) {
        g_prefix_error(error, "%s: ", option);
        return false;
    }
    return true;
}

static bool read_cache_options(const cook_options *options, uint64_t *bytes, GError **error) {
    if (options->no_cache && (options->cache != NULL || options->cache_size != NULL)) {
        return refuse(error, "--no-cache contradicts --cache and --cache-size");
    }
    if (options->cache_size == NULL) {
        return true;
    }
    if (!cellar_parse_size(options->cache_size, bytes, error)) {
        g_prefix_error(error, "--cache-size: ");
        return false;
    }
    return *bytes > 0 || refuse(error, "--cache-size must be above zero; or use --no-cache");
}

static bool read_collision(const cook_options *options, cellar_cooker_desc *desc, GError **error) {
    desc->collision = options->collision;
    if (options->collision == NULL) {
        return true;
    }
    cellar_source_collision collision;
    if (!cellar_source_collision_parse(options->collision, &collision)) {
        return refuse(error, "--collision takes none, mesh, convex or a model file");
    }
    return !cellar_source_is_world(desc->source) ||
           refuse(error,
                  "--collision is for a single file; in a world, give the asset \"collision\"");
}

static bool read_values(const cook_options *options, cellar_cooker_desc *desc, GError **error) {
    uint64_t threads = 0;
    if (options->threads != NULL &&
        !cellar_parse_count(options->threads, 1, CELLAR_JOBS_MAX_THREADS, &threads, error)) {
        g_prefix_error(error, "-j: ");
        return false;
    }
    desc->thread_count = (uint32_t)threads;

    if (options->up != NULL && !cellar_source_up_parse(options->up, &desc->up)) {
        return refuse(error, "--up takes y, -y or z");
    }
    if ((options->up != NULL || options->scale != NULL) && cellar_source_is_world(desc->source)) {
        return refuse(error, "--up and --scale are for a single file; in a world, give the asset "
                             "\"up\" or \"scale\"");
    }
    if (!read_collision(options, desc, error) ||
        !read_cache_options(options, &desc->cache_bytes, error)) {
        return false;
    }
    desc->uncompressed_textures = g_strcmp0(options->textures, "rgba") == 0;
    if (options->textures != NULL && !desc->uncompressed_textures &&
        strcmp(options->textures, "bc") != 0) {
        return refuse(error, "--textures takes bc or rgba");
    }
    return read_number("--cell-size", options->cell_size, CELLAR_WORLD_MIN_CELL_SIZE_M,
                       CELLAR_WORLD_MAX_CELL_SIZE_M, &desc->cell_size_m, error) &&
           read_number("--scale", options->scale, CELLAR_WORLD_MIN_SCALE, CELLAR_WORLD_MAX_SCALE,
                       &desc->scale, error);
}

/* A world goes by its folder's name, and any other file by its own without the suffix. */
static char *default_output(const char *source) {
    g_autofree char *path = g_canonicalize_filename(source, NULL);
    g_autofree char *name = g_path_get_basename(path);
    if (strcmp(name, CELLAR_WORLD_FILE_NAME) == 0) {
        g_autofree char *folder = g_path_get_dirname(path);
        return default_output(folder);
    }

    char *suffix = strrchr(name, '.');
    if (suffix != NULL && suffix != name && !g_file_test(path, G_FILE_TEST_IS_DIR)) {
        *suffix = '\0';
    }
    return g_strconcat(strcmp(name, G_DIR_SEPARATOR_S) != 0 ? name : "world", ".cooked", NULL);
}

static cellar_cook_outcome cook_here(const cellar_cooker_desc *desc,
                                     const cellar_cook_style *style) {
    /* It ends with the process: freeing it piece by piece would add a twentieth to the cook. */
    static cellar_cooker *volatile cooker;
    cooker = cellar_cooker_new(desc);
    cellar_progress progress = {0};
    cellar_progress_display *display =
        cellar_progress_display_start(&progress, style->progress_lines);
    const cellar_cook_outcome outcome = cellar_cooker_run(cooker, &progress);
    cellar_progress_display_stop(display);
    return outcome;
}

static int cook_on_farm(const cellar_cooker_desc *desc, const cellar_array_desc *array,
                        const cellar_cook_style *style) {
    const gint64 start_us = g_get_monotonic_time();
    g_autoptr(cellar_report) report = cellar_report_new();
    g_auto(cellar_cook_outcome) outcome = {0};
    if (cellar_cli_run_shards(array, style, report)) {
        outcome = cook_here(desc, style);
    } else {
        outcome.errors = cellar_report_lines(report, CELLAR_SEVERITY_ERROR);
    }

    g_autoptr(GStrvBuilder) warnings = g_strv_builder_new();
    g_auto(GStrv) of_farm = cellar_report_lines(report, CELLAR_SEVERITY_WARNING);
    g_auto(GStrv) of_cook = outcome.warnings;
    g_strv_builder_addv(warnings, (const char **)of_farm);
    if (of_cook != NULL) {
        g_strv_builder_addv(warnings, (const char **)of_cook);
    }
    outcome.warnings = g_strv_builder_end(warnings);
    outcome.seconds = (double)(g_get_monotonic_time() - start_us) / G_USEC_PER_SEC;
    return cellar_cli_report_cook(&outcome, style, NULL);
}

int cellar_command_cook(int argc, char **argv) {
    g_autoptr(GStringChunk) texts = g_string_chunk_new(BUFSIZ);
    spell_out_jobs(argc, argv, texts);
    g_auto(cook_options) options = {0};
    if (!parse_options(&options, &argc, &argv)) {
        return CELLAR_EXIT_USAGE;
    }
    cellar_cooker_desc desc = {
        .source = argv[1],
        .keep_going = options.keep_going,
        .explain = options.explain,
        .runs_once = !options.watch,
    };
    g_autoptr(GError) error = NULL;
    if (!read_values(&options, &desc, &error)) {
        return cellar_cli_usage_error("cook", "%s", error->message);
    }

    if (options.output == NULL) {
        options.output = default_output(desc.source);
    }
    if (options.cache == NULL && !options.no_cache) {
        options.cache = g_build_filename(g_get_user_cache_dir(), "cellar", NULL);
    }
    g_autofree char *program = cellar_cli_own_path();
    desc.output = options.output;
    desc.cache = options.cache;
    desc.unsaved = options.unsaved;
    desc.program = program;
    cellar_array_desc array = {0};
    if (!cellar_farm_options_read(&options.farm, options.watch, &desc, &array, &error)) {
        return cellar_cli_usage_error("cook", "%s", error->message);
    }

    const cellar_cook_style style = {
        .output = desc.output,
        .shard = desc.shard,
        .json = options.json,
        .explain = options.explain,
        .progress_lines = options.progress,
    };
    if (options.watch) {
        return cellar_cli_watch_and_cook(&desc, &style, NULL, NULL);
    }

    /* A source that is missing here is this cook's to report, and no node's. */
    if (array.command.shard_count > 0 && g_file_test(desc.source, G_FILE_TEST_EXISTS)) {
        return cook_on_farm(&desc, &array, &style);
    }
    g_auto(cellar_cook_outcome) outcome = cook_here(&desc, &style);
    return cellar_cli_report_cook(&outcome, &style, NULL);
}
