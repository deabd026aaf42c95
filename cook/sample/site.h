/* One district while it is built on: what stands where, and which ground is still free. Points are
 * the world's. Whatever would reach past the world's edge is left out. */
#ifndef CELLAR_COOK_SAMPLE_SITE_H
#define CELLAR_COOK_SAMPLE_SITE_H

#include "cook/sample/district.h"
#include "cook/sample/land.h"
#include "cook/sample/staging.h"

typedef enum cellar_site_layer {
    CELLAR_SITE_BUILDINGS,
    CELLAR_SITE_NATURE,
    CELLAR_SITE_WATER,
    CELLAR_SITE_SKY,
    CELLAR_SITE_COURTYARD,
    CELLAR_SITE_FESTIVAL,
    CELLAR_SITE_LAYERS,
} cellar_site_layer;

extern const char *const cellar_site_layer_names[CELLAR_SITE_LAYERS];

typedef struct cellar_site {
    cellar_district district;
    const cellar_land *land;
    cellar_painting *colours;
    GRand *random;
    uint8_t *claims;
    GString *rows[CELLAR_SITE_LAYERS];
    uint32_t placements;
} cellar_site;

/* Names are written as they are, so none may need quoting in CSV. */
typedef struct cellar_site_item {
    cellar_site_layer layer;
    const char *asset; /* NULL for a marker. */
    const char *id;    /* Unique in the district. By default, the asset's name and a number. */
    cellar_xz at;
    double lift_m; /* Above the ground, or above the water where that is higher. */
    double yaw;
    double scale;        /* 0 means 1. */
    bool mirrored;       /* As the district is, for a model that is made to fit its map. */
    const char *purpose; /* A property for the game, or NULL. */
} cellar_site_item;

/* Borrows `land` and `colours`. */
cellar_site *cellar_site_new(cellar_district district, const cellar_land *land,
                             cellar_painting *colours);
void cellar_site_free(cellar_site *site);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(cellar_site, cellar_site_free)

bool cellar_site_is_home(const cellar_site *site);
cellar_xz cellar_site_point(const cellar_site *site, cellar_xz local);
double cellar_site_ground(const cellar_site *site, cellar_xz at);
double cellar_site_random(cellar_site *site, double from, double to);

/* Whether the circle lies in both the world and the district. */
bool cellar_site_holds(const cellar_site *site, cellar_xz at, double radius_m);

/* Whether it is also dry and unclaimed. */
bool cellar_site_is_free(const cellar_site *site, cellar_xz at, double radius_m);

/* Whether it is also level enough for a building's foundations. */
bool cellar_site_can_build(const cellar_site *site, cellar_xz at, double radius_m);

void cellar_site_claim(cellar_site *site, cellar_xz at, double radius_m);

/* Darkens the ground where something hides the sky, which seats it in the picture. */
void cellar_site_shade(cellar_site *site, cellar_xz at, double radius_m);

void cellar_site_place(cellar_site *site, cellar_site_item item);

/* Writes placements/LAYER/DISTRICT.csv for each layer that has any. */
bool cellar_site_write(const cellar_site *site, cellar_staging *staging, GError **error);

#endif
