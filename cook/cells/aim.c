#include "cook/cells/aim.h"

#include "cook/lod/limits.h"

#include <math.h>

static const double CLOSE_ENOUGH = 1.08;

static double bisect(double too_fine_m, double enough_m, uint64_t triangles, cellar_cost_func cost,
                     const void *data) {
    while (enough_m > too_fine_m * CLOSE_ENOUGH) {
        const double middle_m = sqrt(too_fine_m * enough_m);
        if (cost(data, middle_m) <= triangles) {
            enough_m = middle_m;
        } else {
            too_fine_m = middle_m;
        }
    }
    return enough_m;
}

double cellar_aim_find_error(const cellar_aim *aim, cellar_cost_func cost, const void *data) {
    const uint64_t wanted =
        aim->triangles < CELLAR_CELL_MAX_TRIANGLES ? aim->triangles : CELLAR_CELL_MAX_TRIANGLES;
    double error_m = aim->error_limit_m;
    const uint64_t at_limit = cost(data, error_m);
    if (at_limit <= wanted) {
        return bisect(aim->least_error_m, error_m, wanted, cost, data);
    }
    if (at_limit <= CELLAR_CELL_MAX_TRIANGLES) {
        return error_m;
    }

    while (error_m < aim->width_m && cost(data, 2 * error_m) > CELLAR_CELL_MAX_TRIANGLES) {
        error_m *= 2;
    }
    return bisect(error_m, 2 * error_m, CELLAR_CELL_MAX_TRIANGLES, cost, data);
}
