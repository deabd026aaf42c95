/* A flight: the real runtime taken along a route at 60 frames a second, and measured. */
#ifndef CELLAR_RUNTIME_SIM_FLIGHT_H
#define CELLAR_RUNTIME_SIM_FLIGHT_H

#include "runtime/sim/disk.h"
#include "runtime/sim/options.h"
#include "runtime/sim/recording.h"
#include "runtime/sim/route.h"

#define CELLAR_FLIGHT_ERROR (cellar_flight_error_quark())
GQuark cellar_flight_error_quark(void); /* Its codes are cellar_result's. */

#define CELLAR_FRAME_S (1.0 / 60)

/* What a game might allow streaming, in play and on a loading screen. */
#define CELLAR_UPDATE_BUDGET_MS 1.0
#define CELLAR_LOADING_BUDGET_MS 8.0

typedef struct cellar_flight_desc {
    const char *path; /* The cooked folder. With a recording, just a name for messages. */
    const cellar_stream_options *options;
    const cellar_route *route; /* NULL: as recorded, or else a tour. */
    bool realtime;             /* The real clock, threads and disk, in place of the model. */
    bool sizes_only;           /* A dry run on the modelled disk: no pak is read. */
    cellar_disk_model disk;
    const cellar_trace_sink *trace; /* Optional. If it refuses a write, the flight fails. */
    const cellar_port_desc *port;   /* Optional, with the next, which is told its address. */
    void (*is_listening)(const char *address);

    /* Optional: makes it a replay, by sizes alone, in which `options` are changes to the trace. */
    const cellar_recording *recording;
    char **layers_off; /* Trigger layers to keep off; NULL, or ended by NULL. */
} cellar_flight_desc;

typedef struct cellar_flight_alert {
    cellar_alert_kind kind;
    uint64_t frame; /* From 1; 0 is the loading screen. */
    char *message;
} cellar_flight_alert;

/* The fields of `cellar fly --json`. */
typedef struct cellar_flight_log {
    uint64_t frames;
    double first_picture_ms; /* Negative if there never was one. */
    double ready_ms;
    double update_p50_ms;
    double update_p99_ms;
    double update_max_ms;
    uint64_t hitches;
    uint64_t hole_frames;
    uint64_t late_frames;
    uint64_t coarse_frames;
    uint64_t memory_peak;
    uint64_t memory_end;
    uint64_t triangles_peak;
    uint64_t triangles_end;
    uint64_t splats_peak;
    uint64_t bytes_read;
    uint64_t loads;
    uint64_t reloads;
    uint64_t active_end;
    uint64_t generations;
    uint64_t state_hash;
    GArray *alerts; /* Of cellar_flight_alert. */
} cellar_flight_log;

/* Clear `log` afterwards, even on failure. */
bool cellar_flight_run(const cellar_flight_desc *desc, cellar_flight_log *log, GError **error);

/* Whether a loading screen may end. It waits for the entities that are activated early too:
 * without them, a start at any speed could be late. */
bool cellar_flight_may_start(const cellar_stats *stats);

/* If there is no such trigger layer, the error lists those that there are. */
bool cellar_flight_switch_layer(const cellar_flight_desc *desc, cellar_world *world,
                                const char *name, bool on, GError **error);

void cellar_flight_log_clear(cellar_flight_log *log);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(cellar_flight_log, cellar_flight_log_clear)

#endif
