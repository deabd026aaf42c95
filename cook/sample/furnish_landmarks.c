#include "cook/sample/furnish.h"

#include "cook/sample/models.h"
#include "cook/sample/roads.h"

enum { BOATS = 14, CASTLE_RADIUS_M = 47 };

/* From the lake's centre towards the lakeside town. */
static const double HARBOUR_HEADING = 0.38;

static void add_harbour(cellar_site *site) {
    const cellar_xz quay = cellar_site_point(site, cellar_district_shore(HARBOUR_HEADING, 5));
    const cellar_xz square = cellar_site_point(site, cellar_district_towns[0].centre);
    const double seawards = cellar_xz_heading(quay, cellar_site_point(site, cellar_district_lake));
    const cellar_site_item pier = {.asset = "pier",
                                   .id = "pier",
                                   .at = quay,
                                   .lift_m = -MAX(cellar_site_ground(site, quay), 0.0),
                                   .yaw = seawards};
    cellar_site_place(site, pier);

    const cellar_xz waypoints[] = {square, quay};
    g_autoptr(GArray) street = cellar_road_trace(waypoints, G_N_ELEMENTS(waypoints));
    cellar_road_lay(site, street, 7);

    for (int side = -1; side <= 1; side += 2) {
        const cellar_xz berth =
            cellar_xz_step(quay, seawards, CELLAR_PIER_LENGTH_M - 14 + 3 * side);
        const cellar_xz at = cellar_xz_step(berth, seawards + side * G_PI / 2, 4.5);
        cellar_site_place(
            site,
            (cellar_site_item){.asset = "boat", .at = at, .yaw = seawards, .purpose = "ferry"});
    }
}

static void add_boats(cellar_site *site) {
    for (int i = 0; i < BOATS; i++) {
        const double heading = HARBOUR_HEADING + (i + 0.5) * CELLAR_TURN / BOATS;
        const cellar_xz local = cellar_district_shore(heading, cellar_site_random(site, -170, -50));
        const cellar_site_item boat = {.asset = "boat",
                                       .at = cellar_site_point(site, local),
                                       .yaw = cellar_site_random(site, 0.9, 2.2)};
        if (cellar_site_ground(site, boat.at) < -4) {
            cellar_site_place(site, boat);
        }
    }
}

static void add_chapel(cellar_site *site) {
    const cellar_site_item chapel = {.asset = "church",
                                     .id = "chapel",
                                     .at = cellar_site_point(site, cellar_district_island),
                                     .yaw = 1.1,
                                     .purpose = "landmark"};
    cellar_site_place(site, chapel);
    cellar_site_claim(site, chapel.at, 18);
    cellar_site_shade(site, chapel.at, 13);
}

static void add_lake(cellar_site *site) {
    const cellar_site_item water = {.layer = CELLAR_SITE_WATER,
                                    .asset = "lake",
                                    .id = "lake",
                                    .at = cellar_site_point(site, cellar_district_lake),
                                    .mirrored = true};
    if (cellar_district_has_lake(water.at, site->land->height.size_m)) {
        cellar_site_place(site, water);
        add_harbour(site);
        add_boats(site);
        add_chapel(site);
    }
}

static void add_courtyard(cellar_site *site, cellar_xz middle) {
    cellar_site_item item = {.layer = CELLAR_SITE_COURTYARD, .asset = "fountain"};
    item.at = (cellar_xz){middle.x, middle.z + 10};
    cellar_site_place(site, item);

    item.asset = "tent";
    for (int i = 0; i < 3; i++) {
        item.at = cellar_xz_step(middle, 0.55 + 0.36 * i, 26);
        cellar_site_place(site, item);
    }
    item.asset = "barrel";
    item.purpose = "loot";
    for (int i = 0; i < 12; i++) {
        item.at = (cellar_xz){middle.x - 11.5 + 1.3 * (i % 2), middle.z - 5 + 0.7 * i};
        cellar_site_place(site, item);
    }
}

static void add_castle(cellar_site *site) {
    const cellar_site_item castle = {.asset = "castle",
                                     .id = "castle",
                                     .at = cellar_site_point(site, cellar_district_castle),
                                     .mirrored = true,
                                     .purpose = "landmark"};
    if (!cellar_site_holds(site, castle.at, CASTLE_RADIUS_M)) {
        return;
    }
    cellar_site_place(site, castle);
    cellar_site_claim(site, castle.at, CASTLE_RADIUS_M + 12);
    cellar_painting_dab(site->colours, (cellar_brush){castle.at, 33, 38, 1},
                        cellar_rgb_of(0xa89c86));
    if (cellar_site_is_home(site)) {
        add_courtyard(site, castle.at);
    }
}

static void add_balloons(cellar_site *site) {
    static const cellar_xyz FLIGHTS[] = {{-190, 150, 60}, {60, 215, -330}, {-420, 190, -380}};
    for (size_t i = 0; i < G_N_ELEMENTS(FLIGHTS); i++) {
        const cellar_xz at = cellar_site_point(site, (cellar_xz){FLIGHTS[i].x, FLIGHTS[i].z});
        const cellar_site_item balloon = {
            .layer = CELLAR_SITE_SKY, .asset = "balloon", .at = at, .lift_m = FLIGHTS[i].y};
        cellar_site_place(site, balloon);
    }
}

void cellar_furnish_landmarks(cellar_site *site) {
    add_lake(site);
    add_castle(site);
    add_balloons(site);
}
