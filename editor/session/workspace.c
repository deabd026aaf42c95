#include "editor/session/workspace.h"

struct _CellarWorkspace {
    GObject parent_instance;
    GActionMap *actions;
    CellarDeparture *departure;
    CellarDocument *document;
    CellarSession *session;
    CellarGame *game;
    bool has_game_shown;
    CellarViewpoint *viewpoint;
    CellarSelection *selection;
    CellarPlayback *playback;
    CellarAuditor *auditor;
    CellarProblems *problems;
};

G_DEFINE_FINAL_TYPE(CellarWorkspace, cellar_workspace, G_TYPE_OBJECT)

static const struct {
    const char *name;
    bool has_pointer;
} RELAYED[] = {
    {"state-changed", false}, {"news", false},   {"woken", false},      {"advanced", false},
    {"alert", true},          {"arrived", true}, {"configured", false},
};

enum {
    SIGNAL_GAME_CHANGED,
    SIGNAL_REPORTED,
    SIGNAL_GAME_INCIDENT,
    SIGNAL_SUBJECT_CHANGED,
    SIGNAL_NOTICE,
    SIGNAL_COUNT,
};
static guint signals[SIGNAL_COUNT];

static void relay(CellarSession *session, CellarWorkspace *self) {
    const guint id = g_signal_get_invocation_hint(session)->signal_id;
    g_signal_emit_by_name(self, g_signal_name(id));
}

static void relay_pointer(CellarSession *session, gpointer argument, CellarWorkspace *self) {
    const guint id = g_signal_get_invocation_hint(session)->signal_id;
    g_signal_emit_by_name(self, g_signal_name(id), argument);
}

static void announce_session(CellarWorkspace *self) {
    cellar_document_set_session(self->document, self->session);
    g_signal_emit_by_name(self, "state-changed");
    g_signal_emit_by_name(self, "news");
}

CellarWorkspace *cellar_workspace_new(GActionMap *actions) {
    CellarWorkspace *self = g_object_new(CELLAR_TYPE_WORKSPACE, NULL);
    self->actions = actions;
    return self;
}

void cellar_workspace_open(CellarWorkspace *self, const char *path,
                           const cellar_stream_options *options) {
    /* The old session ends first, so that its cooked folder is free for the new. */
    g_autofree char *own_path = g_strdup(path);
    cellar_workspace_close(self);

    self->session = cellar_session_new(own_path, options);
    for (size_t i = 0; i < G_N_ELEMENTS(RELAYED); i++) {
        const GCallback handler =
            RELAYED[i].has_pointer ? G_CALLBACK(relay_pointer) : G_CALLBACK(relay);
        g_signal_connect(self->session, RELAYED[i].name, handler, self);
    }
    announce_session(self);
}

void cellar_workspace_close(CellarWorkspace *self) {
    g_autoptr(CellarSession) session = g_steal_pointer(&self->session);
    if (session != NULL) {
        g_signal_handlers_disconnect_by_data(session, self);
        announce_session(self);
    }
}

CellarSession *cellar_workspace_get_session(CellarWorkspace *self) {
    return self->session;
}

cellar_world *cellar_workspace_get_world(CellarWorkspace *self) {
    return self->session != NULL ? cellar_session_get_world(self->session) : NULL;
}

static void on_game_changed(CellarWorkspace *self) {
    g_signal_emit(self, signals[SIGNAL_GAME_CHANGED], 0);
}

static void on_reported(CellarWorkspace *self) {
    if (!self->has_game_shown) {
        self->has_game_shown = true;
        g_signal_emit(self, signals[SIGNAL_SUBJECT_CHANGED], 0);
        on_game_changed(self);
    }
    g_signal_emit(self, signals[SIGNAL_REPORTED], 0);
}

static void on_game_incident(CellarWorkspace *self, const cellar_incident *incident) {
    if (self->has_game_shown) {
        g_signal_emit(self, signals[SIGNAL_GAME_INCIDENT], 0, incident);
    }
}

static void on_change_refused(CellarWorkspace *self, const char *reason) {
    g_autofree char *text = g_strdup_printf("The game keeps its budgets: %s", reason);
    cellar_workspace_announce(self, text);
}

/* The old game lasts until all that showed its history has been told. */
void cellar_workspace_set_game(CellarWorkspace *self, CellarGame *game) {
    g_autoptr(CellarGame) old_game = g_steal_pointer(&self->game);
    if (old_game != NULL) {
        g_signal_handlers_disconnect_by_data(old_game, self);
    }
    if (game != NULL) {
        self->game = g_object_ref(game);
        g_signal_connect_swapped(game, "changed", G_CALLBACK(on_game_changed), self);
        g_signal_connect_swapped(game, "reported", G_CALLBACK(on_reported), self);
        g_signal_connect_swapped(game, "incident", G_CALLBACK(on_game_incident), self);
        g_signal_connect_swapped(game, "refused", G_CALLBACK(on_change_refused), self);
    }

    if (self->has_game_shown) {
        self->has_game_shown = false;
        g_signal_emit(self, signals[SIGNAL_SUBJECT_CHANGED], 0);
    }
    if (game != old_game) {
        on_game_changed(self);
    }
}

