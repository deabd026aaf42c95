#include "cook/sample/models.h"

#include "cook/sample/solids.h"

static const uint32_t CASTLE_STONE = 0xfff8ec;
static const uint32_t RED_TILES = 0xbd5236;
static const uint32_t UNTINTED = 0xffffff;

static const cellar_xyz FOUNDATION = {0, -CELLAR_FOUNDATION_DEPTH_M, 0};

/* Walls with arched windows on a stone base; `size.y` is the height of the eaves. */
static void add_hall_walls(cellar_clay *shape, cellar_xyz size, double base_m) {
    cellar_clay_use(shape, CELLAR_SURFACE_STONE, CASTLE_STONE);
    cellar_clay_walls(shape, FOUNDATION, (cellar_xyz){size.x, base_m - FOUNDATION.y, size.z});
    cellar_clay_use(shape, CELLAR_SURFACE_ARCHED, UNTINTED);
    cellar_clay_walls(shape, (cellar_xyz){0, base_m, 0},
                      (cellar_xyz){size.x, size.y - base_m, size.z});
}

static void add_hall(cellar_clay *shape, cellar_xyz size, double base_m) {
    add_hall_walls(shape, size, base_m);
    cellar_clay_use(shape, CELLAR_SURFACE_PAINT, 0xf8f4ec);
    cellar_clay_roof(shape, (cellar_roof){size.x, size.z, size.y, 0.65 * size.x, 0.6, RED_TILES});
}

static void add_door(cellar_clay *shape, double z, double width, double height) {
    cellar_clay_use(shape, CELLAR_SURFACE_PLANKS, 0x907868);
    cellar_clay_box(shape, (cellar_xyz){0, -1, z}, (cellar_xyz){width, height + 1, 0.4});
}

void cellar_build_church(cellar_clay *shape) {
    cellar_clay_move(shape, (cellar_xyz){0, 0, -3}, 0);
    add_hall(shape, (cellar_xyz){12, 11, 22}, 1);

    cellar_clay_move(shape, (cellar_xyz){0, 0, 10.5}, 0);
    add_hall_walls(shape, (cellar_xyz){6.4, 28, 6.4}, 4);
    add_door(shape, 3.2, 2.4, 3.6);

    const cellar_ring cornice[] = {{3.2, 27.4}, {3.8, 28}, {2.2, 29.6}};
    const cellar_ring onion[] = {{2, 29.4},   {3.1, 31},   {3.2, 32.6}, {2.3, 34.2}, {0.9, 35.6},
                                 {0.8, 37.4}, {1.4, 38.4}, {0.4, 40},   {0, 46}};
    cellar_clay_use(shape, CELLAR_SURFACE_PAINT, 0x559c88);
    cellar_clay_lathe(shape, cornice, G_N_ELEMENTS(cornice), 4);
    cellar_clay_lathe(shape, onion, G_N_ELEMENTS(onion), 8);
}

static void add_spire(cellar_clay *shape, double radius, double y, int sides) {
    const cellar_ring spire[] = {{0.8 * radius, y},
                                 {1.2 * radius, y},
                                 {0.7 * radius, y + 0.8 * radius},
                                 {0, y + 2.8 * radius}};
    cellar_clay_use(shape, CELLAR_SURFACE_TILES, RED_TILES);
    cellar_clay_lathe(shape, spire, G_N_ELEMENTS(spire), sides);
}

static void add_tower(cellar_clay *shape, double radius, double height) {
    const cellar_ring shaft[] = {
        {1.25 * radius, -10}, {radius, 3}, {radius, height - 5}, {1.2 * radius, height - 4}};
    const cellar_ring gallery[] = {{1.2 * radius, height - 4}, {1.2 * radius, height}};
    cellar_clay_use(shape, CELLAR_SURFACE_STONE, CASTLE_STONE);
    cellar_clay_lathe(shape, shaft, G_N_ELEMENTS(shaft), 8);
    cellar_clay_use(shape, CELLAR_SURFACE_ARCHED, UNTINTED);
    cellar_clay_lathe(shape, gallery, G_N_ELEMENTS(gallery), 8);
    add_spire(shape, 1.2 * radius, height, 8);
}

