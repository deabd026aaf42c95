/* The messages between a game's debug port and a watcher. They travel in the link's frames, after
 * its greeting and with its pings and refusals.
 *
 *   body = the record's length (32 bits), record, text
 *
 * A reader skips kinds that it does not know, and fields added to the end of a record. */
#ifndef CELLAR_FORMATS_PORT_H
#define CELLAR_FORMATS_PORT_H

#include "formats/link.h"
#include "formats/port_budgets.h"
#include "formats/trace.h"

enum {
    /* Among the features of both greetings. A change that an older peer would misread takes the
     * next bit. */
    CELLAR_PORT_VERSION_1 = 1 << 0,
    CELLAR_PORT_DEFAULT_NUMBER = 7846,
    CELLAR_PORT_MAX_REQUEST_BYTES = 2048, /* Of any message to the game, with its header. */
    CELLAR_PORT_MAX_TEXT_BYTES = 1023,
    CELLAR_PORT_MAX_VIEWERS = 256, /* These four are of one snapshot. */
    CELLAR_PORT_MAX_LAYERS = 1024,
    CELLAR_PORT_MAX_LEVELS = 1024,
    CELLAR_PORT_MAX_CELLS = 8192,
};

/* No place, time or budget is beyond it, and a double is exact up to it. */
#define CELLAR_PORT_MAX_FIGURE 1e15

/* Each names its record, and its text if it has one. */
typedef enum cellar_port_kind {
    CELLAR_PORT_CHANGE = 256, /* change. From the watcher, who then waits for the answer. */

    CELLAR_PORT_RUN = 320,    /* number, which tells this run of the game from others. First. */
    CELLAR_PORT_ANSWER = 321, /* number, a cellar_result; why the change was refused. */
    CELLAR_PORT_FRAME = 322,  /* frame. */
    CELLAR_PORT_ALERT = 323,  /* alert; its message. */

    /* A snapshot, in this order. */
    CELLAR_PORT_WORLD = 384,   /* world; its name. */
    CELLAR_PORT_BUDGETS = 385, /* budgets. */
    CELLAR_PORT_VIEWER = 386,  /* viewer. */
    CELLAR_PORT_LAYER = 387,   /* layer; its name. */
    CELLAR_PORT_CELL = 388,    /* cell; its name. Parents come first. */
    CELLAR_PORT_END = 389,     /* number: the cells that were left out. */
} cellar_port_kind;

typedef struct cellar_port_change {
    uint64_t which; /* 1 << cellar_port_budget, for each that is to change. */
    cellar_port_budgets budgets;
} cellar_port_change;
CELLAR_STORED_SIZE(cellar_port_change, 80);

/* An update, and the first viewer's pose in it. */
typedef struct cellar_port_moment {
    uint64_t frame; /* From 1. */
    double time_s;  /* Since the first, by the world's clock. */
    double position[3];
    double direction[3];
} cellar_port_moment;

typedef struct cellar_port_frame {
    cellar_port_moment moment;
    cellar_trace_frame figures;
    uint64_t bytes_read; /* So far. */
    uint64_t memory_budget_bytes;
} cellar_port_frame;
CELLAR_STORED_SIZE(cellar_port_frame, 200);

typedef struct cellar_port_alert {
    cellar_port_moment moment;
    cellar_trace_alert subject;
    uint64_t number; /* From 1, in each run. */
} cellar_port_alert;
CELLAR_STORED_SIZE(cellar_port_alert, 152);

/* From here on, fields are as in the structs of cellar.h. */
typedef struct cellar_port_world {
    uint64_t frame;
    double bounds_min[3];
    double bounds_max[3];
    cellar_trace_frame figures;
    uint64_t min_memory_bytes;
    uint64_t memory_peak_bytes;
    uint64_t bytes_read;
    uint64_t loads;
    uint64_t reloads;
    uint64_t failures;
    uint64_t splat_bytes;
    uint32_t generation;
    uint32_t level_count;
    uint32_t cell_count;
    uint32_t changed_cell_count;
    uint32_t cells_planned;
    uint32_t provisional;
} cellar_port_world;
CELLAR_STORED_SIZE(cellar_port_world, 256);

typedef struct cellar_port_viewer {
    uint64_t id;
    double position[3];
    double predicted[3];
    double range_m;
    uint64_t blind;
} cellar_port_viewer;
CELLAR_STORED_SIZE(cellar_port_viewer, 72);

typedef struct cellar_port_layer {
    uint32_t cell_count;
    uint8_t strategy;
    uint8_t triggered;
    uint8_t hidden;
    uint8_t drawn;
    double volume_min[3];
    double volume_max[3];
    double range_m;
    double draw_distance_m;
} cellar_port_layer;
CELLAR_STORED_SIZE(cellar_port_layer, 72);

enum {
    CELLAR_PORT_CELL_DRAWN = 1 << 0,
    CELLAR_PORT_CELL_HAS_PLAY = 1 << 1,
    CELLAR_PORT_CELL_ACTIVE = 1 << 2,
    CELLAR_PORT_CELL_DUE = 1 << 3,
    CELLAR_PORT_CELL_CHANGED = 1 << 4,
    CELLAR_PORT_CELL_PROXY = 1 << 5,
};

typedef struct cellar_port_cell {
    uint64_t id;
    double bounds_min[3];
    double bounds_max[3];
    double error_m;
    double error_px;
    double distance_m;
    uint64_t parent;
    uint64_t name_id;
    uint64_t triangles;
    uint64_t splats;
    uint64_t bytes;
    uint64_t sole_bytes;
    uint32_t entity_count;
    uint32_t layer;
    uint32_t level;
    uint16_t flags;
    uint8_t state;
    uint8_t reason;
} cellar_port_cell;
CELLAR_STORED_SIZE(cellar_port_cell, 144);

typedef struct cellar_port_message {
    uint32_t kind; /* cellar_port_kind */
    union {
        uint64_t number;
        cellar_port_change change;
        cellar_port_frame frame;
        cellar_port_alert alert;
        cellar_port_world world;
        cellar_port_budgets budgets;
        cellar_port_viewer viewer;
        cellar_port_layer layer;
        cellar_port_cell cell;
    } record;
    const char *text; /* Borrowed, and not terminated. It may hold any bytes. */
    size_t text_bytes;
} cellar_port_message;

/* Reads what a link's frame holds; `kind` is 0 if that is no message of the port's. The doubles
 * that say where, when and how much come out within CELLAR_PORT_MAX_FIGURE, and NaN as 0. Those of
 * a change come as they were sent, for the game to judge. */
cellar_format_status cellar_port_read(const cellar_link_message *frame, cellar_port_message *out);

/* Writes a whole frame, and returns its length, or 0 if it is longer than `room_bytes`. `record` is
 * the kind's. `text` may be NULL, and is cut to the limit. */
size_t cellar_port_write(cellar_port_kind kind, const void *record, const char *text, void *out,
                         size_t room_bytes);

#endif
