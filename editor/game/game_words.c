#include "editor/game/game_words.h"

#include "editor/widgets/quantity.h"

static char *describe_view(const cellar_snapshot *snapshot, const cellar_world *world) {
    if (snapshot->omitted_cell_count > 0) {
        g_autofree char *cells =
            cellar_format_counted(snapshot->omitted_cell_count, "cell", "cells");
        return g_strdup_printf("The map lacks %s past the port’s limit.", cells);
    }
    if (world == NULL) {
        return g_strdup("Open its world too, to see what its viewer sees.");
    }

    const cellar_world_info info = cellar_readout_describe((cellar_readout){.world = world});
    if (g_strcmp0(info.name, snapshot->info.name) != 0) {
        return g_strdup_printf("It plays “%s”, which is not the world in the picture.",
                               snapshot->info.name);
    }
    return g_strdup("Map, budgets and timeline are the game’s; the picture is streamed here.");
}

cellar_game_words cellar_game_words_of(CellarWorkspace *workspace) {
    CellarGame *game = cellar_workspace_get_game(workspace);
    const cellar_port_client *client = cellar_game_get_client(game);
    const cellar_port_state state = cellar_port_client_state(client);
    const cellar_snapshot *snapshot = cellar_port_client_snapshot(client);
    const char *problem = cellar_port_client_problem(client);
    const char *address = cellar_game_get_address(game);

    if (state == CELLAR_PORT_REFUSED) {
        return (cellar_game_words){CELLAR_GAME_REFUSED, g_strdup("The Game Refused the Editor"),
                                   g_strdup(problem != NULL ? problem : "")};
    }
    if (state == CELLAR_PORT_ATTACHED && snapshot != NULL) {
        return (cellar_game_words){CELLAR_GAME_LIVE, g_strdup_printf("Live from %s", address),
                                   describe_view(snapshot, cellar_workspace_get_world(workspace))};
    }
    if (snapshot != NULL) {
        return (cellar_game_words){
            CELLAR_GAME_AWAY, g_strdup("The Game Is Gone"),
            g_strdup_printf("This is its last state. Reconnecting to %s…", address)};
    }
    if (problem != NULL) {
        return (cellar_game_words){CELLAR_GAME_AWAY, g_strdup("Waiting for the Game"),
                                   g_strdup(problem)};
    }
    return (cellar_game_words){CELLAR_GAME_CONNECTING, g_strdup("Connecting…"),
                               g_strdup_printf("To the game at %s", address)};
}

void cellar_game_words_clear(cellar_game_words *words) {
    g_free(words->headline);
    g_free(words->detail);
}
