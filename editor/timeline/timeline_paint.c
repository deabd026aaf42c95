#include "editor/timeline/timeline_paint.h"

#include "runtime/sim/options.h"

#include <inttypes.h>
#include <math.h>

enum { PAD_PX = 6, LANE_GAP_PX = 3, TICK_SPACING_PX = 70, FLAG_PX = 5 };

/* A budget that is more than this many times the peak would flatten its lane, so is only named. */
static const double MAX_BUDGET_PER_PEAK = 8;
static const double HEADROOM = 1.2;

/* Rounding must not paint a frame at 60 a second as over its budget. */
static const double BUDGET_SLACK = 1.05;

static const char *const LANE_NAMES[CELLAR_MEASURE_COUNT] = {
    [CELLAR_MEASURE_FRAME_MS] = "Frame",
    [CELLAR_MEASURE_UPDATE_MS] = "Streaming",
    [CELLAR_MEASURE_MEMORY_BYTES] = "Memory",
    [CELLAR_MEASURE_READ_BYTES] = "Reads",
};

typedef struct painter {
    const cellar_timeline_scene *scene;
    cairo_t *cairo;
    PangoLayout *layout;
    GdkRGBA text;
    GdkRGBA paper;
    GdkRGBA flight;
    GdkRGBA replay;
    GdkRGBA trouble;
    int left_px;
    int column_count; /* One a pixel. */
    int height_px;
    cellar_levels *columns;
    cellar_levels *replay_columns; /* NULL without a replay. */
} painter;

typedef struct lane {
    cellar_measure measure;
    double top_px;
    double height_px;
    double peak;
    double ceiling; /* The value at its top. */
} lane;

static char *format_measure(cellar_measure measure, double value) {
    if (measure == CELLAR_MEASURE_MEMORY_BYTES || measure == CELLAR_MEASURE_READ_BYTES) {
        return cellar_format_size((uint64_t)value);
    }
    if (value > 0 && value < 0.01) {
        return g_strdup_printf("%.1f µs", value * 1000);
    }
    return g_strdup_printf(value < 10 ? "%.2f ms" : "%.1f ms", value);
}

/* The frame under the pointer, or else at the playhead, or else the last. */
static const cellar_sample *find_read_out(const cellar_timeline_scene *scene,
                                          const cellar_history *history) {
    const double time_s = isnan(scene->pointer_s) ? scene->playhead_s : scene->pointer_s;
    return cellar_history_at(history, isnan(time_s) ? INFINITY : time_s);
}

char *cellar_timeline_describe(const cellar_timeline_scene *scene) {
    const cellar_sample *sample = find_read_out(scene, scene->history);
    if (sample == NULL) {
        return g_strdup("No frames yet");
    }
    GString *text = g_string_new(NULL);
    g_string_printf(text, "#%" PRIu64, sample->moment.frame);
    for (cellar_measure measure = 0; measure < CELLAR_MEASURE_COUNT; measure++) {
        g_autofree char *value = format_measure(measure, sample->levels.values[measure]);
        g_string_append_printf(text, ", %s %s", LANE_NAMES[measure], value);
    }
    return g_string_free(text, FALSE);
}

static int measure_text(GtkWidget *widget, const char *text) {
    g_autoptr(PangoLayout) layout = gtk_widget_create_pango_layout(widget, text);
    int width_px = 0;
    pango_layout_get_pixel_size(layout, &width_px, NULL);
    return width_px + PAD_PX;
}

static int figure_width_px(GtkWidget *widget) {
    return measure_text(widget, "1000.0 MiB");
}

int cellar_timeline_gutter_px(GtkWidget *widget, const cellar_timeline_scene *scene) {
    const int figure_count = scene->replay != NULL ? 2 : 1;
    return PAD_PX + measure_text(widget, LANE_NAMES[CELLAR_MEASURE_UPDATE_MS]) +
           figure_count * figure_width_px(widget);
}

static void use_color(const painter *self, GdkRGBA color, double alpha) {
    cairo_set_source_rgba(self->cairo, color.red, color.green, color.blue, color.alpha * alpha);
}

