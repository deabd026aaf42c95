#include "editor/shortcuts.h"

/* As many as a screen of 720 pixels holds. */
enum { LINES_PER_COLUMN = 14 };

typedef struct shortcut {
    const char *title;
    const char *keys;    /* Accelerators, with spaces between alternatives. */
    const char *action;  /* NULL if a tool's own controller reads the keys. */
    const char *gesture; /* What to do with the pointer. */
    bool yields;         /* A text field or a list with the focus has its own use for the keys. */
} shortcut;

static const shortcut WORLDS[] = {
    {"Open a file", .keys = "<Control>o", .action = "win.open-file"},
    {"Open a folder", .keys = "<Control><Shift>o", .action = "win.open-folder"},
    {"Open a link", .keys = "<Control>l", .action = "win.open-link"},
    {"Attach to a game", .keys = "<Control><Shift>a", .action = "win.attach-game"},
    {"Open the world again", .keys = "<Control>r", .action = "win.reopen"},
    {"Audit the world", .keys = "<Control>b", .action = "win.audit"},
    {"Fly the audit’s late route", .keys = "<Control><Shift>b", .action = "win.fly-audit-route"},
    {"Close the world", .keys = "<Control>w", .action = "win.close-world"},
};

static const shortcut CAMERA[] = {
    {"Fly", .keys = "<Alt>f", .action = "win.gait::fly"},
    {"Orbit", .keys = "<Alt>o", .action = "win.gait::orbit"},
    {"Walk on the ground", .keys = "<Alt>w", .action = "win.gait::walk"},
    {"Look around, or orbit", .gesture = "Drag"},
    {"Pan", .gesture = "Drag with the middle button"},
    {"Forward, left, back, right", .keys = "w+a+s+d"},
    {"Down, up", .keys = "q+e"},
    {"Move faster", .keys = "Shift_L"},
    {"Change the speed, or zoom an orbit", .gesture = "Turn the wheel"},
    {"Frame the selection", .keys = "f"},
    {"Go to a coordinate", .keys = "<Control>g", .action = "win.ask-place"},
    {"Follow a game’s viewer", .keys = "<Alt>v", .action = "win.follow-viewer"},
    {"Show the whole world", .keys = "Home", .action = "win.frame-world", .yields = true},
};

static const shortcut OVERLAYS[] = {
    {"No overlay", .keys = "<Alt>1", .action = "win.overlay::none"},
    {"Boxes", .keys = "<Alt>2", .action = "win.overlay::boxes"},
    {"Levels", .keys = "<Alt>3", .action = "win.overlay::levels"},
    {"Residency", .keys = "<Alt>4", .action = "win.overlay::residency"},
    {"Memory", .keys = "<Alt>5", .action = "win.overlay::memory"},
    {"Triangles", .keys = "<Alt>6", .action = "win.overlay::triangles"},
    {"Wireframe", .keys = "<Alt>7", .action = "win.show-wireframe"},
    {"Zones", .keys = "<Alt>8", .action = "win.show-zones"},
    {"Ranges and predictions", .keys = "<Alt>9", .action = "win.show-ranges"},
    {"Collision", .keys = "<Alt>c", .action = "win.show-collision"},
    {"Freeze streaming", .keys = "<Alt>0", .action = "win.freeze"},
    {"Export what is drawn", .keys = "<Control>e", .action = "win.export-drawn"},
};

static const shortcut INSPECTING[] = {
    {"Select and inspect", .gesture = "Click"},
    {"Select and go there", .gesture = "Double-click"},
    {"Select nothing", .keys = "Escape"},
    {"Back to what was inspected", .keys = "<Alt>Left", .action = "win.inspect-back"},
};

static const shortcut MAP[] = {
    {"Go there", .keys = "Return", .gesture = "Click"},
    {"Add or move the second viewer", .keys = "Insert", .gesture = "Drag"},
    {"Remove the second viewer", .keys = "Delete", .gesture = "Drag it off the map"},
    {"Inspect a cell", .gesture = "Right-click"},
    {"Pan", .keys = "Left&Up&Down&Right", .gesture = "Right-drag"},
    {"Zoom", .keys = "plus&minus", .gesture = "Turn the wheel"},
    {"Fit the world", .keys = "0"},
};

static const shortcut TIMELINE[] = {
    {"Record, or stop", .keys = "F5", .action = "win.record"},
    {"Play, or pause", .keys = "F6", .action = "win.play"},
    {"Next alert", .keys = "F4", .action = "win.next-alert"},
    {"Previous alert", .keys = "<Shift>F4", .action = "win.previous-alert"},
    {"Go to a frame", .gesture = "Drag"},
    {"Previous, next frame", .keys = "Left Right"},
    {"Zoom", .keys = "plus minus", .gesture = "Or turn the wheel"},
    {"Pan", .gesture = "Drag with the right button"},
    {"Fit", .keys = "0"},
};

