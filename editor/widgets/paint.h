/* Colours for what the editor draws with Cairo, as 0xRRGGBB. */
#ifndef CELLAR_EDITOR_WIDGETS_PAINT_H
#define CELLAR_EDITOR_WIDGETS_PAINT_H

#include <gtk/gtk.h>
#include <stdint.h>

void cellar_paint_use(cairo_t *cairo, uint32_t color, double alpha);

uint32_t cellar_paint_text_color(GtkWidget *widget);

/* One of the theme's, such as "view_bg_color". */
uint32_t cellar_paint_theme_color(GtkWidget *widget, const char *name);

#endif
