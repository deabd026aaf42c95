/* What a world measured, frame by frame, and its alerts, in bounded memory: the data of a timeline.
 * It does not care where the frames come from. */
#ifndef CELLAR_RUNTIME_SIM_HISTORY_H
#define CELLAR_RUNTIME_SIM_HISTORY_H

#include <cellar.h>
#include <glib.h>

/* Eighteen minutes at 60 frames a second, in 7 MB. */
enum { CELLAR_HISTORY_MAX_SAMPLES = 1 << 16, CELLAR_HISTORY_MAX_INCIDENTS = 1000 };

typedef enum cellar_measure {
    CELLAR_MEASURE_FRAME_MS,
    CELLAR_MEASURE_UPDATE_MS,
    CELLAR_MEASURE_MEMORY_BYTES,
    CELLAR_MEASURE_READ_BYTES, /* That arrived in the frame. */
    CELLAR_MEASURE_COUNT,
} cellar_measure;

/* A frame, and where the first viewer was in it. */
typedef struct cellar_moment {
    double time_s; /* When it ended. */
    uint64_t frame;
    double position[3];
    double direction[3]; /* May be zero. */
} cellar_moment;

typedef struct cellar_levels {
    float values[CELLAR_MEASURE_COUNT];
    float budgets[CELLAR_MEASURE_COUNT]; /* 0: there is none. */
} cellar_levels;

typedef struct cellar_sample {
    cellar_moment moment;
    cellar_levels levels;
} cellar_sample;

/* An alert, in terms that outlast its generation. */
typedef struct cellar_incident {
    cellar_moment moment;
    cellar_alert_kind kind;
    uint64_t cell_name_id; /* 0 if it is about no one cell. */
    double bounds_min[3];  /* Of that cell. */
    double bounds_max[3];
    char message[CELLAR_MESSAGE_BYTES];
} cellar_incident;

/* What a full history does. */
typedef enum cellar_history_keeps {
    CELLAR_HISTORY_KEEPS_LATEST, /* It forgets the oldest. */
    CELLAR_HISTORY_KEEPS_ALL, /* It merges neighbours into their peak, and takes no more alerts. */
} cellar_history_keeps;

typedef struct cellar_history cellar_history;

cellar_history *cellar_history_new(cellar_history_keeps keeps);
void cellar_history_free(cellar_history *history);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(cellar_history, cellar_history_free)

/* A sample that is earlier than the last is taken to be at the same time. */
void cellar_history_add(cellar_history *history, const cellar_sample *sample);

/* Returns what was kept, with a message of valid UTF-8, or NULL. */
const cellar_incident *cellar_history_add_incident(cellar_history *history,
                                                   const cellar_incident *incident);

/* In order of time. These two and the next are valid until something is added. */
const cellar_sample *cellar_history_samples(const cellar_history *history, uint32_t *count);
const cellar_incident *cellar_history_incidents(const cellar_history *history, uint32_t *count);

/* The frame that was under way at that time, or else the first or the last. NULL if it is empty. */
const cellar_sample *cellar_history_at(const cellar_history *history, double time_s);

/* With those that were not kept. */
uint64_t cellar_history_incident_total(const cellar_history *history);

/* From the first frame's beginning to the last one's end; both 0 if it is empty. */
void cellar_history_extent(const cellar_history *history, double *start_s, double *end_s);

/* Cuts a span of time into equal columns, and gives each the highest levels of the frames that
 * touch it, so that no spike is lost. A column that no frame touches has negative values. */
void cellar_history_peaks(const cellar_history *history, double start_s, double end_s,
                          cellar_levels *columns, uint32_t column_count);

#endif