CellarGame *cellar_workspace_get_game(CellarWorkspace *self) {
    return self->game;
}

bool cellar_workspace_has_game_alone(CellarWorkspace *self) {
    return self->game != NULL && self->session == NULL;
}

const cellar_snapshot *cellar_workspace_get_snapshot(CellarWorkspace *self) {
    return self->has_game_shown ? cellar_port_client_snapshot(cellar_game_get_client(self->game))
                                : NULL;
}

cellar_readout cellar_workspace_get_readout(CellarWorkspace *self) {
    if (self->has_game_shown) {
        return (cellar_readout){.snapshot = cellar_workspace_get_snapshot(self)};
    }
    return (cellar_readout){.world = cellar_workspace_get_world(self)};
}

CellarDocument *cellar_workspace_get_document(CellarWorkspace *self) {
    return self->document;
}

CellarViewpoint *cellar_workspace_get_viewpoint(CellarWorkspace *self) {
    return self->viewpoint;
}

CellarSelection *cellar_workspace_get_selection(CellarWorkspace *self) {
    return self->selection;
}

CellarPlayback *cellar_workspace_get_playback(CellarWorkspace *self) {
    return self->playback;
}

CellarAuditor *cellar_workspace_get_auditor(CellarWorkspace *self) {
    return self->auditor;
}

CellarProblems *cellar_workspace_get_problems(CellarWorkspace *self) {
    return self->problems;
}

GActionMap *cellar_workspace_get_actions(CellarWorkspace *self) {
    return self->actions;
}

CellarDeparture *cellar_workspace_get_departure(CellarWorkspace *self) {
    return self->departure;
}

void cellar_workspace_enable_action(CellarWorkspace *self, const char *name, bool enabled) {
    GAction *action = g_action_map_lookup_action(self->actions, name);
    g_simple_action_set_enabled(G_SIMPLE_ACTION(action), enabled);
}

void cellar_workspace_announce(CellarWorkspace *self, const char *text) {
    g_signal_emit(self, signals[SIGNAL_NOTICE], 0, text);
}

static void cellar_workspace_finalize(GObject *object) {
    CellarWorkspace *self = CELLAR_WORKSPACE(object);
    g_assert(self->session == NULL && self->game == NULL);
    g_object_unref(self->departure);
    g_object_unref(self->document);
    g_object_unref(self->viewpoint);
    g_object_unref(self->selection);
    g_object_unref(self->playback);
    g_object_unref(self->auditor);
    g_object_unref(self->problems);
    G_OBJECT_CLASS(cellar_workspace_parent_class)->finalize(object);
}

/* With G_TYPE_NONE, it has no argument. */
static guint add_signal(const char *name, GType argument) {
    return g_signal_new(name, CELLAR_TYPE_WORKSPACE, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL,
                        G_TYPE_NONE, argument != G_TYPE_NONE ? 1 : 0, argument);
}

static void cellar_workspace_class_init(CellarWorkspaceClass *class) {
    G_OBJECT_CLASS(class)->finalize = cellar_workspace_finalize;
    for (size_t i = 0; i < G_N_ELEMENTS(RELAYED); i++) {
        add_signal(RELAYED[i].name, RELAYED[i].has_pointer ? G_TYPE_POINTER : G_TYPE_NONE);
    }
    signals[SIGNAL_GAME_CHANGED] = add_signal("game-changed", G_TYPE_NONE);
    signals[SIGNAL_REPORTED] = add_signal("reported", G_TYPE_NONE);
    signals[SIGNAL_GAME_INCIDENT] = add_signal("game-incident", G_TYPE_POINTER);
    signals[SIGNAL_SUBJECT_CHANGED] = add_signal("subject-changed", G_TYPE_NONE);
    signals[SIGNAL_NOTICE] = add_signal("notice", G_TYPE_STRING);
}

static void clear_selection(CellarWorkspace *self) {
    cellar_selection_set(self->selection, NULL);
}

static void follow_state(CellarWorkspace *self) {
    clear_selection(self);
    if (!self->has_game_shown) {
        g_signal_emit(self, signals[SIGNAL_SUBJECT_CHANGED], 0);
    }
}

static void cellar_workspace_init(CellarWorkspace *self) {
    self->departure = cellar_departure_new();
    self->document = cellar_document_new();
    self->viewpoint = cellar_viewpoint_new();
    self->selection = cellar_selection_new();
    self->problems = cellar_problems_new(self);
    self->playback = cellar_playback_new(self);
    self->auditor = cellar_auditor_new(self);
    g_signal_connect(self, "state-changed", G_CALLBACK(follow_state), NULL);
    g_signal_connect(self, "subject-changed", G_CALLBACK(clear_selection), NULL);
}
