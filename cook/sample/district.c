#include "cook/sample/district.h"

typedef struct valley_stretch {
    cellar_xz from;
    cellar_xz to;
    double from_half_width_m;
    double to_half_width_m;
} valley_stretch;

static const valley_stretch VALLEYS[] = {
    {{0, 150}, {-60, -160}, 560, 430},       {{0, 150}, {250, 1100}, 560, 300},
    {{250, 1100}, {800, 2000}, 300, 130},    {{0, 150}, {-1150, 250}, 480, 230},
    {{-1150, 250}, {-2000, -250}, 230, 110}, {{0, 150}, {1150, 50}, 480, 230},
    {{1150, 50}, {2000, 500}, 230, 110},     {{1150, 50}, {1500, -1000}, 200, 130},
    {{1500, -1000}, {1450, -2000}, 130, 70},
};

const cellar_town_site cellar_district_towns[CELLAR_DISTRICT_TOWNS] = {
    {"lakeside", {90, 235}, 190},    {"southfield", {250, 1100}, 125},
    {"westmoor", {-1150, 250}, 110}, {"eastbrook", {1150, 50}, 110},
    {"highfold", {1500, -1000}, 70},
};
const cellar_xz cellar_district_lake = {-60, -140};
const cellar_xz cellar_district_island = {-150, -120};
const cellar_xz cellar_district_castle = {345, -255};

static double mirror_of(int index) {
    return index % 2 == 0 ? 1 : -1;
}

static int index_of(double world) {
    return (int)floor(world / CELLAR_DISTRICT_WIDTH_M + 0.5);
}

static double fold(double world) {
    const int index = index_of(world);
    return (world - index * CELLAR_DISTRICT_WIDTH_M) * mirror_of(index);
}

static double lake_radius(double heading) {
    const double oval = 290 - 62 * cos(2 * heading);
    return oval + 22 * sin(3 * heading + 0.9) + 15 * sin(5 * heading) + 6 * sin(11 * heading);
}

static double from_stretch(const valley_stretch *stretch, cellar_xz at) {
    const double dx = stretch->to.x - stretch->from.x;
    const double dz = stretch->to.z - stretch->from.z;
    const double along = (at.x - stretch->from.x) * dx + (at.z - stretch->from.z) * dz;
    const double share = CLAMP(along / (dx * dx + dz * dz), 0.0, 1.0);
    const cellar_xz nearest = cellar_xz_mix(stretch->from, stretch->to, share);
    return cellar_xz_distance(at, nearest) -
           cellar_mix(stretch->from_half_width_m, stretch->to_half_width_m, share);
}

cellar_xz cellar_district_to_world(cellar_district district, cellar_xz local) {
    return (cellar_xz){
        district.column * CELLAR_DISTRICT_WIDTH_M + local.x * mirror_of(district.column),
        district.row * CELLAR_DISTRICT_WIDTH_M + local.z * mirror_of(district.row),
    };
}

cellar_xz cellar_district_to_local(cellar_xz world) {
    return (cellar_xz){fold(world.x), fold(world.z)};
}

bool cellar_district_has_lake(cellar_xz world, double world_size_m) {
    const cellar_xz reach = {420, 340};
    const cellar_district district = {index_of(world.x), index_of(world.z)};
    const cellar_xz lake = cellar_district_to_world(district, cellar_district_lake);
    return MAX(fabs(lake.x) + reach.x, fabs(lake.z) + reach.z) <= world_size_m / 2;
}

cellar_xz cellar_district_shore(double heading, double beyond_m) {
    return cellar_xz_step(cellar_district_lake, heading, lake_radius(heading) + beyond_m);
}

double cellar_district_from_lake(cellar_xz local) {
    const double distance = cellar_xz_distance(local, cellar_district_lake);
    /* Bays and headlands would otherwise reach the horizon as spokes. */
    const double nearness = cellar_ramp(800, 400, distance);
    const double mean_radius = 290;
    if (nearness == 0) {
        return distance - mean_radius;
    }
    const double radius = lake_radius(cellar_xz_heading(cellar_district_lake, local));
    return distance - cellar_mix(mean_radius, radius, nearness);
}

double cellar_district_from_valley(cellar_xz local) {
    double nearest = INFINITY;
    for (size_t i = 0; i < G_N_ELEMENTS(VALLEYS); i++) {
        const double distance = from_stretch(&VALLEYS[i], local);
        nearest = MIN(nearest, distance);
    }
    return nearest;
}

double cellar_district_from_town(cellar_xz local) {
    double nearest = INFINITY;
    for (int i = 0; i < CELLAR_DISTRICT_TOWNS; i++) {
        const cellar_town_site *town = &cellar_district_towns[i];
        const double distance = cellar_xz_distance(local, town->centre) - town->radius_m;
        nearest = MIN(nearest, distance);
    }
    return nearest;
}
