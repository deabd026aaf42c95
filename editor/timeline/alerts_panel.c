#include "editor/timeline/alerts_panel.h"

#include "editor/widgets/pacer.h"

#include <inttypes.h>

/* Wrapping a message takes GTK several milliseconds. */
enum { ROWS_PER_FRAME = 1 };

/* One line of the list. */
#define CELLAR_TYPE_ALERT_ITEM cellar_alert_item_get_type()
G_DECLARE_FINAL_TYPE(CellarAlertItem, cellar_alert_item, CELLAR, ALERT_ITEM, GObject)

struct _CellarAlertItem {
    GObject parent_instance;
    cellar_incident incident;
    bool is_of_replay;
};

G_DEFINE_FINAL_TYPE(CellarAlertItem, cellar_alert_item, G_TYPE_OBJECT)

static void cellar_alert_item_class_init(CellarAlertItemClass *class G_GNUC_UNUSED) {
}

static void cellar_alert_item_init(CellarAlertItem *self G_GNUC_UNUSED) {
}

struct _CellarAlertsPanel {
    CellarPanel parent_instance;
    GtkStack *pages;
    GtkListView *list;

    GListStore *items; /* In order of time. */
    int visited;       /* The position of the last that was, or -1. */
};

G_DEFINE_FINAL_TYPE(CellarAlertsPanel, cellar_alerts_panel, CELLAR_TYPE_PANEL)

static CellarPlayback *playback_of(gpointer self) {
    return cellar_workspace_get_playback(cellar_panel_get_workspace(self));
}

static int count_items(CellarAlertsPanel *self) {
    return (int)g_list_model_get_n_items(G_LIST_MODEL(self->items));
}

static CellarAlertItem *make_item(const cellar_incident *incident, bool is_of_replay) {
    CellarAlertItem *item = g_object_new(CELLAR_TYPE_ALERT_ITEM, NULL);
    item->incident = *incident;
    item->is_of_replay = is_of_replay;
    return item;
}

static void show_count(CellarAlertsPanel *self) {
    const bool has_items = count_items(self) > 0;
    gtk_stack_set_visible_child_name(self->pages, has_items ? "list" : "empty");
    cellar_workspace_enable_action(cellar_panel_get_workspace(self), "next-alert", has_items);
    cellar_workspace_enable_action(cellar_panel_get_workspace(self), "previous-alert", has_items);

    GtkWidget *notebook = gtk_widget_get_ancestor(GTK_WIDGET(self), GTK_TYPE_NOTEBOOK);
    if (notebook != NULL) {
        g_autofree char *title =
            has_items ? g_strdup_printf("Alerts (%d)", count_items(self)) : g_strdup("Alerts");
        GtkWidget *tab = gtk_notebook_get_tab_label(GTK_NOTEBOOK(notebook), GTK_WIDGET(self));
        gtk_label_set_text(GTK_LABEL(tab), title);
    }
}

static void collect(GPtrArray *items, const cellar_history *history, bool is_of_replay) {
    uint32_t count = 0;
    const cellar_incident *incidents =
        history != NULL ? cellar_history_incidents(history, &count) : NULL;
    for (uint32_t i = 0; i < count; i++) {
        g_ptr_array_add(items, make_item(&incidents[i], is_of_replay));
    }
}

static int compare_times(gconstpointer a, gconstpointer b) {
    const double a_s = (*(CellarAlertItem *const *)a)->incident.moment.time_s;
    const double b_s = (*(CellarAlertItem *const *)b)->incident.moment.time_s;
    return (a_s > b_s) - (a_s < b_s);
}

static void list_all(CellarAlertsPanel *self) {
    g_autoptr(GPtrArray) items = g_ptr_array_new_with_free_func(g_object_unref);
    collect(items, cellar_playback_get_history(playback_of(self)), false);
    collect(items, cellar_playback_get_replay_history(playback_of(self)), true);
    g_ptr_array_sort(items, compare_times);
    g_list_store_splice(self->items, 0, (guint)count_items(self), items->pdata, items->len);
    self->visited = -1;
    show_count(self);
}

static void list_another(CellarAlertsPanel *self, const cellar_incident *incident) {
    if (count_items(self) == CELLAR_HISTORY_MAX_INCIDENTS) {
        g_list_store_remove(self->items, 0);
        self->visited = MAX(self->visited - 1, -1);
    }
    g_autoptr(CellarAlertItem) item = make_item(incident, false);
    g_list_store_append(self->items, item);
    show_count(self);
}

static void visit(CellarAlertsPanel *self, guint position) {
    g_autoptr(CellarAlertItem) item = g_list_model_get_item(G_LIST_MODEL(self->items), position);
    if (item != NULL) {
        cellar_playback_visit(playback_of(self), &item->incident);
        self->visited = (int)position;
    }
}

