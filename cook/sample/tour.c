#include "cook/sample/tour.h"

#include "cook/sample/roads.h"

/* A pose a second. The clearance passes over the castle's tallest tower, and through its zone. */
enum { SPEED_M_PER_S = 40, CLEARANCE_M = 70 };

/* Up the south valley, over the town and the lake, past the castle and away to the east. */
static const cellar_xz WAYPOINTS[] = {{330, 1350}, {250, 900},   {110, 330},
                                      {-240, 20},  {-260, -260}, {40, -330},
                                      {345, -255}, {700, 40},    {1150, 50}};

static double highest_ground(const cellar_raster *heights, const GArray *line, int index) {
    const int reach = 2 * SPEED_M_PER_S / CELLAR_ROAD_STEP_M;
    double highest = 0;
    for (int i = MAX(index - reach, 0); i < MIN(index + reach, (int)line->len); i++) {
        const double ground = cellar_raster_at(heights, g_array_index(line, cellar_xz, i));
        highest = MAX(highest, ground);
    }
    return highest;
}

bool cellar_tour_write(cellar_staging *staging, const cellar_raster *heights, GError **error) {
    g_autoptr(GArray) line = cellar_road_trace(WAYPOINTS, G_N_ELEMENTS(WAYPOINTS));
    g_autoptr(GString) text = g_string_new("t,x,y,z\n");
    int time_s = 0;
    for (int i = 0; i < (int)line->len; i += SPEED_M_PER_S / CELLAR_ROAD_STEP_M) {
        const cellar_xz at = g_array_index(line, cellar_xz, i);
        if (MAX(fabs(at.x), fabs(at.z)) < heights->size_m / 2) {
            const double y = highest_ground(heights, line, i) + CLEARANCE_M;
            g_string_append_printf(text, "%d,%ld,%ld,%ld\n", time_s, lround(at.x), lround(y),
                                   lround(at.z));
            time_s++;
        }
    }
    return cellar_staging_write(staging, "route.csv", text->str, text->len, error);
}
