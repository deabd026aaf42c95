#include "editor/widgets/paint.h"

#include "preview/overlay.h"

#include <math.h>

void cellar_paint_use(cairo_t *cairo, uint32_t color, double alpha) {
    uint8_t bytes[4];
    cellar_color_to_bytes(color, UINT8_MAX, bytes);
    cairo_set_source_rgba(cairo, bytes[0] / 255.0, bytes[1] / 255.0, bytes[2] / 255.0, alpha);
}

static uint32_t pack(const GdkRGBA *color) {
    const uint32_t red = (uint32_t)lroundf(color->red * UINT8_MAX);
    const uint32_t green = (uint32_t)lroundf(color->green * UINT8_MAX);
    const uint32_t blue = (uint32_t)lroundf(color->blue * UINT8_MAX);
    return red << 16 | green << 8 | blue;
}

uint32_t cellar_paint_text_color(GtkWidget *widget) {
    GdkRGBA color;
    gtk_style_context_get_color(gtk_widget_get_style_context(widget), &color);
    return pack(&color);
}

uint32_t cellar_paint_theme_color(GtkWidget *widget, const char *name) {
    GdkRGBA color = {0};
    gtk_style_context_lookup_color(gtk_widget_get_style_context(widget), name, &color);
    return pack(&color);
}
