/* The handles on a selected placement, and what dragging one does to it. It needs no GTK. */
#ifndef CELLAR_EDITOR_EDIT_GIZMO_H
#define CELLAR_EDITOR_EDIT_GIZMO_H

#include "cook/world/edit/row.h"
#include "preview/camera.h"

enum { CELLAR_GIZMO_RADIUS_PX = 80, CELLAR_GIZMO_MAX_POINTS = 49 };

typedef enum cellar_gizmo_mode {
    CELLAR_GIZMO_MOVE,
    CELLAR_GIZMO_TURN,
    CELLAR_GIZMO_SCALE,
} cellar_gizmo_mode;

typedef enum cellar_gizmo_handle {
    CELLAR_HANDLE_X,
    CELLAR_HANDLE_Y,
    CELLAR_HANDLE_Z,
    CELLAR_HANDLE_CENTER, /* Slides level with the ground, or scales evenly. */
    CELLAR_HANDLE_NONE,
} cellar_gizmo_handle;

/* The picture that handles lie in. Points are in its pixels, from the top left. */
typedef struct cellar_screen {
    cellar_camera camera;
    double width;
    double height;
} cellar_screen;

/* False for a point that is not ahead of the eye. */
bool cellar_screen_project(const cellar_screen *screen, const double point[3], double out_px[2]);
void cellar_screen_ray(const cellar_screen *screen, const double at_px[2], double direction[3]);

/* Where the ray through a pixel meets a plane; false if it does not, or only near the horizon. */
bool cellar_screen_meet_plane(const cellar_screen *screen, const double at_px[2],
                              const double point[3], const double normal[3], double out[3]);

typedef struct cellar_gizmo {
    cellar_screen screen;
    cellar_gizmo_mode mode;
    double origin[3];
    double origin_px[2];
    double axes[3][3]; /* The world's; for scaling, the placement's own. */
    double radius_m;
} cellar_gizmo;

/* False if the row is behind the eye. */
bool cellar_gizmo_init(cellar_gizmo *gizmo, const cellar_screen *screen, cellar_gizmo_mode mode,
                       const cellar_row *row);

/* The line of an axis's handle, and how many points it has: none if it points at the eye. */
int cellar_gizmo_trace(const cellar_gizmo *gizmo, cellar_gizmo_handle axis,
                       double out_px[CELLAR_GIZMO_MAX_POINTS][2]);

cellar_gizmo_handle cellar_gizmo_hit(const cellar_gizmo *gizmo, const double at_px[2]);

typedef struct cellar_gizmo_drag {
    cellar_gizmo_handle handle;
    double from_px[2];
    double to_px[2];
    bool snaps; /* To half metres, 15 degrees, or tenths of the size. */
} cellar_gizmo_drag;

/* Changes the row that the gizmo was made for. False, with no change, if the pointer is where the
 * handle cannot follow. */
bool cellar_gizmo_apply(const cellar_gizmo *gizmo, const cellar_gizmo_drag *drag, cellar_row *row);

/* To the millimetre, which keeps files readable. */
double cellar_gizmo_round_m(double metres);

/* What carries points of the world from where one row puts them to where another does: 3 rows of 4.
 */
void cellar_gizmo_change_between(const cellar_row *from, const cellar_row *to, double out[12]);

#endif
