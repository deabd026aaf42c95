/* How the gizmo and the pins look. They lie on the world, so their colours follow no theme. */
#ifndef CELLAR_EDITOR_EDIT_HANDLE_ART_H
#define CELLAR_EDITOR_EDIT_HANDLE_ART_H

#include "editor/edit/pins.h"

#include <gtk/gtk.h>

/* 0xRRGGBB. */
enum { CELLAR_PIN_COLOR = 0xc061cb };

void cellar_handle_art_draw_gizmo(GtkSnapshot *snapshot, const cellar_gizmo *gizmo,
                                  cellar_gizmo_handle lit);
void cellar_handle_art_draw_pin(GtkSnapshot *snapshot, const cellar_pin *pin);

/* A line of text under a point, kept inside the widget. */
void cellar_handle_art_draw_caption(GtkSnapshot *snapshot, GtkWidget *widget, const char *text,
                                    const double at_px[2]);

#endif
