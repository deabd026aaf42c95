#include "cook/sample/relief.h"

#include "cook/sample/district.h"
#include "cook/sample/noise.h"

enum { SEED_WARP_X = 1, SEED_WARP_Z, SEED_HILLS, SEED_CRAGS, SEED_GULLIES, SEED_PEAKS = 11 };

/* Past 16 km the samples move apart, so that the heightmap stays within 32 MiB. */
enum { SAMPLE_SPACING_M = 4, MAX_INTERVALS = 4096 };

enum { WIDEST_GULLY_M = 400, GULLY_OCTAVES = 5 };

/* Steep enough that the water's edge stays put when the terrain is drawn coarser. */
static const double BANK_SLOPE = 0.3;
static const double LAKE_DEPTH_M = 16;

typedef struct erosion {
    const cellar_raster *heights;
    double wavelength_m;
    uint32_t seed;
} erosion;

static double mountain_height(cellar_xz at, cellar_xz local) {
    const cellar_xz warped = {local.x + 150 * cellar_noise_fractal(at, 560, 2, SEED_WARP_X),
                              local.z + 150 * cellar_noise_fractal(at, 560, 2, SEED_WARP_Z)};
    const double inland = cellar_district_from_valley(warped) / 900;
    if (inland <= 0) {
        return 0;
    }
    const double rise = 1 - exp(-0.85 * inland * sqrt(sqrt(inland)));
    return rise * (520 + 880 * cellar_noise_ridged(at, 1350, 5, SEED_PEAKS));
}

/* A rock with a flat top, for the castle or the chapel. */
static double with_knoll(double ground, double distance, double top_m, double flat_m,
                         double foot_m) {
    const double fall = CLAMP((distance - flat_m) / (foot_m - flat_m), 0.0, 1.0);
    const double share = cellar_mix((1 - fall) * (1 - fall), cellar_ramp(1, 0, fall), 0.5);
    return cellar_mix(ground, top_m, share);
}

static double uneroded_height(cellar_xz at, const void *context) {
    const double *size_m = context;
    const cellar_xz local = cellar_district_to_local(at);
    const double from_lake = cellar_district_from_lake(local);
    const double from_town = cellar_district_from_town(local);

    const double hills = 17 + 30 * cellar_noise_fractal(at, 330, 3, SEED_HILLS);
    const double open_country = cellar_ramp(-20, 170, from_town);
    const double valley_floor = 3 + 45 * cellar_ramp(-100, 1700, from_lake);
    const double wild =
        MAX(hills, 0.0) * cellar_ramp(0, 220, from_lake) + mountain_height(at, local);
    const double dry = valley_floor + wild * open_country;
    if (!cellar_district_has_lake(at, *size_m)) {
        return dry;
    }

    const double bank = CLAMP(from_lake * BANK_SLOPE, -LAKE_DEPTH_M, 2.5);
    return cellar_mix(bank, dry, cellar_ramp(4, 70, from_lake));
}

/* Gullies run down the slope that the wider ones left, so they branch as real ones do. */
static double eroded_height(cellar_xz at, const void *context) {
    const erosion *pass = context;
    const double height = cellar_raster_at(pass->heights, at);
    const double upland = cellar_ramp(45, 260, height);
    if (upland == 0) {
        return height;
    }

    const cellar_xz uphill = cellar_raster_gradient(pass->heights, at, pass->wavelength_m / 3);
    const double slope = sqrt(uphill.x * uphill.x + uphill.z * uphill.z) + 1e-6;
    const cellar_xz along = {uphill.x / slope, uphill.z / slope};
    const double depth = 0.12 * pass->wavelength_m * upland * cellar_ramp(0, 0.7, slope);
    return height + depth * cellar_noise_furrows(at, along, pass->wavelength_m, pass->seed);
}

static double height_with_knolls(cellar_xz at, const void *heights) {
    const cellar_xz local = cellar_district_to_local(at);
    const double ground = cellar_raster_at(heights, at);
    const double from_castle = cellar_xz_distance(local, cellar_district_castle);
    const double from_island = cellar_xz_distance(local, cellar_district_island);
    if (MIN(from_castle, from_island) > 200) {
        return ground;
    }

    const double rough = 1 + 0.55 * cellar_noise_fractal(at, 45, 3, SEED_CRAGS);
    const double with_castle = with_knoll(ground, from_castle, 62, 48, 48 + 70 * rough);
    return with_knoll(with_castle, from_island, 7, 22, 22 + 75 * rough);
}

/* Breaks what is steep into buttresses, mostly low down, where gullies are shallow. */
static double craggy_height(cellar_xz at, const void *heights) {
    const double height = cellar_raster_at(heights, at);
    const cellar_xz uphill = cellar_raster_gradient(heights, at, 6);
    const double slope = sqrt(uphill.x * uphill.x + uphill.z * uphill.z);
    const double cliff = cellar_ramp(0.7, 1.3, slope) * cellar_ramp(0, 12, height);
    if (cliff == 0) {
        return height;
    }

    const double buttress = cellar_noise_ridged(at, 55, 3, SEED_CRAGS) - 0.5;
    return height + cliff * buttress * cellar_mix(14, 4, cellar_ramp(250, 650, height));
}

static void rework(cellar_raster *heights, cellar_raster_rule *rule, const void *context) {
    const cellar_raster reworked =
        cellar_raster_make(heights->side, heights->size_m, rule, context);
    g_free(heights->values);
    *heights = reworked;
}

cellar_raster cellar_relief_make(double size_m) {
    const int intervals = MIN((int)(size_m / SAMPLE_SPACING_M), MAX_INTERVALS);
    cellar_raster heights = cellar_raster_make(intervals + 1, size_m, uneroded_height, &size_m);

    erosion pass = {&heights, WIDEST_GULLY_M, SEED_GULLIES};
    for (int octave = 0; octave < GULLY_OCTAVES; octave++) {
        rework(&heights, eroded_height, &pass);
        pass.wavelength_m /= 2.1;
        pass.seed++;
    }
    rework(&heights, height_with_knolls, &heights);
    rework(&heights, craggy_height, &heights);
    return heights;
}
