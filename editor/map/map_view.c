#include "editor/map/map_view.h"

#include <math.h>

/* From a doorknob to a planet. */
static const double MIN_METRES_PER_PX = 0.001;
static const double MAX_METRES_PER_PX = 200000;

static const double FIT_SHARE = 0.92;

static double limit_scale(double metres_per_px) {
    return fmin(fmax(metres_per_px, MIN_METRES_PER_PX), MAX_METRES_PER_PX);
}

cellar_map_point cellar_map_view_project(const cellar_map_view *view, const double position[3]) {
    return (cellar_map_point){
        .x = (position[0] - view->center.x) / view->metres_per_px + view->width_px / 2,
        .y = (position[2] - view->center.y) / view->metres_per_px + view->height_px / 2,
    };
}

cellar_map_point cellar_map_view_unproject(const cellar_map_view *view, cellar_map_point pixel) {
    return (cellar_map_point){
        .x = view->center.x + (pixel.x - view->width_px / 2) * view->metres_per_px,
        .y = view->center.y + (pixel.y - view->height_px / 2) * view->metres_per_px,
    };
}

void cellar_map_view_fit(cellar_map_view *view, const double min[3], const double max[3]) {
    const double across = (max[0] - min[0]) / fmax(view->width_px, 1);
    const double down = (max[2] - min[2]) / fmax(view->height_px, 1);
    view->center = (cellar_map_point){(min[0] + max[0]) / 2, (min[2] + max[2]) / 2};
    view->metres_per_px = limit_scale(fmax(across, down) / FIT_SHARE);
}

void cellar_map_view_pan(cellar_map_view *view, double right_px, double down_px) {
    view->center.x -= right_px * view->metres_per_px;
    view->center.y -= down_px * view->metres_per_px;
}

void cellar_map_view_zoom(cellar_map_view *view, double factor, cellar_map_point pixel) {
    const cellar_map_point before = cellar_map_view_unproject(view, pixel);
    view->metres_per_px = limit_scale(view->metres_per_px / factor);
    const cellar_map_point after = cellar_map_view_unproject(view, pixel);
    view->center.x += before.x - after.x;
    view->center.y += before.y - after.y;
}

double cellar_map_view_scale_bar_m(const cellar_map_view *view, double max_px) {
    const double max_m = max_px * view->metres_per_px;
    const double power = pow(10, floor(log10(max_m)));
    if (5 * power <= max_m) {
        return 5 * power;
    }
    return 2 * power <= max_m ? 2 * power : power;
}
