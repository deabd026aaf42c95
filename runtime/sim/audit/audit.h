/* The audit: what a world asks of its budgets, place by place, and how fast a viewer may go.
 * It runs the real planner and the real runtime, by sizes alone. docs/audit.md has the method. */
#ifndef CELLAR_RUNTIME_SIM_AUDIT_AUDIT_H
#define CELLAR_RUNTIME_SIM_AUDIT_AUDIT_H

#include "runtime/sim/flight.h"

#define CELLAR_AUDIT_ERROR (cellar_audit_error_quark())
GQuark cellar_audit_error_quark(void);

/* Other failures are those of a flight: CELLAR_FLIGHT_ERROR. */
enum { CELLAR_AUDIT_ERROR_CANCELLED };

/* The safe speed of a world in which nothing can be late: a number, so that comparisons work. */
#define CELLAR_AUDIT_TOP_SPEED_M_PER_S 1e6

/* Unless another speed is asked for, the route goes at this many times the safe one. */
#define CELLAR_AUDIT_ROUTE_FACTOR 3

enum { CELLAR_AUDIT_MAX_ASSETS = 8 };

typedef struct cellar_audit_desc {
    const char *path; /* A cooked folder; not a link. */
    const cellar_stream_options *options;
    cellar_disk_model disk; /* Its faults are left out. */
    double speed_m_per_s;   /* The speed that must be safe, or 0. */

    /* Optional. Called often, on the audit's thread, with a share from 0 to 1 and a static text.
     * Returning false cancels the audit. */
    bool (*progress)(void *user, double share, const char *stage);
    void *user;
} cellar_audit_desc;

typedef enum cellar_audit_budget {
    CELLAR_AUDIT_MEMORY,
    CELLAR_AUDIT_TRIANGLES,
    CELLAR_AUDIT_SPLATS,
    CELLAR_AUDIT_BUDGET_COUNT,
} cellar_audit_budget;

/* What a viewer who rests somewhere would take, if no budget held it back. */
typedef struct cellar_audit_spot {
    double position[3];
    uint64_t asked[CELLAR_AUDIT_BUDGET_COUNT];
    uint64_t range_bytes; /* The least memory budget that holds the range here. */
    double share;         /* The greatest that it asks of a budget; above 1, detail is lost. */
    cellar_audit_budget budget; /* That one. */
} cellar_audit_spot;

typedef struct cellar_audit_asset {
    char *name; /* In brackets for what is no asset, such as "(terrain)". */
    uint64_t asked[CELLAR_AUDIT_BUDGET_COUNT];
} cellar_audit_asset;

typedef struct cellar_audit_tile {
    float share;        /* Of the heaviest spot that was found in it. */
    float height_m;     /* Of that spot. */
    bool exceeds_range; /* Somewhere in it, memory cannot hold the range. */
} cellar_audit_tile;

/* Square tiles over the world, row by row: columns run along +X, and rows along +Z. */
typedef struct cellar_audit_map {
    double min_x;
    double min_z;
    double tile_m;
    uint32_t columns;
    uint32_t rows;
    cellar_audit_tile *tiles;
} cellar_audit_map;

/* What most of the wait for a late cell goes on. */
typedef enum cellar_audit_cause {
    CELLAR_AUDIT_CAUSE_NONE,    /* Nothing can be late. */
    CELLAR_AUDIT_CAUSE_MEMORY,  /* There is no room for the cell until it is in range, or near. */
    CELLAR_AUDIT_CAUSE_ZONE,    /* A zone has more entities than one frame can activate. */
    CELLAR_AUDIT_CAUSE_PLAY,    /* Reading the play blobs and their data. */
    CELLAR_AUDIT_CAUSE_DETAIL,  /* Reads of detail that are ahead of them. */
    CELLAR_AUDIT_CAUSE_LATENCY, /* The disk's, and the frames that any load takes. */
    CELLAR_AUDIT_CAUSE_ACTIVATION, /* Activating the entities. */
} cellar_audit_cause;

typedef struct cellar_audit {
    bool ok; /* Memory holds the range everywhere, and the speed that was asked for is safe. */
    uint64_t budgets[CELLAR_AUDIT_BUDGET_COUNT];
    double range_m;
    char **layers_off; /* The trigger layers that were left out; ended by NULL. */

    cellar_audit_map map;
    cellar_audit_spot worst;
    cellar_audit_asset assets[CELLAR_AUDIT_MAX_ASSETS]; /* There, the heaviest first. */
    uint32_t asset_count;

    bool holds_range;
    cellar_audit_spot fullest; /* The spot with the most `range_bytes`. */

    double safe_speed_m_per_s; /* 0 if even a crawl can be late. */
    cellar_audit_cause cause;
    /* The rest is zero if nothing can be late. The route has one viewer. It is late when flown from
     * a loading screen, with the same options and disk. */
    cellar_route *route;
    double route_speed_m_per_s;
    uint64_t route_late_frames;
    double late_speed_m_per_s; /* The lowest at which a flight was late. */
    char *late_cell;           /* The name of the first that was. */
    double late_position[3];   /* The viewer's, then. */
} cellar_audit;

/* The same inputs give the same audit. Returns NULL on failure.
 * Threads: any; it opens the world for itself, and shares nothing. */
cellar_audit *cellar_audit_run(const cellar_audit_desc *desc, GError **error);

void cellar_audit_free(cellar_audit *audit);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(cellar_audit, cellar_audit_free)

#endif
