/* Which nodes are collision by their names, and whose. */
#ifndef CELLAR_COOK_IMPORT_COLLISION_NODES_H
#define CELLAR_COOK_IMPORT_COLLISION_NODES_H

#include "cook/import/conventions.h"

/* Sets `is_collision` and `is_convex`. */
void cellar_collision_nodes_mark(const cellar_scene_draft *draft, cellar_node_purpose *purposes);

/* Sets `owner`, once it is known which nodes are drawn. */
void cellar_collision_nodes_find_owners(const cellar_scene_draft *draft,
                                        cellar_node_purpose *purposes);

#endif
