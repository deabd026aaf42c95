#include "tests/runtime/simulation/outpost.h"

#include "formats/link.h"

#include <arpa/inet.h>
#include <netinet/tcp.h>
#include <pthread.h>
#include <stdatomic.h>
#include <sys/socket.h>
#include <unistd.h>

struct outpost {
    char *url;
    int listener;
    pthread_t thread;
    _Atomic(const archive *) published;
    atomic_bool must_hang_up;
};

typedef struct call {
    int socket;
    const archive *world; /* The one that the game has been told of. */
    uint64_t batch_count;
} call;

static void say(const call *self, cellar_link_message message) {
    g_autofree void *bytes = g_malloc(cellar_link_size(&message));
    cellar_link_write(&message, bytes);
    /* A game that has gone is noticed by the next read. */
    send(self->socket, bytes, cellar_link_size(&message), MSG_NOSIGNAL);
}

static const uint8_t *find_file(const archive *world, const char *name, gsize *size) {
    return g_bytes_get_data(g_hash_table_lookup(world->files, name), size);
}

static cellar_link_generation name_generation(const archive *world) {
    gsize size = 0;
    const uint8_t *file = find_file(world, CELLAR_MANIFEST_NAME, &size);
    return (cellar_link_generation){cellar_hash_bytes(file, size), size};
}

static void send_manifest(const call *self) {
    const cellar_link_generation generation = name_generation(self->world);
    const uint8_t *file = find_file(self->world, CELLAR_MANIFEST_NAME, NULL);
    for (uint64_t offset = 0; offset < generation.file_bytes; offset += CELLAR_LINK_CHUNK_BYTES) {
        const uint32_t size =
            (uint32_t)MIN(generation.file_bytes - offset, CELLAR_LINK_CHUNK_BYTES);
        say(self, (cellar_link_message){.kind = CELLAR_LINK_CHUNK,
                                        .record.chunk = {generation.hash, offset, size, 0},
                                        .tail = file + offset,
                                        .tail_bytes = size});
    }
}

static const cellar_blob_record *find_blob(const cellar_manifest *manifest, cellar_hash hash) {
    for (uint32_t i = 0; i < manifest->blob_count; i++) {
        if (cellar_hash_equal(manifest->blobs[i].hash, hash)) {
            return &manifest->blobs[i];
        }
    }
    return NULL;
}

static void send_blob(call *self, cellar_hash hash) {
    const cellar_manifest *manifest = &self->world->manifest;
    const cellar_blob_record *blob = find_blob(manifest, hash);
    if (blob == NULL) {
        say(self, (cellar_link_message){.kind = CELLAR_LINK_MISSING,
                                        .tail = (const uint8_t *)&hash,
                                        .tail_bytes = sizeof(hash)});
        return;
    }

    char name[CELLAR_PAK_NAME_BYTES];
    cellar_pak_name(&manifest->paks[blob->pak], name);
    self->batch_count++;
    say(self,
        (cellar_link_message){.kind = CELLAR_LINK_BATCH,
                              .record.batch = {.number = self->batch_count, .blob_count = 1}});
    say(self, (cellar_link_message){.kind = CELLAR_LINK_BLOB,
                                    .record.blob = hash,
                                    .tail = find_file(self->world, name, NULL) + blob->offset,
                                    .tail_bytes = blob->stored_bytes});
}

static bool receive(const call *self, void *bytes, size_t size) {
    return size == 0 || recv(self->socket, bytes, size, MSG_WAITALL) == (ssize_t)size;
}

/* Returns false once the game has gone. */
static bool answer(call *self) {
    struct {
        cellar_link_header header;
        uint8_t body[CELLAR_LINK_MAX_REQUEST_BYTES];
    } frame;
    if (!receive(self, &frame.header, sizeof(frame.header))) {
        return false;
    }
    g_assert_cmpuint(frame.header.body_bytes, <=, sizeof(frame.body));
    if (!receive(self, frame.body, frame.header.body_bytes)) {
        return false;
    }
    cellar_link_message message;
    size_t used_bytes = 0;
    g_assert_cmpint(cellar_link_read(&frame, sizeof(frame), &message, &used_bytes), ==,
                    CELLAR_FORMAT_OK);

    if (message.kind == CELLAR_LINK_HELLO) {
        say(self, (cellar_link_message){.kind = CELLAR_LINK_WELCOME, .record = message.record});
    } else if (message.kind == CELLAR_LINK_FETCH) {
        send_manifest(self);
    } else if (message.kind == CELLAR_LINK_WANT) {
        for (size_t i = 0; i < cellar_link_list_count(&message); i++) {
            send_blob(self, cellar_link_want_at(&message, i).hash);
        }
    }
    return true;
}

static void converse(outpost *self, int socket) {
    const int on = 1;
    setsockopt(socket, IPPROTO_TCP, TCP_NODELAY, &on, sizeof(on));
    call game = {.socket = socket};
    while (answer(&game) && !atomic_exchange(&self->must_hang_up, false)) {
        const archive *newest = self->published;
        if (game.world != newest) {
            game.world = newest;
            say(&game, (cellar_link_message){.kind = CELLAR_LINK_GENERATION,
                                             .record.generation = name_generation(newest)});
        }
    }
}

static void *run(void *user) {
    outpost *self = user;
    for (;;) {
        const int socket = accept(self->listener, NULL, NULL);
        if (socket < 0) {
            return NULL;
        }
        converse(self, socket);
        close(socket);
    }
}

outpost *outpost_start(const archive *world) {
    outpost *self = g_new0(outpost, 1);
    self->published = world;
    self->listener = socket(AF_INET, SOCK_STREAM, 0);
    struct sockaddr_in address = {.sin_family = AF_INET, .sin_addr = {htonl(INADDR_LOOPBACK)}};
    socklen_t size = sizeof(address);
    g_assert_no_errno(bind(self->listener, (struct sockaddr *)&address, size));
    g_assert_no_errno(listen(self->listener, 1));
    g_assert_no_errno(getsockname(self->listener, (struct sockaddr *)&address, &size));
    self->url = g_strdup_printf("cellar://127.0.0.1:%u", ntohs(address.sin_port));
    g_assert_cmpint(pthread_create(&self->thread, NULL, run, self), ==, 0);
    return self;
}

void outpost_stop(outpost *self) {
    shutdown(self->listener, SHUT_RDWR);
    pthread_join(self->thread, NULL);
    close(self->listener);
    g_free(self->url);
    g_free(self);
}

const char *outpost_url(const outpost *self) {
    return self->url;
}

void outpost_publish(outpost *self, const archive *world) {
    self->published = world;
}

void outpost_hang_up(outpost *self) {
    self->must_hang_up = true;
}
