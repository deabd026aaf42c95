#include "cook/sample/raster.h"

typedef struct filling {
    cellar_raster *raster;
    cellar_raster_rule *raster_rule;
    cellar_painting *canvas;
    cellar_painting_rule *canvas_rule;
    const void *context;
} filling;

/* Columns or rows, both ends included. */
typedef struct span {
    int first;
    int last;
} span;

static cellar_xz sample_position(const cellar_raster *raster, int column, int row) {
    const double step = raster->size_m / (raster->side - 1);
    return (cellar_xz){column * step - raster->size_m / 2, row * step - raster->size_m / 2};
}

static cellar_xz texel_position(const cellar_painting *canvas, int column, int row) {
    const double step = canvas->size_m / canvas->side;
    const double first = (step - canvas->size_m) / 2;
    return (cellar_xz){first + column * step, first + row * step};
}

static void fill_raster_row(gpointer row_from_one, gpointer data) {
    const filling *job = data;
    const int row = GPOINTER_TO_INT(row_from_one) - 1;
    float *values = job->raster->values + (size_t)row * job->raster->side;
    for (int column = 0; column < job->raster->side; column++) {
        const cellar_xz at = sample_position(job->raster, column, row);
        values[column] = (float)job->raster_rule(at, job->context);
    }
}

static void fill_canvas_row(gpointer row_from_one, gpointer data) {
    const filling *job = data;
    const int row = GPOINTER_TO_INT(row_from_one) - 1;
    uint8_t *texels = job->canvas->texels + (size_t)row * job->canvas->side * 3;
    for (int column = 0; column < job->canvas->side; column++) {
        const cellar_xz at = texel_position(job->canvas, column, row);
        cellar_rgb_store(job->canvas_rule(at, job->context), &texels[column * 3]);
    }
}

static void fill_rows(int rows, GFunc fill_row, filling *job) {
    GThreadPool *pool = g_thread_pool_new(fill_row, job, (int)g_get_num_processors(), TRUE, NULL);
    for (int row = 1; row <= rows; row++) {
        g_thread_pool_push(pool, GINT_TO_POINTER(row), NULL);
    }
    g_thread_pool_free(pool, FALSE, TRUE);
}

static span span_under(double centre, double reach_m, int side, double size_m) {
    const int first = (int)(((centre - reach_m) / size_m + 0.5) * side) - 1;
    const int last = (int)(((centre + reach_m) / size_m + 0.5) * side) + 1;
    return (span){MAX(first, 0), MIN(last, side - 1)};
}

static double strength_at(const cellar_brush *brush, cellar_xz at) {
    const double distance = cellar_xz_distance(at, brush->centre);
    return brush->strength * cellar_ramp(brush->edge_m, brush->core_m, distance);
}

cellar_raster cellar_raster_make(int side, double size_m, cellar_raster_rule *rule,
                                 const void *context) {
    cellar_raster raster = {side, size_m, g_new(float, (size_t)side *side)};
    filling job = {.raster = &raster, .raster_rule = rule, .context = context};
    fill_rows(side, fill_raster_row, &job);
    return raster;
}

double cellar_raster_at(const cellar_raster *raster, cellar_xz at) {
    const int last = raster->side - 1;
    const double per_metre = last / raster->size_m;
    const double x = CLAMP(at.x * per_metre + last * 0.5, 0.0, last);
    const double z = CLAMP(at.z * per_metre + last * 0.5, 0.0, last);
    const int column = MIN((int)x, last - 1);
    const int row = MIN((int)z, last - 1);

    const float *north = raster->values + (size_t)row * raster->side + column;
    const float *south = north + raster->side;
    return cellar_mix(cellar_mix(north[0], north[1], x - column),
                      cellar_mix(south[0], south[1], x - column), z - row);
}

cellar_xz cellar_raster_gradient(const cellar_raster *raster, cellar_xz at, double reach_m) {
    const double east = cellar_raster_at(raster, (cellar_xz){at.x + reach_m, at.z});
    const double west = cellar_raster_at(raster, (cellar_xz){at.x - reach_m, at.z});
    const double south = cellar_raster_at(raster, (cellar_xz){at.x, at.z + reach_m});
    const double north = cellar_raster_at(raster, (cellar_xz){at.x, at.z - reach_m});
    return (cellar_xz){(east - west) / (2 * reach_m), (south - north) / (2 * reach_m)};
}

void cellar_raster_dab(cellar_raster *raster, cellar_brush brush, double value) {
    const span columns = span_under(brush.centre.x, brush.edge_m, raster->side, raster->size_m);
    const span rows = span_under(brush.centre.z, brush.edge_m, raster->side, raster->size_m);
    for (int row = rows.first; row <= rows.last; row++) {
        for (int column = columns.first; column <= columns.last; column++) {
            const double share = strength_at(&brush, sample_position(raster, column, row));
            float *sample = &raster->values[(size_t)row * raster->side + column];
            *sample = (float)cellar_mix(*sample, value, share);
        }
    }
}

cellar_painting cellar_painting_make(int side, double size_m, cellar_painting_rule *rule,
                                     const void *context) {
    cellar_painting canvas = {side, size_m, g_malloc_n((size_t)side * side, 3)};
    filling job = {.canvas = &canvas, .canvas_rule = rule, .context = context};
    fill_rows(side, fill_canvas_row, &job);
    return canvas;
}

void cellar_painting_dab(cellar_painting *canvas, cellar_brush brush, cellar_rgb colour) {
    const span columns = span_under(brush.centre.x, brush.edge_m, canvas->side, canvas->size_m);
    const span rows = span_under(brush.centre.z, brush.edge_m, canvas->side, canvas->size_m);
    for (int row = rows.first; row <= rows.last; row++) {
        for (int column = columns.first; column <= columns.last; column++) {
            const double share = strength_at(&brush, texel_position(canvas, column, row));
            uint8_t *texel = &canvas->texels[((size_t)row * canvas->side + column) * 3];
            const cellar_rgb old = {texel[0] / 255.0, texel[1] / 255.0, texel[2] / 255.0};
            cellar_rgb_store(cellar_rgb_mix(old, colour, share), texel);
        }
    }
}
