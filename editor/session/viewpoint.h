/* Where the user looks from, shared by all that shows or moves it. Main thread only.
 *
 * Signals:
 *   moved: the camera has changed.
 *   gait-changed: so has the way in which it is steered, or its speed. */
#ifndef CELLAR_EDITOR_SESSION_VIEWPOINT_H
#define CELLAR_EDITOR_SESSION_VIEWPOINT_H

#include "editor/view/steering.h"

#include <glib-object.h>

#define CELLAR_TYPE_VIEWPOINT cellar_viewpoint_get_type()
G_DECLARE_FINAL_TYPE(CellarViewpoint, cellar_viewpoint, CELLAR, VIEWPOINT, GObject)

CellarViewpoint *cellar_viewpoint_new(void);

cellar_camera cellar_viewpoint_get_camera(CellarViewpoint *self);

/* The runtime takes a move for travel, and loads ahead of it; a jump it does not. */
void cellar_viewpoint_move(CellarViewpoint *self, const cellar_camera *camera);
void cellar_viewpoint_jump(CellarViewpoint *self, const cellar_camera *camera);

/* Jumps to where the box is in full view, from somewhat above, keeping the heading. */
void cellar_viewpoint_show_box(CellarViewpoint *self, const double min[3], const double max[3]);

/* Whether it has jumped since this was last asked. */
bool cellar_viewpoint_take_jump(CellarViewpoint *self);

cellar_gait cellar_viewpoint_get_gait(CellarViewpoint *self);
void cellar_viewpoint_set_gait(CellarViewpoint *self, cellar_gait gait);

/* For a jump into the air: a walk becomes a flight, and any other gait stays. */
void cellar_viewpoint_stop_walking(CellarViewpoint *self);

/* How far ahead the point lies that an orbit circles. */
double cellar_viewpoint_get_focus_m(CellarViewpoint *self);
void cellar_viewpoint_set_focus_m(CellarViewpoint *self, double distance_m);

/* How fast the keys move it. Walking has a speed of its own. */
double cellar_viewpoint_get_speed(CellarViewpoint *self);
void cellar_viewpoint_set_speed(CellarViewpoint *self, double metres_per_s);

#endif
