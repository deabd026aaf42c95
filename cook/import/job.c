#include "cook/import/job.h"

#include "cook/import/import_limits.h"
#include "cook/import/paths.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

/* Of a path from another machine, at most this many final parts can mean something here. */
enum { MAX_KEPT_PARTS = 5 };

static const char *const TEXTURE_FOLDERS[] = {"textures", "maps", "images", "../textures"};

cellar_import_job *cellar_import_job_new(const char *path, int store_fd, cellar_journal_sink *sink,
                                         void *user) {
    cellar_import_job *job = g_new0(cellar_import_job, 1);
    job->given_path = path;
    job->path = cellar_import_path_resolve(NULL, path);
    job->folder = g_path_get_dirname(job->path);
    job->search_folders = g_ptr_array_new_with_free_func(g_free);
    g_ptr_array_add(job->search_folders, g_strdup(job->folder));
    job->store = cellar_import_store_new(store_fd);
    job->warnings = g_ptr_array_new_with_free_func(g_free);
    job->sink = sink;
    job->sink_user = user;
    job->reported = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    job->contents =
        g_hash_table_new_full(g_str_hash, g_str_equal, g_free, (GDestroyNotify)g_bytes_unref);
    job->listings = cellar_import_path_listings_new();
    return job;
}

void cellar_import_job_free(cellar_import_job *job) {
    g_hash_table_unref(job->listings);
    g_hash_table_unref(job->contents);
    g_hash_table_unref(job->reported);
    g_clear_error(&job->error);
    g_ptr_array_unref(job->warnings);
    cellar_import_store_free(job->store);
    g_ptr_array_unref(job->search_folders);
    g_free(job->folder);
    g_free(job->path);
    g_free(job);
}

/* Names from a file may hold anything, but a message is one line of UTF-8. */
G_GNUC_PRINTF(2, 0)
static char *format_message(const cellar_import_job *job, const char *format, va_list arguments) {
    g_autofree char *cause = g_strdup_vprintf(format, arguments);
    g_autofree char *whole = g_strconcat(job->given_path, ": ", cause, NULL);
    char *message = g_utf8_make_valid(whole, -1);
    for (char *letter = message; *letter != '\0'; letter++) {
        if (g_ascii_iscntrl(*letter)) {
            *letter = ' ';
        }
    }
    return message;
}

bool cellar_import_job_failed(const cellar_import_job *job) {
    return job->error != NULL;
}

bool cellar_import_job_fail(cellar_import_job *job, cellar_import_error code, const char *format,
                            ...) {
    if (job->error == NULL) {
        va_list arguments;
        va_start(arguments, format);
        g_autofree char *message = format_message(job, format, arguments);
        va_end(arguments);
        job->error = g_error_new_literal(CELLAR_IMPORT_ERROR, code, message);
    }
    return false;
}

bool cellar_import_job_fail_damaged(cellar_import_job *job, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *cause = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    return cellar_import_job_fail(job, CELLAR_IMPORT_ERROR_INVALID, "%s; export the model again",
                                  cause);
}

void cellar_import_job_warn(cellar_import_job *job, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    char *message = format_message(job, format, arguments);
    va_end(arguments);
    if (g_hash_table_add(job->reported, message)) {
        g_ptr_array_add(job->warnings, g_strdup(message));
    }
}

static void report_file(cellar_import_job *job, const char *path, cellar_import_file_state state,
                        GBytes *content) {
    if (!g_hash_table_add(job->reported, g_strdup_printf("%d %s", state, path))) {
        return;
    }
    cellar_journal_entry entry = {.kind = CELLAR_JOURNAL_FILE, .number = state, .text = path};
    if (content != NULL) {
        entry.hash = cellar_hash_bytes(g_bytes_get_data(content, NULL), g_bytes_get_size(content));
    }
    job->sink(&entry, job->sink_user);
}

static void fail_to_read(cellar_import_job *job, const char *path, const char *cause) {
    const bool is_model = strcmp(path, job->path) == 0;
    const bool is_out_of_memory = cellar_import_store_failure(job->store) != 0;
    report_file(job, path, CELLAR_IMPORT_FILE_ABSENT, NULL);
    cellar_import_job_fail(
        job, is_out_of_memory ? CELLAR_IMPORT_ERROR_SYSTEM : CELLAR_IMPORT_ERROR_INVALID,
        "%s cannot be read: %s; check %s", is_model ? "the file" : path, cause,
        is_out_of_memory ? "the memory and file size limits" : "the path");
}

