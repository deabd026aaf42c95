#include "cook/cli/cli.h"
#include "cook/cli/commands.h"
#include "cook/cli/export_tiles.h"
#include "cook/export/export_glb.h"
#include "cook/export/ply/export_ply.h"
#include "cook/inspect/cut.h"
#include "cook/inspect/labels.h"
#include "cook/world/asset_kind.h"
#include "cook/world/report.h"
#include "runtime/sim/options.h"

#include <unistd.h>

/* The viewer stands still, so long steps of the game's clock just bring the plan at rest sooner. */
static const double STEP_S = 0.25;
static const double UPDATE_BUDGET_MS = 1000;

G_DEFINE_AUTOPTR_CLEANUP_FUNC(cellar_world, cellar_world_close)

static bool fail(GError **error, const char *message) {
    g_set_error_literal(error, CELLAR_COOK_ERROR, CELLAR_COOK_ERROR_BAD_INPUT, message);
    return false;
}

static bool switch_layers_on(cellar_world *world, char **layers, GError **error) {
    for (char **name = layers; name != NULL && *name != NULL; name++) {
        if (cellar_layer_trigger(world, *name, true) != CELLAR_OK) {
            g_autofree char *message = g_strdup_printf(
                "--layer: no trigger layer is named \"%s\"; `cellar inspect` lists the layers",
                *name);
            return fail(error, message);
        }
    }
    return true;
}

/* A failed load would leave a coarser cell in the file without a word. */
static bool stream_until_settled(cellar_world *world, GError **error) {
    cellar_stats stats = CELLAR_EMPTY(cellar_stats);
    for (uint64_t step = 0; !stats.settled; step++) {
        const cellar_result result =
            cellar_world_update(world, (double)step * STEP_S, UPDATE_BUDGET_MS);
        if (result != CELLAR_OK) {
            return fail(error, cellar_result_text(result));
        }
        cellar_world_stats(world, &stats);
        cellar_world_work(world);

        cellar_alert alert = CELLAR_EMPTY(cellar_alert);
        while (cellar_world_next_alert(world, &alert)) {
            if (alert.kind == CELLAR_ALERT_LOAD_FAILED) {
                return fail(error, alert.message);
            }
        }
    }
    return true;
}

static GArray *drawn_cut(const cellar_world *world, const cellar_manifest *manifest,
                         GError **error) {
    g_autoptr(GHashTable) ids = g_hash_table_new_full(g_int64_hash, g_int64_equal, g_free, NULL);
    const cellar_draws *draws = cellar_world_draws(world);
    for (uint32_t i = 0; i < draws->cell_count; i++) {
        const cellar_draw_cell *cell =
            CELLAR_AT(cellar_draw_cell, draws->cells, draws->cell_stride, i);
        cellar_cell_info info = CELLAR_EMPTY(cellar_cell_info);
        cellar_world_cell(world, cell->id, &info);
        g_hash_table_add(ids, g_memdup2(&info.name_id, sizeof(info.name_id)));
    }

    g_autoptr(GArray) cut = cellar_cut_of_ids(manifest, ids);
    if (cut->len != draws->cell_count) {
        fail(error, "the world was cooked again during the export; run it again");
        return NULL;
    }
    return g_steal_pointer(&cut);
}

static GArray *cut_from_eye(const cellar_cooked *cooked, const cellar_stream_options *options,
                            const double eye[3], GError **error) {
    cellar_error failure = CELLAR_EMPTY(cellar_error);
    g_autoptr(cellar_world) world =
        cellar_world_open(&CELLAR_WORLD_DESC(.path = cooked->folder, .settings = &options->settings,
                                             .no_workers = true),
                          &failure);
    if (world == NULL) {
        fail(error, failure.message);
        return NULL;
    }

    const cellar_viewer_id viewer =
        cellar_viewer_add(world, &CELLAR_VIEWER_DESC(.range_m = options->range_m));
    const cellar_result moved =
        cellar_viewer_move(world, viewer, &CELLAR_POSE(.position = {eye[0], eye[1], eye[2]}));
    if (moved != CELLAR_OK) {
        fail(error, cellar_result_text(moved));
        return NULL;
    }
    if (!switch_layers_on(world, options->layers, error) || !stream_until_settled(world, error)) {
        return NULL;
    }
    return drawn_cut(world, &cooked->manifest, error);
}

