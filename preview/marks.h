/* Coloured lines in the world's space, to be drawn with it. It needs no GL. Colours are 0xRRGGBB.
 */
#ifndef CELLAR_PREVIEW_MARKS_H
#define CELLAR_PREVIEW_MARKS_H

#include <glib.h>
#include <stdint.h>

typedef struct cellar_mark {
    double ends[2][3];
    uint32_t color;
} cellar_mark;

typedef struct cellar_marks cellar_marks;

cellar_marks *cellar_marks_new(void);
void cellar_marks_free(cellar_marks *marks);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(cellar_marks, cellar_marks_free)

void cellar_marks_add_line(cellar_marks *marks, const double from[3], const double to[3],
                           uint32_t color);
void cellar_marks_add_box(cellar_marks *marks, const double min[3], const double max[3],
                          uint32_t color);

/* Valid until the next is added. */
const cellar_mark *cellar_marks_list(const cellar_marks *marks, size_t *count);

#endif