/* `align` is 0 to begin at x, and 1 to end there. Returns the box that the text takes. */
static cairo_rectangle_t place_text(const painter *self, const char *text, double x_px,
                                    double middle_px, double align) {
    int width_px = 0;
    int height_px = 0;
    pango_layout_set_text(self->layout, text, -1);
    pango_layout_get_pixel_size(self->layout, &width_px, &height_px);
    return (cairo_rectangle_t){round(x_px - align * width_px), round(middle_px - height_px / 2.0),
                               width_px, height_px};
}

static void show_text(const painter *self, cairo_rectangle_t box) {
    cairo_move_to(self->cairo, box.x, box.y);
    pango_cairo_show_layout(self->cairo, self->layout);
    cairo_new_path(self->cairo);
}

static void fill_box(const painter *self, double x, double y, double width, double height) {
    cairo_rectangle(self->cairo, x, y, width, height);
    cairo_fill(self->cairo);
}

static double x_of(const painter *self, double time_s) {
    return self->left_px + cellar_time_span_share(self->scene->span, time_s) * self->column_count;
}

static bool is_in_lanes(const painter *self, double x_px) {
    return x_px >= self->left_px && x_px <= self->left_px + self->column_count;
}

static double y_of(const lane *row, double value) {
    return row->top_px + row->height_px * (1 - fmin(value / row->ceiling, 1));
}

static void scale_lane(const painter *self, lane *row) {
    const cellar_levels *const series[] = {self->columns, self->replay_columns};
    for (size_t i = 0; i < G_N_ELEMENTS(series) && series[i] != NULL; i++) {
        for (int column = 0; column < self->column_count; column++) {
            row->peak = fmax(row->peak, series[i][column].values[row->measure]);
        }
    }

    double highest = row->peak;
    for (size_t i = 0; i < G_N_ELEMENTS(series) && series[i] != NULL; i++) {
        for (int column = 0; column < self->column_count; column++) {
            const double budget = series[i][column].budgets[row->measure];
            if (budget <= MAX_BUDGET_PER_PEAK * row->peak) {
                highest = fmax(highest, budget);
            }
        }
    }
    row->ceiling = highest > 0 ? highest * HEADROOM : 1;
}

/* Those that are over their budget, or the others. */
static void paint_bars(const painter *self, const lane *row, bool are_over) {
    const double bottom_px = row->top_px + row->height_px;
    for (int column = 0; column < self->column_count; column++) {
        const double value = self->columns[column].values[row->measure];
        const double budget = self->columns[column].budgets[row->measure];
        const bool is_over = budget > 0 && value > budget * BUDGET_SLACK;
        if (value > 0 && is_over == are_over) {
            const double top_px = fmin(round(y_of(row, value)), bottom_px - 1);
            cairo_rectangle(self->cairo, self->left_px + column, top_px, 1, bottom_px - top_px);
        }
    }
    use_color(self, are_over ? self->trouble : self->flight, are_over ? 0.7 : 0.45);
    cairo_fill(self->cairo);
}

static void paint_replay(const painter *self, const lane *row) {
    double last_px = NAN;
    for (int column = 0; column < self->column_count; column++) {
        const double value = self->replay_columns[column].values[row->measure];
        const double y_px = value >= 0 ? round(y_of(row, value)) : NAN;
        if (value >= 0) {
            const double top_px = fmin(y_px, last_px);
            cairo_rectangle(self->cairo, self->left_px + column, top_px - 1, 1,
                            fmax(y_px, last_px) - top_px + 2);
        }
        last_px = y_px;
    }
    use_color(self, self->replay, 1);
    cairo_fill(self->cairo);
}

static void paint_budget(const painter *self, const lane *row, const cellar_levels *columns,
                         GdkRGBA color) {
    enum { DASH_PX = 4 };
    for (int column = 0; column < self->column_count; column++) {
        const double budget = columns[column].budgets[row->measure];
        if (budget > 0 && budget <= row->ceiling && column / DASH_PX % 2 == 0) {
            cairo_rectangle(self->cairo, self->left_px + column, round(y_of(row, budget)), 1, 1);
        }
    }
    use_color(self, color, 0.8);
    cairo_fill(self->cairo);
}

