#include "runtime/sim/review.h"

#include "runtime/sim/tracker.h"

#include <math.h>
#include <string.h>

/* A settled game may stop its frames, so a longer gap after one is a rest and not a frame. */
static const double REST_S = 1;

/* A clock or a figure beyond this is damage, and must not overflow what is worked out from it. */
static const double MAX_FIGURE = 1e15;

typedef struct mover {
    uint64_t viewer;
    cellar_pose pose;
} mover;

/* What is known part of the way through the records. */
typedef struct reviewer {
    const cellar_recording *recording;
    cellar_review review;
    cellar_tracker *tracker;
    GArray *movers;  /* The viewers that have a pose, the oldest first. */
    GArray *waiting; /* Of cellar_trace_record: the alerts of the frame that comes next. */
    cellar_trace_frame last_frame;
    uint64_t frame_count;
    uint64_t memory_budget_bytes;
    uint64_t read_bytes; /* Since the last frame. */
} reviewer;

static guint find_mover(const reviewer *self, uint64_t viewer) {
    guint index = 0;
    while (index < self->movers->len &&
           g_array_index(self->movers, mover, index).viewer != viewer) {
        index++;
    }
    return index;
}

static bool is_usable(const cellar_pose *pose) {
    bool is_sound = true;
    for (int axis = 0; axis < 3; axis++) {
        is_sound &= fabs(pose->position[axis]) < MAX_FIGURE;
        is_sound &= fabs(pose->direction[axis]) < MAX_FIGURE;
    }
    return is_sound;
}

static void take_pose(reviewer *self, const cellar_trace_record *record) {
    mover moved = {.viewer = record->subject};
    cellar_recorded_struct(record, &moved.pose, sizeof(moved.pose));
    const guint index = find_mover(self, record->subject);
    if (!is_usable(&moved.pose) || index == CELLAR_MAX_VIEWERS) {
        return;
    }
    if (index == self->movers->len) {
        g_array_append_val(self->movers, moved);
    }
    moved.pose.flags |= g_array_index(self->movers, mover, index).pose.flags & CELLAR_POSE_TELEPORT;
    g_array_index(self->movers, mover, index) = moved;
}

static void drop_mover(reviewer *self, uint64_t viewer) {
    const guint index = find_mover(self, viewer);
    if (index < self->movers->len) {
        g_array_remove_index(self->movers, index);
    }
}

static void take_settings(reviewer *self, const cellar_trace_record *record) {
    cellar_settings settings;
    cellar_recorded_struct(record, &settings, sizeof(settings));
    self->memory_budget_bytes =
        settings.memory_bytes != 0 ? settings.memory_bytes : CELLAR_DEFAULT_MEMORY_BYTES;
}

static double bounded(double figure) {
    return isfinite(figure) ? CLAMP(figure, 0, MAX_FIGURE) : 0;
}

static cellar_moment make_moment(const reviewer *self, const cellar_trace_frame *frame) {
    const uint64_t ready_frame = self->recording->ready_frame;
    cellar_moment moment = {
        .time_s = CLAMP(frame->start_s - self->recording->ready_start_s, -MAX_FIGURE, MAX_FIGURE),
        .frame = self->frame_count > ready_frame ? self->frame_count - ready_frame : 0,
    };
    if (self->movers->len > 0) {
        const cellar_pose *pose = &g_array_index(self->movers, mover, 0).pose;
        memcpy(moment.position, pose->position, sizeof(moment.position));
        memcpy(moment.direction, pose->direction, sizeof(moment.direction));
    }
    return moment;
}

uint64_t cellar_review_memory_bytes(const cellar_trace_frame *frame) {
    return frame->fixed_bytes + frame->mesh_bytes + frame->texture_bytes + frame->data_bytes +
           frame->in_flight_bytes;
}

cellar_levels cellar_review_levels(const cellar_trace_frame *frame, const cellar_trace_frame *last,
                                   uint64_t read_bytes, uint64_t memory_budget_bytes) {
    const double gap_s = last != NULL ? frame->now_s - last->now_s : 0;
    const bool was_settled = last != NULL && (last->flags & CELLAR_TRACE_FRAME_SETTLED) != 0;
    const bool has_rested = last == NULL || (was_settled && gap_s > REST_S);
    return (cellar_levels){
        .values =
            {
                [CELLAR_MEASURE_FRAME_MS] =
                    (float)bounded(has_rested ? frame->update_ms : gap_s * 1000),
                [CELLAR_MEASURE_UPDATE_MS] = (float)bounded(frame->update_ms),
                [CELLAR_MEASURE_MEMORY_BYTES] =
                    (float)bounded((double)cellar_review_memory_bytes(frame)),
                [CELLAR_MEASURE_READ_BYTES] = (float)bounded((double)read_bytes),
            },
        .budgets =
            {
                [CELLAR_MEASURE_FRAME_MS] = CELLAR_FRAME_BUDGET_MS,
                [CELLAR_MEASURE_UPDATE_MS] = (float)bounded(frame->budget_ms),
                [CELLAR_MEASURE_MEMORY_BYTES] = (float)bounded((double)memory_budget_bytes),
            },
    };
}

