/* Roads and streets. They are part of the terrain: a level bed, and a line on the colour map. */
#ifndef CELLAR_COOK_SAMPLE_ROADS_H
#define CELLAR_COOK_SAMPLE_ROADS_H

#include "cook/sample/site.h"

enum { CELLAR_ROAD_STEP_M = 2 };

/* A smooth line through the waypoints: cellar_xz, about a step apart. The caller owns it. */
GArray *cellar_road_trace(const cellar_xz *waypoints, int count);

/* The heading of the line at one of its points. */
double cellar_road_heading(const GArray *line, guint index);

/* Paints the line, and claims its ground. */
void cellar_road_lay(cellar_site *site, const GArray *line, double width_m);

/* The lines of the roads between a district's towns. The caller owns them. */
GPtrArray *cellar_roads_of(cellar_district district);

/* Cuts and fills the ground under those roads. */
void cellar_roads_grade(cellar_raster *heights, cellar_district district);

#endif
