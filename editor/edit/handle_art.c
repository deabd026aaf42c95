#include "editor/edit/handle_art.h"

#include <math.h>

static const uint32_t HANDLE_COLORS[] = {0xf66151, 0x57e389, 0x62a0ea, 0xffffff};
static const uint32_t LIT_COLOR = 0xf8e45c;
static const GdkRGBA SHADE = {0, 0, 0, 0.65f};
static const GdkRGBA WHITE = {1, 1, 1, 1};
static const char *const AXIS_NAMES[] = {"X", "Y", "Z"};

static const double LINE_PX = 3;
static const double EDGE_PX = 1;
static const double TIP_PX = 6;
static const double NAME_PX = 12;
static const float PIN_BORDER_PX = 2;
static const float CAPTION_DROP_PX = 22;
static const float CAPTION_PADDING_PX = 5;
/* Toward the picture's edges, perspective stretches the gizmo. */
static const float REACH_PX = 2 * CELLAR_GIZMO_RADIUS_PX;

static GdkRGBA to_rgba(uint32_t color) {
    return (GdkRGBA){(float)((color >> 16) & 0xff) / 255, (float)((color >> 8) & 0xff) / 255,
                     (float)(color & 0xff) / 255, 1};
}

/* Strokes or fills the path, with a dark edge that sets it off from any ground. */
static void paint(cairo_t *cairo, uint32_t color, bool fills) {
    gdk_cairo_set_source_rgba(cairo, &SHADE);
    cairo_set_line_width(cairo, (fills ? 0 : LINE_PX) + 2 * EDGE_PX);
    cairo_stroke_preserve(cairo);

    const GdkRGBA rgba = to_rgba(color);
    gdk_cairo_set_source_rgba(cairo, &rgba);
    cairo_set_line_width(cairo, LINE_PX);
    if (fills) {
        cairo_fill(cairo);
    } else {
        cairo_stroke(cairo);
    }
}

static void add_square(cairo_t *cairo, const double at[2]) {
    cairo_rectangle(cairo, at[0] - TIP_PX, at[1] - TIP_PX, 2 * TIP_PX, 2 * TIP_PX);
}

/* Its shape tells the mode, and its letter the axis to those who cannot tell the colours apart. */
static void draw_tip(cairo_t *cairo, const cellar_gizmo *gizmo, const double tip[2],
                     const char *name, uint32_t color) {
    const double angle = atan2(tip[1] - gizmo->origin_px[1], tip[0] - gizmo->origin_px[0]);
    const double out[2] = {cos(angle) * TIP_PX, sin(angle) * TIP_PX};
    if (gizmo->mode == CELLAR_GIZMO_SCALE) {
        add_square(cairo, tip);
    } else {
        cairo_move_to(cairo, tip[0] + out[0], tip[1] + out[1]);
        cairo_line_to(cairo, tip[0] - out[0] - out[1], tip[1] - out[1] + out[0]);
        cairo_line_to(cairo, tip[0] - out[0] + out[1], tip[1] - out[1] - out[0]);
        cairo_close_path(cairo);
    }
    paint(cairo, color, true);

    cairo_move_to(cairo, tip[0] + 3 * out[0] - NAME_PX / 3, tip[1] + 3 * out[1] + NAME_PX / 3);
    cairo_text_path(cairo, name);
    paint(cairo, color, true);
}

static uint32_t color_of(cellar_gizmo_handle handle, cellar_gizmo_handle lit) {
    return handle == lit ? LIT_COLOR : HANDLE_COLORS[handle];
}

static void draw_axis(cairo_t *cairo, const cellar_gizmo *gizmo, cellar_gizmo_handle axis,
                      uint32_t color) {
    double line[CELLAR_GIZMO_MAX_POINTS][2];
    const int count = cellar_gizmo_trace(gizmo, axis, line);
    for (int i = 0; i < count; i++) {
        cairo_line_to(cairo, line[i][0], line[i][1]);
    }
    paint(cairo, color, false);
    if (count > 0 && gizmo->mode != CELLAR_GIZMO_TURN) {
        draw_tip(cairo, gizmo, line[count - 1], AXIS_NAMES[axis], color);
    }
}

