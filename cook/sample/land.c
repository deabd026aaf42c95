#include "cook/sample/land.h"

#include "cook/sample/district.h"
#include "cook/sample/noise.h"

enum { SEED_WOODS = 20, SEED_BENDS, SEED_STRIP, SEED_CROP, SEED_HEDGE, SEED_PASTURE };

enum { STRIP_WIDTH_M = 58 };

/* The cosine and sine of the angle by which the parcels are turned off the axes. */
static const cellar_xz PARCEL_AXIS = {0.8, 0.6};

static double slope_at(cellar_xz at, const void *context) {
    const cellar_land *land = context;
    const cellar_xz uphill = cellar_raster_gradient(&land->height, at, 4);
    return sqrt(uphill.x * uphill.x + uphill.z * uphill.z);
}

static double depth_below_surroundings(const cellar_raster *height, cellar_xz at, double reach_m) {
    const double around = cellar_raster_at(height, (cellar_xz){at.x - reach_m, at.z}) +
                          cellar_raster_at(height, (cellar_xz){at.x + reach_m, at.z}) +
                          cellar_raster_at(height, (cellar_xz){at.x, at.z - reach_m}) +
                          cellar_raster_at(height, (cellar_xz){at.x, at.z + reach_m});
    return (around / 4 - cellar_raster_at(height, at)) / reach_m;
}

static double hollow_at(cellar_xz at, const void *context) {
    const cellar_land *land = context;
    return 3 * depth_below_surroundings(&land->height, at, 12) +
           4 * depth_below_surroundings(&land->height, at, 48);
}

static double woods_at(cellar_xz at, const void *context) {
    const cellar_land *land = context;
    const double height = cellar_raster_at(&land->height, at);
    const double slope = cellar_raster_at(&land->slope, at);
    const double patches = cellar_noise_fractal(at, 260, 4, SEED_WOODS);

    /* Farmers have cleared what is flat enough to plough. */
    const double favour = patches - 0.24 + 0.42 * cellar_ramp(0.12, 0.4, slope) -
                          0.7 * cellar_ramp(220, CELLAR_LAND_TREE_LINE_M + 90, height);
    const double from_town = cellar_district_from_town(cellar_district_to_local(at));
    return cellar_ramp(-0.06, 0.08, favour) * cellar_ramp(1.25, 0.95, slope) *
           cellar_ramp(1.5, 3, height) * cellar_ramp(0, 50, from_town);
}

static double arable_at(cellar_xz at, const void *context) {
    const cellar_land *land = context;
    const double height = cellar_raster_at(&land->height, at);
    const cellar_xz local = cellar_district_to_local(at);
    const double from_town = cellar_district_from_town(local);
    const double from_castle = cellar_xz_distance(local, cellar_district_castle);
    return cellar_ramp(110, 130, from_castle) * cellar_ramp(3, 4, height) *
           cellar_ramp(0.3, 0.2, cellar_noise_smooth(at, 380, SEED_PASTURE)) *
           cellar_ramp(130, 100, height) *
           cellar_ramp(0.34, 0.26, cellar_raster_at(&land->slope, at)) *
           cellar_ramp(0.5, 0.1, cellar_raster_at(&land->woods, at)) *
           cellar_ramp(-25, -15, from_town);
}

void cellar_land_survey(cellar_land *land) {
    const int side = land->height.side;
    const double size_m = land->height.size_m;
    land->slope = cellar_raster_make(side, size_m, slope_at, land);
    land->hollow = cellar_raster_make(side, size_m, hollow_at, land);
    land->woods = cellar_raster_make(side, size_m, woods_at, land);
    land->arable = cellar_raster_make(side, size_m, arable_at, land);
}

void cellar_land_clear(cellar_land *land) {
    g_free(land->height.values);
    g_free(land->slope.values);
    g_free(land->hollow.values);
    g_free(land->woods.values);
    g_free(land->arable.values);
    *land = (cellar_land){0};
}

cellar_parcel cellar_land_parcel(const cellar_land *land, cellar_xz at) {
    const double bend = 38 * cellar_noise_smooth(at, 420, SEED_BENDS);
    const double across = at.x * PARCEL_AXIS.x + at.z * PARCEL_AXIS.z + bend;
    const double along = at.z * PARCEL_AXIS.x - at.x * PARCEL_AXIS.z;
    const int strip = (int)floor(across / STRIP_WIDTH_M);
    const double length = 60 + 70 * cellar_noise_white(strip, 0, SEED_STRIP);
    const int plot = (int)floor(along / length);

    const double off_across = (strip + 0.5) * STRIP_WIDTH_M - across;
    const double off_along = (plot + 0.5) * length - along;
    const cellar_xz centre = {at.x + off_across * PARCEL_AXIS.x - off_along * PARCEL_AXIS.z,
                              at.z + off_across * PARCEL_AXIS.z + off_along * PARCEL_AXIS.x};
    const double crop = cellar_noise_white(strip, plot, SEED_CROP);
    return (cellar_parcel){
        .farmed = cellar_raster_at(&land->arable, centre) > 0.5,
        .hedged = cellar_noise_white(strip, plot, SEED_HEDGE) < 0.4,
        .crop = crop,
        .across_m = plot % 3 == 0 ? along : across,
        .from_edge_m = MIN(STRIP_WIDTH_M / 2.0 - fabs(off_across), length / 2 - fabs(off_along)),
    };
}
