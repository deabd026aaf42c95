/* The link's thread: dials, says what the game wants, and dials again when the server is lost. */
#include "runtime/link/state.h"

#include <math.h>
#include <string.h>

static const double FIRST_BACK_OFF_S = 0.05;
static const double MAX_BACK_OFF_S = 1;
static const double WELCOME_S = 5;
static const double FIRST_COOK_S = 60; /* A server that has just started may still be cooking. */
static const double PING_S = CELLAR_LINK_PING_MS / 1000.0;
static const double SILENCE_S = CELLAR_LINK_SILENCE_MS / 1000.0;

/* With nothing to do, it still has its timeouts to look at. */
static const double NAP_S = 0.25;

enum { MAX_ACKS_AT_ONCE = 64, MAX_OTHER_MESSAGE_BYTES = 256 };

_Static_assert(CELLAR_MAX_ORDERS * sizeof(cellar_link_want) +
                       CELLAR_MAX_WITHDRAWALS * sizeof(cellar_hash) +
                       MAX_ACKS_AT_ONCE * (sizeof(cellar_link_header) + sizeof(cellar_link_ack)) +
                       MAX_OTHER_MESSAGE_BYTES <=
                   CELLAR_LINE_OUT_BYTES,
               "all that can be due at once has to fit");
_Static_assert((int)CELLAR_MAX_WITHDRAWALS <= (int)CELLAR_LINK_MAX_LIST, "a list is one message");

static void say(cellar_remote *remote, const cellar_link_message *message) {
    cellar_link_write(message, remote->out + remote->line.out_bytes);
    remote->line.out_bytes += cellar_link_size(message);
    remote->line.spoke_s = cellar_os_now_s();
}

static void say_list(cellar_remote *remote, cellar_link_kind kind, const void *list, size_t size) {
    if (size > 0) {
        say(remote, &(cellar_link_message){.kind = kind, .tail = list, .tail_bytes = size});
    }
}

static void say_hello(cellar_remote *remote) {
    cellar_link_message hello = {.kind = CELLAR_LINK_HELLO,
                                 .record.hello.version = CELLAR_LINK_VERSION,
                                 .tail = (const uint8_t *)remote->token,
                                 .tail_bytes = remote->token_bytes};
    memcpy(hello.record.hello.magic, CELLAR_LINK_MAGIC, sizeof(hello.record.hello.magic));
    say(remote, &hello);
}

static void say_wishes(cellar_remote *remote) {
    if (remote->manifest.stage == CELLAR_ORDER_DUE) {
        remote->manifest.stage = CELLAR_ORDER_ASKED;
        say(remote, &(cellar_link_message){.kind = CELLAR_LINK_FETCH,
                                           .record.fetch.hash = remote->manifest.generation.hash});
    }
    if (remote->has_teleported) {
        remote->has_teleported = false;
        say(remote, &(cellar_link_message){.kind = CELLAR_LINK_TELEPORT});
    }

    const bool owes_ack = remote->line.acknowledged_count < remote->line.batch_count;
    cellar_hash hashes[CELLAR_MAX_WITHDRAWALS];
    const size_t hash_count = cellar_orders_take_withdrawals(&remote->orders, owes_ack, hashes);
    say_list(remote, CELLAR_LINK_WITHDRAW, hashes, hash_count * sizeof(*hashes));
    cellar_link_want wants[CELLAR_MAX_ORDERS];
    const size_t want_count = cellar_orders_take_wants(&remote->orders, wants);
    say_list(remote, CELLAR_LINK_WANT, wants, want_count * sizeof(*wants));
}

static void acknowledge(cellar_remote *remote) {
    cellar_line *line = &remote->line;
    const uint64_t whole_count = line->batch_count - (line->blobs_left > 0 ? 1 : 0);
    for (int i = 0; i < MAX_ACKS_AT_ONCE && line->acknowledged_count < whole_count; i++) {
        const cellar_link_ack ack = {++line->acknowledged_count, remote->blobs_per_tick};
        say(remote, &(cellar_link_message){.kind = CELLAR_LINK_ACK, .record.ack = ack});
    }
}

