/* The part of a world that a first view should show. It needs no GL. */
#ifndef CELLAR_PREVIEW_SUBJECT_H
#define CELLAR_PREVIEW_SUBJECT_H

#include <cellar.h>

/* As cellar_world_describe(). For a world that is just a captured place, the bounds leave out the
 * cells of its floaters and sky, beside which the place itself would be a dot. */
cellar_world_info cellar_subject_describe(const cellar_world *world);

#endif