static GBytes *load(cellar_import_job *job, const char *path, int fd) {
    struct stat status;
    if (fstat(fd, &status) != 0 || !S_ISREG(status.st_mode)) {
        fail_to_read(job, path, "it is not an ordinary file");
        return NULL;
    }
    const uint64_t size = (uint64_t)status.st_size;
    if (size > CELLAR_IMPORT_MAX_FILE_BYTES) {
        report_file(job, path, CELLAR_IMPORT_FILE_ABSENT, NULL);
        cellar_import_job_fail(job, CELLAR_IMPORT_ERROR_LIMIT,
                               "%s is over the limit of %u GiB; split the model into tiles", path,
                               (unsigned)(CELLAR_IMPORT_MAX_FILE_BYTES >> 30));
        return NULL;
    }

    const cellar_journal_entry entry = {.kind = CELLAR_JOURNAL_READING, .number = size};
    job->sink(&entry, job->sink_user);
    GBytes *content = cellar_import_store_load(job->store, fd, size);
    if (content == NULL) {
        fail_to_read(job, path, g_strerror(errno));
    }
    return content;
}

GBytes *cellar_import_job_read(cellar_import_job *job, const char *path) {
    GBytes *content = g_hash_table_lookup(job->contents, path);
    if (content != NULL) {
        return content;
    }

    /* Without O_NONBLOCK, opening a named pipe would wait for ever. */
    const int fd = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    if (fd < 0) {
        fail_to_read(job, path, g_strerror(errno));
        return NULL;
    }
    content = load(job, path, fd);
    close(fd);

    if (content != NULL) {
        report_file(job, path, CELLAR_IMPORT_FILE_READ, content);
        g_hash_table_insert(job->contents, g_strdup(path), content);
    }
    return content;
}

static char *try_path(cellar_import_job *job, const char *folder, const char *name) {
    g_autofree char *path = cellar_import_path_resolve(folder, name);
    char *match = cellar_import_path_match(job->listings, path);
    if (match == NULL) {
        report_file(job, path, CELLAR_IMPORT_FILE_UNMATCHED, NULL);
    } else if (strcmp(match, path) != 0) {
        report_file(job, path, CELLAR_IMPORT_FILE_ABSENT, NULL);
    }
    return match;
}

static char *try_search_folders(cellar_import_job *job, const char *name) {
    char *match = NULL;
    for (guint i = 0; i < job->search_folders->len && match == NULL; i++) {
        match = try_path(job, g_ptr_array_index(job->search_folders, i), name);
    }
    return match;
}

/* The longest ending goes first, which keeps "a/wood.png" apart from "b/wood.png". */
static char *try_endings(cellar_import_job *job, const char *name) {
    g_auto(GStrv) parts = g_strsplit(name, "/", -1);
    const guint count = g_strv_length(parts);
    char *match = NULL;
    for (guint first = 1; first < count && match == NULL; first++) {
        if (count - first <= MAX_KEPT_PARTS && parts[first][0] != '\0') {
            g_autofree char *ending = g_strjoinv("/", parts + first);
            match = try_search_folders(job, ending);
        }
    }
    return match;
}

static char *try_texture_folders(cellar_import_job *job, const char *name) {
    g_autofree char *base_name = g_path_get_basename(name);
    char *match = NULL;
    for (size_t i = 0; i < G_N_ELEMENTS(TEXTURE_FOLDERS) && match == NULL; i++) {
        g_autofree char *guess = g_build_filename(TEXTURE_FOLDERS[i], base_name, NULL);
        match = try_path(job, job->folder, guess);
    }
    return match;
}

static char *plain_spelling(const char *name) {
    g_autofree char *text = g_strstrip(g_strdelimit(g_strdup(name), "\\", '/'));
    const size_t length = strlen(text);
    if (length >= 2 && text[0] == '"' && text[length - 1] == '"') {
        return g_strndup(text + 1, length - 2);
    }
    return g_strdup(g_str_has_prefix(text, "file://") ? text + strlen("file://") : text);
}

typedef char *search_step(cellar_import_job *job, const char *name);

static char *search(cellar_import_job *job, const char *name, search_step *const *steps,
                    size_t count) {
    g_autofree char *unescaped = g_uri_unescape_string(name, NULL);
    g_autofree char *decoded = plain_spelling(unescaped != NULL ? unescaped : name);
    g_autofree char *literal = plain_spelling(name);

    char *match = NULL;
    for (size_t i = 0; i < count && match == NULL; i++) {
        match = steps[i](job, decoded);
        if (match == NULL && strcmp(decoded, literal) != 0) {
            match = steps[i](job, literal);
        }
    }
    return match;
}

void cellar_import_job_search_first(cellar_import_job *job, const char *folder) {
    g_ptr_array_remove_range(job->search_folders, 0, job->search_folders->len - 1);
    if (folder != NULL && strcmp(folder, job->folder) != 0) {
        g_ptr_array_insert(job->search_folders, 0, g_strdup(folder));
    }
}

char *cellar_import_job_find_file(cellar_import_job *job, const char *name) {
    search_step *const steps[] = {try_search_folders, try_endings};
    return search(job, name, steps, G_N_ELEMENTS(steps));
}

char *cellar_import_job_find_texture(cellar_import_job *job, const char *name) {
    search_step *const steps[] = {try_search_folders, try_endings, try_texture_folders};
    char *match = search(job, name, steps, G_N_ELEMENTS(steps));
    if (match != NULL) {
        report_file(job, match, CELLAR_IMPORT_FILE_FOUND, NULL);
    }
    return match;
}
