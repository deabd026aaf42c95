/* Where a part of a dynamic entity goes when the game moves that entity. */
#ifndef CELLAR_RUNTIME_HOST_ATTACHMENT_H
#define CELLAR_RUNTIME_HOST_ATTACHMENT_H

#include "formats/manifest.h"

/* Puts a part's `transform` where it is once its entity has been moved. One that stood at the
 * entity gets exactly `moved`, so a host is given back the very numbers that it gave. */
void cellar_attachment_follow(const cellar_dynamic_record *entity, const double moved[12],
                              double transform[12]);

#endif
