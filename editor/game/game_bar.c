#include "editor/game/game_bar.h"

#include "editor/game/game_words.h"

struct _CellarGameBar {
    CellarPanel parent_instance;
    GtkLabel *headline;
    GtkLabel *detail;
    GtkWidget *follow;
    GtkWidget *change;
};

G_DEFINE_FINAL_TYPE(CellarGameBar, cellar_game_bar, CELLAR_TYPE_PANEL)

static const char *const MOOD_CLASSES[CELLAR_GAME_MOOD_COUNT] = {
    [CELLAR_GAME_CONNECTING] = "connecting",
    [CELLAR_GAME_LIVE] = "live",
    [CELLAR_GAME_AWAY] = "away",
    [CELLAR_GAME_REFUSED] = "refused",
};

static void show_mood(GtkWidget *bar, cellar_game_mood mood) {
    if (!gtk_widget_has_css_class(bar, MOOD_CLASSES[mood])) {
        const char *classes[] = {MOOD_CLASSES[mood], NULL};
        gtk_widget_set_css_classes(bar, classes);
    }
}

static void show_game(CellarGameBar *self) {
    CellarWorkspace *workspace = cellar_panel_get_workspace(self);
    const bool has_game = cellar_workspace_get_game(workspace) != NULL;
    gtk_widget_set_visible(GTK_WIDGET(self), has_game);
    if (!has_game) {
        return;
    }

    g_auto(cellar_game_words) words = cellar_game_words_of(workspace);
    show_mood(GTK_WIDGET(self), words.mood);
    gtk_label_set_label(self->headline, words.headline);
    gtk_label_set_label(self->detail, words.detail);
    gtk_widget_set_visible(self->follow, cellar_workspace_get_snapshot(workspace) != NULL);
    gtk_widget_set_visible(self->change, words.mood != CELLAR_GAME_LIVE);
}

static void cellar_game_bar_attach(CellarPanel *panel, CellarWorkspace *workspace G_GNUC_UNUSED) {
    cellar_panel_follow(panel, "game-changed", G_CALLBACK(show_game));
    cellar_panel_follow(panel, "reported", G_CALLBACK(show_game));
    cellar_panel_follow(panel, "state-changed", G_CALLBACK(show_game));
}

static void cellar_game_bar_class_init(CellarGameBarClass *class) {
    GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(class);
    CELLAR_PANEL_CLASS(class)->attach = cellar_game_bar_attach;
    gtk_widget_class_set_css_name(widget_class, "gamebar");
    gtk_widget_class_set_template_from_resource(widget_class, "/cellar/editor/game_bar.ui");
    gtk_widget_class_bind_template_child(widget_class, CellarGameBar, headline);
    gtk_widget_class_bind_template_child(widget_class, CellarGameBar, detail);
    gtk_widget_class_bind_template_child(widget_class, CellarGameBar, follow);
    gtk_widget_class_bind_template_child(widget_class, CellarGameBar, change);
}

static void cellar_game_bar_init(CellarGameBar *self) {
    gtk_widget_init_template(GTK_WIDGET(self));
}
