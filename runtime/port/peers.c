/* The port's thread. At each tick it gives every peer one turn, of bounded work, with sockets that
 * never block. Each watcher has its own queue, so a slow one loses frames and delays nobody. */
#include "formats/access.h"
#include "runtime/base/figure.h"
#include "runtime/base/memory.h"
#include "runtime/port/state.h"

#include <stdio.h>
#include <string.h>

static const double TICK_S = 0.01;
static const double IDLE_S = 60;
static const double HELLO_S = 5;
static const double PING_S = CELLAR_LINK_PING_MS / 1000.0;
static const double SILENCE_S = CELLAR_LINK_SILENCE_MS / 1000.0;

/* From one snapshot to asking for the next: longer after a big one. */
static const double SNAPSHOT_GAP_S = 0.1;
static const double SNAPSHOT_BYTES_PER_S = 2e6;

/* Half the places of those not yet admitted, so that a flood leaves each a turn to say hello. */
enum { ARRIVALS_PER_TICK = (CELLAR_PORT_MAX_PEERS - CELLAR_PORT_MAX_WATCHERS) / 2 };

/* Frames and alerts stop here, which leaves a snapshot its room. */
enum { NEWS_BYTES = CELLAR_PORT_QUEUE_BYTES - CELLAR_SURVEY_BYTES };

static cellar_port_errand *errand_of(cellar_port *port, const cellar_port_peer *peer) {
    return &port->errands[peer - port->peers];
}

static void drop(cellar_port *port, cellar_port_peer *peer) {
    cellar_os_socket_close(peer->socket, port->allocator);
    cellar_free(port->allocator, peer->queue, CELLAR_PORT_QUEUE_BYTES);
    memset(peer, 0, sizeof(*peer));
    cellar_os_lock(port->monitor);
    errand_of(port, peer)->state = CELLAR_PORT_ERRAND_NONE;
    cellar_os_unlock(port->monitor);
}

/* Says why, unless that would land inside another message. Returns false, for the caller to. */
static bool refuse(cellar_port_peer *peer, cellar_link_reason reason, const char *text) {
    const cellar_link_message message = {.kind = CELLAR_LINK_REFUSAL,
                                         .record.refusal.reason = reason,
                                         .tail = (const uint8_t *)text,
                                         .tail_bytes = strlen(text)};
    uint8_t bytes[CELLAR_LINK_MAX_TEXT_BYTES];
    cellar_link_write(&message, bytes);
    size_t sent_bytes = 0;
    if (peer->sent_bytes == 0) {
        cellar_os_socket_send(peer->socket, bytes, cellar_link_size(&message), &sent_bytes);
    }
    return false;
}

static void queue_link_message(cellar_port_peer *peer, const cellar_link_message *message) {
    cellar_link_write(message, peer->queue + peer->queued_bytes);
    peer->queued_bytes += cellar_link_size(message);
}

static bool queue_news(cellar_port_peer *peer, cellar_port_kind kind, const void *record,
                       const char *text) {
    const size_t room_bytes = peer->queued_bytes < NEWS_BYTES ? NEWS_BYTES - peer->queued_bytes : 0;
    const size_t size =
        cellar_port_write(kind, record, text, peer->queue + peer->queued_bytes, room_bytes);
    peer->queued_bytes += size;
    return size > 0;
}

/* It is written to here, so that the frame is not the one to fault its pages in. */
static cellar_survey *make_survey(const cellar_allocator *allocator) {
    cellar_survey *survey = cellar_allocate(allocator, sizeof(*survey));
    if (survey != NULL) {
        memset(survey, 0, sizeof(*survey));
    }
    return survey;
}

