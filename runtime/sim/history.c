#include "runtime/sim/history.h"

#include <math.h>

struct cellar_history {
    cellar_history_keeps keeps;
    GArray *samples;
    GArray *incidents;
    uint64_t incident_total;
    uint64_t frames_per_sample;
    uint64_t frames_in_last;
    double start_s;
};

cellar_history *cellar_history_new(cellar_history_keeps keeps) {
    cellar_history *history = g_new0(cellar_history, 1);
    history->keeps = keeps;
    history->samples = g_array_new(FALSE, FALSE, sizeof(cellar_sample));
    history->incidents = g_array_new(FALSE, FALSE, sizeof(cellar_incident));
    history->frames_per_sample = 1;
    return history;
}

void cellar_history_free(cellar_history *history) {
    if (history != NULL) {
        g_array_unref(history->samples);
        g_array_unref(history->incidents);
        g_free(history);
    }
}

static cellar_sample *sample_of(const cellar_history *history, guint index) {
    return &g_array_index(history->samples, cellar_sample, index);
}

static void raise_levels(cellar_levels *levels, const cellar_levels *other) {
    for (int measure = 0; measure < CELLAR_MEASURE_COUNT; measure++) {
        levels->values[measure] = MAX(levels->values[measure], other->values[measure]);
        levels->budgets[measure] = MAX(levels->budgets[measure], other->budgets[measure]);
    }
}

static void merge(cellar_sample *sample, const cellar_sample *later) {
    sample->moment = later->moment;
    raise_levels(&sample->levels, &later->levels);
}

static void make_room(cellar_history *history) {
    const guint half = history->samples->len / 2;
    if (history->keeps == CELLAR_HISTORY_KEEPS_LATEST) {
        history->start_s = sample_of(history, half - 1)->moment.time_s;
        g_array_remove_range(history->samples, 0, half);
        return;
    }

    for (guint i = 0; i < half; i++) {
        *sample_of(history, i) = *sample_of(history, 2 * i);
        merge(sample_of(history, i), sample_of(history, 2 * i + 1));
    }
    g_array_set_size(history->samples, half);
    history->frames_per_sample *= 2;
}

void cellar_history_add(cellar_history *history, const cellar_sample *sample) {
    cellar_sample added = *sample;
    if (history->samples->len == 0) {
        history->start_s =
            added.moment.time_s - added.levels.values[CELLAR_MEASURE_FRAME_MS] / 1000.0;
    } else {
        cellar_sample *last = sample_of(history, history->samples->len - 1);
        added.moment.time_s = fmax(added.moment.time_s, last->moment.time_s);
        if (history->frames_in_last < history->frames_per_sample) {
            history->frames_in_last++;
            merge(last, &added);
            return;
        }
    }

    if (history->samples->len == CELLAR_HISTORY_MAX_SAMPLES) {
        make_room(history);
    }
    g_array_append_val(history->samples, added);
    history->frames_in_last = 1;
}

const cellar_incident *cellar_history_add_incident(cellar_history *history,
                                                   const cellar_incident *incident) {
    history->incident_total++;
    if (history->incidents->len == CELLAR_HISTORY_MAX_INCIDENTS) {
        if (history->keeps == CELLAR_HISTORY_KEEPS_ALL) {
            return NULL;
        }
        g_array_remove_index(history->incidents, 0);
    }

    g_array_append_vals(history->incidents, incident, 1);
    cellar_incident *kept =
        &g_array_index(history->incidents, cellar_incident, history->incidents->len - 1);
    const char *flaw = NULL;
    while (!g_utf8_validate(kept->message, -1, &flaw)) {
        kept->message[flaw - kept->message] = '?';
    }
    return kept;
}

const cellar_sample *cellar_history_samples(const cellar_history *history, uint32_t *count) {
    *count = history->samples->len;
    return (const void *)history->samples->data;
}

const cellar_incident *cellar_history_incidents(const cellar_history *history, uint32_t *count) {
    *count = history->incidents->len;
    return (const void *)history->incidents->data;
}

uint64_t cellar_history_incident_total(const cellar_history *history) {
    return history->incident_total;
}

/* The first sample that ends at or after that time, or else the last. There must be one. */
static guint find_sample(const cellar_history *history, double time_s) {
    guint low = 0;
    guint high = history->samples->len - 1;
    while (low < high) {
        const guint middle = low + (high - low) / 2;
        if (sample_of(history, middle)->moment.time_s < time_s) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    return low;
}

const cellar_sample *cellar_history_at(const cellar_history *history, double time_s) {
    return history->samples->len > 0 ? sample_of(history, find_sample(history, time_s)) : NULL;
}

void cellar_history_extent(const cellar_history *history, double *start_s, double *end_s) {
    const cellar_sample *last = cellar_history_at(history, INFINITY);
    *start_s = history->start_s;
    *end_s = last != NULL ? last->moment.time_s : 0;
}

void cellar_history_peaks(const cellar_history *history, double start_s, double end_s,
                          cellar_levels *columns, uint32_t column_count) {
    double first_s = 0;
    double last_s = 0;
    cellar_history_extent(history, &first_s, &last_s);
    const double column_s = (end_s - start_s) / column_count;

    for (uint32_t column = 0; column < column_count; column++) {
        columns[column] = (cellar_levels){0};
        for (int measure = 0; measure < CELLAR_MEASURE_COUNT; measure++) {
            columns[column].values[measure] = -1;
        }

        const double from_s = start_s + column_s * column;
        const double to_s = from_s + column_s;
        if (history->samples->len == 0 || to_s < first_s || from_s > last_s) {
            continue;
        }
        const guint last = find_sample(history, to_s);
        for (guint i = find_sample(history, from_s); i <= last; i++) {
            raise_levels(&columns[column], &sample_of(history, i)->levels);
        }
    }
}