static void paint_figure(const painter *self, const lane *row, const cellar_history *history,
                         double right_px, GdkRGBA color) {
    const cellar_sample *sample = find_read_out(self->scene, history);
    if (sample != NULL) {
        g_autofree char *text = format_measure(row->measure, sample->levels.values[row->measure]);
        use_color(self, color, 1);
        show_text(self, place_text(self, text, right_px, row->top_px + row->height_px / 2, 1));
    }
}

static void paint_gutter(const painter *self, const lane *row, int figure_px) {
    use_color(self, self->text, 0.7);
    const double middle_px = row->top_px + row->height_px / 2;
    show_text(self, place_text(self, LANE_NAMES[row->measure], PAD_PX, middle_px, 0));

    const double right_px = self->left_px - PAD_PX;
    if (self->scene->replay == NULL) {
        paint_figure(self, row, self->scene->history, right_px, self->text);
    } else {
        paint_figure(self, row, self->scene->history, right_px - figure_px, self->flight);
        paint_figure(self, row, self->scene->replay, right_px, self->replay);
    }
}

/* It steps aside when the pointer comes near, so that nothing stays hidden under it. */
static void paint_scale(const painter *self, const lane *row) {
    const cellar_sample *sample = find_read_out(self->scene, self->scene->history);
    if (sample == NULL) {
        return;
    }
    const double budget = sample->levels.budgets[row->measure];
    g_autofree char *peak_text = format_measure(row->measure, row->peak);
    g_autofree char *budget_text = format_measure(row->measure, budget);
    g_autofree char *text = budget > 0
                                ? g_strdup_printf("peak %s, budget %s", peak_text, budget_text)
                                : g_strdup_printf("peak %s a frame", peak_text);

    const double right_px = self->left_px + self->column_count - PAD_PX;
    const cairo_rectangle_t box =
        place_text(self, text, right_px, row->top_px + row->height_px / 2, 1);
    if (x_of(self, self->scene->pointer_s) > box.x - TICK_SPACING_PX) {
        return;
    }
    use_color(self, self->paper, 0.75);
    fill_box(self, box.x - 2, box.y, box.width + 4, box.height);
    use_color(self, self->text, 0.75);
    show_text(self, box);
}

static void paint_lane(const painter *self, cellar_measure measure, int figure_px) {
    const int pitch_px = (self->height_px - CELLAR_TIMELINE_RULER_PX) / CELLAR_MEASURE_COUNT;
    lane row = {
        .measure = measure,
        .top_px = CELLAR_TIMELINE_RULER_PX + pitch_px * (int)measure,
        .height_px = pitch_px - LANE_GAP_PX,
    };
    scale_lane(self, &row);

    use_color(self, self->text, 0.05);
    fill_box(self, self->left_px, row.top_px, self->column_count, row.height_px);
    paint_bars(self, &row, false);
    paint_bars(self, &row, true);
    paint_budget(self, &row, self->columns, self->text);
    if (self->replay_columns != NULL) {
        paint_replay(self, &row);
        paint_budget(self, &row, self->replay_columns, self->replay);
    }
    paint_gutter(self, &row, figure_px);
    paint_scale(self, &row);
}

static char *format_tick(double time_s, double tick_s) {
    if (tick_s >= 10 && time_s >= 0) {
        return g_strdup_printf("%.0f:%02.0f", floor(time_s / 60), fmod(time_s, 60));
    }
    const int decimals = (int)fmax(ceil(-log10(tick_s)), 0);
    return g_strdup_printf("%.*f s", decimals, time_s + 0.0);
}

static void paint_ruler(const painter *self) {
    const cellar_time_span span = self->scene->span;
    const int most = MAX(self->column_count / TICK_SPACING_PX, 1);
    const double tick_s = cellar_time_span_tick_s(span, most);
    const double middle_px = CELLAR_TIMELINE_RULER_PX / 2.0;
    for (int i = 0; i <= most; i++) {
        const double time_s = (ceil(span.start_s / tick_s) + i) * tick_s;
        const double x_px = round(x_of(self, time_s));
        g_autofree char *text = format_tick(time_s, tick_s);
        const cairo_rectangle_t box = place_text(self, text, x_px + PAD_PX, middle_px, 0);
        if (is_in_lanes(self, box.x + box.width)) {
            use_color(self, self->text, 0.12);
            fill_box(self, x_px, 0, 1, self->height_px);
            use_color(self, self->text, 0.6);
            show_text(self, box);
        }
    }

    const cellar_sample *sample = find_read_out(self->scene, self->scene->history);
    if (sample != NULL) {
        g_autofree char *text =
            g_strdup_printf("#%" PRIu64 " at %.2f s", sample->moment.frame, sample->moment.time_s);
        use_color(self, self->text, 1);
        show_text(self, place_text(self, text, PAD_PX, middle_px, 0));
    }
}