static bool make_room_for_watcher(cellar_port *port, cellar_port_peer *peer) {
    int watcher_count = 0;
    for (int i = 0; i < CELLAR_PORT_MAX_PEERS; i++) {
        watcher_count += port->peers[i].queue != NULL;
    }
    if (watcher_count == CELLAR_PORT_MAX_WATCHERS) {
        return false;
    }
    /* The frame looks at the survey only once it has been asked for a snapshot. */
    if (port->survey == NULL) {
        port->survey = make_survey(port->allocator);
    }
    if (port->survey != NULL) {
        peer->queue = cellar_allocate(port->allocator, CELLAR_PORT_QUEUE_BYTES);
    }
    return peer->queue != NULL;
}

static bool admit(cellar_port *port, cellar_port_peer *peer, const cellar_link_message *hello) {
    if (hello->kind != CELLAR_LINK_HELLO) {
        return refuse(peer, CELLAR_LINK_REFUSED_CONDUCT, "the first message must be a greeting");
    }
    if (hello->record.hello.version < CELLAR_LINK_VERSION ||
        (hello->record.hello.features & CELLAR_PORT_VERSION_1) == 0) {
        return refuse(peer, CELLAR_LINK_REFUSED_VERSION,
                      "this is a game's debug port, for the same release's `cellar edit --attach`");
    }
    if (port->token[0] != '\0' &&
        !cellar_access_token_matches(port->token, hello->tail, hello->tail_bytes)) {
        return refuse(peer, CELLAR_LINK_REFUSED_TOKEN, "the token is wrong or missing");
    }
    if (!make_room_for_watcher(port, peer)) {
        return refuse(peer, CELLAR_LINK_REFUSED_BUSY, "the game has no room for another watcher");
    }

    cellar_link_message welcome = {
        .kind = CELLAR_LINK_WELCOME,
        .record.hello = {.version = CELLAR_LINK_VERSION, .features = CELLAR_PORT_VERSION_1}};
    memcpy(welcome.record.hello.magic, CELLAR_LINK_MAGIC, sizeof(welcome.record.hello.magic));
    queue_link_message(peer, &welcome);
    return queue_news(peer, CELLAR_PORT_RUN, &port->run, NULL);
}

static bool take_request(cellar_port *port, cellar_port_peer *peer,
                         const cellar_link_message *frame) {
    cellar_port_message message;
    if (cellar_port_read(frame, &message) != CELLAR_FORMAT_OK) {
        return refuse(peer, CELLAR_LINK_REFUSED_CONDUCT, "a message is malformed");
    }
    if (message.kind != CELLAR_PORT_CHANGE) {
        return true;
    }

    cellar_os_lock(port->monitor);
    cellar_port_errand *errand = errand_of(port, peer);
    const bool is_free = errand->state == CELLAR_PORT_ERRAND_NONE;
    if (is_free) {
        errand->state = CELLAR_PORT_ERRAND_ASKED;
        errand->change = message.record.change;
    }
    cellar_os_unlock(port->monitor);
    return is_free ||
           refuse(peer, CELLAR_LINK_REFUSED_CONDUCT, "a change came before the last was answered");
}

/* This and the other steps of a turn return false if the peer is to be dropped. */
static bool hear(cellar_port *port, cellar_port_peer *peer, double now_s) {
    size_t moved_bytes = 0;
    if (!cellar_os_socket_receive(peer->socket, peer->in + peer->in_bytes,
                                  sizeof(peer->in) - peer->in_bytes, &moved_bytes)) {
        return false;
    }
    peer->in_bytes += moved_bytes;

    for (;;) {
        cellar_link_message message;
        size_t used_bytes = 0;
        const cellar_format_status status =
            cellar_link_read(peer->in, peer->in_bytes, &message, &used_bytes);
        if (status == CELLAR_FORMAT_TRUNCATED && peer->in_bytes < sizeof(peer->in)) {
            break;
        }
        if (status != CELLAR_FORMAT_OK) {
            return refuse(peer, CELLAR_LINK_REFUSED_CONDUCT, "a message is malformed or too long");
        }
        const bool is_taken =
            peer->queue != NULL ? take_request(port, peer, &message) : admit(port, peer, &message);
        if (!is_taken) {
            return false;
        }
        peer->heard_s = now_s;
        peer->in_bytes -= used_bytes;
        memmove(peer->in, peer->in + used_bytes, peer->in_bytes);
    }
    return now_s - peer->heard_s < (peer->queue != NULL ? SILENCE_S : HELLO_S) ||
           refuse(peer, CELLAR_LINK_REFUSED_CONDUCT, "nothing was heard for too long");
}

