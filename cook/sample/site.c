#include "cook/sample/site.h"

#include "cook/sample/models.h"

#include <stdlib.h>

enum { CLAIM_STEP_M = 2, CLAIM_SIDE = CELLAR_DISTRICT_WIDTH_M / CLAIM_STEP_M };

/* Keeps trees and houses off the beach. */
static const double DRY_HEIGHT_M = 1.6;

static const char HEADER[] = "id,asset,x,y,z,yaw,sx,sy,sz,purpose\n";

const char *const cellar_site_layer_names[CELLAR_SITE_LAYERS] = {
    "buildings", "nature", "water", "sky", "courtyard", "festival",
};

/* Visits the claims under a circle; returns whether any was taken before. */
static bool sweep_claims(const cellar_site *site, cellar_xz at, double radius_m, bool take) {
    const cellar_xz middle = cellar_site_point(site, (cellar_xz){0, 0});
    const cellar_xz centre = {(at.x - middle.x) / CLAIM_STEP_M + CLAIM_SIDE / 2.0,
                              (at.z - middle.z) / CLAIM_STEP_M + CLAIM_SIDE / 2.0};
    const double reach = MAX(radius_m / CLAIM_STEP_M, 0.75);
    const int last_row = MIN((int)(centre.z + reach), CLAIM_SIDE - 1);
    const int last_column = MIN((int)(centre.x + reach), CLAIM_SIDE - 1);

    bool taken = false;
    for (int row = MAX((int)(centre.z - reach), 0); row <= last_row; row++) {
        for (int column = MAX((int)(centre.x - reach), 0); column <= last_column; column++) {
            if (cellar_xz_distance(centre, (cellar_xz){column + 0.5, row + 0.5}) <= reach) {
                uint8_t *claim = &site->claims[row * CLAIM_SIDE + column];
                taken = taken || *claim;
                *claim = *claim || take;
            }
        }
    }
    return taken;
}

static void append_number(GString *row, double value, const char *format) {
    char text[G_ASCII_DTOSTR_BUF_SIZE];
    g_string_append(row, g_ascii_formatd(text, sizeof(text), format, value));
    g_string_append_c(row, ',');
}

/* Such as "e1n2" for the district one to the east and two to the north. */
static void append_district(GString *text, cellar_district district) {
    g_string_append_printf(text, "%c%d%c%d", district.column < 0 ? 'w' : 'e', abs(district.column),
                           district.row > 0 ? 's' : 'n', abs(district.row));
}

static void append_id(GString *row, const cellar_site *site, const cellar_site_item *item) {
    if (!cellar_site_is_home(site)) {
        append_district(row, site->district);
        g_string_append_c(row, '/');
    }
    if (item->id != NULL) {
        g_string_append_printf(row, "%s,", item->id);
    } else {
        g_string_append_printf(row, "%s-%u,", item->asset, site->placements);
    }
}

static void append_scale(GString *row, const cellar_site *site, const cellar_site_item *item) {
    const double scale = item->scale > 0 ? item->scale : 1;
    const bool flip_x = item->mirrored && site->district.column % 2 != 0;
    const bool flip_z = item->mirrored && site->district.row % 2 != 0;
    append_number(row, flip_x ? -scale : scale, "%.3g");
    append_number(row, scale, "%.3g");
    append_number(row, flip_z ? -scale : scale, "%.3g");
}

cellar_site *cellar_site_new(cellar_district district, const cellar_land *land,
                             cellar_painting *colours) {
    const guint32 seed[] = {(guint32)district.column, (guint32)district.row};
    cellar_site *site = g_new(cellar_site, 1);
    *site = (cellar_site){
        .district = district,
        .land = land,
        .colours = colours,
        .random = g_rand_new_with_seed_array(seed, G_N_ELEMENTS(seed)),
        .claims = g_malloc0(CLAIM_SIDE * CLAIM_SIDE),
    };
    for (int layer = 0; layer < CELLAR_SITE_LAYERS; layer++) {
        site->rows[layer] = g_string_new(HEADER);
    }
    return site;
}

