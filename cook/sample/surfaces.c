#include "cook/sample/surfaces.h"

#include "cook/sample/noise.h"

enum { TEXTURE_SIDE = 128 };
enum { SEED_GRAIN = 40, SEED_BLOCKS, SEED_RIPPLES };

/* The colour at `u` across and `v` up, both from 0 to 1. */
typedef cellar_rgb pattern(double u, double v);

typedef struct recipe {
    const char *name;
    pattern *draw;
    cellar_surface_layout layout;
    float roughness;
} recipe;

typedef struct block {
    double u;
    double v;
    double shade;
} block;

static const uint32_t DARK_WOOD = 0x5b3d28;

static double grain(double u, double v) {
    return cellar_noise_white((int)(u * TEXTURE_SIDE / 2), (int)(v * TEXTURE_SIDE / 2), SEED_GRAIN);
}

static cellar_rgb whitewash(double u, double v) {
    return cellar_rgb_scale(cellar_rgb_of(0xfffcf5), 0.96 + 0.04 * grain(u, v));
}

static cellar_rgb window_pane(double from_middle, double v) {
    const bool on_bar = from_middle < 0.012 || from_middle > 0.125 || fabs(v - 0.6) < 0.012;
    if (on_bar) {
        return cellar_rgb_of(0xe9e4d8);
    }
    return cellar_rgb_between(0x232f3e, 0x5f7f9c, cellar_ramp(0.35, 0.9, v));
}

static cellar_rgb plaster(double u, double v) {
    const double from_middle = fabs(u - 0.5);
    const bool beside_window = v > 0.33 && v < 0.78;
    if (beside_window && from_middle < 0.15) {
        return window_pane(from_middle, v);
    }
    if (beside_window && from_middle < 0.28) {
        return cellar_rgb_between(0x2f5c44, 0x44795a, fmod(v * 22, 1));
    }
    if (v > 0.25 && v <= 0.33 && from_middle < 0.19) {
        return cellar_rgb_of(grain(u, v) < 0.6 ? 0xd23a3a : 0x47752f);
    }
    return whitewash(u, v);
}

static cellar_rgb timbered(double u, double v) {
    const double from_middle = fabs(u - 0.5);
    if (v > 0.37 && v < 0.8 && from_middle < 0.15) {
        return window_pane(from_middle, v);
    }
    const bool on_post = from_middle > 0.465 || fabs(from_middle - 0.175) < 0.025;
    const bool on_rail = v < 0.05 || v > 0.95 || fabs(v - 0.34) < 0.03;
    const bool on_brace = fabs(from_middle - 0.48 + 0.3 * v) < 0.025;
    if (on_post || on_rail || on_brace) {
        return cellar_rgb_scale(cellar_rgb_of(DARK_WOOD), 0.9 + 0.2 * grain(u, v));
    }
    return whitewash(u, v);
}

static cellar_rgb arched(double u, double v) {
    const double above_spring = MAX(v - 0.68, 0.0) * 1.6;
    const double from_axis = hypot(u - 0.5, above_spring);
    if (v > 0.35 && from_axis < 0.14) {
        return cellar_rgb_between(0x28303f, 0x4f6684, cellar_ramp(0.3, 1, v));
    }
    const bool on_trim = (v > 0.32 && from_axis < 0.19) || v > 0.97 || fabs(u - 0.5) > 0.45;
    return on_trim ? cellar_rgb_of(0xd8c8a8) : whitewash(u, v);
}

/* Each course is laid half a block along from the one below. */
static block block_at(double u, double v, int columns, int rows) {
    const int row = (int)(v * rows);
    const double along = u * columns + 0.5 * (row % 2);
    return (block){fmod(along, 1), v * rows - row,
                   cellar_noise_white((int)along % columns, row, SEED_BLOCKS)};
}

static cellar_rgb planks(double u, double v) {
    const block plank = block_at(v, u, 1, 8);
    const double gap = plank.v < 0.13 ? 0.6 : 1;
    const cellar_rgb wood = cellar_rgb_between(0xa9794c, 0xcb9c68, plank.shade);
    return cellar_rgb_scale(wood, gap * (0.93 + 0.1 * grain(u, v / 8)));
}

