#include "editor/edit/document.h"

#include "cook/world/unsaved.h"

/* How much later than an unsaved file was written the cook may say that it noticed it. */
static const gint64 NOTICE_US = 250 * G_TIME_SPAN_MILLISECOND;

static const char NOT_OPEN[] = "No world is open.";
static const char LOADING[] = "The placements are still being read.";
static const char COOKED[] = "A cooked world cannot be edited. Open the world.json that it was "
                             "cooked from.";
static const char SINGLE_FILE[] = "A single model has no placements to edit. Make a world with "
                                  "“cellar new”, and add the model to it.";

/* One job runs at a time, so that none reads what another is writing. In order of urgency. */
typedef enum job_kind { JOB_SAVE, JOB_PREVIEW, JOB_LOAD, JOB_KIND_COUNT } job_kind;

/* It has its own copies, since the session may end before it does. */
typedef struct job {
    job_kind kind;
    guint epoch;
    char *path; /* The source to load, or the folder of unsaved files. */
    cellar_save *save;
    cellar_hash digest; /* Of the files that are loaded already; zero if none are. */
    cellar_authored *authored;
    bool shows_edit;
    GError *error;
} job;

struct _CellarDocument {
    GObject parent_instance;
    CellarSession *session;
    guint epoch; /* Rises with each session. */
    bool has_begun;
    bool is_editable;
    cellar_edits *edits;
    char *refusal;
    cellar_row *trial;

    bool is_working;
    bool wanted[JOB_KIND_COUNT];
    bool has_unshown_edit;
    bool is_showing_edit;
    gint64 last_shown_us; /* When an edit was handed to the cook; 0 if none was since a save. */
};

G_DEFINE_FINAL_TYPE(CellarDocument, cellar_document, G_TYPE_OBJECT)

enum { SIGNAL_CHANGED, SIGNAL_LOADED, SIGNAL_REMARK, SIGNAL_SAVED, SIGNAL_COUNT };
static guint signals[SIGNAL_COUNT];

static void start_next_job(CellarDocument *self);

static void want(CellarDocument *self, job_kind kind) {
    self->wanted[kind] = true;
    start_next_job(self);
}

static void refuse(CellarDocument *self, const char *why) {
    g_free(self->refusal);
    self->refusal = g_utf8_make_valid(why, -1);
    g_signal_emit(self, signals[SIGNAL_CHANGED], 0);
}

static void free_job(gpointer data) {
    job *work = data;
    g_free(work->path);
    g_clear_pointer(&work->save, cellar_save_free);
    g_clear_pointer(&work->authored, cellar_authored_free);
    g_clear_error(&work->error);
    g_free(work);
}

static void publish(job *work) {
    g_autoptr(GHashTable) files = cellar_save_render(work->save, &work->error);
    if (files != NULL) {
        cellar_unsaved_publish(work->path, files, &work->error);
    }
}

static void load_if_changed(job *work) {
    if (!cellar_source_is_world(work->path)) {
        g_set_error_literal(&work->error, G_IO_ERROR, G_IO_ERROR_NOT_SUPPORTED, SINGLE_FILE);
    } else if (cellar_hash_equal(work->digest, (cellar_hash){0}) ||
               !cellar_hash_equal(work->digest, cellar_authored_digest_now(work->path))) {
        work->authored = cellar_authored_load(work->path, &work->error);
    }
}

static void run_job(GTask *task, gpointer source G_GNUC_UNUSED, gpointer data,
                    GCancellable *cancellable G_GNUC_UNUSED) {
    job *work = data;
    if (work->kind == JOB_SAVE) {
        cellar_save_run(work->save, &work->error);
    } else if (work->kind == JOB_PREVIEW) {
        publish(work);
    } else {
        load_if_changed(work);
    }
    g_task_return_boolean(task, TRUE);
}

static void announce_files(CellarDocument *self) {
    self->wanted[JOB_PREVIEW] = true;
    g_signal_emit(self, signals[SIGNAL_LOADED], 0);
    g_signal_emit(self, signals[SIGNAL_CHANGED], 0);
}

static void remark_on_outside_change(CellarDocument *self) {
    const char *text = "Files changed outside. Your unsaved edits are kept on top of them.";
    if (cellar_edits_count_clashes(self->edits) > 0) {
        text = "A row that you edited changed outside too. Saving asks which to keep.";
    }
    g_signal_emit(self, signals[SIGNAL_REMARK], 0, text);
}

