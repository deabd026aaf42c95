#include "cook/sample/models.h"

#include "cook/sample/solids.h"

static void add_stripes(cellar_clay *shape, const cellar_ring *rings, int count, int sides) {
    static const uint32_t TINTS[] = {0xd8402f, 0xfff6e2, 0xf2b632, 0xfff6e2};
    for (int side = 0; side < sides; side++) {
        cellar_clay_use(shape, CELLAR_SURFACE_PAINT, TINTS[side % G_N_ELEMENTS(TINTS)]);
        cellar_clay_move(shape, (cellar_xyz){0, 0, 0}, side * CELLAR_TURN / sides);
        cellar_clay_gore(shape, rings, count, sides);
    }
    cellar_clay_move(shape, (cellar_xyz){0, 0, 0}, 0);
}

void cellar_build_fountain(cellar_clay *shape) {
    const cellar_ring basin[] = {{3, -1}, {3, 0.9}, {2.6, 0.9}, {2.6, 0.6}};
    const cellar_ring column[] = {{0.5, 0.6}, {0.3, 2.2}, {1.2, 2.7}, {0.25, 2.7}, {0, 4.6}};
    const cellar_ring water[] = {{2.6, 0.6}, {0, 0.6}};
    cellar_clay_use(shape, CELLAR_SURFACE_STONE, 0xffffff);
    cellar_clay_lathe(shape, basin, G_N_ELEMENTS(basin), 8);
    cellar_clay_lathe(shape, column, G_N_ELEMENTS(column), 6);
    cellar_clay_use(shape, CELLAR_SURFACE_WATER, 0x4fb4c4);
    cellar_clay_lathe(shape, water, G_N_ELEMENTS(water), 8);
}

void cellar_build_tent(cellar_clay *shape) {
    const cellar_ring canvas[] = {{2.3, -1}, {2.1, 2.2}, {2.5, 2.2}, {0.8, 3.4}, {0, 4.8}};
    add_stripes(shape, canvas, G_N_ELEMENTS(canvas), 12);
}

void cellar_build_barrel(cellar_clay *shape) {
    const cellar_ring staves[] = {{0.36, -0.2}, {0.5, 0.55}, {0.4, 1.2}, {0, 1.2}};
    cellar_clay_use(shape, CELLAR_SURFACE_PLANKS, 0xe0d0c0);
    cellar_clay_lathe(shape, staves, G_N_ELEMENTS(staves), 8);
}

void cellar_build_balloon(cellar_clay *shape) {
    const cellar_ring envelope[] = {{0.1, 4},  {1.3, 3.6},  {4.4, 7.6},  {7.2, 12},
                                    {8, 15.4}, {7.2, 18.8}, {4.4, 21.6}, {0, 22.8}};
    add_stripes(shape, envelope, G_N_ELEMENTS(envelope), 16);

    cellar_clay_use(shape, CELLAR_SURFACE_PLANKS, 0xffffff);
    cellar_clay_box(shape, (cellar_xyz){0, 0, 0}, (cellar_xyz){1.9, 1.3, 1.9});
    for (int rope = 0; rope < 4; rope++) {
        cellar_clay_move(shape, (cellar_xyz){0, 0, 0}, rope * G_PI / 2);
        cellar_clay_walls(shape, (cellar_xyz){0.85, 1.3, 0.85}, (cellar_xyz){0.1, 2.5, 0.1});
    }
}
