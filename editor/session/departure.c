#include "editor/session/departure.h"

struct _CellarDeparture {
    GObject parent_instance;
    cellar_leave_func *leave;
    gpointer owner;
    char *destination;
};

G_DEFINE_FINAL_TYPE(CellarDeparture, cellar_departure, G_TYPE_OBJECT)

static guint ask_signal;

CellarDeparture *cellar_departure_new(void) {
    return g_object_new(CELLAR_TYPE_DEPARTURE, NULL);
}

void cellar_departure_request(CellarDeparture *self, cellar_leave_func *leave, gpointer owner,
                              const char *destination) {
    cellar_departure_cancel(self);
    self->leave = leave;
    self->owner = owner;
    self->destination = g_strdup(destination);
    cellar_departure_ask_again(self);
}

void cellar_departure_ask_again(CellarDeparture *self) {
    gboolean is_held = FALSE;
    g_signal_emit(self, ask_signal, 0, &is_held);
    if (!is_held) {
        cellar_departure_proceed(self);
    }
}

void cellar_departure_proceed(CellarDeparture *self) {
    cellar_leave_func *leave = self->leave;
    g_autofree char *destination = g_steal_pointer(&self->destination);
    self->leave = NULL;
    if (leave != NULL) {
        leave(self->owner, destination);
    }
}

void cellar_departure_cancel(CellarDeparture *self) {
    self->leave = NULL;
    g_clear_pointer(&self->destination, g_free);
}

static void cellar_departure_finalize(GObject *object) {
    cellar_departure_cancel(CELLAR_DEPARTURE(object));
    G_OBJECT_CLASS(cellar_departure_parent_class)->finalize(object);
}

static void cellar_departure_class_init(CellarDepartureClass *class) {
    G_OBJECT_CLASS(class)->finalize = cellar_departure_finalize;
    ask_signal = g_signal_new("ask", CELLAR_TYPE_DEPARTURE, G_SIGNAL_RUN_LAST, 0,
                              g_signal_accumulator_true_handled, NULL, NULL, G_TYPE_BOOLEAN, 0);
}

static void cellar_departure_init(CellarDeparture *self G_GNUC_UNUSED) {
}
