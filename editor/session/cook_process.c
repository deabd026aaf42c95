#include "editor/session/cook_process.h"

#include "cook/world/unsaved.h"

#include <jansson.h>
#include <signal.h>

struct _CellarCookProcess {
    GObject parent_instance;
    GSubprocess *child;
    GDataInputStream *out;
    GDataInputStream *err;
    GCancellable *cancellable;
    int open_ends;    /* Of the two streams and the child itself. */
    char *last_words; /* The last line of standard error since a report, progress apart. */
};

G_DEFINE_FINAL_TYPE(CellarCookProcess, cellar_cook_process, G_TYPE_OBJECT)

enum { SIGNAL_PROGRESS, SIGNAL_REPORT, SIGNAL_ENDED, SIGNAL_COUNT };
static guint signals[SIGNAL_COUNT];

/* Ahead of drawing, which on a slow renderer leaves no idle time. Standard error is read first, so
 * that progress printed before a report is never taken for the start of the next cook. */
enum { REPORT_PRIORITY = G_PRIORITY_DEFAULT, REMARK_PRIORITY = G_PRIORITY_DEFAULT - 1 };

/* Looks beside the editor, then where a build tree has it, then on the path. */
char *cellar_find_program(void) {
    static const char *const PLACES[] = {"cellar", "../cook/cli/cellar"};
    g_autofree char *own_path = g_file_read_link("/proc/self/exe", NULL);
    for (size_t i = 0; own_path != NULL && i < G_N_ELEMENTS(PLACES); i++) {
        g_autofree char *folder = g_path_get_dirname(own_path);
        g_autofree char *path = g_build_filename(folder, PLACES[i], NULL);
        if (g_file_test(path, G_FILE_TEST_IS_REGULAR)) {
            return g_steal_pointer(&path);
        }
    }
    return g_strdup("cellar");
}

static GStrv texts_of(const json_t *list) {
    g_autoptr(GStrvBuilder) texts = g_strv_builder_new();
    for (size_t i = 0; i < json_array_size(list); i++) {
        const char *text = json_string_value(json_array_get(list, i));
        if (text != NULL) {
            g_strv_builder_add(texts, text);
        }
    }
    return g_strv_builder_end(texts);
}

static void take_report(CellarCookProcess *self, const char *line) {
    json_t *object = json_loads(line, 0, NULL);
    if (json_is_boolean(json_object_get(object, "ok"))) {
        g_auto(GStrv) errors = texts_of(json_object_get(object, "errors"));
        g_auto(GStrv) warnings = texts_of(json_object_get(object, "warnings"));
        const cellar_cook_report report = {
            .ok = json_is_true(json_object_get(object, "ok")),
            .is_final = !json_is_false(json_object_get(object, "final")),
            .since_save_s = json_number_value(json_object_get(object, "since_save_ms")) / 1000,
            .errors = errors,
            .warnings = warnings,
        };
        g_clear_pointer(&self->last_words, g_free);
        g_signal_emit(self, signals[SIGNAL_REPORT], 0, &report);
    }
    json_decref(object);
}

/* Progress reads "progress DONE TOTAL STAGE". */
static void take_remark(CellarCookProcess *self, const char *line) {
    g_autofree char *text = g_utf8_make_valid(line, -1);
    g_auto(GStrv) words = g_strsplit(text, " ", 4);
    if (g_strv_length(words) == 4 && g_str_equal(words[0], "progress")) {
        const double done = g_ascii_strtod(words[1], NULL);
        const double total = g_ascii_strtod(words[2], NULL);
        g_signal_emit(self, signals[SIGNAL_PROGRESS], 0, total > 0 ? done / total : 0.0, words[3]);
    } else if (text[0] != '\0') {
        g_free(self->last_words);
        self->last_words = g_steal_pointer(&text);
    }
}

static char *describe_end(const CellarCookProcess *self) {
    const char *how = "it ended";
    if (g_subprocess_get_if_signaled(self->child)) {
        how = g_strsignal(g_subprocess_get_term_sig(self->child));
    }
    return g_strdup_printf("cellar cook stopped: %s. %s", how,
                           self->last_words != NULL ? self->last_words
                                                    : "Run it in a terminal to see why.");
}

