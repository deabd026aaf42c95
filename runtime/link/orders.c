#include "runtime/link/orders.h"

#include <assert.h>

/* Every read is looked up in every frame, so each search starts where its address leads. */
static size_t first_place(const cellar_read *read) {
    const uintptr_t address = (uintptr_t)read;
    return (size_t)(cellar_hash_bytes(&address, sizeof(address)).low % CELLAR_MAX_ORDERS);
}

static cellar_order *search(cellar_orders *orders, size_t first, const cellar_read *read) {
    size_t step = 0;
    while (orders->items[(first + step) % CELLAR_MAX_ORDERS].read != read) {
        step++;
        assert(step < CELLAR_MAX_ORDERS);
    }
    return &orders->items[(first + step) % CELLAR_MAX_ORDERS];
}

void cellar_orders_add(cellar_orders *orders, const cellar_read *read) {
    *search(orders, first_place(read), NULL) = (cellar_order){
        .read = read,
        .want = {.hash = {read->hash[0], read->hash[1]}, .priority = read->priority},
        .destination = read->destination,
        .size = (size_t)read->byte_count,
        .stage = CELLAR_ORDER_NEW,
    };
}

cellar_order *cellar_orders_find(cellar_orders *orders, const cellar_read *read) {
    return search(orders, first_place(read), read);
}

void cellar_orders_remove(cellar_orders *orders, cellar_order *order) {
    if (order->stage == CELLAR_ORDER_ASKED) {
        /* None is asked for until the withdrawals have been taken. */
        assert(orders->withdrawal_count < CELLAR_MAX_ORDERS);
        orders->withdrawals[orders->withdrawal_count++] = order->want.hash;
    }
    *order = (cellar_order){0};
}

bool cellar_order_awaits(const cellar_order *order, cellar_hash hash) {
    return (order->stage == CELLAR_ORDER_DUE || order->stage == CELLAR_ORDER_ASKED) &&
           order->want.hash.low == hash.low && order->want.hash.high == hash.high;
}

uint32_t cellar_orders_count(const cellar_orders *orders, cellar_order_stage stage) {
    uint32_t count = 0;
    for (size_t i = 0; i < CELLAR_MAX_ORDERS; i++) {
        count += orders->items[i].stage == stage;
    }
    return count;
}

static bool is_awaited(const cellar_orders *orders, cellar_hash hash) {
    for (size_t i = 0; i < CELLAR_MAX_ORDERS; i++) {
        if (cellar_order_awaits(&orders->items[i], hash)) {
            return true;
        }
    }
    return false;
}

size_t cellar_orders_take_withdrawals(cellar_orders *orders, bool owes_ack,
                                      cellar_hash out[CELLAR_MAX_WITHDRAWALS]) {
    size_t count = 0;
    for (uint32_t i = 0; i < orders->withdrawal_count; i++) {
        if (!is_awaited(orders, orders->withdrawals[i])) {
            out[count++] = orders->withdrawals[i];
        }
    }
    orders->withdrawal_count = 0;
    for (size_t i = 0; owes_ack && i < CELLAR_MAX_ORDERS; i++) {
        if (orders->items[i].stage == CELLAR_ORDER_DUE) {
            out[count++] = orders->items[i].want.hash;
        }
    }
    return count;
}

size_t cellar_orders_take_wants(cellar_orders *orders, cellar_link_want out[CELLAR_MAX_ORDERS]) {
    size_t count = 0;
    for (size_t i = 0; i < CELLAR_MAX_ORDERS; i++) {
        cellar_order *order = &orders->items[i];
        if (order->stage == CELLAR_ORDER_DUE ||
            (order->stage == CELLAR_ORDER_ASKED && order->is_promoted)) {
            out[count++] = order->want;
            order->stage = CELLAR_ORDER_ASKED;
            order->is_promoted = false;
        }
    }
    return count;
}

void cellar_orders_forget_server(cellar_orders *orders) {
    orders->withdrawal_count = 0;
    for (size_t i = 0; i < CELLAR_MAX_ORDERS; i++) {
        cellar_order *order = &orders->items[i];
        order->is_arriving = false;
        if (order->stage == CELLAR_ORDER_ASKED) {
            order->stage = CELLAR_ORDER_DUE;
        }
    }
}
