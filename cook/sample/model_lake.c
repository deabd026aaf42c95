#include "cook/sample/models.h"

#include "cook/sample/district.h"
#include "cook/sample/noise.h"
#include "cook/sample/solids.h"

enum { WATER_SPOKES = 72, SEED_BREEZE = 50 };

/* From the centre to the shore. The last ring lies under the bank, so that no gap can show. */
static const double WATER_RINGS[] = {0, 0.15, 0.25, 0.35, 0.45, 0.56, 0.68, 0.8, 0.9, 0.96, 1.03};

static cellar_clay_vertex water_vertex(int ring, int spoke) {
    const double heading = (spoke % WATER_SPOKES) * CELLAR_TURN / WATER_SPOKES;
    const cellar_xz at =
        cellar_xz_mix(cellar_district_lake, cellar_district_shore(heading, 0), WATER_RINGS[ring]);
    const double from_island = cellar_xz_distance(at, cellar_district_island) - 40;
    const double from_land = MIN(-cellar_district_from_lake(at), from_island);

    const double breeze = cellar_noise_smooth((cellar_xz){at.x / 2, at.z}, 80, SEED_BREEZE);
    const cellar_rgb deep = cellar_rgb_between(0x1a6a98, 0x2886ae, cellar_ramp(-1, 1, breeze));
    const double repeat_m = cellar_surface_layout_of(CELLAR_SURFACE_WATER).width_m;
    return (cellar_clay_vertex){
        .position = {at.x - cellar_district_lake.x, 0, at.z - cellar_district_lake.z},
        .normal = {0, 1, 0},
        .colour = cellar_rgb_mix(cellar_rgb_of(0x5cc6c2), deep, cellar_ramp(-25, 70, from_land)),
        .u = at.x / repeat_m,
        .v = at.z / repeat_m,
    };
}

void cellar_build_lake(cellar_clay *shape) {
    cellar_clay_use(shape, CELLAR_SURFACE_WATER, 0xffffff);
    for (int ring = 0; ring + 1 < (int)G_N_ELEMENTS(WATER_RINGS); ring++) {
        for (int spoke = 0; spoke < WATER_SPOKES; spoke++) {
            const cellar_clay_vertex inner = water_vertex(ring, spoke);
            const cellar_clay_vertex across = water_vertex(ring + 1, spoke + 1);
            cellar_clay_triangle(shape, inner, water_vertex(ring + 1, spoke), across);
            cellar_clay_triangle(shape, inner, across, water_vertex(ring, spoke + 1));
        }
    }
}

/* It starts at the origin and runs out along +Z. */
void cellar_build_pier(cellar_clay *shape) {
    const double length = CELLAR_PIER_LENGTH_M;
    cellar_clay_use(shape, CELLAR_SURFACE_PLANKS, 0xf0ece8);
    cellar_clay_box(shape, (cellar_xyz){0, 1.2, (length - 4) / 2},
                    (cellar_xyz){4, 0.35, length - 4});
    cellar_clay_box(shape, (cellar_xyz){0, 1.2, length - 2}, (cellar_xyz){16, 0.35, 4});

    cellar_clay_use(shape, CELLAR_SURFACE_PAINT, 0x5d4632);
    const cellar_xyz post = {0.45, 16.4, 0.45};
    for (int z = 7; z < CELLAR_PIER_LENGTH_M; z += 7) {
        const double x = z > length - 4 ? 8 : 2;
        cellar_clay_box(shape, (cellar_xyz){-x, -14, z}, post);
        cellar_clay_box(shape, (cellar_xyz){x, -14, z}, post);
    }
}

static void add_hull(cellar_clay *shape) {
    static const cellar_xz OUTLINE[] = {{0, 5},   {1.3, 2},   {1.5, -1}, {1, -4},
                                        {-1, -4}, {-1.5, -1}, {-1.3, 2}};
    const size_t count = G_N_ELEMENTS(OUTLINE);
    const cellar_xyz keel = {0, -1.2, 0};
    const cellar_xyz middle = {0, 0.9, 0};
    for (size_t i = 0; i < count; i++) {
        const cellar_xyz from = {OUTLINE[i].x, middle.y, OUTLINE[i].z};
        const cellar_xyz to = {OUTLINE[(i + 1) % count].x, middle.y, OUTLINE[(i + 1) % count].z};
        cellar_clay_use(shape, CELLAR_SURFACE_PAINT, 0xa83e30);
        cellar_clay_face(shape, to, from, keel, keel);
        cellar_clay_use(shape, CELLAR_SURFACE_PAINT, 0xd2ab78);
        cellar_clay_face(shape, from, to, middle, middle);
    }
}

void cellar_build_boat(cellar_clay *shape) {
    add_hull(shape);
    cellar_clay_box(shape, (cellar_xyz){0, 0.8, 1}, (cellar_xyz){0.2, 10.6, 0.2});

    const cellar_xyz masthead = {0, 11.2, 1};
    cellar_clay_use(shape, CELLAR_SURFACE_PAINT, 0xfffdf6);
    cellar_clay_sheet(shape, (cellar_xyz){0, 1.8, 0.9}, (cellar_xyz){1.6, 1.8, -3.8}, masthead,
                      masthead);
    cellar_clay_sheet(shape, (cellar_xyz){0, 1, 4.9}, (cellar_xyz){1, 1.6, 1.4}, masthead,
                      masthead);
}