static void add_to_totals(reviewer *self, const cellar_trace_frame *frame, bool is_in_play) {
    uint64_t *totals = self->review.totals;
    if (is_in_play) {
        totals[CELLAR_TOTAL_LATE_FRAMES] += (frame->flags & CELLAR_TRACE_FRAME_LATE) != 0;
        totals[CELLAR_TOTAL_COARSE_FRAMES] += (frame->flags & CELLAR_TRACE_FRAME_COARSE) != 0;
    }
    totals[CELLAR_TOTAL_ALERTS] += self->waiting->len;
    totals[CELLAR_TOTAL_MEMORY_PEAK_BYTES] =
        MAX(totals[CELLAR_TOTAL_MEMORY_PEAK_BYTES], cellar_review_memory_bytes(frame));
    totals[CELLAR_TOTAL_TRIANGLES_PEAK] =
        MAX(totals[CELLAR_TOTAL_TRIANGLES_PEAK], frame->triangles);
    totals[CELLAR_TOTAL_SPLATS_PEAK] = MAX(totals[CELLAR_TOTAL_SPLATS_PEAK], frame->splats);
    totals[CELLAR_TOTAL_READ_BYTES] += self->read_bytes;
}

static void add_incidents(reviewer *self, const cellar_moment *moment) {
    for (guint i = 0; i < self->waiting->len; i++) {
        const cellar_trace_record *record = &g_array_index(self->waiting, cellar_trace_record, i);
        cellar_incident incident = {
            .moment = *moment,
            .kind = (cellar_alert_kind)record->alert.kind,
            .cell_name_id = record->alert.cell_name_id,
        };
        memcpy(incident.bounds_min, record->alert.bounds_min, sizeof(incident.bounds_min));
        memcpy(incident.bounds_max, record->alert.bounds_max, sizeof(incident.bounds_max));
        g_strlcpy(incident.message, record->tail, sizeof(incident.message));
        cellar_history_add_incident(self->review.history, &incident);
    }
    g_array_set_size(self->waiting, 0);
}

static void track_movers(reviewer *self, double time_s) {
    for (guint i = 0; i < self->movers->len; i++) {
        mover *moved = &g_array_index(self->movers, mover, i);
        cellar_tracker_add(self->tracker, moved->viewer, time_s, &moved->pose);
        moved->pose.flags = 0;
    }
}

static void take_frame(reviewer *self, const cellar_trace_frame *frame) {
    self->frame_count++;
    const cellar_trace_frame *last = self->frame_count > 1 ? &self->last_frame : NULL;
    const cellar_sample sample = {
        make_moment(self, frame),
        cellar_review_levels(frame, last, self->read_bytes, self->memory_budget_bytes)};
    cellar_history_add(self->review.history, &sample);
    add_to_totals(self, frame, sample.moment.frame > 0);
    add_incidents(self, &sample.moment);
    if (self->frame_count >= self->recording->ready_frame) {
        track_movers(self, sample.moment.time_s);
    }
    self->last_frame = *frame;
    self->read_bytes = 0;
}

static void take_record(reviewer *self, const cellar_trace_record *record) {
    switch (record->kind) {
    case CELLAR_TRACE_SETTINGS:
        take_settings(self, record);
        break;
    case CELLAR_TRACE_POSE:
        take_pose(self, record);
        break;
    case CELLAR_TRACE_VIEWER_GONE:
        drop_mover(self, record->subject);
        break;
    case CELLAR_TRACE_READ:
        self->read_bytes += record->read.byte_count;
        break;
    case CELLAR_TRACE_ALERT:
        g_array_append_vals(self->waiting, record, 1);
        break;
    case CELLAR_TRACE_FRAME:
        take_frame(self, &record->frame);
        break;
    default:
        break;
    }
}

cellar_review cellar_review_make(const cellar_recording *recording) {
    g_autoptr(GArray) movers = g_array_new(FALSE, FALSE, sizeof(mover));
    g_autoptr(GArray) waiting = g_array_new(FALSE, FALSE, sizeof(cellar_trace_record));
    reviewer self = {
        .recording = recording,
        .review = {.history = cellar_history_new(CELLAR_HISTORY_KEEPS_ALL)},
        .tracker = cellar_tracker_new(),
        .movers = movers,
        .waiting = waiting,
    };
    cellar_trace_reader reader = cellar_recording_read(recording);
    cellar_trace_record record;
    while (cellar_trace_next(&reader, &record)) {
        take_record(&self, &record);
    }

    const double loading_ms = (recording->ready_start_s - recording->first_start_s) * 1000;
    self.review.totals[CELLAR_TOTAL_LOADING_MS] = (uint64_t)round(bounded(loading_ms));
    self.review.route = cellar_tracker_finish(self.tracker);
    return self.review;
}

void cellar_review_clear(cellar_review *review) {
    g_clear_pointer(&review->history, cellar_history_free);
    g_clear_pointer(&review->route, cellar_route_free);
}
