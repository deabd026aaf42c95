/* The map of one district: its valleys, lake, towns and roads. A bigger world repeats it, each
 * district mirroring its neighbours so that valleys and roads meet at the borders. Mountains,
 * woods and streets come from noise, and differ everywhere. "Local" points are on this map. */
#ifndef CELLAR_COOK_SAMPLE_DISTRICT_H
#define CELLAR_COOK_SAMPLE_DISTRICT_H

#include "cook/sample/maths.h"

enum { CELLAR_DISTRICT_WIDTH_M = 4000, CELLAR_DISTRICT_TOWNS = 5 };

/* The home district is (0, 0), centred on the origin. */
typedef struct cellar_district {
    int column;
    int row;
} cellar_district;

typedef struct cellar_town_site {
    const char *name;
    cellar_xz centre;
    double radius_m;
} cellar_town_site;

/* The first is the lakeside town. It, the lake and the castle fit in the smallest world. */
extern const cellar_town_site cellar_district_towns[CELLAR_DISTRICT_TOWNS];
extern const cellar_xz cellar_district_lake;
extern const cellar_xz cellar_district_island;
extern const cellar_xz cellar_district_castle;

cellar_xz cellar_district_to_world(cellar_district district, cellar_xz local);
cellar_xz cellar_district_to_local(cellar_xz world);

/* Whether the district that holds a point has its lake. One that the world's edge would cut is left
 * out, since its water would hang in the air. */
bool cellar_district_has_lake(cellar_xz world, double world_size_m);

/* The local point `beyond_m` outside the shore, at a heading from the lake's centre. */
cellar_xz cellar_district_shore(double heading, double beyond_m);

/* Rough distances, negative inside. */
double cellar_district_from_lake(cellar_xz local);
double cellar_district_from_valley(cellar_xz local);
double cellar_district_from_town(cellar_xz local);

#endif
