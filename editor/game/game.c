#include "editor/game/game.h"

#include <math.h>

struct _CellarGame {
    GObject parent_instance;
    char *address;
    cellar_port_client *client;
    bool is_followed;
};

G_DEFINE_FINAL_TYPE(CellarGame, cellar_game, G_TYPE_OBJECT)

enum { SIGNAL_CHANGED, SIGNAL_REPORTED, SIGNAL_INCIDENT, SIGNAL_REFUSED, SIGNAL_COUNT };
static guint signals[SIGNAL_COUNT];

static const cellar_port_budget PORT_BUDGETS[CELLAR_BUDGET_COUNT] = {
    [CELLAR_BUDGET_MEMORY] = CELLAR_PORT_BUDGET_MEMORY_BYTES,
    [CELLAR_BUDGET_TRIANGLES] = CELLAR_PORT_BUDGET_TRIANGLES,
    [CELLAR_BUDGET_SPLATS] = CELLAR_PORT_BUDGET_SPLATS,
    [CELLAR_BUDGET_HARMONICS] = CELLAR_PORT_BUDGET_HARMONICS,
    [CELLAR_BUDGET_TIME] = CELLAR_PORT_BUDGET_UPDATE_MS,
    [CELLAR_BUDGET_PIXEL_ERROR] = CELLAR_PORT_BUDGET_PIXEL_ERROR,
    [CELLAR_BUDGET_RANGE] = CELLAR_PORT_BUDGET_RANGE_M,
    [CELLAR_BUDGET_DISK] = CELLAR_PORT_BUDGET_BYTES_PER_SECOND,
};

static void on_state_changed(void *self) {
    g_signal_emit(self, signals[SIGNAL_CHANGED], 0);
}

static void on_snapshot_changed(void *self) {
    g_signal_emit(self, signals[SIGNAL_REPORTED], 0);
}

static void on_incident_added(void *self, const cellar_incident *incident) {
    g_signal_emit(self, signals[SIGNAL_INCIDENT], 0, incident);
}

static void on_change_refused(void *self, const char *reason) {
    g_signal_emit(self, signals[SIGNAL_REFUSED], 0, reason);
}

CellarGame *cellar_game_new(const char *address, const char *token, GError **error) {
    g_autoptr(CellarGame) self = g_object_new(CELLAR_TYPE_GAME, NULL);
    const cellar_port_listener listener = {
        .user = self,
        .state_changed = on_state_changed,
        .snapshot_changed = on_snapshot_changed,
        .incident_added = on_incident_added,
        .change_refused = on_change_refused,
    };
    self->address = g_strdup(address);
    self->client = cellar_port_client_new(address, token, &listener, error);
    return self->client != NULL ? g_steal_pointer(&self) : NULL;
}

const char *cellar_game_get_address(CellarGame *self) {
    return self->address;
}

const cellar_port_client *cellar_game_get_client(CellarGame *self) {
    return self->client;
}

bool cellar_game_get_pose(CellarGame *self, uint32_t viewer, cellar_pose *out) {
    const cellar_snapshot *snapshot = cellar_port_client_snapshot(self->client);
    if (snapshot == NULL || viewer >= snapshot->viewer_count) {
        return false;
    }

    *out = CELLAR_EMPTY(cellar_pose);
    memcpy(out->position, snapshot->viewers[viewer].position, sizeof(out->position));
    const cellar_sample *last =
        cellar_history_at(cellar_port_client_history(self->client), INFINITY);
    if (viewer == 0 && last != NULL) {
        memcpy(out->direction, last->moment.direction, sizeof(out->direction));
    }
    return true;
}

bool cellar_game_is_followed(CellarGame *self) {
    return self->is_followed;
}

void cellar_game_set_followed(CellarGame *self, bool is_followed) {
    if (self->is_followed != is_followed) {
        self->is_followed = is_followed;
        g_signal_emit(self, signals[SIGNAL_CHANGED], 0);
    }
}

double cellar_game_get_budget(CellarGame *self, cellar_budget budget) {
    return cellar_port_client_snapshot(self->client)->budgets.values[PORT_BUDGETS[budget]];
}

static void ask(CellarGame *self, cellar_port_budget budget, double value) {
    cellar_port_budgets budgets = {0};
    budgets.values[budget] = value;
    cellar_port_client_change(self->client, 1U << budget, &budgets);
}

void cellar_game_ask_budget(CellarGame *self, cellar_budget budget, double value) {
    ask(self, PORT_BUDGETS[budget], value);
}

bool cellar_game_fills_budgets(CellarGame *self) {
    return cellar_port_client_snapshot(self->client)->budgets.values[CELLAR_PORT_BUDGET_FILL] != 0;
}

void cellar_game_ask_to_fill_budgets(CellarGame *self, bool fills) {
    ask(self, CELLAR_PORT_BUDGET_FILL, fills);
}

static void cellar_game_finalize(GObject *object) {
    CellarGame *self = CELLAR_GAME(object);
    g_clear_pointer(&self->client, cellar_port_client_free);
    g_free(self->address);
    G_OBJECT_CLASS(cellar_game_parent_class)->finalize(object);
}

static guint add_signal(const char *name, guint pointer_count) {
    return g_signal_new(name, CELLAR_TYPE_GAME, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL, G_TYPE_NONE,
                        pointer_count, G_TYPE_POINTER);
}

static void cellar_game_class_init(CellarGameClass *class) {
    G_OBJECT_CLASS(class)->finalize = cellar_game_finalize;
    signals[SIGNAL_CHANGED] = add_signal("changed", 0);
    signals[SIGNAL_REPORTED] = add_signal("reported", 0);
    signals[SIGNAL_INCIDENT] = add_signal("incident", 1);
    signals[SIGNAL_REFUSED] = add_signal("refused", 1);
}

static void cellar_game_init(CellarGame *self) {
    self->is_followed = true;
}