static const shortcut EDITING[] = {
    {"Save", .keys = "<Control>s", .action = "win.save"},
    {"Undo", .keys = "<Control>z", .action = "win.undo", .yields = true},
    {"Redo", .keys = "<Control><Shift>z <Control>y", .action = "win.redo", .yields = true},
    {"Add a model", .keys = "<Control>i", .action = "win.add-model"},
    {"Duplicate", .keys = "<Control>d", .action = "win.duplicate"},
    {"Delete", .keys = "Delete"},
    {"Move, turn, scale", .keys = "1+2+3"},
    {"Snap, or do not", .gesture = "Hold Ctrl while dragging"},
    {"Give up a drag", .keys = "Escape"},
};

static const shortcut WINDOW[] = {
    {"Left panel", .keys = "F7", .action = "win.show-left"},
    {"Bottom panel", .keys = "F8", .action = "win.show-bottom"},
    {"Right panel", .keys = "F9", .action = "win.show-right"},
    {"Main menu", .keys = "F10"},
    {"Keyboard shortcuts", .keys = "<Control>question", .action = "win.show-shortcuts"},
    {"Quit", .keys = "<Control>q", .action = "window.close"},
};

static const struct {
    const char *title;
    const shortcut *shortcuts;
    size_t count;
} GROUPS[] = {
    {"Camera", CAMERA, G_N_ELEMENTS(CAMERA)},
    {"Overlays", OVERLAYS, G_N_ELEMENTS(OVERLAYS)},
    {"Inspecting", INSPECTING, G_N_ELEMENTS(INSPECTING)},
    {"Map", MAP, G_N_ELEMENTS(MAP)},
    {"Worlds", WORLDS, G_N_ELEMENTS(WORLDS)},
    {"Editing", EDITING, G_N_ELEMENTS(EDITING)},
    {"Window", WINDOW, G_N_ELEMENTS(WINDOW)},
    {"Timeline", TIMELINE, G_N_ELEMENTS(TIMELINE)},
};

/* An application's accelerators come before the focused widget, and a controller's after it. */
static void bind_keys(const shortcut *entry, GtkWindow *window, GtkShortcutController *late) {
    g_auto(GStrv) keys = g_strsplit(entry->keys, " ", -1);
    if (!entry->yields) {
        gtk_application_set_accels_for_action(gtk_window_get_application(window), entry->action,
                                              (const char *const *)keys);
        return;
    }
    for (size_t i = 0; keys[i] != NULL; i++) {
        gtk_shortcut_controller_add_shortcut(
            late, gtk_shortcut_new(gtk_shortcut_trigger_parse_string(keys[i]),
                                   gtk_named_action_new(entry->action)));
    }
}

void cellar_shortcuts_bind(GtkWindow *window) {
    GtkEventController *late = gtk_shortcut_controller_new();
    gtk_widget_add_controller(GTK_WIDGET(window), late);
    for (size_t group = 0; group < G_N_ELEMENTS(GROUPS); group++) {
        for (size_t i = 0; i < GROUPS[group].count; i++) {
            if (GROUPS[group].shortcuts[i].action != NULL) {
                bind_keys(&GROUPS[group].shortcuts[i], window, GTK_SHORTCUT_CONTROLLER(late));
            }
        }
    }
}

static void append_property(GString *ui, const char *name, const char *value) {
    if (value != NULL) {
        g_autofree char *element =
            g_markup_printf_escaped("<property name='%s'>%s</property>", name, value);
        g_string_append(ui, element);
    }
}

static void append_group(GString *ui, size_t group) {
    g_string_append(ui, "<child><object class='GtkShortcutsGroup'>");
    append_property(ui, "title", GROUPS[group].title);
    for (size_t i = 0; i < GROUPS[group].count; i++) {
        const shortcut *entry = &GROUPS[group].shortcuts[i];
        g_string_append(ui, "<child><object class='GtkShortcutsShortcut'>");
        append_property(ui, "title", entry->title);
        append_property(ui, "accelerator", entry->keys);
        append_property(ui, "subtitle", entry->gesture);
        g_string_append(ui, "</object></child>");
    }
    g_string_append(ui, "</object></child>");
}

/* Before GTK 4.14, only a builder can fill a shortcuts window. */
GtkWindow *cellar_shortcuts_window_new(GtkWindow *parent) {
    g_autoptr(GString) ui =
        g_string_new("<interface><object class='GtkShortcutsWindow' id='root'>"
                     "<child><object class='GtkShortcutsSection' id='section'>");
    /* GTK shuffles the groups if it has several pages while they are being added. */
    append_property(ui, "max-height", "1000");
    for (size_t group = 0; group < G_N_ELEMENTS(GROUPS); group++) {
        append_group(ui, group);
    }
    g_string_append(ui, "</object></child></object></interface>");

    g_autoptr(GtkBuilder) builder = gtk_builder_new_from_string(ui->str, -1);
    g_object_set(gtk_builder_get_object(builder, "section"), "max-height", LINES_PER_COLUMN, NULL);
    GtkWindow *window = GTK_WINDOW(gtk_builder_get_object(builder, "root"));
    gtk_window_set_transient_for(window, parent);
    gtk_window_set_destroy_with_parent(window, TRUE);
    gtk_window_set_modal(window, TRUE);
    return window;
}