static void end_load(CellarDocument *self, job *work) {
    self->is_editable = !g_error_matches(work->error, G_IO_ERROR, G_IO_ERROR_NOT_SUPPORTED);
    /* Edits outlast a world.json that is broken for a while. The cook says what is wrong. */
    if (work->error != NULL) {
        refuse(self, work->error->message);
    }
    if (work->authored == NULL) {
        return;
    }

    if (self->edits == NULL) {
        self->edits = cellar_edits_new(g_steal_pointer(&work->authored));
    } else {
        cellar_edits_rebase(self->edits, g_steal_pointer(&work->authored));
    }
    announce_files(self);
    if (cellar_edits_has_unsaved(self->edits)) {
        remark_on_outside_change(self);
    }
}

static void end_preview(CellarDocument *self, job *work) {
    if (g_error_matches(work->error, CELLAR_SAVE_ERROR, CELLAR_SAVE_ERROR_CHANGED_OUTSIDE)) {
        self->wanted[JOB_LOAD] = true;
    } else if (work->error != NULL) {
        g_autofree char *text =
            g_strconcat("The edit cannot be shown: ", work->error->message, NULL);
        g_signal_emit(self, signals[SIGNAL_REMARK], 0, text);
    } else if (work->shows_edit) {
        self->last_shown_us = g_get_monotonic_time();
    }
}

static void end_save(CellarDocument *self, job *work) {
    cellar_edits_end_save(self->edits, g_steal_pointer(&work->save));
    self->last_shown_us = 0;
    announce_files(self);
    g_signal_emit(self, signals[SIGNAL_SAVED], 0, work->error);
}

static void on_job_ended(GObject *source, GAsyncResult *result, gpointer data G_GNUC_UNUSED) {
    static void (*const END[])(CellarDocument *, job *) = {
        [JOB_SAVE] = end_save, [JOB_LOAD] = end_load, [JOB_PREVIEW] = end_preview};
    CellarDocument *self = CELLAR_DOCUMENT(source);
    job *work = g_task_get_task_data(G_TASK(result));
    self->is_showing_edit = false;
    if (work->epoch == self->epoch) {
        END[work->kind](self, work);
    }
    self->is_working = false;
    start_next_job(self);
}

static void prepare_preview(CellarDocument *self, job *work) {
    work->path = cellar_unsaved_folder_beside(cellar_session_get_cooked_path(self->session));
    work->save = cellar_edits_begin_preview(self->edits);
    work->shows_edit = self->has_unshown_edit;
    self->is_showing_edit = self->has_unshown_edit;
    self->has_unshown_edit = false;
}

static void prepare_load(const CellarDocument *self, job *work) {
    work->path = g_strdup(cellar_session_get_path(self->session));
    if (self->edits != NULL) {
        work->digest = cellar_authored_digest(cellar_edits_authored(self->edits));
    }
}

static void start_job(CellarDocument *self, job_kind kind) {
    job *work = g_new0(job, 1);
    work->kind = kind;
    work->epoch = self->epoch;
    if (kind == JOB_SAVE) {
        work->save = cellar_edits_begin_save(self->edits, &work->error);
    } else if (kind == JOB_PREVIEW) {
        prepare_preview(self, work);
    } else {
        prepare_load(self, work);
    }
    if (work->error != NULL) {
        g_signal_emit(self, signals[SIGNAL_SAVED], 0, work->error);
        free_job(work);
        return;
    }

    self->is_working = true;
    g_autoptr(GTask) task = g_task_new(self, NULL, on_job_ended, NULL);
    g_task_set_task_data(task, work, free_job);
    g_task_run_in_thread(task, run_job);
}

static void start_next_job(CellarDocument *self) {
    for (job_kind kind = 0; kind < JOB_KIND_COUNT && !self->is_working; kind++) {
        if (self->wanted[kind]) {
            self->wanted[kind] = false;
            start_job(self, kind);
        }
    }
}

static void on_state_changed(CellarDocument *self) {
    if (self->has_begun || cellar_session_get_world(self->session) == NULL) {
        return;
    }
    self->has_begun = true;
    self->is_editable = cellar_session_is_source(self->session);
    if (self->is_editable) {
        refuse(self, LOADING);
        want(self, JOB_LOAD);
    } else {
        refuse(self, COOKED);
    }
}

