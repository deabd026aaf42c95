#include "formats/port.h"

#include <math.h>
#include <string.h>

typedef struct form {
    uint16_t kind;
    uint16_t record_bytes;
    uint8_t first_figure; /* In units of 8 bytes: the run of doubles that is bounded. */
    uint8_t figure_count;
} form;

static const form FORMS[] = {
    {CELLAR_PORT_CHANGE, sizeof(cellar_port_change), 0, 0},
    {CELLAR_PORT_RUN, sizeof(uint64_t), 0, 0},
    {CELLAR_PORT_ANSWER, sizeof(uint64_t), 0, 0},
    {CELLAR_PORT_FRAME, sizeof(cellar_port_frame), 1, 11},
    {CELLAR_PORT_ALERT, sizeof(cellar_port_alert), 1, 13},
    {CELLAR_PORT_WORLD, sizeof(cellar_port_world), 1, 10},
    {CELLAR_PORT_BUDGETS, sizeof(cellar_port_budgets), 0, CELLAR_PORT_BUDGET_COUNT},
    {CELLAR_PORT_VIEWER, sizeof(cellar_port_viewer), 1, 7},
    {CELLAR_PORT_LAYER, sizeof(cellar_port_layer), 1, 8},
    {CELLAR_PORT_CELL, sizeof(cellar_port_cell), 1, 9},
    {CELLAR_PORT_END, sizeof(uint64_t), 0, 0},
};

static form form_of(uint32_t kind) {
    for (size_t i = 0; i < sizeof(FORMS) / sizeof(*FORMS); i++) {
        if (FORMS[i].kind == kind) {
            return FORMS[i];
        }
    }
    return (form){0};
}

/* A game may well have an endless range or budget, so these are bounded and not refused. */
static void bound_figures(uint8_t *record, form expected) {
    for (size_t i = 0; i < expected.figure_count; i++) {
        uint8_t *place = record + (expected.first_figure + i) * sizeof(double);
        double figure = 0;
        memcpy(&figure, place, sizeof(figure));
        if (!(fabs(figure) <= CELLAR_PORT_MAX_FIGURE)) {
            figure = isnan(figure) ? 0 : copysign(CELLAR_PORT_MAX_FIGURE, figure);
        }
        memcpy(place, &figure, sizeof(figure));
    }
}

cellar_format_status cellar_port_read(const cellar_link_message *frame, cellar_port_message *out) {
    const form expected = form_of(frame->kind);
    memset(out, 0, sizeof(*out));
    if (expected.kind == 0) {
        return CELLAR_FORMAT_OK;
    }

    uint32_t record_bytes = 0;
    if (frame->tail_bytes < sizeof(record_bytes)) {
        return CELLAR_FORMAT_MALFORMED;
    }
    memcpy(&record_bytes, frame->tail, sizeof(record_bytes));
    const uint8_t *record = frame->tail + sizeof(record_bytes);
    const size_t left_bytes = frame->tail_bytes - sizeof(record_bytes);
    if (record_bytes < expected.record_bytes || record_bytes > left_bytes ||
        left_bytes - record_bytes > CELLAR_PORT_MAX_TEXT_BYTES) {
        return CELLAR_FORMAT_MALFORMED;
    }

    out->kind = expected.kind;
    memcpy(&out->record, record, expected.record_bytes);
    bound_figures((uint8_t *)&out->record, expected);
    out->text = (const char *)record + record_bytes;
    out->text_bytes = left_bytes - record_bytes;
    return CELLAR_FORMAT_OK;
}

size_t cellar_port_write(cellar_port_kind kind, const void *record, const char *text, void *out,
                         size_t room_bytes) {
    const uint32_t record_bytes = form_of(kind).record_bytes;
    size_t text_bytes = 0;
    while (text != NULL && text_bytes < CELLAR_PORT_MAX_TEXT_BYTES && text[text_bytes] != '\0') {
        text_bytes++;
    }
    const cellar_link_header header = {
        kind, (uint32_t)(sizeof(record_bytes) + record_bytes + text_bytes)};
    const size_t size = sizeof(header) + header.body_bytes;
    if (size > room_bytes) {
        return 0;
    }

    uint8_t *body = (uint8_t *)out + sizeof(header);
    memcpy(out, &header, sizeof(header));
    memcpy(body, &record_bytes, sizeof(record_bytes));
    memcpy(body + sizeof(record_bytes), record, record_bytes);
    if (text_bytes > 0) {
        memcpy(body + sizeof(record_bytes) + record_bytes, text, text_bytes);
    }
    return size;
}
