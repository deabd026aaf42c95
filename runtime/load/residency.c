#include "runtime/load/residency.h"

#include "runtime/host/shapes.h"

#include <assert.h>
#include <math.h>

/* A passing fault is made good within a few frames, and a lasting one costs little. */
static const double FIRST_BACK_OFF_S = 0.02;
static const double MAX_BACK_OFF_S = 2;

static void list_append(cellar_resource_list *list, cellar_resource *resource) {
    resource->older = list->newest;
    resource->newer = NULL;
    *(list->newest != NULL ? &list->newest->newer : &list->oldest) = resource;
    list->newest = resource;
    list->count++;
}

static void list_remove(cellar_resource_list *list, cellar_resource *resource) {
    *(resource->older != NULL ? &resource->older->newer : &list->oldest) = resource->newer;
    *(resource->newer != NULL ? &resource->newer->older : &list->newest) = resource->older;
    list->count--;
}

bool cellar_residency_has_room(const cellar_residency *residency, uint64_t bytes) {
    return residency->charged_bytes + bytes <= residency->budget_bytes;
}

void cellar_residency_charge(cellar_residency *residency, cellar_account account, uint64_t bytes) {
    residency->accounts[account] += bytes;
    residency->charged_bytes += bytes;
    if (residency->charged_bytes > residency->peak_bytes) {
        residency->peak_bytes = residency->charged_bytes;
    }
}

void cellar_residency_refund(cellar_residency *residency, cellar_account account, uint64_t bytes) {
    assert(residency->accounts[account] >= bytes);
    residency->accounts[account] -= bytes;
    residency->charged_bytes -= bytes;
}

bool cellar_residency_is_crowded(const cellar_residency *residency) {
    const uint64_t staying_bytes = residency->charged_bytes - residency->leaving_bytes -
                                   residency->accounts[CELLAR_ACCOUNT_BUFFERS];
    return staying_bytes + residency->promised_bytes + residency->buffer_bytes >
           residency->budget_bytes;
}

static bool is_cached(const cellar_resource *resource) {
    return resource->pins == 0 && (resource->state == CELLAR_RESOURCE_DECODED ||
                                   resource->state == CELLAR_RESOURCE_RESIDENT);
}

bool cellar_resource_is_for_play(const cellar_resource *resource) {
    switch (resource->blob->kind) {
    case CELLAR_BLOB_PLAY:
    case CELLAR_BLOB_GROUND:
    case CELLAR_BLOB_DATA:
    case CELLAR_BLOB_COLLISION:
    case CELLAR_BLOB_COLLIDERS:
        return true;
    default:
        return false;
    }
}

static cellar_account account_of(const cellar_resource *resource) {
    if (resource->state < CELLAR_RESOURCE_RESIDENT && !is_cached(resource)) {
        return CELLAR_ACCOUNT_ARRIVING;
    }
    if (cellar_resource_is_for_play(resource)) {
        return CELLAR_ACCOUNT_DATA;
    }
    if (cellar_blob_kind_is_splats(resource->blob->kind)) {
        return CELLAR_ACCOUNT_SPLATS;
    }
    return resource->blob->kind == CELLAR_BLOB_MIPS ? CELLAR_ACCOUNT_TEXTURES
                                                    : CELLAR_ACCOUNT_MESHES;
}

static cellar_resource_list *list_of(cellar_residency *residency, const cellar_resource *resource) {
    switch (resource->state) {
    case CELLAR_RESOURCE_DECODED:
        return resource->pins == 0 ? &residency->spare : &residency->decoded;
    case CELLAR_RESOURCE_UPLOADING:
    case CELLAR_RESOURCE_RELEASING:
        return &residency->with_host;
    case CELLAR_RESOURCE_RESIDENT:
        return resource->pins == 0 ? &residency->cached : NULL;
    default:
        return NULL;
    }
}

static void adjust(uint64_t *total, uint64_t bytes, bool adding) {
    *total = adding ? *total + bytes : *total - bytes;
}

