/* Streams the workspace's world around its viewpoint, and draws it. It asks for frames only while
 * the camera moves or the world streams. If it cannot draw, it tells the session, and
 * goes on streaming.
 *
 * A tool adds event controllers to it, as to any widget, and connects to these.
 *
 * Signals:
 *   step (double elapsed_s): before each update of the world; the time to move things.
 *   mark (cellar_marks *marks): before each picture, for lines to draw over it. Change no widget.
 */
#ifndef CELLAR_EDITOR_VIEW_VIEWPORT_H
#define CELLAR_EDITOR_VIEW_VIEWPORT_H

#include "editor/session/workspace.h"
#include "preview/pick.h"

typedef struct cellar_viewport_status {
    cellar_camera camera;
    cellar_overlay overlay;
    uint32_t guides; /* cellar_guide */
    double speed_m_per_s;
    uint64_t frames_drawn;
    bool is_foggy;
    bool is_flashing;
    bool idle;
} cellar_viewport_status;

#define CELLAR_TYPE_VIEWPORT cellar_viewport_get_type()
G_DECLARE_FINAL_TYPE(CellarViewport, cellar_viewport, CELLAR, VIEWPORT, GtkGLArea)

/* The camera starts each world with all of it in view. */
CellarViewport *cellar_viewport_new(CellarWorkspace *workspace);

CellarWorkspace *cellar_viewport_get_workspace(CellarViewport *self);

/* Asks for one more step; and for that and a new picture. Asking in each step animates. */
void cellar_viewport_wake(CellarViewport *self);
void cellar_viewport_redraw(CellarViewport *self);

/* Where the first world is seen from instead. The camera is borrowed, and may be NULL. */
void cellar_viewport_start_at(CellarViewport *self, const cellar_camera *camera);

void cellar_viewport_set_overlay(CellarViewport *self, cellar_overlay overlay);
void cellar_viewport_show_guide(CellarViewport *self, cellar_guide guide, bool shown);

/* Whether fog veils what is still streaming, and whether changed cells flash on a reload. */
void cellar_viewport_allow_fog(CellarViewport *self, bool allowed);
void cellar_viewport_allow_flash(CellarViewport *self, bool allowed);

/* Draws one entity moved by `change`, from the world to the world. NULL puts it back. */
void cellar_viewport_displace(CellarViewport *self, uint64_t entity, const double change[12]);

void cellar_viewport_frame_world(CellarViewport *self);
cellar_viewport_status cellar_viewport_get_status(CellarViewport *self);

/* The first drawn surface under a point of the widget, or along a ray. False if there is none.
 * Neither may be called from `mark`. */
bool cellar_viewport_pick(CellarViewport *self, double x, double y, cellar_hit *out);
bool cellar_viewport_cast(CellarViewport *self, const double origin[3], const double direction[3],
                          cellar_hit *out);

#endif
