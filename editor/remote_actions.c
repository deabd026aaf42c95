#include "editor/remote_actions.h"

#include "editor/address_dialog.h"
#include "formats/link.h"

static bool attach_game(GtkWindow *window, const char *address, const char *token, GError **error) {
    const char *kept = cellar_window_get_token(CELLAR_WINDOW(window), address);
    g_autoptr(CellarGame) game = cellar_game_new(address, token != NULL ? token : kept, error);
    if (game != NULL) {
        cellar_window_keep_token(CELLAR_WINDOW(window), address, token);
        cellar_workspace_set_game(cellar_window_get_workspace(CELLAR_WINDOW(window)), game);
    }
    return game != NULL;
}

/* The runtime judges the rest of the address, and the window's page shows what it says. */
static bool open_link(GtkWindow *window, const char *address, const char *token, GError **error) {
    if (!cellar_path_is_link(address) && strstr(address, "://") != NULL) {
        g_set_error(error, G_IO_ERROR, G_IO_ERROR_INVALID_ARGUMENT,
                    "%s: it is not a link; give %sHOST:PORT", address, CELLAR_LINK_SCHEME);
        return false;
    }
    g_autofree char *link =
        g_strconcat(cellar_path_is_link(address) ? "" : CELLAR_LINK_SCHEME, address, NULL);
    cellar_window_open_link(CELLAR_WINDOW(window), link, token);
    return true;
}

static const cellar_address_question GAME_QUESTION = {
    .title = "Attach to Game",
    .explanation =
        "Watch a running game stream, and change its budgets. Its debug port must be on.",
    .placeholder = "HOST:PORT",
    .button = "_Attach",
    .answer = attach_game,
};

static const cellar_address_question LINK_QUESTION = {
    .title = "Open Link",
    .explanation = "Stream a world from “cellar serve”, and follow its saves.",
    .placeholder = CELLAR_LINK_SCHEME "HOST:PORT",
    .button = "_Open",
    .answer = open_link,
};

static void on_attach_game(GSimpleAction *action G_GNUC_UNUSED, GVariant *value G_GNUC_UNUSED,
                           gpointer window) {
    CellarGame *game = cellar_workspace_get_game(cellar_window_get_workspace(window));
    cellar_address_dialog_ask(window, &GAME_QUESTION,
                              game != NULL ? cellar_game_get_address(game) : NULL);
}

static void on_open_link(GSimpleAction *action G_GNUC_UNUSED, GVariant *value G_GNUC_UNUSED,
                         gpointer window) {
    CellarSession *session = cellar_workspace_get_session(cellar_window_get_workspace(window));
    const char *path = session != NULL ? cellar_session_get_path(session) : "";
    cellar_address_dialog_ask(window, &LINK_QUESTION, cellar_path_is_link(path) ? path : NULL);
}

static void on_detach(GSimpleAction *action G_GNUC_UNUSED, GVariant *value G_GNUC_UNUSED,
                      gpointer window) {
    cellar_workspace_set_game(cellar_window_get_workspace(window), NULL);
}

static void follow_game(CellarWorkspace *workspace) {
    cellar_workspace_enable_action(workspace, "detach",
                                   cellar_workspace_get_game(workspace) != NULL);
}

void cellar_remote_actions_install(CellarWindow *window) {
    static const GActionEntry ACTIONS[] = {
        {.name = "attach-game", .activate = on_attach_game},
        {.name = "open-link", .activate = on_open_link},
        {.name = "detach", .activate = on_detach},
    };
    CellarWorkspace *workspace = cellar_window_get_workspace(window);
    g_action_map_add_action_entries(G_ACTION_MAP(window), ACTIONS, G_N_ELEMENTS(ACTIONS), window);
    g_signal_connect(workspace, "game-changed", G_CALLBACK(follow_game), NULL);
    follow_game(workspace);
}
