#include "cook/sample/furnish.h"

#include "cook/sample/models.h"
#include "cook/sample/roads.h"

enum { ROAD_WIDTH_M = 7, STREET_WIDTH_M = 6, SQUARE_RADIUS_M = 22, BLOCK_DEPTH_M = 52 };

typedef struct town {
    const char *name;
    cellar_xz centre;
    double radius_m;
} town;

static void add_street(cellar_site *site, GPtrArray *streets, const cellar_xz *waypoints,
                       int count) {
    GArray *line = cellar_road_trace(waypoints, count);
    cellar_road_lay(site, line, STREET_WIDTH_M);
    g_ptr_array_add(streets, line);
}

static void add_ring_street(cellar_site *site, GPtrArray *streets, cellar_xz centre,
                            double radius_m) {
    enum { CORNERS = 11 };
    cellar_xz waypoints[CORNERS + 1];
    for (int i = 0; i < CORNERS; i++) {
        const double reach = radius_m + cellar_site_random(site, -9, 9);
        waypoints[i] = cellar_xz_step(centre, i * CELLAR_TURN / CORNERS, reach);
    }
    waypoints[CORNERS] = waypoints[0];
    add_street(site, streets, waypoints, CORNERS + 1);
}

/* Lanes run outwards wherever no road does already. */
static void add_lanes(cellar_site *site, GPtrArray *streets, const town *place) {
    enum { TRIES = 7 };
    for (int i = 0; i < TRIES; i++) {
        const double heading = G_PI + i * CELLAR_TURN / TRIES;
        const double bend = cellar_site_random(site, -0.25, 0.25);
        const cellar_xz waypoints[] = {
            cellar_xz_step(place->centre, heading, BLOCK_DEPTH_M + 8),
            cellar_xz_step(place->centre, heading + bend / 3,
                           (BLOCK_DEPTH_M + place->radius_m) / 2),
            cellar_xz_step(place->centre, heading + bend, place->radius_m + 10),
        };
        if (cellar_site_is_free(site, waypoints[1], 26)) {
            add_street(site, streets, waypoints, G_N_ELEMENTS(waypoints));
        }
    }
}

static bool try_building(cellar_site *site, cellar_site_item item, double radius_m) {
    if (!cellar_site_can_build(site, item.at, radius_m)) {
        return false;
    }
    cellar_site_place(site, item);
    /* Corners and eaves reach past the radius. */
    cellar_site_claim(site, item.at, 1.35 * radius_m + 2);
    cellar_site_shade(site, item.at, 1.2 * radius_m);
    return true;
}

static void add_church(cellar_site *site, const town *place) {
    enum { TRIES = 24, RADIUS_M = 12 };
    g_autofree char *id = g_strconcat(place->name, "/church", NULL);
    cellar_site_item church = {.asset = "church", .id = id, .purpose = "landmark"};
    for (int i = 0; i < TRIES; i++) {
        church.at = cellar_xz_step(place->centre, 2 + i * CELLAR_TURN / TRIES,
                                   SQUARE_RADIUS_M + RADIUS_M + 2);
        church.yaw = cellar_xz_heading(church.at, place->centre);
        if (try_building(site, church, RADIUS_M)) {
            return;
        }
    }
}

static void add_square(cellar_site *site, const town *place) {
    const cellar_brush paving = {place->centre, SQUARE_RADIUS_M + 4, SQUARE_RADIUS_M + 8, 1};
    cellar_painting_dab(site->colours, paving, cellar_rgb_of(0xc2b7a3));
    cellar_site_claim(site, place->centre, SQUARE_RADIUS_M);

    g_autofree char *id = g_strconcat(place->name, "/spawn", NULL);
    const cellar_xz spawn = cellar_xz_step(place->centre, 0, 8);
    cellar_site_place(site, (cellar_site_item){.asset = "fountain", .at = place->centre});
    cellar_site_place(site, (cellar_site_item){.id = id, .at = spawn, .purpose = "spawn"});
}

static void add_festival(cellar_site *site, const town *place) {
    enum { TENTS = 9 };
    for (int i = 0; i < TENTS; i++) {
        const cellar_xz at = cellar_xz_step(place->centre, (i + 0.5) * CELLAR_TURN / TENTS, 15);
        cellar_site_place(
            site, (cellar_site_item){
                      .layer = CELLAR_SITE_FESTIVAL, .asset = "tent", .at = at, .purpose = "shop"});
    }
}

