/* Paints a timeline: a ruler with the alerts, and under it a lane for each measure. */
#ifndef CELLAR_EDITOR_TIMELINE_TIMELINE_PAINT_H
#define CELLAR_EDITOR_TIMELINE_TIMELINE_PAINT_H

#include "editor/timeline/time_span.h"
#include "runtime/sim/history.h"

#include <gtk/gtk.h>

enum { CELLAR_TIMELINE_RULER_PX = 18 };

typedef struct cellar_timeline_scene {
    const cellar_history *history;
    const cellar_history *replay; /* May be NULL. */
    cellar_time_span span;
    double playhead_s; /* This and the next may be NAN. */
    double pointer_s;
} cellar_timeline_scene;

/* The width of the names and figures, to the left of the lanes. */
int cellar_timeline_gutter_px(GtkWidget *widget, const cellar_timeline_scene *scene);

/* In the widget's size, font and colours. */
void cellar_timeline_paint(GtkWidget *widget, cairo_t *cairo, const cellar_timeline_scene *scene);

/* The figures that are painted, as a sentence. The caller frees it. */
char *cellar_timeline_describe(const cellar_timeline_scene *scene);

#endif
