/* Boxes, lines and lettering on a picture in memory, for programs that have no GL or GTK. */
#ifndef CELLAR_COOK_CLI_CANVAS_H
#define CELLAR_COOK_CLI_CANVAS_H

#include <glib.h>
#include <stdint.h>

enum { CELLAR_CANVAS_TEXT_PX = 16 };

/* Places are in pixels from the top left, and colours are 0xRRGGBB. What is outside is cut off. */
typedef struct cellar_canvas {
    int width;
    int height;
    uint8_t *pixels;
} cellar_canvas;

cellar_canvas cellar_canvas_new(int width, int height, uint32_t color);

/* Frees the pixels, and returns them as a PNG. */
GByteArray *cellar_canvas_finish(cellar_canvas *canvas);

void cellar_canvas_box(cellar_canvas *canvas, double x, double y, double width, double height,
                       uint32_t color);

/* With round ends, so that one of no length is a dot. */
void cellar_canvas_line(cellar_canvas *canvas, const double from[2], const double to[2],
                        double width, uint32_t color);
void cellar_canvas_ring(cellar_canvas *canvas, const double centre[2], double radius, double width,
                        uint32_t color);

/* One line of ASCII, with its top at `y`. `anchor` is the share of its width that is left of `x`.
 */
void cellar_canvas_text(cellar_canvas *canvas, double x, double y, double anchor, uint32_t color,
                        const char *format, ...) G_GNUC_PRINTF(6, 7);

#endif
