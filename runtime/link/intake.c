/* Reads the server's messages, none of which is trusted. */
#include "runtime/link/state.h"

#include <string.h>

static cellar_link_trouble trouble_of_refusal(uint32_t reason) {
    switch (reason) {
    case CELLAR_LINK_REFUSED_VERSION:
        return CELLAR_TROUBLE_VERSION;
    case CELLAR_LINK_REFUSED_TOKEN:
        return CELLAR_TROUBLE_TOKEN;
    case CELLAR_LINK_REFUSED_BUSY:
        return CELLAR_TROUBLE_BUSY;
    default:
        return CELLAR_TROUBLE_REFUSED;
    }
}

static cellar_link_trouble take_welcome(cellar_line *line, const cellar_link_message *message) {
    if (message->kind != CELLAR_LINK_WELCOME) {
        return CELLAR_TROUBLE_GARBLED;
    }
    line->is_welcomed = true;
    return message->record.hello.version == CELLAR_LINK_VERSION ? CELLAR_TROUBLE_NONE
                                                                : CELLAR_TROUBLE_VERSION;
}

static void take_generation(cellar_remote *remote, cellar_link_generation generation) {
    if (!cellar_hash_equal(generation.hash, remote->manifest.generation.hash)) {
        cellar_delivery_fail_manifest(remote, CELLAR_ERROR_NOT_FOUND);
    }
    remote->generation = generation;
    remote->line.has_generation = true;
    remote->presence = CELLAR_PRESENCE_HERE;
    cellar_os_wake_all(remote->monitor);
}

static bool take_batch(cellar_line *line, const cellar_link_batch *batch) {
    if (line->blobs_left > 0 || batch->number != line->batch_count + 1) {
        return false;
    }
    line->batch_count++;
    line->blobs_left = batch->blob_count;
    return true;
}

static cellar_link_trouble take_message(cellar_remote *remote, const cellar_link_message *message) {
    if (message->kind == CELLAR_LINK_REFUSAL) {
        return trouble_of_refusal(message->record.refusal.reason);
    }
    if (!remote->line.is_welcomed) {
        return take_welcome(&remote->line, message);
    }

    bool is_sound = true;
    if (message->kind == CELLAR_LINK_GENERATION) {
        take_generation(remote, message->record.generation);
    } else if (message->kind == CELLAR_LINK_CHUNK) {
        remote->line.fed_s = remote->line.heard_s;
        is_sound = cellar_delivery_add_chunk(remote, message);
    } else if (message->kind == CELLAR_LINK_BATCH) {
        is_sound = take_batch(&remote->line, &message->record.batch);
    } else if (message->kind == CELLAR_LINK_MISSING) {
        for (size_t i = 0; i < cellar_link_list_count(message); i++) {
            cellar_delivery_fail_blob(remote, cellar_link_hash_at(message, i),
                                      CELLAR_ERROR_NOT_FOUND);
        }
    }
    return is_sound ? CELLAR_TROUBLE_NONE : CELLAR_TROUBLE_GARBLED;
}

/* Returns how many of the bytes were the blob's. */
static size_t continue_blob(cellar_remote *remote, const uint8_t *bytes, size_t size) {
    cellar_line *line = &remote->line;
    const size_t left_bytes = line->blob_bytes - line->blob_done_bytes;
    const size_t used_bytes = size < left_bytes ? size : left_bytes;
    cellar_delivery_add_bytes(remote, bytes, used_bytes);
    line->blob_done_bytes += used_bytes;
    line->fed_s = line->heard_s;
    if (line->blob_done_bytes == line->blob_bytes) {
        cellar_delivery_end_blob(remote);
        line->is_in_blob = false;
        line->blobs_left--;
    }
    return used_bytes;
}

/* A blob may be far longer than the line's buffer, so it is taken as soon as its hash is in. */
static cellar_link_trouble begin_blob(cellar_remote *remote, const cellar_link_header *header,
                                      const uint8_t *bytes, size_t size, size_t *used_bytes) {
    cellar_line *line = &remote->line;
    const size_t lead_bytes = sizeof(*header) + sizeof(line->blob);
    if (!cellar_link_header_is_sound(header) || line->blobs_left == 0) {
        return CELLAR_TROUBLE_GARBLED;
    }
    if (size >= lead_bytes) {
        memcpy(&line->blob, bytes + sizeof(*header), sizeof(line->blob));
        line->is_in_blob = true;
        line->blob_bytes = header->body_bytes - sizeof(line->blob);
        line->blob_done_bytes = 0;
        cellar_delivery_begin_blob(remote);
        *used_bytes = lead_bytes + continue_blob(remote, bytes + lead_bytes, size - lead_bytes);
    }
    return CELLAR_TROUBLE_NONE;
}

/* Leaves `used_bytes` alone if more have to come first. */
static cellar_link_trouble take_next(cellar_remote *remote, const uint8_t *bytes, size_t size,
                                     size_t *used_bytes) {
    if (remote->line.is_in_blob) {
        *used_bytes = continue_blob(remote, bytes, size);
        return CELLAR_TROUBLE_NONE;
    }
    cellar_link_header header;
    if (size < sizeof(header)) {
        return CELLAR_TROUBLE_NONE;
    }
    memcpy(&header, bytes, sizeof(header));
    if (header.kind == CELLAR_LINK_BLOB) {
        return begin_blob(remote, &header, bytes, size, used_bytes);
    }

    cellar_link_message message;
    const cellar_format_status status = cellar_link_read(bytes, size, &message, used_bytes);
    if (status == CELLAR_FORMAT_OK) {
        return take_message(remote, &message);
    }
    return status == CELLAR_FORMAT_TRUNCATED ? CELLAR_TROUBLE_NONE : CELLAR_TROUBLE_GARBLED;
}

cellar_link_trouble cellar_intake_digest(cellar_remote *remote) {
    cellar_line *line = &remote->line;
    cellar_link_trouble trouble = CELLAR_TROUBLE_NONE;
    size_t offset = 0;
    while (trouble == CELLAR_TROUBLE_NONE && offset < line->in_bytes) {
        size_t used_bytes = 0;
        trouble = take_next(remote, remote->in + offset, line->in_bytes - offset, &used_bytes);
        if (used_bytes == 0) {
            break;
        }
        offset += used_bytes;
    }
    line->in_bytes -= offset;
    memmove(remote->in, remote->in + offset, line->in_bytes);
    return trouble;
}