/* The cook runs after any change outside, even to a file that an unsaved one hides from it. */
static void on_news(CellarDocument *self) {
    if (self->has_begun &&
        cellar_session_get_activity(self->session).state == CELLAR_COOK_WAITING) {
        want(self, JOB_LOAD);
    }
}

CellarDocument *cellar_document_new(void) {
    return g_object_new(CELLAR_TYPE_DOCUMENT, NULL);
}

void cellar_document_set_session(CellarDocument *self, CellarSession *session) {
    if (self->session != NULL) {
        g_signal_handlers_disconnect_by_data(self->session, self);
    }
    self->session = session;
    self->epoch++;
    self->has_begun = false;
    self->is_editable = false;
    self->has_unshown_edit = false;
    self->last_shown_us = 0;
    memset(self->wanted, 0, sizeof(self->wanted));
    g_clear_pointer(&self->edits, cellar_edits_free);
    g_clear_pointer(&self->trial, cellar_row_free);

    if (session != NULL) {
        g_signal_connect_swapped(session, "state-changed", G_CALLBACK(on_state_changed), self);
        g_signal_connect_swapped(session, "news", G_CALLBACK(on_news), self);
    }
    refuse(self, NOT_OPEN);
}

cellar_edits *cellar_document_get_edits(CellarDocument *self) {
    return self->edits;
}

const char *cellar_document_get_refusal(CellarDocument *self) {
    return self->edits == NULL ? self->refusal : NULL;
}

bool cellar_document_is_editable(CellarDocument *self) {
    return self->edits != NULL || self->is_editable;
}

void cellar_document_commit(CellarDocument *self) {
    g_clear_pointer(&self->trial, cellar_row_free);
    self->has_unshown_edit = true;
    want(self, JOB_PREVIEW);
    g_signal_emit(self, signals[SIGNAL_CHANGED], 0);
}

void cellar_document_set_trial(CellarDocument *self, const cellar_row *row) {
    cellar_row_free(self->trial);
    self->trial = cellar_row_copy(row);
    g_signal_emit(self, signals[SIGNAL_CHANGED], 0);
}

const cellar_row *cellar_document_get_trial(CellarDocument *self) {
    return self->trial;
}

cellar_row *cellar_document_copy_row(CellarDocument *self, uint64_t entity) {
    if (self->trial != NULL && self->trial->entity == entity) {
        return cellar_row_copy(self->trial);
    }
    return self->edits != NULL && entity != 0 ? cellar_edits_get(self->edits, entity) : NULL;
}

bool cellar_document_has_unsaved(CellarDocument *self) {
    return self->edits != NULL && cellar_edits_has_unsaved(self->edits);
}

void cellar_document_save(CellarDocument *self) {
    g_return_if_fail(self->edits != NULL);
    want(self, JOB_SAVE);
}

bool cellar_document_caused(CellarDocument *self, const cellar_arrival *arrival) {
    if (arrival->cause == CELLAR_ARRIVAL_OTHER_COOK) {
        return false;
    }
    const gint64 noticed_us = g_get_monotonic_time() - (gint64)(arrival->delay_s * G_USEC_PER_SEC);
    return self->is_showing_edit || noticed_us <= self->last_shown_us + NOTICE_US;
}

static void cellar_document_finalize(GObject *object) {
    CellarDocument *self = CELLAR_DOCUMENT(object);
    g_assert(self->session == NULL);
    g_free(self->refusal);
    G_OBJECT_CLASS(cellar_document_parent_class)->finalize(object);
}

static guint new_signal(const char *name, guint parameter_count, GType parameter_type) {
    return g_signal_new(name, CELLAR_TYPE_DOCUMENT, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL,
                        G_TYPE_NONE, parameter_count, parameter_type);
}

static void cellar_document_class_init(CellarDocumentClass *class) {
    G_OBJECT_CLASS(class)->finalize = cellar_document_finalize;
    signals[SIGNAL_CHANGED] = new_signal("changed", 0, G_TYPE_NONE);
    signals[SIGNAL_LOADED] = new_signal("loaded", 0, G_TYPE_NONE);
    signals[SIGNAL_REMARK] = new_signal("remark", 1, G_TYPE_STRING);
    signals[SIGNAL_SAVED] = new_signal("saved", 1, G_TYPE_POINTER);
}

static void cellar_document_init(CellarDocument *self) {
    self->refusal = g_strdup(NOT_OPEN);
}