/* Nothing is added until the last has gone, which bounds the buffer. The wishes go first, because
 * an acknowledgement has the server choose its next batch. */
static void compose(cellar_remote *remote) {
    cellar_line *line = &remote->line;
    if (line->out_bytes > 0 || !line->is_welcomed) {
        return;
    }
    if (line->has_generation) {
        say_wishes(remote);
    }
    acknowledge(remote);
    if (cellar_os_now_s() - line->spoke_s >= PING_S) {
        say(remote, &(cellar_link_message){.kind = CELLAR_LINK_PING});
    }
}

static bool transmit(cellar_remote *remote) {
    cellar_line *line = &remote->line;
    if (line->out_bytes == 0) {
        return true;
    }
    size_t sent_bytes = 0;
    cellar_os_unlock(remote->monitor);
    const bool is_alive =
        cellar_os_socket_send(remote->socket, remote->out, line->out_bytes, &sent_bytes);
    line->out_bytes -= sent_bytes;
    memmove(remote->out, remote->out + sent_bytes, line->out_bytes);
    cellar_os_lock(remote->monitor);
    return is_alive;
}

static cellar_link_trouble trouble_of_hang_up(const cellar_line *line) {
    return line->is_welcomed ? CELLAR_TROUBLE_HUNG_UP : CELLAR_TROUBLE_NO_ANSWER;
}

static cellar_link_trouble receive(cellar_remote *remote, bool *has_heard) {
    cellar_line *line = &remote->line;
    size_t got_bytes = 0;
    cellar_os_unlock(remote->monitor);
    const bool is_alive = cellar_os_socket_receive(remote->socket, remote->in + line->in_bytes,
                                                   sizeof(remote->in) - line->in_bytes, &got_bytes);
    cellar_os_lock(remote->monitor);
    if (!is_alive) {
        return trouble_of_hang_up(line);
    }
    if (got_bytes == 0) {
        return CELLAR_TROUBLE_NONE;
    }
    *has_heard = true;
    line->heard_s = cellar_os_now_s();
    line->in_bytes += got_bytes;
    return cellar_intake_digest(remote);
}

/* A server may keep the line alive and yet send nothing that was asked for. */
static void check_feeding(cellar_remote *remote, double now_s) {
    const bool awaits_any = remote->manifest.stage == CELLAR_ORDER_ASKED ||
                            cellar_orders_count(&remote->orders, CELLAR_ORDER_ASKED) > 0;
    if (!awaits_any) {
        remote->line.fed_s = now_s;
    }
    remote->is_starved = now_s - remote->line.fed_s > remote->patience_s;
    if (remote->is_starved) {
        cellar_delivery_fail_manifest(remote, CELLAR_ERROR_IO);
    }
}

static cellar_link_trouble check_timeouts(const cellar_line *line, double now_s) {
    if (!line->is_welcomed && now_s - line->dialled_s > WELCOME_S) {
        return CELLAR_TROUBLE_NO_ANSWER;
    }
    if (!line->has_generation && now_s - line->dialled_s > FIRST_COOK_S) {
        return CELLAR_TROUBLE_NO_WORLD;
    }
    return now_s - line->heard_s > SILENCE_S ? CELLAR_TROUBLE_SILENT : CELLAR_TROUBLE_NONE;
}

static cellar_link_trouble converse(cellar_remote *remote, bool *has_heard) {
    cellar_link_trouble trouble = receive(remote, has_heard);
    if (trouble != CELLAR_TROUBLE_NONE) {
        return trouble;
    }
    const double now_s = cellar_os_now_s();
    check_feeding(remote, now_s);
    compose(remote);
    if (!transmit(remote)) {
        /* Its last words may say why. */
        trouble = receive(remote, has_heard);
        return trouble != CELLAR_TROUBLE_NONE ? trouble : trouble_of_hang_up(&remote->line);
    }
    return check_timeouts(&remote->line, now_s);
}

/* Waiting does not mend these, so they are news even during an outage. */
static bool is_lasting_refusal(cellar_link_trouble trouble) {
    return trouble == CELLAR_TROUBLE_TOKEN || trouble == CELLAR_TROUBLE_VERSION;
}

