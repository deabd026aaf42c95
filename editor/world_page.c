#include "editor/world_page.h"

#include <adwaita.h>

enum { TOAST_S = 3 };

struct _CellarWorldPage {
    GtkWidget parent_instance;
    GtkWidget *content;
    GtkOverlay *overlay;
    AdwToastOverlay *toasts;
    GtkNotebook *left;
    GtkNotebook *right;
    GtkNotebook *bottom;

    CellarViewport *viewport;
    GPtrArray *world_panels; /* Borrowed. */
    bool has_game_alone;
    bool is_put_away[CELLAR_DOCK_COUNT];
    cellar_dock_layout kept[CELLAR_DOCK_COUNT]; /* As the user had them before a game was alone. */
    int sizes_px[CELLAR_DOCK_COUNT]; /* To be given to each dock once it has been laid out. */
    int last_shown_px[CELLAR_DOCK_COUNT];
    guint sizing_id;
    AdwToast *toast; /* Until it is dismissed. */
};

G_DEFINE_FINAL_TYPE(CellarWorldPage, cellar_world_page, GTK_TYPE_WIDGET)

static const char *const DOCK_ACTIONS[] = {
    [CELLAR_DOCK_LEFT] = "show-left",
    [CELLAR_DOCK_RIGHT] = "show-right",
    [CELLAR_DOCK_BOTTOM] = "show-bottom",
};

static GtkNotebook *notebook_of(CellarWorldPage *self, cellar_dock dock) {
    GtkNotebook *const notebooks[] = {
        [CELLAR_DOCK_LEFT] = self->left,
        [CELLAR_DOCK_RIGHT] = self->right,
        [CELLAR_DOCK_BOTTOM] = self->bottom,
    };
    return notebooks[dock];
}

/* 0 while it is hidden, and until it has been laid out. */
static int measure_dock(CellarWorldPage *self, cellar_dock dock) {
    const GtkOrientation across =
        dock == CELLAR_DOCK_BOTTOM ? GTK_ORIENTATION_VERTICAL : GTK_ORIENTATION_HORIZONTAL;
    return gtk_widget_get_size(GTK_WIDGET(notebook_of(self, dock)), across);
}

static GtkPaned *divider_of(CellarWorldPage *self, cellar_dock dock) {
    return GTK_PANED(gtk_widget_get_parent(GTK_WIDGET(notebook_of(self, dock))));
}

static gboolean on_sizing_due(gpointer data) {
    CellarWorldPage *self = data;
    self->sizing_id = 0;
    for (cellar_dock dock = 0; dock < CELLAR_DOCK_COUNT; dock++) {
        const int size_px = measure_dock(self, dock);
        if (self->sizes_px[dock] > 0 && size_px > 0) {
            const int growth_px = self->sizes_px[dock] - size_px;
            const int shift_px = dock == CELLAR_DOCK_LEFT ? growth_px : -growth_px;
            GtkPaned *divider = divider_of(self, dock);
            gtk_paned_set_position(divider, MAX(gtk_paned_get_position(divider) + shift_px, 0));
            self->sizes_px[dock] = 0;
        }
    }
    return G_SOURCE_REMOVE;
}

/* A divider is placed from the left or the top, so a dock's size can be set only once the divider's
 * range is known; and not during the layout that finds it. */
static void on_divider_laid_out(CellarWorldPage *self) {
    if (self->sizing_id == 0) {
        self->sizing_id = g_idle_add_full(G_PRIORITY_HIGH_IDLE, on_sizing_due, self, NULL);
    }
}

/* A dock that is hidden has no size left to ask for. */
static void note_sizes(CellarWorldPage *self) {
    for (cellar_dock dock = 0; dock < CELLAR_DOCK_COUNT; dock++) {
        const int size_px = measure_dock(self, dock);
        if (size_px > 0) {
            self->last_shown_px[dock] = size_px;
        }
    }
}

static void forget_toast(CellarWorldPage *self, AdwToast *toast) {
    if (self->toast == toast) {
        g_clear_object(&self->toast);
    }
}

static void dismiss_toast(CellarWorldPage *self) {
    g_autoptr(AdwToast) toast = g_steal_pointer(&self->toast);
    if (toast != NULL) {
        adw_toast_dismiss(toast);
    }
}

/* Left to queue, toasts would announce a burst of saves for a minute. */
static void show_toast(CellarWorldPage *self, const char *text) {
    dismiss_toast(self);
    g_autofree char *markup = g_markup_escape_text(text, -1);
    self->toast = adw_toast_new(markup);
    adw_toast_set_timeout(self->toast, TOAST_S);
    g_signal_connect_object(self->toast, "dismissed", G_CALLBACK(forget_toast), self,
                            G_CONNECT_SWAPPED);
    adw_toast_overlay_add_toast(self->toasts, g_object_ref(self->toast));
}

