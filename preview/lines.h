/* Draws marks. Every call needs the GL context. */
#ifndef CELLAR_PREVIEW_LINES_H
#define CELLAR_PREVIEW_LINES_H

#include "preview/overlay.h"
#include "preview/view.h"

typedef struct cellar_lines cellar_lines;

cellar_lines *cellar_lines_new(void);
void cellar_lines_free(cellar_lines *lines);

/* With the current program. */
void cellar_lines_draw(cellar_lines *lines, const cellar_marks *marks, const cellar_view *view);

#endif
