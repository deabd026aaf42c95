/* A trace's inputs, given to a world again one frame at a time, with the changes of a "what if". */
#ifndef CELLAR_RUNTIME_SIM_SCRIPT_H
#define CELLAR_RUNTIME_SIM_SCRIPT_H

#include "runtime/sim/crew.h"
#include "runtime/sim/options.h"
#include "runtime/sim/recording.h"

/* The recorded settings, except where `changes` are not zero. */
cellar_settings cellar_settings_changed(const cellar_settings *recorded,
                                        const cellar_settings *changes);
bool cellar_settings_change_anything(const cellar_settings *changes);

/* Set the first five fields, which are borrowed, and start. */
typedef struct cellar_script {
    const cellar_recording *recording;
    const cellar_stream_options *changes;
    char **layers_off; /* Like those of `changes`, the trace can no longer switch them. */
    cellar_crew *crew;
    cellar_witness *witness;

    cellar_trace_reader reader;
    cellar_trace_frame frame; /* The last that was read. */
    uint64_t frame_count;
} cellar_script;

/* An update, and how long after the one before it came. */
typedef struct cellar_cue {
    double game_step_s;
    double clock_step_s;
    double budget_ms;
} cellar_cue;

/* Gives the world all the inputs up to the end of the loading screen. This and the next fail if the
 * world refuses one. */
bool cellar_script_start(cellar_script *script, GError **error);

/* Gives it the inputs of the next frame. The script must not have ended. */
bool cellar_script_next(cellar_script *script, cellar_cue *cue, GError **error);

bool cellar_script_has_ended(const cellar_script *script);

#endif