static char *read_standard_input(GError **error) {
    g_autoptr(GIOChannel) input = g_io_channel_unix_new(STDIN_FILENO);
    g_io_channel_set_encoding(input, NULL, NULL);
    char *text = NULL;
    g_io_channel_read_to_end(input, &text, NULL, error);
    return text;
}

static GArray *cut_from_list(const cellar_cooked *cooked, const char *path, GError **error) {
    const bool is_piped = g_str_equal(path, "-");
    g_autofree char *list = is_piped ? read_standard_input(error) : NULL;
    if (!is_piped) {
        g_file_get_contents(path, &list, NULL, error);
    }
    if (list == NULL) {
        g_prefix_error(error, "--cells: ");
        return NULL;
    }
    return cellar_cut_of_list(&cooked->manifest, list, is_piped ? "standard input" : path, error);
}

/* With neither, it is the cut of a level. */
typedef struct choice {
    const double *eye;
    const char *list_path;
} choice;

static GArray *choose_cut(const cellar_cooked *cooked, const cellar_stream_options *options,
                          choice chosen, GError **error) {
    if (chosen.list_path != NULL) {
        return cut_from_list(cooked, chosen.list_path, error);
    }
    if (chosen.eye != NULL) {
        return cut_from_eye(cooked, options, chosen.eye, error);
    }
    return cellar_cut_at_level(&cooked->manifest, options->settings.level);
}

static uint32_t find_max_degree(const cellar_stream_options *options) {
    const uint32_t harmonics = options->settings.harmonics;
    return harmonics == CELLAR_HARMONICS_ALL ? CELLAR_SPLATS_MAX_DEGREE
                                             : harmonics - CELLAR_HARMONICS_DEGREE_0;
}

static void print_totals(const char *path, bool is_ply, cellar_cut_totals totals) {
    g_autofree char *cells = cellar_label_count(totals.cells, "cell");
    g_autofree char *triangles = cellar_label_count(totals.triangles, "triangle");
    g_autofree char *splats = cellar_label_count(totals.splats, "splat");
    printf("%s: %s from %s\n", path, is_ply ? splats : triangles, cells);
    if ((is_ply ? totals.triangles : totals.splats) > 0) {
        g_autofree char *warning =
            g_strdup_printf("%s leaves out %s; export those as %s", path,
                            is_ply ? triangles : splats, is_ply ? ".glb" : ".ply");
        cellar_cli_print_warning(warning);
    }
}

static bool export_cut(const char *folder, const cellar_stream_options *options, choice chosen,
                       const char *path, GError **error) {
    g_autoptr(cellar_cooked) cooked = cellar_cooked_open_whole(folder, error);
    if (cooked == NULL) {
        return false;
    }
    g_autoptr(GArray) cut = choose_cut(cooked, options, chosen, error);
    if (cut == NULL) {
        return false;
    }
    const bool is_ply = cellar_path_has_extension(path, "ply");
    const bool written = is_ply
                             ? cellar_export_ply(cooked, cut, find_max_degree(options), path, error)
                             : cellar_export_glb(cooked, cut, path, error);
    if (written) {
        print_totals(path, is_ply, cellar_cut_measure(&cooked->manifest, cut));
    }
    return written;
}

static bool is_streamed(const cellar_stream_options *options) {
    const cellar_settings *settings = &options->settings;
    return settings->memory_bytes != 0 || settings->triangles != 0 || settings->splats != 0 ||
           settings->pixel_error != 0 || options->range_m != 0 || options->layers != NULL ||
           settings->fill_budgets || settings->detail == CELLAR_DETAIL_RINGS ||
           settings->behind_penalty != 0;
}

