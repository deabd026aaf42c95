#include "cook/sample/solids.h"

static const double ROOF_THICKNESS_M = 0.25;

static cellar_xyz on_ring(cellar_ring ring, int corner, int sides) {
    const double angle = (corner - 0.5) * CELLAR_TURN / sides;
    const double reach = ring.radius / cos(G_PI / sides);
    return (cellar_xyz){reach * sin(angle), ring.y, reach * cos(angle)};
}

static void add_gore(cellar_clay *shape, const cellar_ring *rings, int count, int side, int sides) {
    for (int i = 0; i + 1 < count; i++) {
        cellar_clay_face(shape, on_ring(rings[i], side, sides), on_ring(rings[i], side + 1, sides),
                         on_ring(rings[i + 1], side + 1, sides),
                         on_ring(rings[i + 1], side, sides));
    }
}

/* The corners run counter-clockwise seen from above. */
static cellar_xyz box_corner(cellar_xyz foot, cellar_xyz size, int corner, double y) {
    static const cellar_xz SIDES[] = {{-0.5, 0.5}, {0.5, 0.5}, {0.5, -0.5}, {-0.5, -0.5}};
    const cellar_xz side = SIDES[corner % 4];
    return (cellar_xyz){foot.x + side.x * size.x, foot.y + y, foot.z + side.z * size.z};
}

static cellar_xyz lowered(cellar_xyz point) {
    return (cellar_xyz){point.x, point.y - ROOF_THICKNESS_M, point.z};
}

/* `side` is 1 for the pitch towards +X, and -1 for the other. */
static void add_pitch(cellar_clay *shape, const cellar_roof *roof, double side) {
    const double x = side * (roof->width / 2 + roof->overhang);
    const double z = side * (roof->depth / 2 + roof->overhang);
    const double top = roof->eaves_y + roof->rise + ROOF_THICKNESS_M;
    const double low = top - roof->rise * fabs(x) / (roof->width / 2);
    const cellar_xyz corners[] = {{x, low, z}, {x, low, -z}, {0, top, -z}, {0, top, z}};

    cellar_clay_use(shape, CELLAR_SURFACE_TILES, roof->tint);
    cellar_clay_face(shape, corners[0], corners[1], corners[2], corners[3]);

    cellar_clay_use(shape, CELLAR_SURFACE_PAINT, 0x654630);
    cellar_clay_face(shape, lowered(corners[1]), lowered(corners[0]), lowered(corners[3]),
                     lowered(corners[2]));
    for (int edge = 3; edge < 6; edge++) {
        const cellar_xyz from = corners[edge % 4];
        const cellar_xyz to = corners[(edge + 1) % 4];
        cellar_clay_face(shape, lowered(from), lowered(to), to, from);
    }
}

static void add_gable(cellar_clay *shape, const cellar_roof *roof, double side) {
    const double x = side * roof->width / 2;
    const double z = side * roof->depth / 2;
    const cellar_xyz apex = {0, roof->eaves_y + roof->rise, z};
    cellar_clay_face(shape, (cellar_xyz){-x, roof->eaves_y, z}, (cellar_xyz){x, roof->eaves_y, z},
                     apex, apex);
}

void cellar_clay_walls(cellar_clay *shape, cellar_xyz foot, cellar_xyz size) {
    for (int i = 0; i < 4; i++) {
        cellar_clay_face(shape, box_corner(foot, size, i, 0), box_corner(foot, size, i + 1, 0),
                         box_corner(foot, size, i + 1, size.y), box_corner(foot, size, i, size.y));
    }
}

void cellar_clay_box(cellar_clay *shape, cellar_xyz foot, cellar_xyz size) {
    cellar_clay_walls(shape, foot, size);
    cellar_clay_face(shape, box_corner(foot, size, 0, size.y), box_corner(foot, size, 1, size.y),
                     box_corner(foot, size, 2, size.y), box_corner(foot, size, 3, size.y));
    cellar_clay_face(shape, box_corner(foot, size, 3, 0), box_corner(foot, size, 2, 0),
                     box_corner(foot, size, 1, 0), box_corner(foot, size, 0, 0));
}

void cellar_clay_lathe(cellar_clay *shape, const cellar_ring *rings, int count, int sides) {
    for (int side = 0; side < sides; side++) {
        add_gore(shape, rings, count, side, sides);
    }
}

void cellar_clay_gore(cellar_clay *shape, const cellar_ring *rings, int count, int sides) {
    add_gore(shape, rings, count, 0, sides);
}

void cellar_clay_roof(cellar_clay *shape, cellar_roof roof) {
    add_gable(shape, &roof, 1);
    add_gable(shape, &roof, -1);
    add_pitch(shape, &roof, 1);
    add_pitch(shape, &roof, -1);
}
