/* A large map in the viewport's place: for a game alone, or when there is no usable GL, which it
 * then says. */
#ifndef CELLAR_EDITOR_MAP_MAP_FALLBACK_H
#define CELLAR_EDITOR_MAP_MAP_FALLBACK_H

#include "editor/widgets/panel.h"

#define CELLAR_TYPE_MAP_FALLBACK cellar_map_fallback_get_type()
G_DECLARE_FINAL_TYPE(CellarMapFallback, cellar_map_fallback, CELLAR, MAP_FALLBACK, CellarPanel)

#endif
