#include "cook/export/tiles/tile_folder.h"

#include "cook/steps/io.h"
#include "cook/world/report.h"

#include <errno.h>
#include <fcntl.h>
#include <jansson.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

static const char ASIDE_PREFIX[] = ".unfinished-";

static const char *const SUFFIXES[CELLAR_TILE_FILE_COUNT] = {
    [CELLAR_TILE_FILE_CONTENT] = ".glb",
    [CELLAR_TILE_FILE_BUFFER] = ".bin",
    [CELLAR_TILE_FILE_IMAGE] = ".png",
    [CELLAR_TILE_FILE_TILESET] = ".json",
};

struct cellar_tile_folder {
    char *tileset_path;
    char *path;
    char *uri_prefix;
    int fd; /* Holds the lock. */
    bool is_published;

    GMutex lock;
    GHashTable *names; /* Of this export's files. */
    GPtrArray *added;  /* Those that were not there before. */
    uint64_t bytes;
};

/* A slip such as `-o world.json` must not cost the user a world. */
static bool check_replaceable(const char *path, GError **error) {
    struct stat status;
    if (stat(path, &status) != 0 || (S_ISREG(status.st_mode) && status.st_size == 0)) {
        return true;
    }
    json_t *earlier = S_ISREG(status.st_mode) ? json_load_file(path, 0, NULL) : NULL;
    const bool is_tileset = json_is_object(json_object_get(earlier, "root")) &&
                            json_is_object(json_object_get(earlier, "asset"));
    json_decref(earlier);
    if (!is_tileset) {
        g_set_error(error, CELLAR_COOK_ERROR, CELLAR_COOK_ERROR_BAD_INPUT,
                    "%s: it is there already, and is no tileset; remove it, or choose another name",
                    path);
    }
    return is_tileset;
}

cellar_tile_folder *cellar_tile_folder_open(const char *path, GError **error) {
    if (!check_replaceable(path, error)) {
        return NULL;
    }
    const int stem_bytes = (int)(strlen(path) - strlen(SUFFIXES[CELLAR_TILE_FILE_TILESET]));
    g_autofree char *inner = g_strdup_printf("%.*s.tiles", stem_bytes, path);
    const int fd = g_mkdir_with_parents(inner, 0777) == 0
                       ? open(inner, O_RDONLY | O_DIRECTORY | O_CLOEXEC)
                       : -1;
    if (fd < 0) {
        cellar_io_set_error(error, inner, "used as the tiles' folder", errno);
        return NULL;
    }
    /* A file system without locks still gets its tiles. */
    while (flock(fd, LOCK_EX) != 0 && errno == EINTR) {
    }

    g_autofree char *name = g_path_get_basename(inner);
    g_autofree char *escaped = g_uri_escape_string(name, NULL, FALSE);
    cellar_tile_folder *folder = g_new0(cellar_tile_folder, 1);
    folder->tileset_path = g_strdup(path);
    folder->path = g_steal_pointer(&inner);
    folder->uri_prefix = g_strconcat(escaped, "/", NULL);
    folder->fd = fd;
    g_mutex_init(&folder->lock);
    folder->names = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    folder->added = g_ptr_array_new_with_free_func(g_free);
    return folder;
}

void cellar_tile_folder_close(cellar_tile_folder *folder) {
    for (guint i = 0; !folder->is_published && i < folder->added->len; i++) {
        unlinkat(folder->fd, folder->added->pdata[i], 0);
    }
    /* Only an empty folder goes. */
    rmdir(folder->path);
    close(folder->fd);
    g_ptr_array_unref(folder->added);
    g_hash_table_unref(folder->names);
    g_mutex_clear(&folder->lock);
    g_free(folder->uri_prefix);
    g_free(folder->path);
    g_free(folder->tileset_path);
    g_free(folder);
}

