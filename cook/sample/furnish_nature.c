#include "cook/sample/furnish.h"

#include "cook/sample/models.h"
#include "cook/sample/noise.h"
#include "cook/sample/roads.h"

/* One plant at most to a square of this side. */
enum { SPACING_M = 8 };
enum { SEED_STANDS = 60, SEED_AVENUES };

static void plant(cellar_site *site, cellar_plant species, cellar_xz at, double vigour) {
    const cellar_plant_style *style = &cellar_plant_styles[species];
    if (!cellar_site_is_free(site, at, 0.3 * style->radius_m)) {
        return;
    }
    cellar_site_item item = {.layer = CELLAR_SITE_NATURE, .asset = style->name, .at = at};
    item.yaw = cellar_site_random(site, 0, CELLAR_TURN);
    item.scale = vigour * cellar_site_random(site, 0.75, 1.2);
    cellar_site_place(site, item);
    cellar_site_shade(site, at, style->radius_m * item.scale);
}

static cellar_plant broadleaf(double pick) {
    static const cellar_plant MIX[] = {CELLAR_PLANT_OAK,   CELLAR_PLANT_OAK,   CELLAR_PLANT_OAK,
                                       CELLAR_PLANT_OAK,   CELLAR_PLANT_BEECH, CELLAR_PLANT_BEECH,
                                       CELLAR_PLANT_BEECH, CELLAR_PLANT_BEECH, CELLAR_PLANT_BIRCH,
                                       CELLAR_PLANT_MAPLE};
    const int count = G_N_ELEMENTS(MIX);
    return MIX[CLAMP((int)(pick * count), 0, count - 1)];
}

/* Species grow in stands: broadleaves low down, then conifers, and larches at the tree line. */
static cellar_plant woodland_species(cellar_site *site, cellar_xz at, double height) {
    const double stand = cellar_noise_smooth(at, 110, SEED_STANDS);
    const double pick = cellar_site_random(site, 0, 1) + 0.3 * stand;
    if (height + 90 * stand < cellar_site_random(site, -20, 110)) {
        return broadleaf(pick);
    }
    if (pick > 1.05 - 0.45 * cellar_ramp(150, CELLAR_LAND_TREE_LINE_M, height)) {
        return CELLAR_PLANT_LARCH;
    }
    if (pick > 0.65) {
        return CELLAR_PLANT_PINE;
    }
    return pick > 0.3 ? CELLAR_PLANT_SPRUCE : CELLAR_PLANT_FIR;
}

static void drop_boulder(cellar_site *site, cellar_xz at) {
    cellar_site_item item = {.layer = CELLAR_SITE_NATURE, .asset = "boulder", .at = at};
    item.yaw = cellar_site_random(site, 0, CELLAR_TURN);
    item.scale = cellar_site_random(site, 0.6, 2);
    if (cellar_site_is_free(site, at, 2 * item.scale)) {
        cellar_site_place(site, item);
    }
}

static void grow_in_the_open(cellar_site *site, cellar_xz at, double luck) {
    const cellar_parcel parcel = cellar_land_parcel(site->land, at);
    const bool in_town = cellar_district_from_town(cellar_district_to_local(at)) < -10;
    const bool on_shore = cellar_site_ground(site, at) < 3;
    const cellar_plant tree = broadleaf(cellar_site_random(site, 0, 1));
    if (in_town || on_shore) {
        if (luck < 0.26) {
            plant(site, luck < 0.05 ? CELLAR_PLANT_BUSH : tree, at, 0.75);
        }
    } else if (parcel.farmed) {
        if (parcel.hedged && parcel.from_edge_m < 2) {
            plant(site, luck < 0.55 ? CELLAR_PLANT_BUSH : tree, at, 0.85);
        }
    } else if (luck < 0.02) {
        plant(site, tree, at, 1);
    }
}

static void grow(cellar_site *site, cellar_xz at) {
    const double height = cellar_site_ground(site, at);
    const double slope = cellar_raster_at(&site->land->slope, at);
    const double luck = cellar_site_random(site, 0, 1);
    const double vigour = 1.05 - 0.35 * cellar_ramp(150, CELLAR_LAND_TREE_LINE_M, height);
    const bool alpine = height > 110;
    if (slope > 1.25 || height > CELLAR_LAND_TREE_LINE_M + 60) {
        return;
    }

    const double strays = alpine ? 0.025 : 0;
    if (luck < 0.85 * cellar_raster_at(&site->land->woods, at) + strays) {
        plant(site, woodland_species(site, at, height), at, vigour);
    } else if (!alpine) {
        grow_in_the_open(site, at, cellar_site_random(site, 0, 1));
    } else if (luck > 0.975 && slope < 0.8) {
        drop_boulder(site, at);
    }
}

static void plant_avenues(cellar_site *site, const GArray *road) {
    for (guint i = 0; i < road->len; i += 14 / CELLAR_ROAD_STEP_M) {
        const cellar_xz at = g_array_index(road, cellar_xz, i);
        const bool in_town = cellar_district_from_town(cellar_district_to_local(at)) < 0;
        if (in_town || cellar_noise_smooth(at, 260, SEED_AVENUES) < 0.05) {
            continue;
        }
        const double left = cellar_road_heading(road, i) + G_PI / 2;
        plant(site, CELLAR_PLANT_POPLAR, cellar_xz_step(at, left, 7.5), 0.95);
        plant(site, CELLAR_PLANT_POPLAR, cellar_xz_step(at, left, -7.5), 0.95);
    }
}

void cellar_furnish_nature(cellar_site *site) {
    g_autoptr(GPtrArray) roads = cellar_roads_of(site->district);
    for (guint i = 0; i < roads->len; i++) {
        plant_avenues(site, g_ptr_array_index(roads, i));
    }

    const int edge = CELLAR_DISTRICT_WIDTH_M / 2;
    for (int z = -edge; z < edge; z += SPACING_M) {
        for (int x = -edge; x < edge; x += SPACING_M) {
            cellar_xz local = {x, z};
            local.x += cellar_site_random(site, 0.1, 0.9) * SPACING_M;
            local.z += cellar_site_random(site, 0.1, 0.9) * SPACING_M;
            const cellar_xz at = cellar_site_point(site, local);
            if (cellar_site_holds(site, at, 0)) {
                grow(site, at);
            }
        }
    }
}