uint64_t cellar_resource_cost(const cellar_resource *resource) {
    const uint64_t host_bytes = resource->state == CELLAR_RESOURCE_RESIDENT
                                    ? resource->content->shape_bytes
                                    : cellar_shape_allowed_bytes(resource->origin, resource->blob);
    return cellar_content_cost(resource->blob) + host_bytes;
}

/* Enters a resource in the books as it stands, or takes it out. Every change of state, and of
 * being wanted, lies between the two, so the books cannot drift. */
static void book(cellar_residency *residency, cellar_resource *resource, bool adding) {
    const uint64_t bytes = cellar_resource_cost(resource);
    const cellar_resource_state state = resource->state;
    const bool is_wanted = resource->pins > 0;

    cellar_resource_list *list = list_of(residency, resource);
    if (list != NULL) {
        (adding ? list_append : list_remove)(list, resource);
    }
    if (state != CELLAR_RESOURCE_ABSENT) {
        (adding ? cellar_residency_charge : cellar_residency_refund)(residency,
                                                                     account_of(resource), bytes);
    }
    if (is_wanted && (state == CELLAR_RESOURCE_ABSENT || state == CELLAR_RESOURCE_RELEASING)) {
        adjust(&residency->promised_bytes, bytes, adding);
    }
    if (state == CELLAR_RESOURCE_RELEASING) {
        adjust(&residency->leaving_bytes, bytes, adding);
    }
    if (state == CELLAR_RESOURCE_RESIDENT) {
        adjust(&residency->shape_bytes, resource->content->shape_bytes, adding);
    }
    if (is_cached(resource)) {
        adjust(&residency->cached_bytes, bytes, adding);
    }
    if (is_wanted && state != CELLAR_RESOURCE_RESIDENT) {
        residency->missing_count += adding ? 1 : -1;
    }
}

static void set_pins(cellar_residency *residency, cellar_resource *resource, uint32_t pins) {
    if (pins > 0 && resource->pins > 0) {
        resource->pins = pins;
        return;
    }
    book(residency, resource, false);
    resource->pins = pins;
    book(residency, resource, true);
}

void cellar_resource_pin(cellar_residency *residency, cellar_resource *resource) {
    set_pins(residency, resource, resource->pins + 1);
}

void cellar_resource_unpin(cellar_residency *residency, cellar_resource *resource) {
    assert(resource->pins > 0);
    set_pins(residency, resource, resource->pins - 1);
}

void cellar_resource_move(cellar_residency *residency, cellar_resource *resource,
                          cellar_resource_state state) {
    const bool was_with_host = resource->state >= CELLAR_RESOURCE_UPLOADING;
    const bool is_with_host = state >= CELLAR_RESOURCE_UPLOADING;
    book(residency, resource, false);
    resource->state = (uint8_t)state;
    book(residency, resource, true);

    if (resource->previous != NULL && was_with_host != is_with_host) {
        (is_with_host ? cellar_resource_pin : cellar_resource_unpin)(residency, resource->previous);
    }
    if (state == CELLAR_RESOURCE_RESIDENT) {
        resource->failures = 0;
    } else if (state == CELLAR_RESOURCE_ABSENT) {
        cellar_shape_discard(resource->origin, resource->content);
        cellar_content_free(resource->content, residency->allocator);
        resource->content = NULL;
    }
}

void cellar_resource_fail(cellar_residency *residency, cellar_resource *resource, double now_s) {
    cellar_resource_move(residency, resource, CELLAR_RESOURCE_ABSENT);
    resource->tried_s = now_s;
    if (resource->failures < UINT8_MAX) {
        resource->failures++;
    }
}

bool cellar_resource_may_load(const cellar_resource *resource, double now_s) {
    if (resource->state != CELLAR_RESOURCE_ABSENT || resource->failures == 0) {
        return resource->state == CELLAR_RESOURCE_ABSENT;
    }
    const double wait_s = fmin(ldexp(FIRST_BACK_OFF_S, resource->failures - 1), MAX_BACK_OFF_S);
    return now_s >= resource->tried_s + wait_s;
}

cellar_resource *cellar_resource_chain_start(cellar_resource *resource) {
    while (resource->previous != NULL) {
        resource = resource->previous;
    }
    return resource;
}