static void paint_incidents(const painter *self, const cellar_history *history, GdkRGBA color) {
    uint32_t count = 0;
    const cellar_incident *incidents = cellar_history_incidents(history, &count);
    double last_px = NAN;
    for (uint32_t i = 0; i < count; i++) {
        const double x_px = round(x_of(self, incidents[i].moment.time_s));
        if (!is_in_lanes(self, x_px) || x_px == last_px) {
            continue;
        }
        last_px = x_px;
        use_color(self, color, 0.35);
        fill_box(self, x_px, CELLAR_TIMELINE_RULER_PX, 1, self->height_px);
        use_color(self, color, 1);
        cairo_move_to(self->cairo, x_px + 0.5, CELLAR_TIMELINE_RULER_PX + 1);
        cairo_rel_line_to(self->cairo, -FLAG_PX, -2 * FLAG_PX);
        cairo_rel_line_to(self->cairo, 2 * FLAG_PX, 0);
        cairo_fill(self->cairo);
    }
}

static void paint_cursor(const painter *self, double time_s, double width_px, double alpha) {
    const double x_px = round(x_of(self, time_s));
    if (is_in_lanes(self, x_px)) {
        use_color(self, self->text, alpha);
        fill_box(self, x_px, 0, width_px, self->height_px);
    }
}

static cellar_levels *make_columns(const painter *self, const cellar_history *history) {
    if (history == NULL) {
        return NULL;
    }
    const cellar_time_span span = self->scene->span;
    cellar_levels *columns = g_new(cellar_levels, (size_t)self->column_count);
    cellar_history_peaks(history, span.start_s, cellar_time_span_at(span, 1), columns,
                         (uint32_t)self->column_count);
    return columns;
}

static void take_colors(painter *self, GtkWidget *widget) {
    GtkStyleContext *style = gtk_widget_get_style_context(widget);
    gtk_style_context_get_color(style, &self->text);
    gtk_style_context_lookup_color(style, "window_bg_color", &self->paper);
    gtk_style_context_lookup_color(style, "accent_color", &self->flight);
    gtk_style_context_lookup_color(style, "warning_color", &self->replay);
    gtk_style_context_lookup_color(style, "error_color", &self->trouble);
}

void cellar_timeline_paint(GtkWidget *widget, cairo_t *cairo, const cellar_timeline_scene *scene) {
    g_autoptr(PangoLayout) layout = gtk_widget_create_pango_layout(widget, NULL);
    painter self = {
        .scene = scene,
        .cairo = cairo,
        .layout = layout,
        .left_px = cellar_timeline_gutter_px(widget, scene),
        .height_px = gtk_widget_get_height(widget),
    };
    self.column_count = MAX(gtk_widget_get_width(widget) - self.left_px, 1);
    take_colors(&self, widget);
    g_autofree cellar_levels *columns = make_columns(&self, scene->history);
    g_autofree cellar_levels *replay_columns = make_columns(&self, scene->replay);
    self.columns = columns;
    self.replay_columns = replay_columns;

    paint_ruler(&self);
    const int figure_px = figure_width_px(widget);
    for (cellar_measure measure = 0; measure < CELLAR_MEASURE_COUNT; measure++) {
        paint_lane(&self, measure, figure_px);
    }
    paint_incidents(&self, scene->history, self.trouble);
    if (scene->replay != NULL) {
        paint_incidents(&self, scene->replay, self.replay);
    }
    paint_cursor(&self, scene->pointer_s, 1, 0.5);
    paint_cursor(&self, scene->playhead_s, 2, 1);
}
