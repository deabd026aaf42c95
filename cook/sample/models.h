/* The sample's models. Each stands on its origin, faces +Z, and reaches below the ground far
 * enough to stand on a slope. */
#ifndef CELLAR_COOK_SAMPLE_MODELS_H
#define CELLAR_COOK_SAMPLE_MODELS_H

#include "cook/sample/clay.h"

enum { CELLAR_FOUNDATION_DEPTH_M = 2, CELLAR_PIER_LENGTH_M = 44 };

typedef struct cellar_house_style {
    const char *name;
    double width_m;
    double depth_m;
    double roof_rise_m;
    int storeys;
    cellar_surface_kind upstairs;
    uint32_t wall_tint;
    uint32_t roof_tint;
    bool has_balcony;
} cellar_house_style;

/* From the tallest, for a town's middle, to the lowest, for its edge. The last is a barn. */
enum { CELLAR_HOUSE_STYLES = 10 };
extern const cellar_house_style cellar_house_styles[CELLAR_HOUSE_STYLES];

typedef enum cellar_plant {
    CELLAR_PLANT_SPRUCE,
    CELLAR_PLANT_FIR,
    CELLAR_PLANT_PINE,
    CELLAR_PLANT_LARCH,
    CELLAR_PLANT_OAK,
    CELLAR_PLANT_BEECH,
    CELLAR_PLANT_BIRCH,
    CELLAR_PLANT_MAPLE,
    CELLAR_PLANT_POPLAR,
    CELLAR_PLANT_BUSH,
    CELLAR_PLANT_COUNT,
} cellar_plant;

typedef struct cellar_plant_style {
    const char *name;
    bool is_conifer;
    double height_m;
    double radius_m;
    uint32_t shade_tint;
    uint32_t light_tint;
} cellar_plant_style;

extern const cellar_plant_style cellar_plant_styles[CELLAR_PLANT_COUNT];

void cellar_build_house(cellar_clay *shape, const cellar_house_style *style);
void cellar_build_plant(cellar_clay *shape, const cellar_plant_style *style);
void cellar_build_boulder(cellar_clay *shape);

void cellar_build_church(cellar_clay *shape);
void cellar_build_castle(cellar_clay *shape);
void cellar_build_windmill(cellar_clay *shape);

/* These three have the water's surface at their origin. */
void cellar_build_lake(cellar_clay *shape);
void cellar_build_pier(cellar_clay *shape);
void cellar_build_boat(cellar_clay *shape);

void cellar_build_fountain(cellar_clay *shape);
void cellar_build_tent(cellar_clay *shape);
void cellar_build_barrel(cellar_clay *shape);
void cellar_build_balloon(cellar_clay *shape);

#endif
