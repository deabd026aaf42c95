#include "cook/sample/paint.h"

#include "cook/sample/noise.h"

enum { SEED_BROAD = 30, SEED_FINE, SEED_STRATA };

/* A texel a metre; past 8 km they grow, so that the colour map stays within 200 MiB. */
enum { MAX_TEXELS = 8192 };

enum { SNOW_LINE_M = 545 };

static const uint32_t CROPS[] = {0xd9b95c, 0x86ab45, 0xc9a94e, 0x6d9a3c, 0x93714a, 0xa5ba52,
                                 0xe3cf62, 0x5f9040, 0x7aa544, 0xbfb264, 0x90b24c};

typedef struct ground {
    cellar_xz at;
    double height;
    double slope;
    double hollow;
    double broad; /* Noise that breaks up the lines between one cover and the next. */
    double fine;
} ground;

static cellar_rgb meadow_colour(const ground *here) {
    const double dryness = cellar_ramp(-0.6, 0.7, here->broad - 0.5 * here->hollow);
    const cellar_rgb lush = cellar_rgb_between(0x5c9238, 0x8cb048, dryness);
    const cellar_rgb alpine = cellar_rgb_between(0x6c8c42, 0xa39f5a, dryness);
    return cellar_rgb_mix(lush, alpine, cellar_ramp(140, 430, here->height));
}

static cellar_rgb with_crops(cellar_rgb meadow, const cellar_land *land, const ground *here) {
    const double arable = cellar_raster_at(&land->arable, here->at);
    if (arable == 0) {
        return meadow;
    }
    const cellar_parcel parcel = cellar_land_parcel(land, here->at);
    if (!parcel.farmed) {
        return meadow;
    }

    const size_t crop_count = G_N_ELEMENTS(CROPS);
    const cellar_rgb crop = cellar_rgb_of(CROPS[(size_t)(parcel.crop * (double)crop_count)]);
    const double furrow = 1 + 0.045 * sin(parcel.across_m * 1.3) + 0.06 * here->broad;
    const cellar_rgb field = cellar_rgb_mix(cellar_rgb_of(0x4f7c34), cellar_rgb_scale(crop, furrow),
                                            cellar_ramp(0.6, 2.4, parcel.from_edge_m));
    return cellar_rgb_mix(meadow, field, cellar_ramp(0.3, 0.6, arable));
}

static cellar_rgb rock_colour(const ground *here) {
    const cellar_xz bed = {0.02 * here->at.z, here->height + 0.18 * here->at.x + 24 * here->broad};
    const double strata = cellar_noise_fractal(bed, 22, 3, SEED_STRATA);
    const cellar_rgb rock =
        cellar_rgb_between(0x62636a, 0x999389, cellar_ramp(-0.7, 0.7, strata + 0.5 * here->broad));
    const double scree = cellar_ramp(0.1, 0.5, here->hollow) * cellar_ramp(1.2, 0.8, here->slope);
    return cellar_rgb_mix(rock, cellar_rgb_of(0xaaa59b), 0.8 * scree);
}

static double rock_share(const ground *here) {
    const double exposure = here->slope + 0.25 * here->broad + 0.12 * here->fine +
                            0.95 * cellar_ramp(270, 620, here->height);
    return cellar_ramp(1.02, 1.2, exposure);
}

/* Snow slides off what is steep and lingers in gullies. */
static double snow_share(const ground *here) {
    const double cold = here->height + 100 * here->hollow + 70 * here->broad + 16 * here->fine;
    const double steepest = 1.25 + 1.2 * cellar_ramp(SNOW_LINE_M, SNOW_LINE_M + 280, cold);
    return cellar_ramp(SNOW_LINE_M - 12, SNOW_LINE_M + 12, cold) *
           cellar_ramp(steepest + 0.12, steepest - 0.08, here->slope + 0.15 * here->fine);
}

static cellar_rgb with_shore(cellar_rgb colour, const ground *here) {
    const cellar_rgb beach =
        cellar_rgb_between(0x58b0ae, 0xd6c9a0, cellar_ramp(-1, 0.3, here->height));
    return cellar_rgb_mix(colour, beach, cellar_ramp(1.9, 1, here->height + 0.6 * here->fine));
}

static cellar_rgb colour_at(cellar_xz at, const void *context) {
    const cellar_land *land = context;
    const ground here = {
        .at = at,
        .height = cellar_raster_at(&land->height, at),
        .slope = cellar_raster_at(&land->slope, at),
        .hollow = cellar_raster_at(&land->hollow, at),
        .broad = cellar_noise_fractal(at, 70, 2, SEED_BROAD),
        .fine = cellar_noise_fractal(at, 7, 2, SEED_FINE),
    };

    cellar_rgb colour = with_crops(meadow_colour(&here), land, &here);
    colour =
        cellar_rgb_mix(colour, cellar_rgb_of(0x3d602e), 0.8 * cellar_raster_at(&land->woods, at));
    const double rock = rock_share(&here);
    if (rock > 0) {
        colour = cellar_rgb_mix(colour, rock_colour(&here), rock);
    }
    colour = with_shore(colour, &here);

    /* Hollows see less of the sky. */
    const double light =
        1 - 0.14 * CLAMP(here.hollow, -0.7, 1.3) + (0.05 + 0.08 * rock) * here.fine;
    const cellar_rgb snow = cellar_rgb_between(0xf6f8fb, 0xd8e3f3, cellar_ramp(0, 1, here.hollow));
    return cellar_rgb_mix(cellar_rgb_scale(colour, light), snow, snow_share(&here));
}

cellar_painting cellar_paint_land(const cellar_land *land) {
    const double size_m = land->height.size_m;
    return cellar_painting_make(MIN((int)size_m, MAX_TEXELS), size_m, colour_at, land);
}
