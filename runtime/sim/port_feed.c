#include "runtime/sim/port_feed.h"

#include "runtime/sim/review.h"

#include <string.h>

cellar_port_feed cellar_port_feed_make(void) {
    return (cellar_port_feed){.history = cellar_history_new(CELLAR_HISTORY_KEEPS_LATEST)};
}

void cellar_port_feed_clear(cellar_port_feed *feed) {
    g_clear_pointer(&feed->history, cellar_history_free);
    g_clear_pointer(&feed->snapshot, cellar_snapshot_free);
    g_clear_pointer(&feed->draft, cellar_snapshot_free);
}

static void take_run(cellar_port_feed *feed, uint64_t run) {
    g_clear_pointer(&feed->draft, cellar_snapshot_free);
    if (run != feed->run) {
        double start_s = 0;
        cellar_history_extent(feed->history, &start_s, &feed->run_start_s);
        feed->run = run;
        feed->last_frame = (cellar_port_frame){0};
        feed->last_alert = 0;
    }
}

static cellar_moment make_moment(const cellar_port_feed *feed, const cellar_port_moment *sent) {
    cellar_moment moment = {.time_s = feed->run_start_s + sent->time_s, .frame = sent->frame};
    memcpy(moment.position, sent->position, sizeof(moment.position));
    memcpy(moment.direction, sent->direction, sizeof(moment.direction));
    return moment;
}

/* This and the next pass over what an earlier connection has brought. */
static bool take_frame(cellar_port_feed *feed, const cellar_port_frame *frame) {
    const cellar_port_frame *last = &feed->last_frame;
    if (frame->moment.frame <= last->moment.frame) {
        return false;
    }
    /* The time and the reads of frames that were lost must not show as one spike. */
    const bool is_next = frame->moment.frame == last->moment.frame + 1;
    const bool has_last = is_next && last->moment.frame > 0;
    const uint64_t read_bytes = frame->bytes_read - MIN(last->bytes_read, frame->bytes_read);
    const cellar_sample sample = {
        make_moment(feed, &frame->moment),
        cellar_review_levels(&frame->figures, has_last ? &last->figures : NULL,
                             is_next ? read_bytes : 0, frame->memory_budget_bytes),
    };
    cellar_history_add(feed->history, &sample);
    feed->last_frame = *frame;
    return true;
}

static const cellar_incident *take_alert(cellar_port_feed *feed,
                                         const cellar_port_message *message) {
    const cellar_port_alert *alert = &message->record.alert;
    const bool is_of_later_release = alert->subject.kind > CELLAR_ALERT_LINK_LOST;
    if (alert->number <= feed->last_alert || is_of_later_release) {
        return NULL;
    }
    feed->last_alert = alert->number;

    cellar_incident incident = {
        .moment = make_moment(feed, &alert->moment),
        .kind = (cellar_alert_kind)alert->subject.kind,
        .cell_name_id = alert->subject.cell_name_id,
    };
    memcpy(incident.bounds_min, alert->subject.bounds_min, sizeof(incident.bounds_min));
    memcpy(incident.bounds_max, alert->subject.bounds_max, sizeof(incident.bounds_max));
    memcpy(incident.message, message->text, MIN(message->text_bytes, sizeof(incident.message) - 1));
    return cellar_history_add_incident(feed->history, &incident);
}

static bool take_part(cellar_port_feed *feed, const cellar_port_message *message,
                      cellar_port_news *news) {
    if (feed->draft == NULL || !cellar_snapshot_take(feed->draft, message)) {
        return false;
    }
    if (message->kind == CELLAR_PORT_END) {
        cellar_snapshot_free(feed->snapshot);
        feed->snapshot = g_steal_pointer(&feed->draft);
        news->has_snapshot = true;
    }
    return true;
}

bool cellar_port_feed_take(cellar_port_feed *feed, const cellar_port_message *message,
                           cellar_port_news *news) {
    *news = (cellar_port_news){0};
    switch (message->kind) {
    case CELLAR_PORT_RUN:
        take_run(feed, message->record.number);
        return true;
    case CELLAR_PORT_FRAME:
        news->has_frame = take_frame(feed, &message->record.frame);
        return true;
    case CELLAR_PORT_ALERT:
        news->incident = take_alert(feed, message);
        return true;
    case CELLAR_PORT_WORLD:
        cellar_snapshot_free(feed->draft);
        feed->draft = cellar_snapshot_new(message);
        return feed->draft != NULL;
    case CELLAR_PORT_BUDGETS:
    case CELLAR_PORT_VIEWER:
    case CELLAR_PORT_LAYER:
    case CELLAR_PORT_CELL:
    case CELLAR_PORT_END:
        return take_part(feed, message, news);
    default:
        return true;
    }
}
