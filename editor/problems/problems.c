#include "editor/problems/problems.h"

#include "editor/session/workspace.h"

struct _CellarProblems {
    GObject parent_instance;
    CellarWorkspace *workspace;
    GListModel *lists[CELLAR_PROBLEM_KIND_COUNT];
    GListStore *error_sources;   /* The refusal, and then the session's. */
    GListStore *warning_sources; /* The flight's, and then the session's. */
    GtkStringList *refusal;
    GtkStringList *flight_warnings;
    char *refusal_text;
};

G_DEFINE_FINAL_TYPE(CellarProblems, cellar_problems, G_TYPE_OBJECT)

static guint changed_signal;
static guint flight_failed_signal;

static void replace_texts(GtkStringList *list, const char *const *texts) {
    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
    for (const char *const *text = texts; text != NULL && *text != NULL; text++) {
        g_autofree char *valid = g_utf8_make_valid(*text, -1);
        g_strv_builder_add(builder, valid);
    }
    g_auto(GStrv) valid_texts = g_strv_builder_end(builder);
    gtk_string_list_splice(list, 0, g_list_model_get_n_items(G_LIST_MODEL(list)),
                           (const char *const *)valid_texts);
}

static void follow_refusal(CellarProblems *self) {
    const cellar_world *world = cellar_workspace_get_world(self->workspace);
    const char *text = world != NULL ? cellar_world_refusal(world) : NULL;
    if (g_strcmp0(text, self->refusal_text) != 0) {
        g_free(self->refusal_text);
        self->refusal_text = g_strdup(text);
        replace_texts(self->refusal, (const char *const[]){text, NULL});
    }
}

static void replace_session_list(GListStore *sources, gpointer list) {
    const guint old_count = g_list_model_get_n_items(G_LIST_MODEL(sources)) - 1;
    g_list_store_splice(sources, 1, old_count, &list, list != NULL ? 1 : 0);
}

static void follow_session(CellarProblems *self) {
    CellarSession *session = cellar_workspace_get_session(self->workspace);
    replace_session_list(self->error_sources,
                         session != NULL ? cellar_session_get_errors(session) : NULL);
    replace_session_list(self->warning_sources,
                         session != NULL ? cellar_session_get_warnings(session) : NULL);
    follow_refusal(self);
}

static void announce_change(CellarProblems *self) {
    g_signal_emit(self, changed_signal, 0);
}

CellarProblems *cellar_problems_new(gpointer workspace) {
    CellarProblems *self = g_object_new(CELLAR_TYPE_PROBLEMS, NULL);
    self->workspace = workspace;
    const GConnectFlags swapped = G_CONNECT_SWAPPED;
    g_signal_connect_object(workspace, "state-changed", G_CALLBACK(follow_session), self, swapped);
    g_signal_connect_object(workspace, "advanced", G_CALLBACK(follow_refusal), self, swapped);
    for (int kind = 0; kind < CELLAR_PROBLEM_KIND_COUNT; kind++) {
        g_signal_connect_object(self->lists[kind], "items-changed", G_CALLBACK(announce_change),
                                self, swapped);
    }
    return self;
}

GListModel *cellar_problems_get_list(CellarProblems *self, cellar_problem_kind kind) {
    return self->lists[kind];
}

guint cellar_problems_count(CellarProblems *self, cellar_problem_kind kind) {
    return g_list_model_get_n_items(self->lists[kind]);
}

void cellar_problems_set_flight(CellarProblems *self, GStrv errors, GStrv warnings) {
    replace_texts(GTK_STRING_LIST(self->lists[CELLAR_PROBLEM_FLIGHT_ERROR]),
                  (const char *const *)errors);
    replace_texts(self->flight_warnings, (const char *const *)warnings);
    if (errors != NULL) {
        g_signal_emit(self, flight_failed_signal, 0);
    }
}

static void cellar_problems_finalize(GObject *object) {
    CellarProblems *self = CELLAR_PROBLEMS(object);
    for (int kind = 0; kind < CELLAR_PROBLEM_KIND_COUNT; kind++) {
        g_object_unref(self->lists[kind]);
    }
    g_free(self->refusal_text);
    G_OBJECT_CLASS(cellar_problems_parent_class)->finalize(object);
}

static void cellar_problems_class_init(CellarProblemsClass *class) {
    const GType type = CELLAR_TYPE_PROBLEMS;
    G_OBJECT_CLASS(class)->finalize = cellar_problems_finalize;
    changed_signal =
        g_signal_new("changed", type, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL, G_TYPE_NONE, 0);
    flight_failed_signal =
        g_signal_new("flight-failed", type, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL, G_TYPE_NONE, 0);
}

/* The result owns both the sources and their first list. */
static GListModel *join_lists(GListStore **sources, GtkStringList **first) {
    g_autoptr(GtkStringList) list = gtk_string_list_new(NULL);
    *first = list;
    *sources = g_list_store_new(G_TYPE_LIST_MODEL);
    g_list_store_append(*sources, list);
    return G_LIST_MODEL(gtk_flatten_list_model_new(G_LIST_MODEL(*sources)));
}

static void cellar_problems_init(CellarProblems *self) {
    self->lists[CELLAR_PROBLEM_WORLD_ERROR] = join_lists(&self->error_sources, &self->refusal);
    self->lists[CELLAR_PROBLEM_FLIGHT_ERROR] = G_LIST_MODEL(gtk_string_list_new(NULL));
    self->lists[CELLAR_PROBLEM_WARNING] =
        join_lists(&self->warning_sources, &self->flight_warnings);
}
