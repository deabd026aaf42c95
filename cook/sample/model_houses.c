#include "cook/sample/models.h"

#include "cook/sample/solids.h"

static const double PLINTH_M = 0.5;
static const double STOREY_M = 3;

const cellar_house_style cellar_house_styles[CELLAR_HOUSE_STYLES] = {
    {"town_house_ochre", 9, 11, 5, 3, CELLAR_SURFACE_PLASTER, 0xf6d38c, 0xb9543a, false},
    {"town_house_rose", 9, 10, 5.4, 3, CELLAR_SURFACE_PLASTER, 0xf5c3b0, 0x9c4a38, false},
    {"town_house_timbered", 9, 11, 5.8, 3, CELLAR_SURFACE_TIMBERED, 0xffffff, 0xcc6a3e, false},
    {"house_blue", 9, 9, 4.4, 2, CELLAR_SURFACE_PLASTER, 0xcfe0ea, 0x727783, false},
    {"house_timbered", 9, 12, 5.2, 2, CELLAR_SURFACE_TIMBERED, 0xfff0d2, 0xb44e34, false},
    {"house_white", 9, 10, 4.4, 2, CELLAR_SURFACE_PLASTER, 0xffffff, 0xd47644, true},
    {"chalet", 12, 11, 3.6, 2, CELLAR_SURFACE_PLASTER, 0xfff6e4, 0x84604c, true},
    {"cottage_cream", 7.6, 9, 3.8, 1, CELLAR_SURFACE_PLASTER, 0xfbe9c0, 0xc25e3c, false},
    {"cottage_white", 7.6, 11, 4.2, 1, CELLAR_SURFACE_PLASTER, 0xffffff, 0xa04c36, false},
    {"barn", 8, 12, 3.6, 1, CELLAR_SURFACE_PLANKS, 0xd8c0b0, 0x7d726b, false},
};

static void add_walls(cellar_clay *shape, const cellar_house_style *style) {
    const double width = style->width_m;
    const double depth = style->depth_m;
    cellar_clay_use(shape, CELLAR_SURFACE_STONE, 0xcfcac2);
    cellar_clay_walls(shape, (cellar_xyz){0, -CELLAR_FOUNDATION_DEPTH_M, 0},
                      (cellar_xyz){width, CELLAR_FOUNDATION_DEPTH_M + PLINTH_M, depth});

    for (int storey = 0; storey < style->storeys; storey++) {
        const bool carries_frame = storey == 0 && style->upstairs == CELLAR_SURFACE_TIMBERED;
        cellar_clay_use(shape, carries_frame ? CELLAR_SURFACE_PLASTER : style->upstairs,
                        style->wall_tint);
        cellar_clay_walls(shape, (cellar_xyz){0, PLINTH_M + storey * STOREY_M, 0},
                          (cellar_xyz){width, STOREY_M, depth});
    }
}

static void add_front(cellar_clay *shape, const cellar_house_style *style) {
    const double front = style->depth_m / 2;
    const double bays = round(style->width_m / 3);
    const double first_bay = (style->width_m / bays - style->width_m) / 2;
    cellar_clay_use(shape, CELLAR_SURFACE_PLANKS, 0xa8907c);
    cellar_clay_box(shape, (cellar_xyz){first_bay, -1, front}, (cellar_xyz){1.8, 3.95, 0.3});

    if (style->has_balcony) {
        cellar_clay_use(shape, CELLAR_SURFACE_PLANKS, 0xd0bcac);
        cellar_clay_box(shape, (cellar_xyz){0, PLINTH_M + STOREY_M, front + 0.5},
                        (cellar_xyz){style->width_m - 0.6, 1, 1});
    }
}

void cellar_build_house(cellar_clay *shape, const cellar_house_style *style) {
    const double eaves = PLINTH_M + style->storeys * STOREY_M;
    add_walls(shape, style);
    add_front(shape, style);

    cellar_clay_use(shape, CELLAR_SURFACE_PLANKS, 0xf0e4d8);
    cellar_clay_roof(shape, (cellar_roof){style->width_m, style->depth_m, eaves, style->roof_rise_m,
                                          0.8, style->roof_tint});

    if (style->upstairs != CELLAR_SURFACE_PLANKS) {
        cellar_clay_use(shape, CELLAR_SURFACE_STONE, 0xffffff);
        cellar_clay_box(shape, (cellar_xyz){1.6, eaves, -2},
                        (cellar_xyz){0.9, style->roof_rise_m + 0.6, 0.9});
    }
}
