#include "editor/widgets/pacer.h"

#include <stdbool.h>

/* The head is a few more rows than a view makes widgets for, so those after it cost nothing. */
enum { HEAD_ROWS = 208, ROWS_PER_REMOVAL = 32 };

struct _CellarPacer {
    GObject parent_instance;
    GListModel *source;
    GtkWidget *view; /* A weak pointer. */
    guint rows_per_frame;
    GPtrArray *head;
    guint count;
    guint valid_count; /* Rows from here on are no longer the source's, and are all in the head. */
    guint removal_id;
    bool is_adding;
};

static void init_list_model(GListModelInterface *model);

G_DEFINE_FINAL_TYPE_WITH_CODE(CellarPacer, cellar_pacer, G_TYPE_OBJECT,
                              G_IMPLEMENT_INTERFACE(G_TYPE_LIST_MODEL, init_list_model))

static bool is_on_screen(const CellarPacer *self) {
    return self->view != NULL && gtk_widget_get_mapped(self->view);
}

static bool can_add(const CellarPacer *self) {
    return is_on_screen(self) && self->valid_count == self->count &&
           self->count < g_list_model_get_n_items(self->source);
}

/* For when no row is out of date, apart from those that this change removes. */
static void pass_on(CellarPacer *self, guint position, guint removed, guint added) {
    self->count = self->count - removed + added;
    self->valid_count = self->count;
    g_ptr_array_set_size(self->head, (gint)MIN(position, self->head->len));
    while (self->head->len < MIN(self->count, HEAD_ROWS)) {
        g_ptr_array_add(self->head, g_list_model_get_item(self->source, self->head->len));
    }
    g_list_model_items_changed(G_LIST_MODEL(self), position, removed, added);
}

static void shorten(CellarPacer *self, guint count) {
    const guint removed = self->count - count;
    self->count = count;
    g_ptr_array_set_size(self->head, (gint)MIN(count, self->head->len));
    g_list_model_items_changed(G_LIST_MODEL(self), count, removed, 0);
}

static gboolean add_some(GtkWidget *view G_GNUC_UNUSED, GdkFrameClock *clock G_GNUC_UNUSED,
                         gpointer data) {
    CellarPacer *self = data;
    if (can_add(self)) {
        const guint left = g_list_model_get_n_items(self->source) - self->count;
        const guint added = self->count < HEAD_ROWS ? MIN(left, self->rows_per_frame) : left;
        pass_on(self, self->count, 0, added);
    }
    self->is_adding = can_add(self);
    return self->is_adding ? G_SOURCE_CONTINUE : G_SOURCE_REMOVE;
}

static void resume_adding(CellarPacer *self) {
    if (!self->is_adding && can_add(self)) {
        self->is_adding = true;
        gtk_widget_add_tick_callback(self->view, add_some, g_object_ref(self), g_object_unref);
    }
}

/* A row that goes needs no layout, so this does not wait for frames. */
static gboolean remove_some(gpointer data) {
    CellarPacer *self = data;
    shorten(self, self->count - MIN(self->count - self->valid_count, ROWS_PER_REMOVAL));
    if (self->count > self->valid_count) {
        return G_SOURCE_CONTINUE;
    }
    self->removal_id = 0;
    resume_adding(self);
    return G_SOURCE_REMOVE;
}

static void outdate_from(CellarPacer *self, guint position) {
    self->valid_count = position;
    if (self->count > MAX(position, HEAD_ROWS)) {
        shorten(self, MAX(position, HEAD_ROWS));
    }
    if (self->count > position && self->removal_id == 0) {
        self->removal_id = g_timeout_add(0, remove_some, self);
    }
}

static void on_source_changed(CellarPacer *self, guint position, guint removed, guint added) {
    const bool is_small = added <= self->rows_per_frame && removed <= ROWS_PER_REMOVAL;
    const bool is_in_step = self->valid_count == self->count && position + removed <= self->count;
    if (is_small && is_in_step && is_on_screen(self)) {
        pass_on(self, position, removed, added);
    } else if (position < self->valid_count) {
        outdate_from(self, position);
    }
    resume_adding(self);
}

GListModel *cellar_pacer_new(GListModel *source, GtkListView *view, guint rows_per_frame) {
    CellarPacer *self = g_object_new(CELLAR_TYPE_PACER, NULL);
    self->source = g_object_ref(source);
    self->rows_per_frame = rows_per_frame;
    g_set_weak_pointer(&self->view, GTK_WIDGET(view));
    g_signal_connect_object(source, "items-changed", G_CALLBACK(on_source_changed), self,
                            G_CONNECT_SWAPPED);
    g_signal_connect_object(view, "map", G_CALLBACK(resume_adding), self,
                            G_CONNECT_SWAPPED | G_CONNECT_AFTER);
    resume_adding(self);
    return G_LIST_MODEL(self);
}

static GType get_item_type(GListModel *model) {
    return g_list_model_get_item_type(CELLAR_PACER(model)->source);
}

static guint get_n_items(GListModel *model) {
    return CELLAR_PACER(model)->count;
}

static gpointer get_item(GListModel *model, guint position) {
    const CellarPacer *self = CELLAR_PACER(model);
    if (position < self->head->len) {
        return g_object_ref(self->head->pdata[position]);
    }
    return position < self->count ? g_list_model_get_item(self->source, position) : NULL;
}

static void init_list_model(GListModelInterface *model) {
    model->get_item_type = get_item_type;
    model->get_n_items = get_n_items;
    model->get_item = get_item;
}

static void cellar_pacer_finalize(GObject *object) {
    CellarPacer *self = CELLAR_PACER(object);
    g_clear_handle_id(&self->removal_id, g_source_remove);
    g_clear_weak_pointer(&self->view);
    g_ptr_array_unref(self->head);
    g_object_unref(self->source);
    G_OBJECT_CLASS(cellar_pacer_parent_class)->finalize(object);
}

static void cellar_pacer_class_init(CellarPacerClass *class) {
    G_OBJECT_CLASS(class)->finalize = cellar_pacer_finalize;
}

static void cellar_pacer_init(CellarPacer *self) {
    self->head = g_ptr_array_new_with_free_func(g_object_unref);
}
