/* The game's reader of a server's bytes, which takes them in pieces of any size, with no socket. */
#include "runtime/base/memory.h"
#include "runtime/link/state.h"
#include "tests/support/support.h"

#include <string.h>

enum { MANIFEST, SMALL_BLOB, BIG_BLOB, FILE_COUNT, DAMAGED_COUNT = 4000 };

static const size_t FILE_BYTES[FILE_COUNT] = {300, 7, 90};

/* What a server says to a game that has asked for each of the files. */
typedef struct speech {
    uint8_t *files[FILE_COUNT];
    cellar_hash hashes[FILE_COUNT];
    GByteArray *bytes;
} speech;

static void clear_speech(speech *self) {
    for (int i = 0; i < FILE_COUNT; i++) {
        g_free(self->files[i]);
    }
    g_byte_array_unref(self->bytes);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(speech, clear_speech)

static void say(speech *self, cellar_link_message message) {
    const guint start = self->bytes->len;
    g_byte_array_set_size(self->bytes, start + (guint)cellar_link_size(&message));
    cellar_link_write(&message, self->bytes->data + start);
}

static cellar_link_generation name_manifest(const speech *self) {
    return (cellar_link_generation){self->hashes[MANIFEST], FILE_BYTES[MANIFEST]};
}

static void say_manifest(speech *self) {
    const size_t size = FILE_BYTES[MANIFEST];
    g_autofree uint8_t *packed = g_malloc(size);
    say(self, (cellar_link_message){
                  .kind = CELLAR_LINK_CHUNK,
                  .record.chunk = {.hash = self->hashes[MANIFEST], .plain_bytes = (uint32_t)size},
                  .tail = packed,
                  .tail_bytes = cellar_link_pack_chunk(self->files[MANIFEST], size, packed)});
}

static speech write_speech(void) {
    speech self = {.bytes = g_byte_array_new()};
    for (int i = 0; i < FILE_COUNT; i++) {
        self.files[i] = g_malloc(FILE_BYTES[i]);
        for (size_t j = 0; j < FILE_BYTES[i]; j++) {
            self.files[i][j] = (uint8_t)(j % 11);
        }
        self.hashes[i] = cellar_hash_bytes(self.files[i], FILE_BYTES[i]);
    }

    say(&self, (cellar_link_message){
                   .kind = CELLAR_LINK_WELCOME,
                   .record.hello = {.magic = CELLAR_LINK_MAGIC, .version = CELLAR_LINK_VERSION}});
    say(&self, (cellar_link_message){.kind = CELLAR_LINK_GENERATION,
                                     .record.generation = name_manifest(&self)});
    say_manifest(&self);
    static const cellar_hash UNKNOWN = {1, 2};
    say(&self, (cellar_link_message){.kind = CELLAR_LINK_MISSING,
                                     .tail = (const uint8_t *)&UNKNOWN,
                                     .tail_bytes = sizeof(UNKNOWN)});
    say(&self, (cellar_link_message){.kind = CELLAR_LINK_BATCH,
                                     .record.batch = {.number = 1, .blob_count = 2}});
    for (int i = SMALL_BLOB; i < FILE_COUNT; i++) {
        say(&self, (cellar_link_message){.kind = CELLAR_LINK_BLOB,
                                         .record.blob = self.hashes[i],
                                         .tail = self.files[i],
                                         .tail_bytes = FILE_BYTES[i]});
    }
    return self;
}

static void pour(cellar_remote *remote, const uint8_t *bytes, size_t size) {
    cellar_link_trouble trouble = CELLAR_TROUBLE_NONE;
    cellar_os_lock(remote->monitor);
    for (size_t done = 0; done < size && trouble == CELLAR_TROUBLE_NONE;) {
        const size_t most_bytes = (size_t)g_test_rand_int_range(1, 100);
        const size_t piece_bytes = MIN(most_bytes, size - done);
        memcpy(remote->in + remote->line.in_bytes, bytes + done, piece_bytes);
        remote->line.in_bytes += piece_bytes;
        done += piece_bytes;
        trouble = cellar_intake_digest(remote);
    }
    cellar_os_unlock(remote->monitor);
}

/* Returns how many of the files were delivered, and asserts that those are right. Each goes to an
 * allocation of its exact size. */
static int hear(const speech *truth, const uint8_t *bytes) {
    const cellar_allocator allocator = cellar_allocator_choose(NULL);
    g_autofree cellar_remote *remote = g_new0(cellar_remote, 1);
    remote->monitor = cellar_os_monitor_open(&allocator);
    uint8_t *copies[FILE_COUNT];
    for (int i = 0; i < FILE_COUNT; i++) {
        copies[i] = g_malloc0(FILE_BYTES[i]);
    }
    remote->manifest = (cellar_manifest_order){.stage = CELLAR_ORDER_ASKED,
                                               .generation = name_manifest(truth),
                                               .destination = copies[MANIFEST]};
    for (int i = SMALL_BLOB; i < FILE_COUNT; i++) {
        remote->orders.items[i] = (cellar_order){.want.hash = truth->hashes[i],
                                                 .destination = copies[i],
                                                 .size = FILE_BYTES[i],
                                                 .stage = CELLAR_ORDER_ASKED};
    }
    pour(remote, bytes, truth->bytes->len);

    int count = 0;
    for (int i = 0; i < FILE_COUNT; i++) {
        const cellar_order *order = &remote->orders.items[i];
        const cellar_order_stage stage = i == MANIFEST ? remote->manifest.stage : order->stage;
        const cellar_result result = i == MANIFEST ? remote->manifest.result : order->result;
        if (stage == CELLAR_ORDER_ENDED && result == CELLAR_OK) {
            g_assert_cmpmem(copies[i], FILE_BYTES[i], truth->files[i], FILE_BYTES[i]);
            count++;
        }
        g_free(copies[i]);
    }
    cellar_os_monitor_close(remote->monitor, &allocator);
    return count;
}

static void test_all_arrives_however_it_is_cut(void) {
    g_auto(speech) truth = write_speech();
    for (int i = 0; i < 200; i++) {
        g_assert_cmpint(hear(&truth, truth.bytes->data), ==, FILE_COUNT);
    }
}

static void test_damage_delivers_the_truth_or_nothing(void) {
    g_auto(speech) truth = write_speech();
    const gint32 size = (gint32)truth.bytes->len;
    int noticed_count = 0;
    for (int i = 0; i < DAMAGED_COUNT; i++) {
        g_autofree uint8_t *bytes = g_memdup2(truth.bytes->data, truth.bytes->len);
        for (int flips = g_test_rand_int_range(1, 4); flips > 0; flips--) {
            bytes[g_test_rand_int_range(0, size)] ^= (uint8_t)(1U << g_test_rand_int_range(0, 8));
        }
        noticed_count += hear(&truth, bytes) < FILE_COUNT;
    }
    g_assert_cmpint(noticed_count, >, DAMAGED_COUNT / 2);
}

int main(int argc, char **argv) {
    test_init(&argc, &argv);
    g_test_add_func("/intake/pieces", test_all_arrives_however_it_is_cut);
    g_test_add_func("/intake/damage", test_damage_delivers_the_truth_or_nothing);
    return g_test_run();
}
