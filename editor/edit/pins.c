#include "editor/edit/pins.h"

#include "preview/vector.h"

/* Pins show through everything, so far ones and many would bury the view. */
static const double RANGE_M = 400;
enum { MAX_PINS = 200, SLACK_PX = 3 };

static void add_pin(GArray *pins, const cellar_screen *screen, uint64_t entity,
                    const double position[3]) {
    cellar_pin pin = {.entity = entity,
                      .distance_m = cellar_dvec_distance(position, screen->camera.position)};
    if (pin.distance_m <= RANGE_M && cellar_screen_project(screen, position, pin.at_px) &&
        pin.at_px[0] >= 0 && pin.at_px[0] <= screen->width && pin.at_px[1] >= 0 &&
        pin.at_px[1] <= screen->height) {
        g_array_append_val(pins, pin);
    }
}

/* Adds the row's pin, if it has one, unless an earlier row has spoken for its entity. */
static void add_row(GArray *pins, const cellar_screen *screen, GHashTable *taken,
                    const uint64_t *entity, const cellar_row *row) {
    if (g_hash_table_add(taken, (gpointer)entity) && row != NULL && row->asset[0] == '\0') {
        add_pin(pins, screen, *entity, row->pose.position);
    }
}

static int compare_distances(gconstpointer first, gconstpointer second) {
    const double a = ((const cellar_pin *)first)->distance_m;
    const double b = ((const cellar_pin *)second)->distance_m;
    return (a > b) - (a < b);
}

GArray *cellar_pins_list(const cellar_edits *edits, const cellar_row *trial,
                         const cellar_screen *screen) {
    GArray *pins = g_array_new(FALSE, FALSE, sizeof(cellar_pin));
    g_autoptr(GHashTable) taken = g_hash_table_new(g_int64_hash, g_int64_equal);
    if (trial != NULL) {
        add_row(pins, screen, taken, &trial->entity, trial);
    }
    g_autoptr(GPtrArray) unsaved = cellar_edits_list_unsaved(edits);
    for (guint i = 0; i < unsaved->len; i++) {
        const cellar_row_change *change = unsaved->pdata[i];
        add_row(pins, screen, taken, &change->entity, change->edited);
    }

    const GArray *markers = cellar_authored_markers(cellar_edits_authored(edits));
    for (guint i = 0; i < markers->len; i++) {
        const cellar_marker *marker = &g_array_index(markers, cellar_marker, i);
        if (!g_hash_table_contains(taken, &marker->entity)) {
            add_pin(pins, screen, marker->entity, marker->position);
        }
    }
    g_array_sort(pins, compare_distances);
    return g_array_set_size(pins, MIN(pins->len, MAX_PINS));
}

uint64_t cellar_pins_hit(const GArray *pins, const double at_px[2]) {
    for (guint i = 0; i < pins->len; i++) {
        const cellar_pin *pin = &g_array_index(pins, cellar_pin, i);
        const double away_px = hypot(pin->at_px[0] - at_px[0], pin->at_px[1] - at_px[1]);
        if (away_px <= CELLAR_PIN_RADIUS_PX + SLACK_PX) {
            return pin->entity;
        }
    }
    return 0;
}
