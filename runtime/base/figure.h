/* Numbers as messages write them, whatever the game's locale. */
#ifndef CELLAR_RUNTIME_BASE_FIGURE_H
#define CELLAR_RUNTIME_BASE_FIGURE_H

#include <stdint.h>

typedef struct cellar_figure {
    char text[32];
} cellar_figure;

/* "800,000" */
cellar_figure cellar_figure_of_count(uint64_t count);

/* "24.5 MiB" */
cellar_figure cellar_figure_of_bytes(uint64_t bytes);

#endif
