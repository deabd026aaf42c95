/* Flies through a session's world and draws it. It asks for frames only while the camera moves or
 * the world streams. If it cannot draw, it fails the session. */
#ifndef CELLAR_EDITOR_VIEWPORT_H
#define CELLAR_EDITOR_VIEWPORT_H

#include "editor/session.h"

typedef struct cellar_viewport_status {
    cellar_camera camera;
    cellar_overlay overlay;
    double speed_m_per_s;
    double frame_ms; /* Of the last frame that was drawn. */
    uint64_t frames_drawn;
    bool idle;
} cellar_viewport_status;

#define CELLAR_TYPE_VIEWPORT cellar_viewport_get_type()
G_DECLARE_FINAL_TYPE(CellarViewport, cellar_viewport, CELLAR, VIEWPORT, GtkGLArea)

/* A session that is streaming, or NULL. The camera starts with the whole world in view. */
void cellar_viewport_set_session(CellarViewport *self, CellarSession *session);

/* Where the first world is seen from instead. The camera is borrowed, and may be NULL. */
void cellar_viewport_start_at(CellarViewport *self, const cellar_camera *camera);

void cellar_viewport_set_overlay(CellarViewport *self, cellar_overlay overlay);
void cellar_viewport_frame_world(CellarViewport *self);
cellar_viewport_status cellar_viewport_get_status(CellarViewport *self);

#endif