/* There is no fsync: the next export compares each file, and mends what a power cut has left. */
static bool write_file(const char *aside, const char *path, GBytes *bytes, GError **error) {
    size_t size = 0;
    const void *data = g_bytes_get_data(bytes, &size);
    unlink(aside);
    const int fd = open(aside, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
    int cause = fd >= 0 && cellar_io_write_at(fd, data, size, 0) ? 0 : errno;
    if (fd >= 0 && close(fd) != 0 && cause == 0) {
        cause = errno;
    }
    if (cause == 0 && rename(aside, path) != 0) {
        cause = errno;
    }
    if (cause != 0) {
        unlink(aside);
        cellar_io_set_error(error, path, "written", cause);
    }
    return cause == 0;
}

/* False if this export has the file already. */
static bool claim(cellar_tile_folder *folder, const char *name, size_t size) {
    const bool is_there = faccessat(folder->fd, name, F_OK, 0) == 0;
    g_mutex_lock(&folder->lock);
    const bool is_first = g_hash_table_add(folder->names, g_strdup(name));
    if (is_first) {
        folder->bytes += size;
    }
    if (is_first && !is_there) {
        g_ptr_array_add(folder->added, g_strdup(name));
    }
    g_mutex_unlock(&folder->lock);
    return is_first;
}

/* An unchanged file is left alone, so that its time stays for tools that copy only what is new. */
static bool store(const cellar_tile_folder *folder, const char *name, GBytes *bytes,
                  GError **error) {
    g_autofree char *path = g_build_filename(folder->path, name, NULL);
    g_autoptr(GBytes) earlier = cellar_io_read_file(path, name, g_bytes_get_size(bytes), NULL);
    if (earlier != NULL && g_bytes_equal(earlier, bytes)) {
        return true;
    }
    g_autofree char *aside = g_strconcat(folder->path, "/", ASIDE_PREFIX, name, NULL);
    return write_file(aside, path, bytes, error);
}

char *cellar_tile_folder_add(cellar_tile_folder *folder, cellar_tile_file kind, GBytes *bytes,
                             GError **error) {
    size_t size = 0;
    const void *data = g_bytes_get_data(bytes, &size);
    char hash[CELLAR_HASH_TEXT_BYTES];
    cellar_hash_format(cellar_hash_bytes(data, size), hash);
    g_autofree char *name = g_strconcat(hash, SUFFIXES[kind], NULL);
    if (claim(folder, name, size) && !store(folder, name, bytes, error)) {
        return NULL;
    }
    return g_steal_pointer(&name);
}

const char *cellar_tile_folder_prefix(const cellar_tile_folder *folder) {
    return folder->uri_prefix;
}

static bool is_ours(const char *name) {
    for (int kind = 0; kind < CELLAR_TILE_FILE_COUNT; kind++) {
        if (cellar_hash_names_file(name, SUFFIXES[kind])) {
            return true;
        }
    }
    return g_str_has_prefix(name, ASIDE_PREFIX);
}

static void remove_stale_files(const cellar_tile_folder *folder) {
    g_autoptr(GDir) listing = g_dir_open(folder->path, 0, NULL);
    const char *name = listing != NULL ? g_dir_read_name(listing) : NULL;
    for (; name != NULL; name = g_dir_read_name(listing)) {
        if (is_ours(name) && !g_hash_table_contains(folder->names, name)) {
            unlinkat(folder->fd, name, 0);
        }
    }
}

bool cellar_tile_folder_publish(cellar_tile_folder *folder, GBytes *tileset, GError **error) {
    size_t size = 0;
    const char *text = g_bytes_get_data(tileset, &size);
    if (!g_file_set_contents(folder->tileset_path, text, (gssize)size, error)) {
        g_prefix_error(error, "%s: ", folder->tileset_path);
        return false;
    }
    folder->is_published = true;
    folder->bytes += size;
    remove_stale_files(folder);
    return true;
}

uint64_t cellar_tile_folder_bytes(const cellar_tile_folder *folder) {
    return folder->bytes;
}