/* NULL if the options make sense together. */
static const char *find_misuse(const char *path, bool has_eye, bool has_list,
                               const cellar_stream_options *options) {
    if (options->mounts != NULL) {
        return "--mount does not apply: export writes one cooked folder; export the mount by "
               "itself";
    }
    if (path == NULL) {
        return "it needs -o FILE.glb, -o FILE.ply or -o DIR/tileset.json";
    }
    if (!cellar_path_has_extension(path, "glb") && !cellar_path_has_extension(path, "ply")) {
        return "-o: the file's name must end in .glb, in .ply for splats, or in .json for 3D Tiles";
    }

    const cellar_settings *settings = &options->settings;
    if (has_list && (has_eye || settings->detail == CELLAR_DETAIL_LEVEL)) {
        return "--cells says what to write, so it goes with neither --level nor --eye";
    }
    if (has_eye) {
        return settings->detail == CELLAR_DETAIL_LEVEL ? "give --level or --eye, not both" : NULL;
    }
    return is_streamed(options) ? "budgets, --pixel-error, --rings, --range and --layer need --eye"
                                : NULL;
}

int cellar_command_export(int argc, char **argv) {
    g_auto(cellar_stream_options) streaming = {0};
    g_autofree char *path = NULL;
    g_autofree char *eye_text = NULL;
    g_autofree char *list_path = NULL;
    g_auto(cellar_tiles_options) tiles = {0};
    const GOptionEntry options[] = {
        {"output", 'o', 0, G_OPTION_ARG_FILENAME, &path, "The file to write", "FILE"},
        {"eye", 0, 0, G_OPTION_ARG_STRING, &eye_text, "Export the cut that is drawn from here",
         "X,Y,Z"},
        {"cells", 0, 0, G_OPTION_ARG_FILENAME, &list_path,
         "Export the cells that it names, one a line; - is standard input", "FILE"},
        {"globe", 0, 0, G_OPTION_ARG_STRING, &tiles.globe,
         "3D Tiles: put the world on the Earth (degrees, and metres)", "LON,LAT,HEIGHT"},
        {"anchor", 0, 0, G_OPTION_ARG_STRING, &tiles.anchor,
         "3D Tiles: the world's point that goes there (default: 0,0,0)", "X,Y,Z"},
        {"gpu-instancing", 0, 0, G_OPTION_ARG_NONE, &tiles.gpu_instancing,
         "3D Tiles: use EXT_mesh_gpu_instancing, for far fewer draw calls", NULL},
        G_OPTION_ENTRY_NULL,
    };
    const cellar_cli_usage usage = {
        .command = "export",
        .arguments = "COOKED",
        .summary = "Write a cooked world as plain glTF: level 0, another --level, what is drawn\n"
                   "from an --eye within the budgets, or a list of --cells.\n"
                   "With -o FILE.ply, write the Gaussian splats of those cells.\n"
                   "With -o DIR/tileset.json, write all of it as OGC 3D Tiles 1.1.",
        .example = "cellar export valley.cooked --level 2 -o valley.glb",
        .min_arguments = 1,
        .max_arguments = 1,
        .options = options,
        .group = cellar_stream_options_group(&streaming),
    };
    if (!cellar_cli_parse(&usage, &argc, &argv)) {
        return CELLAR_EXIT_USAGE;
    }
    if (cellar_tiles_are_meant(path, &tiles)) {
        const bool has_cut = eye_text != NULL || list_path != NULL || streaming.mounts != NULL ||
                             streaming.settings.detail == CELLAR_DETAIL_LEVEL ||
                             is_streamed(&streaming);
        return cellar_tiles_command(argv[1], path, &tiles, has_cut);
    }
    const char *misuse = find_misuse(path, eye_text != NULL, list_path != NULL, &streaming);
    if (misuse != NULL) {
        return cellar_cli_usage_error("export", "%s", misuse);
    }

    g_autoptr(GError) error = NULL;
    double eye[3];
    if (eye_text != NULL && !cellar_parse_point(eye_text, eye, &error)) {
        return cellar_cli_usage_error("export", "--eye: %s", error->message);
    }
    const choice chosen = {.eye = eye_text != NULL ? eye : NULL, .list_path = list_path};
    if (!export_cut(argv[1], &streaming, chosen, path, &error)) {
        return cellar_cli_fail(error, false);
    }
    return CELLAR_EXIT_DONE;
}
