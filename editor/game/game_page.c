#include "editor/game/game_page.h"

#include "editor/game/game_words.h"

struct _CellarGamePage {
    AdwBin parent_instance;
    AdwStatusPage *status;
    GtkWidget *patience;
};

G_DEFINE_FINAL_TYPE(CellarGamePage, cellar_game_page, ADW_TYPE_BIN)

static void show_game(CellarWorkspace *workspace, CellarGamePage *self) {
    if (cellar_workspace_get_game(workspace) == NULL) {
        return;
    }

    g_auto(cellar_game_words) words = cellar_game_words_of(workspace);
    g_autofree char *markup = g_markup_escape_text(words.detail, -1);
    const bool is_refused = words.mood == CELLAR_GAME_REFUSED;
    adw_status_page_set_icon_name(self->status,
                                  is_refused ? "dialog-warning-symbolic" : "input-gaming-symbolic");
    adw_status_page_set_title(self->status, words.headline);
    adw_status_page_set_description(self->status, markup);
    gtk_widget_set_visible(self->patience, words.mood == CELLAR_GAME_AWAY);
}

GtkWidget *cellar_game_page_new(CellarWorkspace *workspace) {
    GtkWidget *self = g_object_new(CELLAR_TYPE_GAME_PAGE, NULL);
    g_signal_connect_object(workspace, "game-changed", G_CALLBACK(show_game), self, 0);
    return self;
}

static void cellar_game_page_class_init(CellarGamePageClass *class) {
    GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(class);
    gtk_widget_class_set_template_from_resource(widget_class, "/cellar/editor/game_page.ui");
    gtk_widget_class_bind_template_child(widget_class, CellarGamePage, status);
    gtk_widget_class_bind_template_child(widget_class, CellarGamePage, patience);
}

static void cellar_game_page_init(CellarGamePage *self) {
    gtk_widget_init_template(GTK_WIDGET(self));
}