static void queue_answer(cellar_port_peer *peer, cellar_port_errand *errand) {
    char text[CELLAR_LINK_MAX_TEXT_BYTES] = "";
    if (errand->result == CELLAR_ERROR_BUDGET) {
        snprintf(text, sizeof(text), "this world needs a memory budget of at least %s",
                 cellar_figure_of_bytes(errand->min_memory_bytes).text);
    } else if (errand->result != CELLAR_OK) {
        snprintf(text, sizeof(text), "a budget is unknown, negative, too big or not a number");
    }
    const uint64_t result = errand->result;
    if (queue_news(peer, CELLAR_PORT_ANSWER, &result, text)) {
        errand->state = CELLAR_PORT_ERRAND_NONE;
    }
}

/* The oldest that a ring still holds, unless `next` is later. */
static uint64_t skip_lost(uint64_t next, uint64_t count, uint64_t capacity) {
    return count - next > capacity ? count - capacity : next;
}

/* Under the lock. */
static void queue_all_news(cellar_port *port, cellar_port_peer *peer) {
    if (errand_of(port, peer)->state == CELLAR_PORT_ERRAND_ANSWERED) {
        queue_answer(peer, errand_of(port, peer));
    }

    peer->next_frame = skip_lost(peer->next_frame, port->frame_count, CELLAR_PORT_KEPT_FRAMES);
    peer->next_alert = skip_lost(peer->next_alert, port->alert_count, CELLAR_WATCHDOG_KEPT_ALERTS);
    for (; peer->next_alert < port->alert_count; peer->next_alert++) {
        const cellar_port_kept_alert *alert =
            &port->alerts[peer->next_alert % CELLAR_WATCHDOG_KEPT_ALERTS];
        if (!queue_news(peer, CELLAR_PORT_ALERT, &alert->record, alert->message)) {
            break;
        }
    }
    for (; peer->next_frame < port->frame_count; peer->next_frame++) {
        const cellar_port_frame *frame = &port->frames[peer->next_frame % CELLAR_PORT_KEPT_FRAMES];
        if (!queue_news(peer, CELLAR_PORT_FRAME, frame, NULL)) {
            break;
        }
    }
}

static void queue_snapshot(cellar_port_peer *peer, const cellar_survey *survey, double now_s) {
    memcpy(peer->queue + peer->queued_bytes, survey->bytes, survey->used_bytes);
    peer->queued_bytes += survey->used_bytes;
    peer->snapshot_due_s =
        now_s + SNAPSHOT_GAP_S + (double)survey->used_bytes / SNAPSHOT_BYTES_PER_S;
    peer->has_snapshot = true;
}

static bool has_room_for_snapshot(const cellar_port_peer *peer) {
    return peer->queue != NULL && peer->queued_bytes <= NEWS_BYTES;
}

static void fill_queues(cellar_port *port, double now_s) {
    bool is_due = false;
    cellar_os_lock(port->monitor);
    const bool is_ready = port->snapshot == CELLAR_PORT_SNAPSHOT_READY;
    port->has_newcomer = false;
    for (int i = 0; i < CELLAR_PORT_MAX_PEERS; i++) {
        cellar_port_peer *peer = &port->peers[i];
        if (has_room_for_snapshot(peer)) {
            queue_all_news(port, peer);
            is_due |= now_s >= peer->snapshot_due_s;
            port->has_newcomer |= !peer->has_snapshot;
            peer->has_waited |= !is_ready;
        }
    }
    if (is_ready) {
        port->snapshot = CELLAR_PORT_SNAPSHOT_NONE;
    } else if (is_due) {
        port->snapshot = CELLAR_PORT_SNAPSHOT_ASKED;
    }
    cellar_os_unlock(port->monitor);

    for (int i = 0; is_ready && i < CELLAR_PORT_MAX_PEERS; i++) {
        cellar_port_peer *peer = &port->peers[i];
        if (has_room_for_snapshot(peer) && peer->has_waited) {
            queue_snapshot(peer, port->survey, now_s);
        } else {
            peer->has_snapshot = false;
        }
    }
}

