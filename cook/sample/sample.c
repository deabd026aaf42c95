#include "cook/sample/sample.h"

#include "cook/sample/assets.h"
#include "cook/sample/furnish.h"
#include "cook/sample/paint.h"
#include "cook/sample/relief.h"
#include "cook/sample/roads.h"
#include "cook/sample/terrain_files.h"
#include "cook/sample/tour.h"

/* How many districts lie to each side of the home district. */
static int districts_outwards(double size_m) {
    return (int)ceil((size_m / CELLAR_DISTRICT_WIDTH_M - 1) / 2);
}

static cellar_land shape_land(double size_m) {
    cellar_land land = {.height = cellar_relief_make(size_m)};
    const int outwards = districts_outwards(size_m);
    for (int row = -outwards; row <= outwards; row++) {
        for (int column = -outwards; column <= outwards; column++) {
            cellar_roads_grade(&land.height, (cellar_district){column, row});
        }
    }
    cellar_land_survey(&land);
    return land;
}

static bool furnish_districts(cellar_staging *staging, const cellar_land *land,
                              cellar_painting *colours, uint32_t *placements, GError **error) {
    const int outwards = districts_outwards(land->height.size_m);
    *placements = 0;
    for (int row = -outwards; row <= outwards; row++) {
        for (int column = -outwards; column <= outwards; column++) {
            g_autoptr(cellar_site) site =
                cellar_site_new((cellar_district){column, row}, land, colours);
            cellar_furnish_landmarks(site);
            cellar_furnish_towns(site);
            cellar_furnish_nature(site);
            *placements += site->placements;
            if (!cellar_site_write(site, staging, error)) {
                return false;
            }
        }
    }
    return true;
}

static json_t *courtyard_volume(const cellar_land *land) {
    const cellar_xz at = cellar_district_castle;
    const double y = round(cellar_raster_at(&land->height, at));
    const double reach = CELLAR_COURTYARD_REACH_M;
    return json_pack("{s:[f, f, f], s:[f, f, f]}", "min", at.x - reach, y - reach, at.z - reach,
                     "max", at.x + reach, y + reach, at.z + reach);
}

static json_t *describe_layers(const cellar_land *land) {
    static const char *const STREAMS[CELLAR_SITE_LAYERS] = {
        [CELLAR_SITE_BUILDINGS] = "grid", [CELLAR_SITE_NATURE] = "grid",
        [CELLAR_SITE_WATER] = "grid",     [CELLAR_SITE_SKY] = "always",
        [CELLAR_SITE_COURTYARD] = "zone", [CELLAR_SITE_FESTIVAL] = "trigger",
    };
    json_t *layers = json_array();
    for (int layer = 0; layer < CELLAR_SITE_LAYERS; layer++) {
        const char *name = cellar_site_layer_names[layer];
        json_array_append_new(layers, json_pack("{s:s, s:s, s:[s++]}", "name", name, "stream",
                                                STREAMS[layer], "placements", "placements/", name,
                                                "/*.csv"));
    }
    json_object_set_new(json_array_get(layers, CELLAR_SITE_NATURE), "entities", json_false());
    json_object_set_new(json_array_get(layers, CELLAR_SITE_COURTYARD), "volume",
                        courtyard_volume(land));
    return layers;
}

bool cellar_sample_write(const char *folder, double size_km, uint32_t *placements, GError **error) {
    g_assert(size_km >= CELLAR_SAMPLE_MIN_KM && size_km <= CELLAR_SAMPLE_MAX_KM);
    g_autoptr(cellar_staging) staging = cellar_staging_open(folder, error);
    if (staging == NULL) {
        return false;
    }

    cellar_land land = shape_land(round(size_km * 1000));
    cellar_painting colours = cellar_paint_land(&land);
    json_t *world =
        json_pack("{s:i, s:s, s:{}, s:{}, s:[s], s:o}", "version", 1, "name", "sample", "terrain",
                  "assets", "keep_materials", "water", "layers", describe_layers(&land));
    const bool written =
        furnish_districts(staging, &land, &colours, placements, error) &&
        cellar_terrain_files_write(staging, &land.height, &colours, world, error) &&
        cellar_assets_write_all(staging, json_object_get(world, "assets"), error) &&
        cellar_tour_write(staging, &land.height, error) &&
        cellar_staging_publish(staging, world, error);

    json_decref(world);
    g_free(colours.texels);
    cellar_land_clear(&land);
    return written;
}