static void offer_dock(CellarWorldPage *self, cellar_dock dock, bool is_offered) {
    GActionMap *actions =
        cellar_workspace_get_actions(cellar_viewport_get_workspace(self->viewport));
    if (!is_offered) {
        g_action_map_remove_action(actions, DOCK_ACTIONS[dock]);
        return;
    }
    g_autoptr(GPropertyAction) show =
        g_property_action_new(DOCK_ACTIONS[dock], notebook_of(self, dock), "visible");
    g_action_map_add_action(actions, G_ACTION(show));
}

static int count_shown_panels(GtkNotebook *notebook) {
    int count = 0;
    for (int i = 0; i < gtk_notebook_get_n_pages(notebook); i++) {
        count += gtk_widget_get_visible(gtk_notebook_get_nth_page(notebook, i)) ? 1 : 0;
    }
    return count;
}

static void fit_dock_to_panels(CellarWorldPage *self, cellar_dock dock) {
    GtkNotebook *notebook = notebook_of(self, dock);
    const bool is_empty = count_shown_panels(notebook) == 0;
    if (is_empty == self->is_put_away[dock]) {
        return;
    }
    self->is_put_away[dock] = is_empty;
    offer_dock(self, dock, !is_empty);
    if (is_empty) {
        gtk_widget_set_visible(GTK_WIDGET(notebook), FALSE);
    } else {
        cellar_world_page_set_layout(self, dock, self->kept[dock]);
    }
}

/* What floats decides for itself whether it is visible, and a tab goes only with its panel. */
static void show_panel(gpointer panel, gpointer page) {
    const bool is_shown = !CELLAR_WORLD_PAGE(page)->has_game_alone;
    if (GTK_IS_OVERLAY(gtk_widget_get_parent(panel))) {
        gtk_widget_set_child_visible(panel, is_shown);
    } else {
        gtk_widget_set_visible(panel, is_shown);
    }
}

static void follow_game(CellarWorldPage *self) {
    const bool has_game_alone =
        cellar_workspace_has_game_alone(cellar_viewport_get_workspace(self->viewport));
    if (has_game_alone == self->has_game_alone) {
        return;
    }
    for (cellar_dock dock = 0; dock < CELLAR_DOCK_COUNT; dock++) {
        self->kept[dock] = cellar_world_page_get_layout(self, dock);
    }

    self->has_game_alone = has_game_alone;
    show_panel(self->viewport, self);
    g_ptr_array_foreach(self->world_panels, show_panel, self);
    for (cellar_dock dock = 0; dock < CELLAR_DOCK_COUNT; dock++) {
        fit_dock_to_panels(self, dock);
    }
}

CellarWorldPage *cellar_world_page_new(CellarWorkspace *workspace) {
    CellarWorldPage *self = g_object_new(CELLAR_TYPE_WORLD_PAGE, NULL);
    self->viewport = cellar_viewport_new(workspace);
    gtk_overlay_set_child(self->overlay, GTK_WIDGET(self->viewport));

    const GConnectFlags swapped = G_CONNECT_SWAPPED;
    for (cellar_dock dock = 0; dock < CELLAR_DOCK_COUNT; dock++) {
        offer_dock(self, dock, true);
        g_signal_connect_object(divider_of(self, dock), "notify::max-position",
                                G_CALLBACK(on_divider_laid_out), self, swapped);
        g_signal_connect_object(notebook_of(self, dock), "unmap", G_CALLBACK(note_sizes), self,
                                swapped);
    }
    g_signal_connect_object(workspace, "notice", G_CALLBACK(show_toast), self, swapped);
    g_signal_connect_object(workspace, "state-changed", G_CALLBACK(dismiss_toast), self, swapped);
    g_signal_connect_object(workspace, "state-changed", G_CALLBACK(follow_game), self, swapped);
    g_signal_connect_object(workspace, "game-changed", G_CALLBACK(follow_game), self, swapped);
    return self;
}

CellarViewport *cellar_world_page_get_viewport(CellarWorldPage *self) {
    return self->viewport;
}

void cellar_world_page_float(CellarWorldPage *self, CellarPanel *panel) {
    gtk_overlay_add_overlay(self->overlay, GTK_WIDGET(panel));
}

