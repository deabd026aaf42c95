/* What the manifest says of things that leave their cells: each asset's nodes and fixtures, by
 * which a game draws it and collides with it anywhere, and the entities that a game may move or
 * hide. */
#ifndef CELLAR_COOK_PACK_MOVABLES_H
#define CELLAR_COOK_PACK_MOVABLES_H

#include "cook/pack/tables.h"

/* Once the tables have all the assets. */
cellar_range cellar_movables_add_nodes(cellar_tables *tables, const cellar_asset *asset);

cellar_range cellar_movables_add_fixtures(cellar_tables *tables, const cellar_asset *asset);

/* Fills tables->dynamics anew, once each of the graph's cells has its record. */
void cellar_movables_list_dynamics(cellar_tables *tables, const cellar_graph *graph);

#endif
