/* Which part of the ground a map shows. North (-Z) is up and east (+X) is right. No GTK. */
#ifndef CELLAR_EDITOR_MAP_MAP_VIEW_H
#define CELLAR_EDITOR_MAP_MAP_VIEW_H

/* In the world, `y` is its Z. In the picture, pixels count from the top left. */
typedef struct cellar_map_point {
    double x;
    double y;
} cellar_map_point;

typedef struct cellar_map_view {
    cellar_map_point center; /* In the world. */
    double metres_per_px;
    double width_px;
    double height_px;
} cellar_map_view;

cellar_map_point cellar_map_view_project(const cellar_map_view *view, const double position[3]);
cellar_map_point cellar_map_view_unproject(const cellar_map_view *view, cellar_map_point pixel);

/* Shows all of a box, with a margin. */
void cellar_map_view_fit(cellar_map_view *view, const double min[3], const double max[3]);

/* The ground follows a pointer that moves this far. */
void cellar_map_view_pan(cellar_map_view *view, double right_px, double down_px);

/* Above 1 it comes closer. What is at `pixel` stays there. */
void cellar_map_view_zoom(cellar_map_view *view, double factor, cellar_map_point pixel);

/* The longest 1, 2 or 5 times a power of ten metres that fits in `max_px`. */
double cellar_map_view_scale_bar_m(const cellar_map_view *view, double max_px);

#endif
