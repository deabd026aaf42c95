/* The reads that are under way on a link, and what its server has yet to be told of them. No I/O
 * and no lock: the link's guards it. */
#ifndef CELLAR_RUNTIME_LINK_ORDERS_H
#define CELLAR_RUNTIME_LINK_ORDERS_H

#include "formats/link.h"

#include <cellar.h>

/* Enough small blobs to fill a round trip of 100 ms at 10 MB/s. */
enum { CELLAR_MAX_ORDERS = 512, CELLAR_MAX_WITHDRAWALS = 2 * CELLAR_MAX_ORDERS };

typedef enum cellar_order_stage {
    CELLAR_ORDER_FREE,
    CELLAR_ORDER_NEW, /* The disk cache may have it. */
    CELLAR_ORDER_DUE, /* The server has to be asked. */
    CELLAR_ORDER_ASKED,
    CELLAR_ORDER_ENDED,
} cellar_order_stage;

typedef struct cellar_order {
    const cellar_read *read; /* Only its name: the fields are the frame's. */
    cellar_link_want want;
    uint8_t *destination;
    size_t size;
    cellar_order_stage stage;
    cellar_result result;
    bool is_held;     /* The link's thread is using `destination` without the lock. */
    bool is_arriving; /* The blob that is coming in goes to it. */
    bool is_promoted; /* Its priority has changed since it was asked for. */
} cellar_order;

typedef struct cellar_orders {
    cellar_order items[CELLAR_MAX_ORDERS];
    cellar_hash withdrawals[CELLAR_MAX_ORDERS];
    uint32_t withdrawal_count;
} cellar_orders;

/* There must be room. */
void cellar_orders_add(cellar_orders *orders, const cellar_read *read);

/* Of a read that has been added, and not removed. */
cellar_order *cellar_orders_find(cellar_orders *orders, const cellar_read *read);
void cellar_orders_remove(cellar_orders *orders, cellar_order *order);

/* Several may wait for one hash: a terrain's stored bytes are also its ground's. */
bool cellar_order_awaits(const cellar_order *order, cellar_hash hash);
uint32_t cellar_orders_count(const cellar_orders *orders, cellar_order_stage stage);

/* Both return how many they wrote. Send the withdrawals first.
 * A server ignores a want for a blob of a batch that is not acknowledged, unless it has been
 * withdrawn since. So with `owes_ack`, each new want is withdrawn before it is made. */
size_t cellar_orders_take_withdrawals(cellar_orders *orders, bool owes_ack,
                                      cellar_hash out[CELLAR_MAX_WITHDRAWALS]);
size_t cellar_orders_take_wants(cellar_orders *orders, cellar_link_want out[CELLAR_MAX_ORDERS]);

/* The connection is gone, and with it all that the server knew. */
void cellar_orders_forget_server(cellar_orders *orders);

#endif
