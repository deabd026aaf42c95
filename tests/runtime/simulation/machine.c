#include "tests/runtime/simulation/machine.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* Fills freed memory, so that a use after it shows without a sanitizer too. */
enum { POISON = 0xdd };

typedef struct polled_read {
    const cellar_read *read;
    double begun_s;
    double length_s;
} polled_read;

static _Thread_local bool blocking_is_forbidden;

void machine_forbid_blocking(bool forbidden) {
    blocking_is_forbidden = forbidden;
}

void machine_start(machine *self, uint32_t seed) {
    dice_seed(&self->heap_chance, seed, DICE_HEAP);
    dice_seed(&self->disk_chance, seed, DICE_DISK);
    self->published = self->world;
    self->reads = g_array_new(FALSE, FALSE, sizeof(polled_read));
}

void machine_stop(machine *self) {
    g_assert_cmpint(self->heap_bytes, ==, 0);
    g_assert_cmpint(self->copied_bytes, ==, 0);
    g_assert_cmpuint(self->reads->len, ==, 0);
    g_array_unref(self->reads);
}

static bool is_healed(machine *self) {
    return atomic_load_explicit(&self->healed, memory_order_relaxed);
}

static bool strikes(machine *self, dice *chance, double share) {
    return !is_healed(self) && dice_chance(chance, share);
}

static double now_s(void *user) {
    return ((const machine *)user)->clock_s;
}

cellar_clock machine_clock(machine *self) {
    return CELLAR_STRUCT(cellar_clock, .user = self, .now_s = now_s);
}

static void *allocate(void *user, size_t bytes) {
    machine *self = user;
    if (strikes(self, &self->heap_chance, self->faults.failed_allocation_share)) {
        return NULL;
    }
    atomic_fetch_add_explicit(&self->allocation_count, 1, memory_order_relaxed);
    atomic_fetch_add_explicit(&self->heap_bytes, (int64_t)bytes, memory_order_relaxed);
    if (!self->threaded) {
        self->peak_bytes = MAX(self->peak_bytes, self->heap_bytes + self->copied_bytes);
    }
    return memset(g_malloc(MAX(bytes, 1)), POISON, bytes);
}

static void release(void *user, void *memory, size_t bytes) {
    machine *self = user;
    atomic_fetch_sub_explicit(&self->heap_bytes, (int64_t)bytes, memory_order_relaxed);
    g_free(memset(memory, POISON, bytes));
}

cellar_allocator machine_allocator(machine *self) {
    return CELLAR_STRUCT(cellar_allocator, .user = self, .allocate = allocate, .release = release);
}

static GBytes *find_file(const machine *self, const char *name) {
    const bool is_lost = g_strcmp0(name, self->faults.lost_pak) == 0;
    return is_lost ? NULL : g_hash_table_lookup(atomic_load(&self->published)->files, name);
}

static cellar_result measure_file(void *user, const char *name, uint64_t *byte_count) {
    g_assert_false(blocking_is_forbidden);
    GBytes *file = find_file(user, name);
    if (file == NULL) {
        return CELLAR_ERROR_NOT_FOUND;
    }
    *byte_count = g_bytes_get_size(file);
    return CELLAR_OK;
}

static cellar_result copy_bytes(machine *self, const cellar_read *read) {
    GBytes *file = find_file(self, read->file);
    if (file == NULL) {
        return CELLAR_ERROR_NOT_FOUND;
    }
    if (strikes(self, &self->disk_chance, self->faults.failed_read_share)) {
        return CELLAR_ERROR_IO;
    }

    const void *bytes = g_bytes_get_region(file, 1, read->offset, read->byte_count);
    g_assert_nonnull(bytes);
    uint8_t *destination = memcpy(read->destination, bytes, read->byte_count);
    if (strikes(self, &self->disk_chance, self->faults.corrupt_read_share)) {
        destination[dice_int(&self->disk_chance, 0, read->byte_count - 1)] ^= 1;
    }
    return CELLAR_OK;
}

static cellar_result read_file(void *user, const cellar_read *read) {
    machine *self = user;
    g_assert_false(blocking_is_forbidden);
    atomic_fetch_add_explicit(&self->read_count, 1, memory_order_relaxed);
    return copy_bytes(self, read);
}

static void begin_read(void *user, const cellar_read *read) {
    machine *self = user;
    g_assert_cmpuint(self->reads->len, <, self->window);
    atomic_fetch_add_explicit(&self->read_count, 1, memory_order_relaxed);

    polled_read begun = {.read = read, .begun_s = self->clock_s};
    if (strikes(self, &self->disk_chance, self->faults.stalled_read_share)) {
        begun.length_s = INFINITY;
    } else if (!is_healed(self)) {
        begun.length_s = dice_real(&self->disk_chance, 0, self->faults.max_read_s);
    }
    g_array_append_val(self->reads, begun);
}

static guint find_read(const machine *self, const cellar_read *read) {
    for (guint i = 0; i < self->reads->len; i++) {
        if (g_array_index(self->reads, polled_read, i).read == read) {
            return i;
        }
    }
    g_error("the runtime asked about a read that is not under way");
}

static void cancel_read(void *user, const cellar_read *read) {
    machine *self = user;
    g_array_remove_index_fast(self->reads, find_read(self, read));
}

static void poll_read(void *user, const cellar_read *read, cellar_read_status *status) {
    machine *self = user;
    const polled_read polled = g_array_index(self->reads, polled_read, find_read(self, read));
    const double elapsed_s = self->clock_s - polled.begun_s;
    if (elapsed_s < polled.length_s) {
        status->bytes_done = (uint64_t)((double)read->byte_count * elapsed_s / polled.length_s);
        return;
    }
    cancel_read(self, read);
    status->ended = true;
    status->result = copy_bytes(self, read);
    status->bytes_done = read->byte_count;
}

cellar_source machine_source(machine *self) {
    cellar_source source = CELLAR_STRUCT(cellar_source, .window = self->window, .user = self,
                                         .measure = measure_file, .read = read_file);
    if (self->polled) {
        source.begin = begin_read;
        source.poll = poll_read;
        source.cancel = cancel_read;
    }
    return source;
}