/* The last alert at or before the playhead, or -1. */
static int find_playhead(CellarAlertsPanel *self) {
    const double playhead_s = cellar_playback_get_playhead_s(playback_of(self));
    int position = count_items(self) - 1;
    for (; position >= 0; position--) {
        g_autoptr(CellarAlertItem) item =
            g_list_model_get_item(G_LIST_MODEL(self->items), (guint)position);
        if (item->incident.moment.time_s <= playhead_s) {
            break;
        }
    }
    return position;
}

/* Several alerts may share a frame, so stepping goes by the playhead only once that has moved. */
static void forget_visit(CellarAlertsPanel *self) {
    self->visited = -1;
}

static void on_next(GSimpleAction *action G_GNUC_UNUSED, GVariant *value G_GNUC_UNUSED,
                    gpointer data) {
    CellarAlertsPanel *self = data;
    const int from = self->visited >= 0 ? self->visited : find_playhead(self);
    visit(self, (guint)((from + 1) % count_items(self)));
}

static void on_previous(GSimpleAction *action G_GNUC_UNUSED, GVariant *value G_GNUC_UNUSED,
                        gpointer data) {
    CellarAlertsPanel *self = data;
    const int position = self->visited >= 0 ? self->visited - 1 : find_playhead(self);
    visit(self, (guint)(position >= 0 ? position : count_items(self) - 1));
}

static char *format_time(GtkListItem *row G_GNUC_UNUSED, CellarAlertItem *item) {
    if (item == NULL) {
        return NULL;
    }
    const cellar_moment *moment = &item->incident.moment;
    return g_strdup_printf("#%" PRIu64 " at %.2f s", moment->frame, moment->time_s);
}

static char *format_kind(GtkListItem *row G_GNUC_UNUSED, CellarAlertItem *item) {
    if (item == NULL) {
        return NULL;
    }
    char *text = g_strconcat(item->is_of_replay ? "replay: " : "",
                             cellar_alert_name(item->incident.kind), NULL);
    text[0] = g_ascii_toupper(text[0]);
    return g_strdelimit(text, "_", ' ');
}

static char *format_message(GtkListItem *row G_GNUC_UNUSED, CellarAlertItem *item) {
    return item != NULL ? g_strdup(item->incident.message) : NULL;
}

static void cellar_alerts_panel_attach(CellarPanel *panel, CellarWorkspace *workspace) {
    static const GActionEntry ACTIONS[] = {
        {.name = "next-alert", .activate = on_next},
        {.name = "previous-alert", .activate = on_previous},
    };
    CellarAlertsPanel *self = CELLAR_ALERTS_PANEL(panel);
    g_action_map_add_action_entries(cellar_workspace_get_actions(workspace), ACTIONS,
                                    G_N_ELEMENTS(ACTIONS), self);

    CellarPlayback *playback = playback_of(self);
    const GConnectFlags swapped = G_CONNECT_SWAPPED;
    g_signal_connect_object(playback, "shown", G_CALLBACK(list_all), self, swapped);
    g_signal_connect_object(playback, "incident", G_CALLBACK(list_another), self, swapped);
    g_signal_connect_object(playback, "sought", G_CALLBACK(forget_visit), self, swapped);
    list_all(self);
}

static void cellar_alerts_panel_finalize(GObject *object) {
    g_object_unref(CELLAR_ALERTS_PANEL(object)->items);
    G_OBJECT_CLASS(cellar_alerts_panel_parent_class)->finalize(object);
}

static void cellar_alerts_panel_class_init(CellarAlertsPanelClass *class) {
    GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(class);
    G_OBJECT_CLASS(class)->finalize = cellar_alerts_panel_finalize;
    CELLAR_PANEL_CLASS(class)->attach = cellar_alerts_panel_attach;

    gtk_widget_class_set_css_name(widget_class, "alerts");
    gtk_widget_class_set_template_from_resource(widget_class, "/cellar/editor/alerts_panel.ui");
    gtk_widget_class_bind_template_child(widget_class, CellarAlertsPanel, pages);
    gtk_widget_class_bind_template_child(widget_class, CellarAlertsPanel, list);
    gtk_widget_class_bind_template_callback(widget_class, visit);
    gtk_widget_class_bind_template_callback(widget_class, format_time);
    gtk_widget_class_bind_template_callback(widget_class, format_kind);
    gtk_widget_class_bind_template_callback(widget_class, format_message);
}

static void cellar_alerts_panel_init(CellarAlertsPanel *self) {
    gtk_widget_init_template(GTK_WIDGET(self));
    self->items = g_list_store_new(CELLAR_TYPE_ALERT_ITEM);
    g_autoptr(GtkNoSelection) model = gtk_no_selection_new(
        cellar_pacer_new(G_LIST_MODEL(self->items), self->list, ROWS_PER_FRAME));
    gtk_list_view_set_model(self->list, GTK_SELECTION_MODEL(model));
}
