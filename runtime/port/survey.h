/* Writes a snapshot of a world as the port's messages, a little in each update. Which cells are
 * planned, resident and drawn is noted at the start, so the snapshot shows one cut. */
#ifndef CELLAR_RUNTIME_PORT_SURVEY_H
#define CELLAR_RUNTIME_PORT_SURVEY_H

#include "formats/port.h"

#include <cellar.h>

/* About 6,000 cells with names of the usual length. */
enum { CELLAR_SURVEY_BYTES = 1 << 20 };

typedef struct cellar_survey_mark {
    uint32_t cell;
    uint8_t state;
    uint8_t reason;
    bool drawn;
} cellar_survey_mark;

typedef struct cellar_survey {
    uint32_t generation; /* 0 until it has begun. */
    uint32_t pace;       /* Layers and cells in one update. */
    uint32_t layer_count;
    uint32_t mark_count;
    uint32_t done_count; /* Of the layers, and then the marks. */
    uint64_t omitted_count;
    bool is_full;
    bool is_done;
    size_t used_bytes;
    cellar_survey_mark marks[CELLAR_PORT_MAX_CELLS];
    uint8_t bytes[CELLAR_SURVEY_BYTES];
} cellar_survey;

/* Makes it ready to begin, whatever it held. */
void cellar_survey_reset(cellar_survey *survey);

/* Does one update's share. A new generation makes it begin again. */
void cellar_survey_advance(cellar_survey *survey, const cellar_world *world, double budget_ms);

#endif