static void back_off(cellar_remote *remote, cellar_link_trouble trouble) {
    const double now_s = cellar_os_now_s();
    if (remote->presence == CELLAR_PRESENCE_HERE || remote->presence == CELLAR_PRESENCE_AWAITED) {
        remote->presence = CELLAR_PRESENCE_LOST;
        remote->trouble = trouble;
        remote->has_new_loss = true;
        remote->lost_s = now_s;
        cellar_os_wake_all(remote->monitor);
    } else if (is_lasting_refusal(trouble) && trouble != remote->trouble) {
        remote->trouble = trouble;
        remote->has_new_loss = true;
    }
    remote->address_number = 0;
    remote->back_off_s = fmin(fmax(2 * remote->back_off_s, FIRST_BACK_OFF_S), MAX_BACK_OFF_S);
    remote->redial_s = now_s + remote->back_off_s;
}

static void hang_up(cellar_remote *remote, cellar_link_trouble trouble) {
    cellar_os_unlock(remote->monitor);
    cellar_os_socket_hang_up(remote->socket);
    cellar_os_lock(remote->monitor);

    /* A server that drops each connection at once is not called any more often for that. */
    if (remote->line.has_generation &&
        cellar_os_now_s() - remote->line.dialled_s > MAX_BACK_OFF_S) {
        remote->back_off_s = 0;
    }
    remote->line = (cellar_line){0};
    remote->is_starved = false;
    cellar_orders_forget_server(&remote->orders);
    if (trouble == CELLAR_TROUBLE_NO_ANSWER) {
        remote->address_number++;
    } else {
        back_off(remote, trouble);
    }
}

static void dial(cellar_remote *remote) {
    cellar_os_unlock(remote->monitor);
    const cellar_result result = cellar_os_socket_dial(
        remote->socket, remote->address.host, remote->address.port, remote->address_number);
    cellar_os_lock(remote->monitor);

    if (result == CELLAR_OK) {
        const double now_s = cellar_os_now_s();
        remote->line =
            (cellar_line){.is_open = true, .dialled_s = now_s, .heard_s = now_s, .fed_s = now_s};
        say_hello(remote);
    } else if (result == CELLAR_ERROR_NOT_FOUND) {
        const bool has_tried_any = remote->address_number > 0;
        back_off(remote, has_tried_any ? CELLAR_TROUBLE_NO_ANSWER : CELLAR_TROUBLE_NO_HOST);
    } else {
        remote->address_number++;
    }
}

/* A manifest's read keeps a worker, so it does not wait out an outage: the reload tries again. */
static void bear_outage(cellar_remote *remote) {
    cellar_delivery_fail_manifest(remote, CELLAR_ERROR_IO);
    if (cellar_os_now_s() - remote->lost_s > remote->patience_s) {
        remote->presence = CELLAR_PRESENCE_DESPAIRED;
        cellar_delivery_give_up(remote);
    }
}

static void nap(cellar_remote *remote) {
    const double seconds =
        remote->line.is_open ? NAP_S : fmin(remote->redial_s - cellar_os_now_s(), NAP_S);
    cellar_os_unlock(remote->monitor);
    cellar_os_socket_wait(remote->socket, remote->line.out_bytes > 0, fmax(seconds, 0));
    cellar_os_lock(remote->monitor);
}

void cellar_line_run(void *user) {
    cellar_remote *remote = user;
    cellar_os_lock(remote->monitor);
    while (!remote->is_stopping) {
        bool has_more = cellar_delivery_search_cache(remote);
        if (!remote->line.is_open && cellar_os_now_s() >= remote->redial_s) {
            dial(remote);
        }
        const cellar_link_trouble trouble =
            remote->line.is_open ? converse(remote, &has_more) : CELLAR_TROUBLE_NONE;
        if (trouble != CELLAR_TROUBLE_NONE) {
            hang_up(remote, trouble);
        }
        if (remote->presence >= CELLAR_PRESENCE_LOST) {
            bear_outage(remote);
        }
        if (!has_more) {
            nap(remote);
        }
    }
    cellar_os_unlock(remote->monitor);
}