static bool speak(cellar_port_peer *peer, double now_s) {
    if (peer->queued_bytes == 0 && now_s - peer->sent_s >= PING_S) {
        queue_link_message(peer, &(cellar_link_message){.kind = CELLAR_LINK_PING});
    }
    size_t moved_bytes = 0;
    if (peer->queued_bytes > 0 &&
        !cellar_os_socket_send(peer->socket, peer->queue + peer->sent_bytes,
                               peer->queued_bytes - peer->sent_bytes, &moved_bytes)) {
        return false;
    }

    peer->sent_s = moved_bytes > 0 ? now_s : peer->sent_s;
    peer->sent_bytes += moved_bytes;
    if (peer->sent_bytes == peer->queued_bytes) {
        peer->sent_bytes = 0;
        peer->queued_bytes = 0;
    }
    return now_s - peer->sent_s < SILENCE_S;
}

/* A free one, or else that of the peer that has longest failed to be admitted. */
static cellar_port_peer *find_place(cellar_port *port) {
    cellar_port_peer *oldest = NULL;
    for (int i = 0; i < CELLAR_PORT_MAX_PEERS; i++) {
        cellar_port_peer *peer = &port->peers[i];
        if (peer->socket == NULL) {
            return peer;
        }
        if (peer->queue == NULL && (oldest == NULL || peer->heard_s < oldest->heard_s)) {
            oldest = peer;
        }
    }
    return oldest;
}

static void take_arrivals(cellar_port *port, double now_s) {
    for (int i = 0; i < ARRIVALS_PER_TICK; i++) {
        cellar_os_socket *socket = cellar_os_socket_accept(port->listener, port->allocator);
        if (socket == NULL) {
            return;
        }
        cellar_port_peer *peer = find_place(port);
        drop(port, peer);
        peer->socket = socket;
        peer->heard_s = now_s;
        peer->sent_s = now_s;
    }
}

/* Returns whether any peer is left. */
static bool tick(cellar_port *port) {
    const double now_s = cellar_os_now_s();
    take_arrivals(port, now_s);
    for (int i = 0; i < CELLAR_PORT_MAX_PEERS; i++) {
        cellar_port_peer *peer = &port->peers[i];
        if (peer->socket != NULL && !hear(port, peer, now_s)) {
            drop(port, peer);
        }
    }

    fill_queues(port, now_s);
    bool has_peers = false;
    for (int i = 0; i < CELLAR_PORT_MAX_PEERS; i++) {
        cellar_port_peer *peer = &port->peers[i];
        if (peer->queue != NULL && !speak(peer, now_s)) {
            drop(port, peer);
        }
        has_peers |= peer->socket != NULL;
    }
    return has_peers;
}

/* Returns false once the port is closing. */
static bool rest(cellar_port *port) {
    cellar_os_lock(port->monitor);
    if (!port->is_closing) {
        cellar_os_wait_for(port->monitor, TICK_S);
    }
    const bool is_open = !port->is_closing;
    cellar_os_unlock(port->monitor);
    return is_open;
}

void cellar_port_serve(void *user) {
    cellar_port *port = user;
    do {
        if (!tick(port)) {
            cellar_os_socket_wait(port->listener, false, IDLE_S);
        }
    } while (rest(port));

    for (int i = 0; i < CELLAR_PORT_MAX_PEERS; i++) {
        drop(port, &port->peers[i]);
    }
}
