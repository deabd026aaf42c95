/* A cut of a cooked world as one .glb, in which shared meshes stay shared. */
#ifndef CELLAR_COOK_EXPORT_EXPORT_GLB_H
#define CELLAR_COOK_EXPORT_EXPORT_GLB_H

#include "cook/inspect/cooked.h"

/* `cut` is as cut.h has it. A failure leaves an earlier file at `path` as it was. */
bool cellar_export_glb(const cellar_cooked *cooked, const GArray *cut, const char *path,
                       GError **error);

#endif
