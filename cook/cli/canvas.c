#include "cook/cli/canvas.h"

#include <math.h>
#include <stb_easy_font.h>
#include <stb_image_write.h>
#include <string.h>

enum { CHANNELS = 3, FONT_SCALE = 2, MAX_QUADS_PER_LETTER = 32 };

/* As stb_easy_font writes them. */
typedef struct font_vertex {
    float x;
    float y;
    float z;
    uint8_t color[4];
} font_vertex;

static void paint(cellar_canvas *canvas, int x, int y, uint32_t color, double cover) {
    uint8_t *pixel = &canvas->pixels[((size_t)y * canvas->width + x) * CHANNELS];
    for (int channel = 0; channel < CHANNELS && cover > 0; channel++) {
        const int value = (uint8_t)(color >> (16 - 8 * channel));
        pixel[channel] = (uint8_t)lround(pixel[channel] + (value - pixel[channel]) * MIN(cover, 1));
    }
}

static int snap(double place, int end) {
    return (int)lround(CLAMP(place, 0, end));
}

cellar_canvas cellar_canvas_new(int width, int height, uint32_t color) {
    cellar_canvas canvas = {width, height, g_malloc0((size_t)width * height * CHANNELS)};
    cellar_canvas_box(&canvas, 0, 0, width, height, color);
    return canvas;
}

static void append_bytes(void *png, void *bytes, int size) {
    g_byte_array_append(png, bytes, (guint)size);
}

GByteArray *cellar_canvas_finish(cellar_canvas *canvas) {
    GByteArray *png = g_byte_array_new();
    if (!stbi_write_png_to_func(append_bytes, png, canvas->width, canvas->height, CHANNELS,
                                canvas->pixels, canvas->width * CHANNELS)) {
        g_error("out of memory for a PNG of %d by %d pixels", canvas->width, canvas->height);
    }
    g_clear_pointer(&canvas->pixels, g_free);
    return png;
}

void cellar_canvas_box(cellar_canvas *canvas, double x, double y, double width, double height,
                       uint32_t color) {
    const int left = snap(x, canvas->width);
    const int right = snap(x + width, canvas->width);
    const int bottom = snap(y + height, canvas->height);
    for (int row = snap(y, canvas->height); row < bottom; row++) {
        for (int column = left; column < right; column++) {
            paint(canvas, column, row, color, 1);
        }
    }
}

/* Paints a stroke that runs around the segment, `radius` away from it. */
static void outline(cellar_canvas *canvas, const double from[2], const double to[2], double radius,
                    double width, uint32_t color) {
    const double reach = radius + width;
    const double step[2] = {to[0] - from[0], to[1] - from[1]};
    const double length_squared = step[0] * step[0] + step[1] * step[1];
    const int left = snap(fmin(from[0], to[0]) - reach, canvas->width);
    const int right = snap(fmax(from[0], to[0]) + reach, canvas->width);
    const int bottom = snap(fmax(from[1], to[1]) + reach, canvas->height);
    for (int row = snap(fmin(from[1], to[1]) - reach, canvas->height); row < bottom; row++) {
        for (int column = left; column < right; column++) {
            const double x = column + 0.5 - from[0];
            const double y = row + 0.5 - from[1];
            const double along =
                length_squared > 0 ? (x * step[0] + y * step[1]) / length_squared : 0;
            const double nearest = CLAMP(along, 0, 1);
            const double distance = hypot(x - step[0] * nearest, y - step[1] * nearest);
            paint(canvas, column, row, color, width / 2 + 0.5 - fabs(distance - radius));
        }
    }
}

void cellar_canvas_line(cellar_canvas *canvas, const double from[2], const double to[2],
                        double width, uint32_t color) {
    outline(canvas, from, to, 0, width, color);
}

void cellar_canvas_ring(cellar_canvas *canvas, const double centre[2], double radius, double width,
                        uint32_t color) {
    outline(canvas, centre, centre, radius, width, color);
}

void cellar_canvas_text(cellar_canvas *canvas, double x, double y, double anchor, uint32_t color,
                        const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *text = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    for (char *letter = text; *letter != '\0'; letter++) {
        *letter = g_ascii_isprint(*letter) ? *letter : '?';
    }

    const size_t vertex_count = strlen(text) * MAX_QUADS_PER_LETTER * 4;
    g_autofree font_vertex *vertices = g_new(font_vertex, vertex_count);
    const int quad_count =
        stb_easy_font_print(0, 0, text, NULL, vertices, (int)(vertex_count * sizeof(*vertices)));
    const double left = round(x - anchor * stb_easy_font_width(text) * FONT_SCALE);
    for (int i = 0; i < quad_count; i++) {
        const font_vertex *first = &vertices[(size_t)4 * i];
        const font_vertex *opposite = first + 2;
        cellar_canvas_box(canvas, left + first->x * FONT_SCALE, round(y) + first->y * FONT_SCALE,
                          (opposite->x - first->x) * FONT_SCALE,
                          (opposite->y - first->y) * FONT_SCALE, color);
    }
}