/* `side` is 1 for the left of the street and -1 for the right. */
static bool try_house(cellar_site *site, const GArray *street, guint index, double side,
                      const cellar_house_style *style) {
    const double radius = MAX(style->width_m, style->depth_m) / 2;
    const double outwards = cellar_road_heading(street, index) + side * G_PI / 2;
    const double setback = ROAD_WIDTH_M / 2.0 + radius + cellar_site_random(site, 0.5, 2.5);
    const bool side_on = cellar_site_random(site, 0, 1) < 0.3;
    const bool is_barn = style->upstairs == CELLAR_SURFACE_PLANKS;
    const cellar_site_item house = {
        .asset = style->name,
        .at = cellar_xz_step(g_array_index(street, cellar_xz, index), outwards, setback),
        .yaw = outwards + (side_on ? G_PI / 2 : G_PI),
        .purpose = is_barn ? "store" : "home",
    };
    return try_building(site, house, radius);
}

/* Houses get lower and sparser towards the edge of the town. */
static void line_with_houses(cellar_site *site, const GArray *street, const town *place) {
    for (guint i = 0; i < street->len; i++) {
        const cellar_xz at = g_array_index(street, cellar_xz, i);
        const double outlying = cellar_xz_distance(at, place->centre) / place->radius_m;
        for (int side = -1; side <= 1 && outlying < 1.25; side += 2) {
            const double rank = 5 * outlying + cellar_site_random(site, -2.5, 4.5);
            const int style = CLAMP((int)rank, 0, CELLAR_HOUSE_STYLES - 1);
            if (cellar_site_random(site, 0, 1) < cellar_ramp(1.2, 0.3, outlying) + 0.02) {
                try_house(site, street, i, side, &cellar_house_styles[style]);
            }
        }
    }
}

static void add_town(cellar_site *site, const GPtrArray *roads, const town *place) {
    if (!cellar_site_holds(site, place->centre, SQUARE_RADIUS_M)) {
        return;
    }
    g_autoptr(GPtrArray) streets = g_ptr_array_new_with_free_func((GDestroyNotify)g_array_unref);
    add_square(site, place);
    add_church(site, place);
    add_lanes(site, streets, place);
    for (int ring = BLOCK_DEPTH_M + 10; ring < 0.72 * place->radius_m; ring += BLOCK_DEPTH_M) {
        add_ring_street(site, streets, place->centre, ring);
    }

    for (guint i = 0; i < roads->len; i++) {
        line_with_houses(site, g_ptr_array_index(roads, i), place);
    }
    for (guint i = 0; i < streets->len; i++) {
        line_with_houses(site, g_ptr_array_index(streets, i), place);
    }
}

static void add_farm(cellar_site *site, const GArray *road, guint index, double side) {
    const cellar_house_style *barn = &cellar_house_styles[CELLAR_HOUSE_STYLES - 1];
    const cellar_house_style *house = barn - g_rand_int_range(site->random, 1, 5);
    if (try_house(site, road, index, side, house)) {
        try_house(site, road, index - 9, side, barn);
    }
}

static void add_windmill(cellar_site *site, const GArray *road, guint index, double side) {
    const double outwards = cellar_road_heading(road, index) + side * G_PI / 2;
    const cellar_site_item mill = {
        .asset = "windmill",
        .at = cellar_xz_step(g_array_index(road, cellar_xz, index), outwards, 32),
        .yaw = cellar_site_random(site, -0.5, 0.1),
        .purpose = "landmark",
    };
    if (cellar_raster_at(&site->land->woods, mill.at) < 0.1 && try_building(site, mill, 6)) {
        cellar_site_claim(site, mill.at, 16);
    }
}

static void line_with_farms(cellar_site *site, const GArray *road) {
    enum { SPACING = 130 / CELLAR_ROAD_STEP_M };
    for (guint i = 2 * SPACING; i < road->len; i += SPACING) {
        const double side = g_rand_boolean(site->random) ? 1 : -1;
        if (i / SPACING % 3 == 2) {
            add_windmill(site, road, i, side);
        } else {
            add_farm(site, road, i, side);
        }
    }
}

void cellar_furnish_towns(cellar_site *site) {
    g_autoptr(GPtrArray) roads = cellar_roads_of(site->district);
    for (guint i = 0; i < roads->len; i++) {
        cellar_road_lay(site, g_ptr_array_index(roads, i), ROAD_WIDTH_M);
    }
    for (int i = 0; i < CELLAR_DISTRICT_TOWNS; i++) {
        const cellar_town_site *plan = &cellar_district_towns[i];
        const town place = {plan->name, cellar_site_point(site, plan->centre), plan->radius_m};
        add_town(site, roads, &place);
        if (i == 0 && cellar_site_is_home(site)) {
            add_festival(site, &place);
        }
    }
    for (guint i = 0; i < roads->len; i++) {
        line_with_farms(site, g_ptr_array_index(roads, i));
    }
}