void cellar_handle_art_draw_gizmo(GtkSnapshot *snapshot, const cellar_gizmo *gizmo,
                                  cellar_gizmo_handle lit) {
    const double *origin = gizmo->origin_px;
    const graphene_rect_t picture =
        GRAPHENE_RECT_INIT(0, 0, (float)gizmo->screen.width, (float)gizmo->screen.height);
    graphene_rect_t bounds =
        GRAPHENE_RECT_INIT((float)round(origin[0]) - REACH_PX, (float)round(origin[1]) - REACH_PX,
                           2 * REACH_PX, 2 * REACH_PX);
    if (!graphene_rect_intersection(&bounds, &picture, &bounds)) {
        return;
    }

    cairo_t *cairo = gtk_snapshot_append_cairo(snapshot, &bounds);
    cairo_set_line_join(cairo, CAIRO_LINE_JOIN_ROUND);
    cairo_select_font_face(cairo, "sans-serif", CAIRO_FONT_SLANT_NORMAL, CAIRO_FONT_WEIGHT_BOLD);
    cairo_set_font_size(cairo, NAME_PX);
    for (cellar_gizmo_handle axis = CELLAR_HANDLE_X; axis <= CELLAR_HANDLE_Z; axis++) {
        draw_axis(cairo, gizmo, axis, color_of(axis, lit));
    }
    if (gizmo->mode == CELLAR_GIZMO_MOVE) {
        cairo_arc(cairo, origin[0], origin[1], TIP_PX, 0, 2 * G_PI);
    } else if (gizmo->mode == CELLAR_GIZMO_SCALE) {
        add_square(cairo, origin);
    }
    paint(cairo, color_of(CELLAR_HANDLE_CENTER, lit), true);
    cairo_destroy(cairo);
}

static void draw_rounded(GtkSnapshot *snapshot, const graphene_rect_t *bounds, float radius_px,
                         const GdkRGBA *color) {
    GskRoundedRect outline;
    gsk_rounded_rect_init_from_rect(&outline, bounds, radius_px);
    gtk_snapshot_push_rounded_clip(snapshot, &outline);
    gtk_snapshot_append_color(snapshot, color, bounds);
    gtk_snapshot_pop(snapshot);
}

static void draw_disc(GtkSnapshot *snapshot, const double at_px[2], float radius_px,
                      const GdkRGBA *color) {
    const graphene_rect_t bounds = GRAPHENE_RECT_INIT(
        (float)at_px[0] - radius_px, (float)at_px[1] - radius_px, 2 * radius_px, 2 * radius_px);
    draw_rounded(snapshot, &bounds, radius_px, color);
}

void cellar_handle_art_draw_pin(GtkSnapshot *snapshot, const cellar_pin *pin) {
    const GdkRGBA color = to_rgba(CELLAR_PIN_COLOR);
    draw_disc(snapshot, pin->at_px, CELLAR_PIN_RADIUS_PX, &WHITE);
    draw_disc(snapshot, pin->at_px, CELLAR_PIN_RADIUS_PX - PIN_BORDER_PX, &color);
}

void cellar_handle_art_draw_caption(GtkSnapshot *snapshot, GtkWidget *widget, const char *text,
                                    const double at_px[2]) {
    g_autoptr(PangoLayout) layout = gtk_widget_create_pango_layout(widget, text);
    int width = 0;
    int height = 0;
    pango_layout_get_pixel_size(layout, &width, &height);
    const float last_x = (float)(gtk_widget_get_width(widget) - width) - CAPTION_PADDING_PX;
    const float last_y = (float)(gtk_widget_get_height(widget) - height) - CAPTION_PADDING_PX;
    const float x = fminf(roundf((float)at_px[0] - (float)width / 2), last_x);
    const float y = fminf(roundf((float)at_px[1]) + CAPTION_DROP_PX, last_y);
    const graphene_point_t corner = {fmaxf(x, CAPTION_PADDING_PX), fmaxf(y, CAPTION_PADDING_PX)};

    graphene_rect_t bounds = GRAPHENE_RECT_INIT(0, 0, (float)width, (float)height);
    graphene_rect_inset(&bounds, -CAPTION_PADDING_PX, -CAPTION_PADDING_PX / 2);
    gtk_snapshot_save(snapshot);
    gtk_snapshot_translate(snapshot, &corner);
    draw_rounded(snapshot, &bounds, CAPTION_PADDING_PX, &SHADE);
    gtk_snapshot_append_layout(snapshot, layout, &WHITE);
    gtk_snapshot_restore(snapshot);
}
