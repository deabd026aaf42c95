#include "cook/import/request.h"

#include <errno.h>
#include <glib.h>
#include <string.h>
#include <sys/socket.h>

typedef struct envelope {
    struct msghdr message;
    struct iovec parts[2];
    uint32_t thread_count;
    _Alignas(struct cmsghdr) char control[CMSG_SPACE(sizeof(int))];
} envelope;

static void open_envelope(envelope *self, const char *text, size_t size) {
    *self = (envelope){.parts = {{&self->thread_count, sizeof(uint32_t)}, {(void *)text, size}}};
    self->message = (struct msghdr){.msg_iov = self->parts,
                                    .msg_iovlen = G_N_ELEMENTS(self->parts),
                                    .msg_control = self->control,
                                    .msg_controllen = sizeof(self->control)};
}

bool cellar_import_request_send(int socket_fd, const char *path, int store_fd,
                                uint32_t thread_count) {
    envelope sent;
    open_envelope(&sent, path, strlen(path) + 1);
    sent.thread_count = thread_count;
    struct cmsghdr *rights = CMSG_FIRSTHDR(&sent.message);
    rights->cmsg_level = SOL_SOCKET;
    rights->cmsg_type = SCM_RIGHTS;
    rights->cmsg_len = CMSG_LEN(sizeof(store_fd));
    memcpy(CMSG_DATA(rights), &store_fd, sizeof(store_fd));

    while (sendmsg(socket_fd, &sent.message, MSG_NOSIGNAL) < 0) {
        if (errno != EINTR) {
            return false;
        }
    }
    return true;
}

char *cellar_import_request_receive(int socket_fd, int *store_fd, uint32_t *thread_count) {
    const ssize_t size = recv(socket_fd, NULL, 0, MSG_PEEK | MSG_TRUNC);
    if (size <= 0) {
        return NULL;
    }

    g_autofree char *path = g_malloc0((size_t)size + 1);
    envelope received;
    open_envelope(&received, path, (size_t)size);
    const bool is_whole = recvmsg(socket_fd, &received.message, 0) == size;
    const struct cmsghdr *rights = is_whole ? CMSG_FIRSTHDR(&received.message) : NULL;
    if (rights == NULL || rights->cmsg_type != SCM_RIGHTS) {
        return NULL;
    }
    memcpy(store_fd, CMSG_DATA(rights), sizeof(*store_fd));
    *thread_count = received.thread_count;
    return g_steal_pointer(&path);
}
