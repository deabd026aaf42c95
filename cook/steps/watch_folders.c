#include "cook/steps/watch_folders.h"

#include "cook/world/pattern.h"

#include <errno.h>
#include <limits.h>
#include <string.h>
#include <sys/inotify.h>
#include <sys/stat.h>
#include <unistd.h>

enum {
    MAX_LINKS = 40, /* In one path, as in the kernel. */
    EVENT_BUFFER_BYTES = 16 << 10,

    /* Folders on the way, such as /tmp, are busy with writes that are of no interest. */
    ENTRY_EVENTS = IN_CREATE | IN_DELETE | IN_MOVE | IN_ATTRIB,
    CONTENT_EVENTS = ENTRY_EVENTS | IN_MODIFY | IN_CLOSE_WRITE,
};

/* What is followed in one folder. */
typedef struct interest {
    char *path;
    uint32_t events;
    GHashTable *names;      /* Folded. */
    GHashTable *last_parts; /* Of the patterns that reach it. */
} interest;

struct cellar_watch_folders {
    int fd;
    const char *limit;
    GHashTable *interests; /* By the kernel's descriptor. */
    GHashTable *dropped;   /* The interests from before begin(), until end(). */
    GHashTable *by_path;   /* Borrows from `interests`. */
    GHashTable *resolved;  /* From a folder's path to where it leads, or to "". */
    GHashTable *writers;   /* "DESCRIPTOR/NAME" */
};

static GHashTable *new_text_set(void) {
    return g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
}

static void free_interest(gpointer data) {
    interest *self = data;
    g_hash_table_unref(self->last_parts);
    g_hash_table_unref(self->names);
    g_free(self->path);
    g_free(self);
}

static GHashTable *new_interests(void) {
    return g_hash_table_new_full(NULL, NULL, NULL, free_interest);
}

cellar_watch_folders *cellar_watch_folders_new(void) {
    cellar_watch_folders *folders = g_new0(cellar_watch_folders, 1);
    folders->fd = inotify_init1(IN_NONBLOCK | IN_CLOEXEC);
    folders->interests = new_interests();
    folders->by_path = new_text_set();
    folders->resolved = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
    folders->writers = new_text_set();
    return folders;
}

void cellar_watch_folders_free(cellar_watch_folders *folders) {
    if (folders->fd >= 0) {
        close(folders->fd);
    }
    g_hash_table_unref(folders->writers);
    g_hash_table_unref(folders->resolved);
    g_hash_table_unref(folders->by_path);
    g_hash_table_unref(folders->interests);
    g_free(folders);
}

int cellar_watch_folders_fd(const cellar_watch_folders *folders) {
    return folders->fd;
}

void cellar_watch_folders_begin(cellar_watch_folders *folders) {
    folders->limit = NULL;
    folders->dropped = folders->interests;
    folders->interests = new_interests();
    g_hash_table_remove_all(folders->by_path);
    g_hash_table_remove_all(folders->resolved);
}

static void stop_unless_kept(gpointer descriptor, G_GNUC_UNUSED gpointer value, gpointer data) {
    const cellar_watch_folders *folders = data;
    if (!g_hash_table_contains(folders->interests, descriptor)) {
        inotify_rm_watch(folders->fd, GPOINTER_TO_INT(descriptor));
    }
}

void cellar_watch_folders_end(cellar_watch_folders *folders) {
    g_hash_table_foreach(folders->dropped, stop_unless_kept, folders);
    g_clear_pointer(&folders->dropped, g_hash_table_unref);
}

/* NULL if the folder cannot be watched. */
static interest *watch_folder(cellar_watch_folders *folders, const char *path, uint32_t events) {
    interest *self = g_hash_table_lookup(folders->by_path, path);
    if (folders->fd < 0 || (self != NULL && (self->events & events) == events)) {
        return self;
    }

    const uint32_t flags = IN_ONLYDIR | IN_MASK_ADD | IN_EXCL_UNLINK;
    const int descriptor = inotify_add_watch(folders->fd, path, events | flags);
    if (descriptor < 0) {
        if (errno == ENOSPC || errno == ENOMEM) {
            folders->limit = "fs.inotify.max_user_watches";
        }
        return NULL;
    }

    self = g_hash_table_lookup(folders->interests, GINT_TO_POINTER(descriptor));
    if (self == NULL) {
        self = g_new0(interest, 1);
        self->path = g_strdup(path);
        self->names = new_text_set();
        self->last_parts = new_text_set();
        g_hash_table_insert(folders->interests, GINT_TO_POINTER(descriptor), self);
    }
    self->events |= events;
    g_hash_table_insert(folders->by_path, g_strdup(path), self);
    return self;
}

static char *follow(cellar_watch_folders *folders, const char *path, uint32_t events, int links);

static const char *follow_folder(cellar_watch_folders *folders, const char *path, int links) {
    char *real = g_hash_table_lookup(folders->resolved, path);
    if (real == NULL) {
        g_autofree char *found = follow(folders, path, ENTRY_EVENTS, links);
        /* Through a circle of links, the call above may have given the answer already. */
        real = g_hash_table_lookup(folders->resolved, path);
        if (real == NULL) {
            real = g_strdup(found != NULL ? found : "");
            g_hash_table_insert(folders->resolved, g_strdup(path), real);
        }
    }
    return real[0] != '\0' ? real : NULL;
}

