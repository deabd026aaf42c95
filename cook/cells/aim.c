#include "cook/cells/aim.h"

#include <math.h>

static const double CLOSE_ENOUGH = 1.08;

static double bisect(double too_fine_m, double enough_m, uint64_t count, cellar_cost_func cost,
                     const void *data) {
    while (enough_m > too_fine_m * CLOSE_ENOUGH) {
        const double middle_m = sqrt(too_fine_m * enough_m);
        if (cost(data, middle_m) <= count) {
            enough_m = middle_m;
        } else {
            too_fine_m = middle_m;
        }
    }
    return enough_m;
}

double cellar_aim_find_error(const cellar_aim *aim, cellar_cost_func cost, const void *data) {
    const uint64_t wanted = aim->count < aim->max_count ? aim->count : aim->max_count;
    double error_m = aim->error_limit_m;
    const uint64_t at_limit = cost(data, error_m);
    if (at_limit <= wanted) {
        return bisect(aim->least_error_m, error_m, wanted, cost, data);
    }
    if (at_limit <= aim->max_count) {
        return error_m;
    }

    while (error_m < aim->width_m && cost(data, 2 * error_m) > aim->max_count) {
        error_m *= 2;
    }
    return bisect(error_m, 2 * error_m, aim->max_count, cost, data);
}
