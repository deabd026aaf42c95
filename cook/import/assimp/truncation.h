/* assimp reads what there is of a text STL, PLY or OFF that was cut short, and says nothing. */
#ifndef CELLAR_COOK_IMPORT_ASSIMP_TRUNCATION_H
#define CELLAR_COOK_IMPORT_ASSIMP_TRUNCATION_H

#include <glib.h>
#include <stdbool.h>

/* False for any other format. */
bool cellar_assimp_text_is_truncated(GBytes *content);

#endif
