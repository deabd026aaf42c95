/* A word on a patch of colour, in Pango markup: a legend's entry that reads in both styles. */
#ifndef CELLAR_EDITOR_WIDGETS_CHIP_H
#define CELLAR_EDITOR_WIDGETS_CHIP_H

#include <glib.h>
#include <stdint.h>

/* `color` is 0xRRGGBB. `text` is plain, and stays on one line. The caller frees the result. */
char *cellar_chip_markup(uint32_t color, const char *text);

#endif
