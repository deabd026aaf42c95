#include "cook/sample/models.h"

#include "cook/sample/noise.h"
#include "cook/sample/solids.h"

const cellar_plant_style cellar_plant_styles[CELLAR_PLANT_COUNT] = {
    [CELLAR_PLANT_SPRUCE] = {"spruce", true, 20, 4.4, 0x1f402c, 0x427443},
    [CELLAR_PLANT_FIR] = {"fir", true, 23, 4.2, 0x1c3c32, 0x3a6b4e},
    [CELLAR_PLANT_PINE] = {"pine", true, 16, 4.4, 0x2c4c28, 0x5c8a3e},
    [CELLAR_PLANT_LARCH] = {"larch", true, 18, 4, 0x66682a, 0xc2b04a},
    [CELLAR_PLANT_OAK] = {"oak", false, 14, 5.4, 0x2b5026, 0x649a3c},
    [CELLAR_PLANT_BEECH] = {"beech", false, 15, 4.8, 0x3a6228, 0x8ab446},
    [CELLAR_PLANT_BIRCH] = {"birch", false, 13, 3.8, 0x77782a, 0xdcc44c},
    [CELLAR_PLANT_MAPLE] = {"maple", false, 12, 4.4, 0x84421f, 0xe08a36},
    [CELLAR_PLANT_POPLAR] = {"poplar", false, 19, 2.3, 0x35592a, 0x7aa543},
    [CELLAR_PLANT_BUSH] = {"bush", false, 3.6, 2.8, 0x2f5628, 0x5f913a},
};

/* A lumpy solid of revolution, shaded smoothly and lighter towards the top. */
typedef struct tuft {
    const cellar_ring *profile; /* Both measures from 0 to 1; it starts and ends on the axis. */
    int rings;
    int sides;
    cellar_xyz foot;
    double radius;
    double height;
    cellar_rgb shade;
    cellar_rgb light;
    uint32_t seed;
} tuft;

static const cellar_ring BOUGH[] = {{0, 0.15}, {1, 0}, {0, 1}};
static const cellar_ring CROWN[] = {{0, 0}, {0.82, 0.17}, {1, 0.5}, {0.66, 0.85}, {0, 1}};
static const cellar_ring CLUMP[] = {{0, 0}, {0.95, 0.27}, {0.85, 0.75}, {0, 1}};

static cellar_clay_vertex tuft_vertex(const tuft *lump, int ring, int side) {
    const cellar_ring unit = lump->profile[ring];
    const int corner = unit.radius > 0 ? side % lump->sides : 0;
    const double angle = (corner + 0.5 * ring) * CELLAR_TURN / lump->sides + lump->seed;
    const double bump = cellar_noise_white(corner, ring, lump->seed) - 0.5;
    const double reach = unit.radius * (1 + 0.35 * bump);
    const double y = unit.y - 0.1 * bump * unit.radius;

    const bool underneath = ring == 0;
    const double lit = underneath ? 0 : 0.2 + 0.8 * unit.y + 0.35 * bump;
    return (cellar_clay_vertex){
        .position = {lump->foot.x + lump->radius * reach * sin(angle),
                     lump->foot.y + lump->height * y,
                     lump->foot.z + lump->radius * reach * cos(angle)},
        .normal = {reach * sin(angle), underneath ? -1 : 0.25 + 0.5 * y, reach * cos(angle)},
        .colour = cellar_rgb_mix(lump->shade, lump->light, lit),
    };
}

static void add_tuft(cellar_clay *shape, const tuft *lump) {
    for (int ring = 0; ring + 1 < lump->rings; ring++) {
        for (int side = 0; side < lump->sides; side++) {
            const cellar_clay_vertex next = tuft_vertex(lump, ring, side + 1);
            const cellar_clay_vertex above = tuft_vertex(lump, ring + 1, side);
            cellar_clay_triangle(shape, tuft_vertex(lump, ring, side), next, above);
            cellar_clay_triangle(shape, next, tuft_vertex(lump, ring + 1, side + 1), above);
        }
    }
}

static tuft foliage_of(const cellar_plant_style *style) {
    return (tuft){.shade = cellar_rgb_of(style->shade_tint),
                  .light = cellar_rgb_of(style->light_tint),
                  .seed = style->light_tint};
}

static void add_boughs(cellar_clay *shape, const cellar_plant_style *style) {
    enum { TIERS = 4 };
    tuft bough = foliage_of(style);
    bough.profile = BOUGH;
    bough.rings = G_N_ELEMENTS(BOUGH);
    for (int tier = 0; tier < TIERS; tier++) {
        bough.sides = tier < 2 ? 6 : 5;
        bough.foot.y = style->height_m * (0.12 + 0.19 * tier);
        bough.height = style->height_m * (0.46 - 0.05 * tier);
        bough.radius = style->radius_m * (1 - 0.2 * tier);
        bough.shade = cellar_rgb_mix(bough.shade, bough.light, 0.1);
        bough.seed++;
        add_tuft(shape, &bough);
    }
}

static void add_crown(cellar_clay *shape, const cellar_plant_style *style, double clearance_m) {
    tuft lump = foliage_of(style);
    lump.profile = CROWN;
    lump.rings = G_N_ELEMENTS(CROWN);
    lump.sides = 6;
    lump.foot.y = clearance_m;
    lump.height = style->height_m - clearance_m;
    lump.radius = 0.85 * style->radius_m;
    add_tuft(shape, &lump);
}

static void add_clumps(cellar_clay *shape, const cellar_plant_style *style) {
    tuft lump = foliage_of(style);
    lump.profile = CLUMP;
    lump.rings = G_N_ELEMENTS(CLUMP);
    lump.sides = 5;
    lump.height = 0.46 * style->height_m;
    lump.radius = 0.6 * style->radius_m;
    for (int i = 0; i < 2; i++) {
        const cellar_xz at = cellar_xz_step((cellar_xz){0, 0}, 2.6 * i, 0.6 * style->radius_m);
        lump.foot = (cellar_xyz){at.x, style->height_m * (0.2 + 0.12 * i), at.z};
        lump.seed++;
        add_tuft(shape, &lump);
    }
}

void cellar_build_plant(cellar_clay *shape, const cellar_plant_style *style) {
    cellar_clay_use(shape, CELLAR_SURFACE_PAINT, 0x5d4632);
    if (style == &cellar_plant_styles[CELLAR_PLANT_BUSH]) {
        add_crown(shape, style, -1);
        return;
    }

    const cellar_ring trunk[] = {{0.42, -CELLAR_FOUNDATION_DEPTH_M}, {0, 0.8 * style->height_m}};
    cellar_clay_lathe(shape, trunk, G_N_ELEMENTS(trunk), 4);
    if (style->is_conifer) {
        add_boughs(shape, style);
    } else {
        add_crown(shape, style, 2.8);
        add_clumps(shape, style);
    }
}

void cellar_build_boulder(cellar_clay *shape) {
    const tuft rock = {.profile = CLUMP,
                       .rings = G_N_ELEMENTS(CLUMP),
                       .sides = 5,
                       .foot = {0, -CELLAR_FOUNDATION_DEPTH_M, 0},
                       .radius = 2.2,
                       .height = 3.6,
                       .shade = cellar_rgb_of(0x5f5e60),
                       .light = cellar_rgb_of(0xa8a49b)};
    add_tuft(shape, &rock);
}
