#include "cook/cli/export_tiles.h"

#include "cook/cli/cli.h"
#include "cook/cli/progress.h"
#include "cook/export/tiles/tileset.h"
#include "cook/inspect/labels.h"
#include "cook/world/asset_kind.h"
#include "runtime/sim/options.h"

#include <math.h>

void cellar_tiles_options_clear(cellar_tiles_options *options) {
    g_free(options->globe);
    g_free(options->anchor);
}

static bool names_tileset(const char *path) {
    return path != NULL && cellar_path_has_extension(path, "json");
}

bool cellar_tiles_are_meant(const char *path, const cellar_tiles_options *options) {
    return names_tileset(path) || options->globe != NULL || options->anchor != NULL ||
           options->gpu_instancing;
}

/* NULL if the options make sense together. */
static const char *find_misuse(const char *path, const cellar_tiles_options *options,
                               bool has_cut) {
    if (!names_tileset(path)) {
        return "--globe, --anchor and --gpu-instancing need -o DIR/tileset.json";
    }
    if (has_cut) {
        return "a tileset holds every level and layer of one cooked folder, so --level, --eye, "
               "--cells and the streaming options do not apply";
    }
    return options->anchor != NULL && options->globe == NULL ? "--anchor needs --globe" : NULL;
}

static bool parse_globe(const char *text, cellar_globe_place *place) {
    double values[3];
    if (!cellar_parse_point(text, values, NULL) || fabs(values[0]) > 180 || fabs(values[1]) > 90) {
        return false;
    }
    place->longitude_deg = values[0];
    place->latitude_deg = values[1];
    place->height_m = values[2];
    return true;
}

static bool export_tiles(const char *folder, cellar_tileset_desc desc, GError **error) {
    g_autoptr(cellar_cooked) cooked = cellar_cooked_open_whole(folder, error);
    if (cooked == NULL) {
        return false;
    }
    cellar_progress progress = {0};
    desc.cooked = cooked;
    desc.progress = &progress;

    cellar_tileset_totals totals;
    cellar_progress_display *display = cellar_progress_display_start(&progress, false);
    const bool is_exported = cellar_tileset_export(&desc, &totals, error);
    cellar_progress_display_stop(display);
    if (!is_exported) {
        return false;
    }

    g_autofree char *tiles = cellar_label_count(totals.tiles, "tile");
    g_autofree char *bytes = cellar_format_size(totals.bytes);
    printf("%s: %s in %s\n", desc.path, tiles, bytes);
    return true;
}

int cellar_tiles_command(const char *folder, const char *path, const cellar_tiles_options *options,
                         bool has_cut) {
    const char *misuse = find_misuse(path, options, has_cut);
    if (misuse != NULL) {
        return cellar_cli_usage_error("export", "%s", misuse);
    }
    cellar_globe_place place = {0};
    if (options->globe != NULL && !parse_globe(options->globe, &place)) {
        return cellar_cli_usage_error(
            "export",
            "--globe: \"%s\" is not a longitude (-180 to 180), a latitude "
            "(-90 to 90) and a height, such as 7.66,45.98,1600",
            options->globe);
    }
    g_autoptr(GError) error = NULL;
    if (options->anchor != NULL && !cellar_parse_point(options->anchor, place.anchor, &error)) {
        return cellar_cli_usage_error("export", "--anchor: %s", error->message);
    }

    const cellar_tileset_desc desc = {
        .path = path,
        .globe = options->globe != NULL ? &place : NULL,
        .gpu_instancing = options->gpu_instancing,
    };
    return export_tiles(folder, desc, &error) ? CELLAR_EXIT_DONE : cellar_cli_fail(error, false);
}
