/* An audit's heat map, as the editor's map shows it. */
#ifndef CELLAR_EDITOR_AUDIT_HEAT_H
#define CELLAR_EDITOR_AUDIT_HEAT_H

#include "editor/map/map_painter.h"
#include "runtime/sim/audit/audit.h"

/* The tiles, the worst spot and the late route. Faded, it says that it is out of date. */
void cellar_heat_paint(const cellar_map_painter *painter, const cellar_audit *audit, bool is_faded);

/* In Pango markup. The caller frees it. */
char *cellar_heat_legend_markup(const cellar_audit *audit, bool is_faded);

/* What the tile at a place in the world says; NULL outside the map. The caller frees it. */
char *cellar_heat_describe(const cellar_audit *audit, cellar_map_point place);

#endif
