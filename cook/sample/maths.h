/* Points, colours and blends for the generated world. Lengths are metres, angles radians. */
#ifndef CELLAR_COOK_SAMPLE_MATHS_H
#define CELLAR_COOK_SAMPLE_MATHS_H

#include <glib.h>
#include <math.h>
#include <stdbool.h>
#include <stdint.h>

#define CELLAR_TURN (2 * G_PI)

typedef struct cellar_xz {
    double x;
    double z;
} cellar_xz;

typedef struct cellar_xyz {
    double x;
    double y;
    double z;
} cellar_xyz;

/* sRGB, from 0 to 1. */
typedef struct cellar_rgb {
    double r;
    double g;
    double b;
} cellar_rgb;

static inline double cellar_mix(double from, double to, double share) {
    return from + (to - from) * share;
}

/* 0 at `from`, 1 at `to` and smooth between; `from` may be the greater. */
static inline double cellar_ramp(double from, double to, double value) {
    const double share = (value - from) / (to - from);
    const double held = CLAMP(share, 0.0, 1.0);
    return held * held * (3 - 2 * held);
}

static inline double cellar_xz_distance(cellar_xz a, cellar_xz b) {
    return sqrt((a.x - b.x) * (a.x - b.x) + (a.z - b.z) * (a.z - b.z));
}

static inline cellar_xz cellar_xz_mix(cellar_xz from, cellar_xz to, double share) {
    return (cellar_xz){cellar_mix(from.x, to.x, share), cellar_mix(from.z, to.z, share)};
}

/* A heading is a yaw: 0 is along +Z, a quarter turn along +X. */
static inline cellar_xz cellar_xz_step(cellar_xz from, double heading, double length) {
    return (cellar_xz){from.x + sin(heading) * length, from.z + cos(heading) * length};
}

static inline double cellar_xz_heading(cellar_xz from, cellar_xz to) {
    return atan2(to.x - from.x, to.z - from.z);
}

static inline cellar_rgb cellar_rgb_of(uint32_t hex) {
    const double unit = 1.0 / 255;
    return (cellar_rgb){(hex >> 16) * unit, ((hex >> 8) & 255) * unit, (hex & 255) * unit};
}

static inline cellar_rgb cellar_rgb_mix(cellar_rgb from, cellar_rgb to, double share) {
    return (cellar_rgb){cellar_mix(from.r, to.r, share), cellar_mix(from.g, to.g, share),
                        cellar_mix(from.b, to.b, share)};
}

static inline cellar_rgb cellar_rgb_between(uint32_t from, uint32_t to, double share) {
    return cellar_rgb_mix(cellar_rgb_of(from), cellar_rgb_of(to), share);
}

static inline cellar_rgb cellar_rgb_scale(cellar_rgb colour, double gain) {
    return (cellar_rgb){colour.r * gain, colour.g * gain, colour.b * gain};
}

static inline void cellar_rgb_store(cellar_rgb colour, uint8_t texel[3]) {
    texel[0] = (uint8_t)(CLAMP(colour.r, 0.0, 1.0) * 255 + 0.5);
    texel[1] = (uint8_t)(CLAMP(colour.g, 0.0, 1.0) * 255 + 0.5);
    texel[2] = (uint8_t)(CLAMP(colour.b, 0.0, 1.0) * 255 + 0.5);
}

#endif
