#include "cook/sample/roads.h"

enum { MAX_WAYPOINTS = 12 };

typedef struct road_plan {
    int count;
    cellar_xz waypoints[MAX_WAYPOINTS];
} road_plan;

/* On the district's map: from the lakeside town along each valley, and up to the castle's gate. */
static const road_plan ROADS[] = {
    {9,
     {{90, 235},
      {120, 400},
      {60, 620},
      {190, 860},
      {250, 1100},
      {330, 1330},
      {560, 1560},
      {770, 1850},
      {800, 2000}}},
    {10,
     {{90, 235},
      {-80, 262},
      {-330, 200},
      {-600, 130},
      {-880, 260},
      {-1150, 250},
      {-1400, 150},
      {-1620, -50},
      {-1850, -220},
      {-2000, -250}}},
    {9,
     {{90, 235},
      {260, 205},
      {480, 110},
      {800, 160},
      {1150, 50},
      {1400, 130},
      {1620, 330},
      {1860, 470},
      {2000, 500}}},
    {8,
     {{1150, 50},
      {1210, -200},
      {1360, -470},
      {1390, -760},
      {1500, -1000},
      {1520, -1300},
      {1450, -1750},
      {1450, -2000}}},
    {10,
     {{480, 110},
      {440, -30},
      {480, -150},
      {462, -290},
      {405, -340},
      {398, -300},
      {412, -245},
      {392, -198},
      {355, -196},
      {345, -218}}},
};

/* Catmull and Rom's spline, between `b` and `c`. */
static double spline(double a, double b, double c, double d, double t) {
    const double cubic = 3 * (b - c) + d - a;
    const double square = 2 * a - 5 * b + 4 * c - d;
    return b + 0.5 * t * (c - a + t * (square + t * cubic));
}

GArray *cellar_road_trace(const cellar_xz *waypoints, int count) {
    GArray *line = g_array_new(FALSE, FALSE, sizeof(cellar_xz));
    for (int i = 0; i + 1 < count; i++) {
        const cellar_xz a = waypoints[MAX(i - 1, 0)];
        const cellar_xz b = waypoints[i];
        const cellar_xz c = waypoints[i + 1];
        const cellar_xz d = waypoints[MIN(i + 2, count - 1)];
        const int steps = (int)ceil(cellar_xz_distance(b, c) / CELLAR_ROAD_STEP_M);
        for (int step = 0; step < steps; step++) {
            const double t = (double)step / steps;
            const cellar_xz at = {spline(a.x, b.x, c.x, d.x, t), spline(a.z, b.z, c.z, d.z, t)};
            g_array_append_val(line, at);
        }
    }
    g_array_append_val(line, waypoints[count - 1]);
    return line;
}

double cellar_road_heading(const GArray *line, guint index) {
    const guint next = MIN(index + 1, line->len - 1);
    return cellar_xz_heading(g_array_index(line, cellar_xz, next - 1),
                             g_array_index(line, cellar_xz, next));
}

void cellar_road_lay(cellar_site *site, const GArray *line, double width_m) {
    for (guint i = 0; i < line->len; i++) {
        const cellar_xz at = g_array_index(line, cellar_xz, i);
        if (cellar_site_ground(site, at) > 1) {
            const cellar_brush bed = {at, width_m / 2 - 1, width_m / 2 + 1, 0.8};
            cellar_painting_dab(site->colours, bed, cellar_rgb_of(0xcdbd9c));
            cellar_site_claim(site, at, width_m / 2);
        }
    }
}

GPtrArray *cellar_roads_of(cellar_district district) {
    GPtrArray *lines = g_ptr_array_new_with_free_func((GDestroyNotify)g_array_unref);
    for (size_t road = 0; road < G_N_ELEMENTS(ROADS); road++) {
        cellar_xz waypoints[MAX_WAYPOINTS];
        for (int i = 0; i < ROADS[road].count; i++) {
            waypoints[i] = cellar_district_to_world(district, ROADS[road].waypoints[i]);
        }
        g_ptr_array_add(lines, cellar_road_trace(waypoints, ROADS[road].count));
    }
    return lines;
}

/* The mean height of the ground along the line near a point. */
static double bed_height(const cellar_raster *heights, const GArray *line, int index) {
    const int reach = MIN(15, MIN(index, (int)line->len - 1 - index));
    double sum = 0;
    for (int i = index - reach; i <= index + reach; i++) {
        sum += cellar_raster_at(heights, g_array_index(line, cellar_xz, i));
    }
    return sum / (2 * reach + 1);
}

static void grade(cellar_raster *heights, const GArray *line) {
    g_autofree double *bed = g_new(double, line->len);
    for (guint i = 0; i < line->len; i++) {
        bed[i] = bed_height(heights, line, (int)i);
    }
    for (guint i = 0; i < line->len; i++) {
        const cellar_brush blade = {g_array_index(line, cellar_xz, i), 4, 11, 0.4};
        cellar_raster_dab(heights, blade, bed[i]);
    }
}

void cellar_roads_grade(cellar_raster *heights, cellar_district district) {
    g_autoptr(GPtrArray) lines = cellar_roads_of(district);
    for (guint i = 0; i < lines->len; i++) {
        grade(heights, g_ptr_array_index(lines, i));
    }
}