void cellar_site_free(cellar_site *site) {
    for (int layer = 0; layer < CELLAR_SITE_LAYERS; layer++) {
        g_string_free(site->rows[layer], TRUE);
    }
    g_rand_free(site->random);
    g_free(site->claims);
    g_free(site);
}

bool cellar_site_is_home(const cellar_site *site) {
    return site->district.column == 0 && site->district.row == 0;
}

cellar_xz cellar_site_point(const cellar_site *site, cellar_xz local) {
    return cellar_district_to_world(site->district, local);
}

double cellar_site_ground(const cellar_site *site, cellar_xz at) {
    return cellar_raster_at(&site->land->height, at);
}

double cellar_site_random(cellar_site *site, double from, double to) {
    return g_rand_double_range(site->random, from, to);
}

bool cellar_site_holds(const cellar_site *site, cellar_xz at, double radius_m) {
    const cellar_xz middle = cellar_site_point(site, (cellar_xz){0, 0});
    const double in_world = MAX(fabs(at.x), fabs(at.z)) + radius_m;
    const double in_district = MAX(fabs(at.x - middle.x), fabs(at.z - middle.z)) + radius_m;
    return in_world <= site->land->height.size_m / 2 &&
           in_district <= CELLAR_DISTRICT_WIDTH_M / 2.0;
}

bool cellar_site_is_free(const cellar_site *site, cellar_xz at, double radius_m) {
    return cellar_site_holds(site, at, radius_m) && cellar_site_ground(site, at) > DRY_HEIGHT_M &&
           !sweep_claims(site, at, radius_m, false);
}

bool cellar_site_can_build(const cellar_site *site, cellar_xz at, double radius_m) {
    enum { PROBES = 8 };
    const double floor_m = cellar_site_ground(site, at);
    for (int i = 0; i < PROBES; i++) {
        const cellar_xz probe = cellar_xz_step(at, i * CELLAR_TURN / PROBES, 1.4 * radius_m);
        if (fabs(cellar_site_ground(site, probe) - floor_m) > CELLAR_FOUNDATION_DEPTH_M / 2.0) {
            return false;
        }
    }
    return cellar_site_is_free(site, at, radius_m);
}

void cellar_site_claim(cellar_site *site, cellar_xz at, double radius_m) {
    sweep_claims(site, at, radius_m, true);
}

void cellar_site_shade(cellar_site *site, cellar_xz at, double radius_m) {
    const cellar_brush shade = {at, 0.5 * radius_m, 1.5 * radius_m, 0.35};
    cellar_painting_dab(site->colours, shade, cellar_rgb_of(0x1f3020));
}

void cellar_site_place(cellar_site *site, cellar_site_item item) {
    if (!cellar_site_holds(site, item.at, 0)) {
        return;
    }
    const double ground = cellar_site_ground(site, item.at);
    GString *row = site->rows[item.layer];
    site->placements++;

    append_id(row, site, &item);
    g_string_append_printf(row, "%s,", item.asset != NULL ? item.asset : "");
    append_number(row, item.at.x, "%.2f");
    append_number(row, MAX(ground, 0.0) + item.lift_m, "%.2f");
    append_number(row, item.at.z, "%.2f");
    append_number(row, remainder(item.yaw, CELLAR_TURN) * 360 / CELLAR_TURN, "%.1f");
    append_scale(row, site, &item);
    g_string_append_printf(row, "%s\n", item.purpose != NULL ? item.purpose : "");
}

bool cellar_site_write(const cellar_site *site, cellar_staging *staging, GError **error) {
    g_autoptr(GString) name = g_string_new(NULL);
    for (int layer = 0; layer < CELLAR_SITE_LAYERS; layer++) {
        const GString *rows = site->rows[layer];
        g_string_printf(name, "placements/%s/", cellar_site_layer_names[layer]);
        append_district(name, site->district);
        g_string_append(name, ".csv");
        if (rows->len > sizeof(HEADER) &&
            !cellar_staging_write(staging, name->str, rows->str, rows->len, error)) {
            return false;
        }
    }
    return true;
}
