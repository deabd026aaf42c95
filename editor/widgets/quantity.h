/* Figures as the editor shows them. The caller frees each result. */
#ifndef CELLAR_EDITOR_WIDGETS_QUANTITY_H
#define CELLAR_EDITOR_WIDGETS_QUANTITY_H

#include <stdint.h>

/* "950", "12.5 k", "340 k", "1.25 M" */
char *cellar_format_count(uint64_t count);

/* "1 entity", "12.5 k entities" */
char *cellar_format_counted(uint64_t count, const char *one, const char *many);

/* "950 triangles", "12.5 k splats", or both. */
char *cellar_format_drawn(uint64_t triangles, uint64_t splats);

/* Three digits or whole metres, whichever is finer: "0.125", "42.0", "447600". */
char *cellar_format_metres(double metres);

#endif
