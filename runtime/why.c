/* Puts into words why a cell is drawn, or is not. */
#include "runtime/base/error.h"
#include "runtime/base/figure.h"
#include "runtime/base/text.h"
#include "runtime/world.h"

#include <inttypes.h>
#include <stdarg.h>
#include <string.h>

typedef struct sentence {
    char *text;
    size_t capacity;
    size_t length;
} sentence;

static void say(sentence *out, const char *format, ...) CELLAR_PRINTF(2, 3);

static void say(sentence *out, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    char *end = out->text + out->length;
    const bool is_whole =
        cellar_text_print_list(end, out->capacity - out->length, format, arguments);
    va_end(arguments);
    out->length = is_whole ? out->length + strlen(end) : out->capacity - 1;
}

static cellar_cell_info look_up(const cellar_world *world, cellar_cell_id id) {
    cellar_cell_info cell = CELLAR_EMPTY(cellar_cell_info);
    cellar_world_cell(world, id, &cell);
    return cell;
}

/* Whole numbers only: "%f" would follow the game's locale. */
static void say_tenths(sentence *out, double value) {
    const double limit = 1e15;
    const uint64_t tenths = (uint64_t)((value < limit ? value : limit) * 10 + 0.5);
    say(out, "%" PRIu64 ".%" PRIu64, tenths / 10, tenths % 10);
}

/* Counted from 1, in the order of cellar_world_viewer(): a handle means nothing to a reader. */
static void say_viewer(sentence *out, const cellar_world *world, cellar_viewer_id viewer) {
    const uint32_t count = world->viewers.planned_count;
    for (uint32_t i = 0; count > 1 && i < count; i++) {
        if (world->viewers.planned[i].id == viewer) {
            say(out, "viewer %" PRIu32 " of %" PRIu32, i + 1, count);
            return;
        }
    }
    say(out, "the viewer");
}

static void say_demand(sentence *out, const cellar_world *world, const cellar_settings *settings,
                       const cellar_cell_info *cell) {
    if (settings->detail == CELLAR_DETAIL_LEVEL) {
        say(out, "level %" PRIu32 " is forced", settings->level);
    } else if (cell->viewer == 0) {
        say(out, "no viewer sees it");
    } else if (settings->detail == CELLAR_DETAIL_RINGS) {
        say(out, "it is ");
        say_tenths(out, cell->distance_m);
        say(out, " m from the nearest viewer");
    } else {
        say_viewer(out, world, cell->viewer);
        say(out, " sees an error of ");
        say_tenths(out, cell->error_px);
        say(out, " px where ");
        say_tenths(out, settings->pixel_error);
        say(out, " are allowed");
    }
}

static void say_budget(sentence *out, const char *name, cellar_figure limit) {
    say(out, ", and the %s budget of %s cannot hold its children", name, limit.text);
}

static void say_reason(sentence *out, const cellar_world *world, const cellar_cell_info *cell) {
    if (cell->reason == CELLAR_REASON_LEAF) {
        say(out, "it is a leaf, and nothing is finer");
        return;
    }
    cellar_settings settings = CELLAR_EMPTY(cellar_settings);
    cellar_world_settings(world, &settings);
    say_demand(out, world, &settings, cell);

    if (cell->reason == CELLAR_REASON_MEMORY) {
        say_budget(out, "memory", cellar_figure_of_bytes(settings.memory_bytes));
    } else if (cell->reason == CELLAR_REASON_TRIANGLES) {
        say_budget(out, "triangle", cellar_figure_of_count(settings.triangles));
    } else if (cell->reason == CELLAR_REASON_SPLATS) {
        say_budget(out, "splat", cellar_figure_of_count(settings.splats));
    } else if (cell->reason == CELLAR_REASON_WAITING) {
        const cellar_cell_info child = look_up(world, cell->waiting_for);
        say(out, ", but its child %s %s", child.name,
            child.state == CELLAR_CELL_FAILED ? "failed to load and will be tried again"
                                              : "is still loading");
    } else {
        say(out, cell->reason == CELLAR_REASON_REFINED ? ", so its children stand for it"
                                                       : ", so it is fine enough");
    }
}

static void say_why(sentence *out, const cellar_world *world, const cellar_cell_info *cell) {
    if (cell->drawn || cell->reason == CELLAR_REASON_REFINED) {
        say(out, "%s is %s: ", cell->name, cell->drawn ? "drawn" : "not drawn");
        say_reason(out, world, cell);
        return;
    }

    cellar_cell_info above = *cell;
    while (!above.drawn && above.parent != 0) {
        above = look_up(world, above.parent);
    }
    if (above.drawn) {
        say(out, "%s is not drawn, because %s is: ", cell->name, above.name);
        say_reason(out, world, &above);
        return;
    }

    cellar_layer_info layer = CELLAR_EMPTY(cellar_layer_info);
    cellar_world_layer(world, cell->layer, &layer);
    const char *cause = "it is beyond its layer's draw distance";
    if (layer.hidden) {
        cause = "its layer is hidden";
    } else if (above.state == CELLAR_CELL_UNLOADED) {
        cause = "its layer is not streamed: no viewer or trigger wants it, or memory is short";
    } else if (!layer.drawn) {
        cause = "its layer's roots are not all in";
    }
    say(out, "%s is not drawn: %s", cell->name, cause);
}

cellar_result cellar_world_why(const cellar_world *world, cellar_cell_id cell, char *text,
                               size_t text_bytes) {
    cellar_cell_info info = CELLAR_EMPTY(cellar_cell_info);
    if (text == NULL || text_bytes == 0 || cellar_world_cell(world, cell, &info) != CELLAR_OK) {
        return CELLAR_ERROR_ARGUMENT;
    }
    sentence out = {text, text_bytes, 0};
    say_why(&out, world, &info);
    return CELLAR_OK;
}
