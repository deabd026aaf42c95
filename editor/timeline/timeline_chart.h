/* The timeline's picture, and what the pointer and the keys do in it. */
#ifndef CELLAR_EDITOR_TIMELINE_TIMELINE_CHART_H
#define CELLAR_EDITOR_TIMELINE_TIMELINE_CHART_H

#include "editor/timeline/playback.h"
#include "editor/timeline/timeline_paint.h"

#define CELLAR_TYPE_TIMELINE_CHART cellar_timeline_chart_get_type()
G_DECLARE_FINAL_TYPE(CellarTimelineChart, cellar_timeline_chart, CELLAR, TIMELINE_CHART,
                     GtkDrawingArea)

/* Call it once, before the chart is shown. The chart does not redraw itself for live frames. */
void cellar_timeline_chart_set_playback(CellarTimelineChart *self, CellarPlayback *playback);

/* Undoes zooming and panning: it shows all of a flight, or keeps up with the live frames. */
void cellar_timeline_chart_fit(CellarTimelineChart *self);

cellar_timeline_scene cellar_timeline_chart_get_scene(CellarTimelineChart *self);

#endif