static cellar_rgb stone(double u, double v) {
    const block ashlar = block_at(u, v, 4, 8);
    const double joint = ashlar.u < 0.05 || ashlar.v < 0.1 ? 0.76 : 1;
    const cellar_rgb face = cellar_rgb_between(0xb9b2a6, 0xe4dccb, ashlar.shade);
    return cellar_rgb_scale(face, joint * (0.93 + 0.1 * grain(u, v)));
}

static cellar_rgb tiles(double u, double v) {
    const block tile = block_at(u, v, 8, 8);
    const double overlap = 1 - 0.35 * cellar_ramp(0.55, 1, tile.v);
    const double joint = tile.u < 0.1 ? 0.8 : 1;
    return cellar_rgb_scale(cellar_rgb_between(0xcfc8c4, 0xffffff, tile.shade), overlap * joint);
}

/* Waves of whole periods, so that the texture repeats without a seam. */
static cellar_rgb ripples(double u, double v) {
    enum { WAVES = 24 };
    double swell = 0;
    for (int wave = 0; wave < WAVES; wave++) {
        const double across = floor(cellar_noise_white(wave, 0, SEED_RIPPLES) * 11) - 5;
        const double along = 3 + wave;
        const double phase = cellar_noise_white(wave, 1, SEED_RIPPLES);
        swell += sin(CELLAR_TURN * (u * across + v * along + phase));
    }
    return cellar_rgb_between(0xcfdde4, 0xffffff, cellar_ramp(-6, 9, swell));
}

static const recipe RECIPES[CELLAR_SURFACE_COUNT] = {
    [CELLAR_SURFACE_PAINT] = {"paint", NULL, {0, 0, false}, 1},
    [CELLAR_SURFACE_PLASTER] = {"plaster", plaster, {3, 3, true}, 1},
    [CELLAR_SURFACE_TIMBERED] = {"timbered", timbered, {3, 3, true}, 1},
    [CELLAR_SURFACE_ARCHED] = {"arched", arched, {5, 8, true}, 1},
    [CELLAR_SURFACE_PLANKS] = {"planks", planks, {3, 3, false}, 0.9F},
    [CELLAR_SURFACE_STONE] = {"stone", stone, {5, 5, false}, 1},
    [CELLAR_SURFACE_TILES] = {"tiles", tiles, {4, 4, false}, 0.8F},
    [CELLAR_SURFACE_WATER] = {"water", ripples, {70, 70, false}, 0.36F},
};

static uint32_t add_texture(const recipe *surface, cellar_gltf *gltf) {
    g_autofree uint8_t *pixels = g_malloc(TEXTURE_SIDE * TEXTURE_SIDE * 4);
    uint8_t *pixel = pixels;
    for (int row = 0; row < TEXTURE_SIDE; row++) {
        for (int column = 0; column < TEXTURE_SIDE; column++) {
            const double u = (column + 0.5) / TEXTURE_SIDE;
            const double v = 1 - (row + 0.5) / TEXTURE_SIDE;
            cellar_rgb_store(surface->draw(u, v), pixel);
            pixel[3] = UINT8_MAX;
            pixel += 4;
        }
    }
    return cellar_gltf_add_image(gltf, surface->name, TEXTURE_SIDE, TEXTURE_SIDE, pixels);
}

cellar_surface_layout cellar_surface_layout_of(cellar_surface_kind surface) {
    return RECIPES[surface].layout;
}

uint32_t cellar_surface_add_material(cellar_surface_kind surface, cellar_gltf *gltf) {
    const recipe *chosen = &RECIPES[surface];
    cellar_gltf_material material = cellar_gltf_plain_material(chosen->name);
    material.roughness = chosen->roughness;
    if (chosen->draw != NULL) {
        material.maps[CELLAR_GLTF_BASE_COLOR] = cellar_gltf_map_of(add_texture(chosen, gltf));
    }
    return cellar_gltf_add_material(gltf, &material);
}