static void add_curtain_wall(cellar_clay *shape, double length) {
    enum { HEIGHT_M = 8, FOOTING_M = 8, MERLONS = 7 };
    cellar_clay_use(shape, CELLAR_SURFACE_STONE, CASTLE_STONE);
    cellar_clay_box(shape, (cellar_xyz){0, -FOOTING_M, 0},
                    (cellar_xyz){length, HEIGHT_M + FOOTING_M, 2.4});
    for (int i = 0; i < MERLONS; i++) {
        const double x = ((i + 1.5) / (MERLONS + 2) - 0.5) * length;
        cellar_clay_box(shape, (cellar_xyz){x, HEIGHT_M, 0.8}, (cellar_xyz){2.2, 1.4, 0.8});
    }
}

static void add_bailey(cellar_clay *shape) {
    enum { SIDES = 6, RADIUS_M = 40 };
    const cellar_xz middle = {0, 0};
    for (int side = 0; side < SIDES; side++) {
        const double heading = side * CELLAR_TURN / SIDES;
        const cellar_xz wall = cellar_xz_step(middle, heading, RADIUS_M * cos(G_PI / SIDES));
        cellar_clay_move(shape, (cellar_xyz){wall.x, 0, wall.z}, heading);
        add_curtain_wall(shape, RADIUS_M);

        const cellar_xz corner = cellar_xz_step(middle, heading + G_PI / SIDES, RADIUS_M);
        cellar_clay_move(shape, (cellar_xyz){corner.x, 0, corner.z}, heading);
        add_tower(shape, 4, side % 2 == 0 ? 17 : 21);
    }
}

void cellar_build_castle(cellar_clay *shape) {
    add_bailey(shape);

    cellar_clay_move(shape, (cellar_xyz){0, 0, 34}, 0);
    add_hall_walls(shape, (cellar_xyz){10, 14, 10}, 8);
    add_spire(shape, 5, 14, 4);
    add_door(shape, 5, 4.4, 5.5);

    cellar_clay_move(shape, (cellar_xyz){0, 0, -16}, G_PI / 2);
    add_hall(shape, (cellar_xyz){16, 25, 36}, 8);
    cellar_clay_move(shape, (cellar_xyz){-19, 0, 0}, 0);
    add_hall(shape, (cellar_xyz){12, 17, 24}, 4);

    cellar_clay_move(shape, (cellar_xyz){15, 0, -6}, 0);
    add_tower(shape, 5.2, 44);
    cellar_clay_move(shape, (cellar_xyz){-18, 0, -22}, 0);
    add_tower(shape, 3, 36);
}

/* A point of a sail that leans `angle` from upright: `out` along it and `aside` across it. */
static cellar_xyz on_sail(double angle, double out, double aside) {
    const cellar_xyz hub = {0, 15, 4.9};
    return (cellar_xyz){hub.x + out * sin(angle) + aside * cos(angle),
                        hub.y + out * cos(angle) - aside * sin(angle), hub.z};
}

static void add_sail_strip(cellar_clay *shape, double angle, double start, double from, double to) {
    const double tip = 11.5;
    cellar_clay_sheet(shape, on_sail(angle, start, from), on_sail(angle, start, to),
                      on_sail(angle, tip, to), on_sail(angle, tip, from));
}

void cellar_build_windmill(cellar_clay *shape) {
    const cellar_ring base[] = {{4.5, FOUNDATION.y}, {4.2, 4}};
    const cellar_ring tower[] = {{4.2, 4}, {2.8, 14}};
    const cellar_ring cap[] = {{2.8, 14}, {3.4, 14}, {2.6, 16.6}, {0, 18.6}};
    cellar_clay_use(shape, CELLAR_SURFACE_STONE, UNTINTED);
    cellar_clay_lathe(shape, base, G_N_ELEMENTS(base), 8);
    cellar_clay_use(shape, CELLAR_SURFACE_PAINT, 0xf6f1e6);
    cellar_clay_lathe(shape, tower, G_N_ELEMENTS(tower), 8);
    cellar_clay_use(shape, CELLAR_SURFACE_TILES, 0x8a5a42);
    cellar_clay_lathe(shape, cap, G_N_ELEMENTS(cap), 8);
    add_door(shape, 4.3, 1.6, 2.6);
    cellar_clay_box(shape, (cellar_xyz){0, 14.6, 3.7}, (cellar_xyz){0.8, 0.8, 3});

    for (int sail = 0; sail < 4; sail++) {
        const double angle = 0.6 + sail * G_PI / 2;
        cellar_clay_use(shape, CELLAR_SURFACE_PAINT, 0x5d4632);
        add_sail_strip(shape, angle, 0.25, -0.25, 0.25);
        cellar_clay_use(shape, CELLAR_SURFACE_PAINT, 0xf1e6cc);
        add_sail_strip(shape, angle, 2.4, 0.25, 2.6);
    }
}