void cellar_world_page_top(CellarWorldPage *self, CellarPanel *panel) {
    gtk_widget_insert_before(GTK_WIDGET(panel), GTK_WIDGET(self), self->content);
}

void cellar_world_page_tie_to_world(CellarWorldPage *self, CellarPanel *panel) {
    g_ptr_array_add(self->world_panels, panel);
}

void cellar_world_page_dock(CellarWorldPage *self, CellarPanel *panel, cellar_dock dock,
                            const char *title) {
    GtkNotebook *notebook = notebook_of(self, dock);
    const int index = gtk_notebook_append_page(notebook, GTK_WIDGET(panel), gtk_label_new(title));
    g_object_set(gtk_notebook_get_page(notebook, GTK_WIDGET(panel)), "tab-expand",
                 dock != CELLAR_DOCK_BOTTOM, NULL);
    gtk_notebook_set_show_tabs(notebook, index > 0);
}

cellar_dock_layout cellar_world_page_get_layout(CellarWorldPage *self, cellar_dock dock) {
    if (self->is_put_away[dock]) {
        return self->kept[dock];
    }
    GtkNotebook *notebook = notebook_of(self, dock);
    note_sizes(self);
    return (cellar_dock_layout){
        .is_hidden = !gtk_widget_get_visible(GTK_WIDGET(notebook)),
        .size_px = self->sizes_px[dock] > 0 ? self->sizes_px[dock] : self->last_shown_px[dock],
        .tab = gtk_notebook_get_current_page(notebook),
    };
}

void cellar_world_page_set_layout(CellarWorldPage *self, cellar_dock dock,
                                  cellar_dock_layout layout) {
    GtkNotebook *notebook = notebook_of(self, dock);
    if (gtk_notebook_get_n_pages(notebook) == 0) {
        return;
    }
    gtk_notebook_set_current_page(notebook, layout.tab);
    gtk_widget_set_visible(GTK_WIDGET(notebook), !layout.is_hidden);
    self->sizes_px[dock] = layout.size_px;
}

void cellar_world_page_reveal(CellarPanel *panel) {
    GtkWidget *dock = gtk_widget_get_ancestor(GTK_WIDGET(panel), GTK_TYPE_NOTEBOOK);
    g_return_if_fail(dock != NULL);
    if (!gtk_widget_get_visible(GTK_WIDGET(panel))) {
        return;
    }
    GtkNotebook *notebook = GTK_NOTEBOOK(dock);
    gtk_notebook_set_current_page(notebook, gtk_notebook_page_num(notebook, GTK_WIDGET(panel)));
    gtk_widget_set_visible(dock, TRUE);
}

static void cellar_world_page_dispose(GObject *object) {
    CellarWorldPage *self = CELLAR_WORLD_PAGE(object);
    g_clear_handle_id(&self->sizing_id, g_source_remove);
    g_clear_object(&self->toast);
    g_clear_pointer(&self->world_panels, g_ptr_array_unref);
    while (gtk_widget_get_first_child(GTK_WIDGET(self)) != NULL) {
        gtk_widget_unparent(gtk_widget_get_first_child(GTK_WIDGET(self)));
    }
    G_OBJECT_CLASS(cellar_world_page_parent_class)->dispose(object);
}

static void cellar_world_page_class_init(CellarWorldPageClass *class) {
    GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(class);
    G_OBJECT_CLASS(class)->dispose = cellar_world_page_dispose;
    gtk_widget_class_set_css_name(widget_class, "worldpage");
    gtk_widget_class_set_layout_manager_type(widget_class, GTK_TYPE_BOX_LAYOUT);
    gtk_widget_class_set_template_from_resource(widget_class, "/cellar/editor/world_page.ui");
    gtk_widget_class_bind_template_child(widget_class, CellarWorldPage, content);
    gtk_widget_class_bind_template_child(widget_class, CellarWorldPage, overlay);
    gtk_widget_class_bind_template_child(widget_class, CellarWorldPage, toasts);
    gtk_widget_class_bind_template_child(widget_class, CellarWorldPage, left);
    gtk_widget_class_bind_template_child(widget_class, CellarWorldPage, right);
    gtk_widget_class_bind_template_child(widget_class, CellarWorldPage, bottom);
}

static void cellar_world_page_init(CellarWorldPage *self) {
    gtk_widget_init_template(GTK_WIDGET(self));
    gtk_orientable_set_orientation(GTK_ORIENTABLE(gtk_widget_get_layout_manager(GTK_WIDGET(self))),
                                   GTK_ORIENTATION_VERTICAL);
    self->world_panels = g_ptr_array_new();
}