static void close_end(CellarCookProcess *self) {
    self->open_ends--;
    if (self->open_ends == 0) {
        g_autofree char *failure = describe_end(self);
        g_signal_emit(self, signals[SIGNAL_ENDED], 0, failure);
    }
}

static void read_line(CellarCookProcess *self, GDataInputStream *stream);

static void on_line(GObject *source, GAsyncResult *result, gpointer data) {
    GDataInputStream *stream = G_DATA_INPUT_STREAM(source);
    g_autoptr(GError) error = NULL;
    g_autofree char *line = g_data_input_stream_read_line_finish(stream, result, NULL, &error);
    if (g_error_matches(error, G_IO_ERROR, G_IO_ERROR_CANCELLED)) {
        return;
    }

    g_autoptr(CellarCookProcess) self = g_object_ref(data);
    if (line == NULL) {
        close_end(self);
        return;
    }
    read_line(self, stream);
    if (stream == self->out) {
        take_report(self, line);
    } else {
        take_remark(self, line);
    }
}

static void on_child_ended(GObject *child, GAsyncResult *result, gpointer data) {
    if (g_subprocess_wait_finish(G_SUBPROCESS(child), result, NULL)) {
        g_autoptr(CellarCookProcess) self = g_object_ref(data);
        close_end(self);
    }
}

static void read_line(CellarCookProcess *self, GDataInputStream *stream) {
    const int priority = stream == self->out ? REPORT_PRIORITY : REMARK_PRIORITY;
    g_data_input_stream_read_line_async(stream, priority, self->cancellable, on_line, self);
}

CellarCookProcess *cellar_cook_process_start(const char *source, const char *output,
                                             GError **error) {
    g_autofree char *cellar = cellar_find_program();
    g_autofree char *unsaved = cellar_unsaved_folder_beside(output);
    GSubprocess *child = g_subprocess_new(
        G_SUBPROCESS_FLAGS_STDOUT_PIPE | G_SUBPROCESS_FLAGS_STDERR_PIPE, error, cellar, "cook",
        source, "-o", output, "--watch", "--json", "--progress", "--unsaved", unsaved, NULL);
    if (child == NULL) {
        g_prefix_error(error, "%s cannot be cooked; install cellar beside the editor: ", source);
        return NULL;
    }

    CellarCookProcess *self = g_object_new(CELLAR_TYPE_COOK_PROCESS, NULL);
    self->child = child;
    self->open_ends = 3;
    self->out = g_data_input_stream_new(g_subprocess_get_stdout_pipe(child));
    self->err = g_data_input_stream_new(g_subprocess_get_stderr_pipe(child));
    read_line(self, self->out);
    read_line(self, self->err);
    g_subprocess_wait_async(child, self->cancellable, on_child_ended, self);
    return self;
}

static void cellar_cook_process_finalize(GObject *object) {
    CellarCookProcess *self = CELLAR_COOK_PROCESS(object);
    g_cancellable_cancel(self->cancellable);
    g_subprocess_send_signal(self->child, SIGTERM);

    g_object_unref(self->cancellable);
    g_object_unref(self->out);
    g_object_unref(self->err);
    g_object_unref(self->child);
    g_free(self->last_words);
    G_OBJECT_CLASS(cellar_cook_process_parent_class)->finalize(object);
}

static void cellar_cook_process_class_init(CellarCookProcessClass *class) {
    const GType type = CELLAR_TYPE_COOK_PROCESS;
    G_OBJECT_CLASS(class)->finalize = cellar_cook_process_finalize;
    signals[SIGNAL_PROGRESS] = g_signal_new("progress", type, G_SIGNAL_RUN_LAST, 0, NULL, NULL,
                                            NULL, G_TYPE_NONE, 2, G_TYPE_DOUBLE, G_TYPE_STRING);
    signals[SIGNAL_REPORT] = g_signal_new("report", type, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL,
                                          G_TYPE_NONE, 1, G_TYPE_POINTER);
    signals[SIGNAL_ENDED] = g_signal_new("ended", type, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL,
                                         G_TYPE_NONE, 1, G_TYPE_STRING);
}

static void cellar_cook_process_init(CellarCookProcess *self) {
    self->cancellable = g_cancellable_new();
}