/* Walks the path as the kernel does, watching each folder before it looks into it. Returns where
 * the path leads, which may not exist, or NULL if the way ends earlier. */
static char *follow(cellar_watch_folders *folders, const char *path, uint32_t events, int links) {
    g_autofree char *name = g_path_get_basename(path);
    if (strcmp(name, "/") == 0) {
        return g_steal_pointer(&name);
    }
    g_autofree char *parent_path = g_path_get_dirname(path);
    const char *parent = follow_folder(folders, parent_path, links);
    if (parent == NULL) {
        return NULL;
    }

    interest *holder = watch_folder(folders, parent, events);
    if (holder != NULL) {
        g_hash_table_add(holder->names, cellar_pattern_fold(name));
    }
    g_autofree char *entry = g_canonicalize_filename(name, parent);
    g_autofree char *target = g_file_read_link(entry, NULL);
    if (target == NULL) {
        return g_steal_pointer(&entry);
    }
    g_autofree char *next = g_build_filename(target[0] == '/' ? "/" : parent, target, NULL);
    return links < MAX_LINKS ? follow(folders, next, events, links + 1) : NULL;
}

void cellar_watch_folders_follow_path(cellar_watch_folders *folders, const char *path) {
    /* The name may come from a damaged model, and each of its parts costs a level of recursion. */
    if (strlen(path) < PATH_MAX) {
        g_free(follow(folders, path, CONTENT_EVENTS, 0));
    }
}

void cellar_watch_folders_follow_pattern(cellar_watch_folders *folders, const char *folder,
                                         const char *pattern) {
    const char *real = follow_folder(folders, folder, 0);
    interest *self = real != NULL ? watch_folder(folders, real, CONTENT_EVENTS) : NULL;
    if (self == NULL) {
        return;
    }
    g_hash_table_add(self->last_parts, g_path_get_basename(pattern));
}

static gboolean part_matches(gpointer part, G_GNUC_UNUSED gpointer value, gpointer name) {
    return cellar_pattern_part_matches(part, name);
}

static bool is_named(const interest *self, const char *name) {
    g_autofree char *folded = cellar_pattern_fold(name);
    return g_hash_table_contains(self->names, folded) ||
           g_hash_table_find(self->last_parts, part_matches, (gpointer)name) != NULL;
}

/* A pattern may pass through it. */
static bool is_new_way(const interest *self, const struct inotify_event *event) {
    if (g_hash_table_size(self->last_parts) == 0 || (event->mask & ENTRY_EVENTS) == 0) {
        return false;
    }
    g_autofree char *path = g_build_filename(self->path, event->name, NULL);
    return (event->mask & IN_ISDIR) != 0 || g_file_test(path, G_FILE_TEST_IS_SYMLINK);
}

static bool is_writing(const interest *self, const struct inotify_event *event) {
    if ((event->mask & IN_CREATE) == 0 || (self->events & IN_CLOSE_WRITE) == 0) {
        return (event->mask & IN_MODIFY) != 0;
    }
    /* Links are created too, and nobody ever closes those. */
    g_autofree char *path = g_build_filename(self->path, event->name, NULL);
    struct stat status;
    return lstat(path, &status) == 0 && S_ISREG(status.st_mode) && status.st_nlink == 1;
}

static bool take_event(cellar_watch_folders *folders, const struct inotify_event *event) {
    if ((event->mask & IN_Q_OVERFLOW) != 0) {
        return true;
    }
    const interest *self = g_hash_table_lookup(folders->interests, GINT_TO_POINTER(event->wd));
    if (event->len == 0) {
        return self != NULL;
    }

    g_autofree char *writer = g_strdup_printf("%d/%s", event->wd, event->name);
    if ((event->mask & (IN_CLOSE_WRITE | IN_DELETE | IN_MOVE)) != 0) {
        g_hash_table_remove(folders->writers, writer);
    }
    if (self == NULL) {
        return false;
    }
    if (!is_named(self, event->name)) {
        return is_new_way(self, event);
    }
    if (is_writing(self, event)) {
        g_hash_table_add(folders->writers, g_steal_pointer(&writer));
    }
    return true;
}

bool cellar_watch_folders_read(cellar_watch_folders *folders) {
    _Alignas(struct inotify_event) char buffer[EVENT_BUFFER_BYTES];
    const ssize_t size = read(folders->fd, buffer, sizeof(buffer));
    bool is_news = false;
    for (ssize_t offset = 0; offset < size;) {
        const struct inotify_event *event = (const void *)(buffer + offset);
        is_news = take_event(folders, event) || is_news;
        offset += (ssize_t)(sizeof(*event) + event->len);
    }
    return is_news;
}

bool cellar_watch_folders_has_writer(const cellar_watch_folders *folders) {
    return g_hash_table_size(folders->writers) > 0;
}

void cellar_watch_folders_forget_writers(cellar_watch_folders *folders) {
    g_hash_table_remove_all(folders->writers);
}

const char *cellar_watch_folders_limit(const cellar_watch_folders *folders) {
    return folders->fd < 0 ? "fs.inotify.max_user_instances" : folders->limit;
}
