#include "editor/budgets/budget_actions.h"

#include <math.h>

/* NULL unless the budgets are a game's. */
static CellarGame *game_of(CellarWorkspace *workspace) {
    const bool has_shown = cellar_workspace_get_snapshot(workspace) != NULL;
    return has_shown ? cellar_workspace_get_game(workspace) : NULL;
}

static double degree_of(cellar_harmonics harmonics) {
    if (harmonics == CELLAR_HARMONICS_ALL) {
        return CELLAR_MAX_HARMONIC_DEGREE;
    }
    return harmonics - CELLAR_HARMONICS_DEGREE_0;
}

static void read_session(CellarSession *session, double values[CELLAR_BUDGET_COUNT]) {
    const cellar_settings settings = cellar_session_get_settings(session);
    values[CELLAR_BUDGET_MEMORY] = (double)settings.memory_bytes;
    values[CELLAR_BUDGET_TRIANGLES] = (double)settings.triangles;
    values[CELLAR_BUDGET_SPLATS] = (double)settings.splats;
    values[CELLAR_BUDGET_HARMONICS] = degree_of(settings.harmonics);
    values[CELLAR_BUDGET_TIME] = cellar_session_get_update_budget_ms(session);
    values[CELLAR_BUDGET_PIXEL_ERROR] = settings.pixel_error;
    values[CELLAR_BUDGET_RANGE] = cellar_session_get_range_m(session);
    values[CELLAR_BUDGET_DISK] = (double)settings.bytes_per_second;
}

bool cellar_budgets_read(CellarWorkspace *workspace, double values[CELLAR_BUDGET_COUNT]) {
    CellarGame *game = game_of(workspace);
    if (game != NULL) {
        for (cellar_budget budget = 0; budget < CELLAR_BUDGET_COUNT; budget++) {
            values[budget] = cellar_game_get_budget(game, budget);
        }
        return true;
    }
    if (cellar_workspace_get_world(workspace) == NULL) {
        return false;
    }
    read_session(cellar_workspace_get_session(workspace), values);
    return true;
}

/* The runtime would refuse less than the world's least, and a slider should stop there instead. */
static uint64_t afford_memory(CellarWorkspace *workspace, uint64_t wanted_bytes) {
    const cellar_world_info info = cellar_readout_describe(cellar_workspace_get_readout(workspace));
    if (wanted_bytes >= info.min_memory_bytes) {
        return wanted_bytes;
    }

    g_autofree char *least = cellar_format_size(info.min_memory_bytes);
    g_autofree char *text = g_strdup_printf("This world needs at least %s", least);
    cellar_workspace_announce(workspace, text);
    return info.min_memory_bytes;
}

static void configure(CellarWorkspace *workspace, const cellar_settings *settings) {
    g_autoptr(GError) error = NULL;
    if (!cellar_session_configure(cellar_workspace_get_session(workspace), settings, &error)) {
        cellar_workspace_announce(workspace, error->message);
    }
}

static void write_to_session(CellarWorkspace *workspace, cellar_budget budget, double value) {
    CellarSession *session = cellar_workspace_get_session(workspace);
    cellar_settings settings = cellar_session_get_settings(session);
    switch (budget) {
    case CELLAR_BUDGET_TIME:
        cellar_session_set_update_budget_ms(session, value);
        return;
    case CELLAR_BUDGET_RANGE:
        cellar_session_set_range_m(session, value);
        return;
    case CELLAR_BUDGET_MEMORY:
        settings.memory_bytes = (uint64_t)value;
        break;
    case CELLAR_BUDGET_TRIANGLES:
        settings.triangles = (uint64_t)value;
        break;
    case CELLAR_BUDGET_SPLATS:
        settings.splats = (uint64_t)value;
        break;
    case CELLAR_BUDGET_HARMONICS:
        settings.harmonics = CELLAR_HARMONICS_DEGREE_0 + (uint32_t)value;
        break;
    case CELLAR_BUDGET_PIXEL_ERROR:
        settings.pixel_error = value;
        break;
    default:
        settings.bytes_per_second = (uint64_t)value;
        break;
    }
    configure(workspace, &settings);
}

static void write_budget(CellarWorkspace *workspace, cellar_budget budget, double value) {
    if (budget == CELLAR_BUDGET_MEMORY) {
        value = (double)afford_memory(workspace, (uint64_t)value);
    }
    if (game_of(workspace) != NULL) {
        cellar_game_ask_budget(game_of(workspace), budget, value);
    } else {
        write_to_session(workspace, budget, value);
    }
}

static void set_budget(GSimpleAction *action G_GNUC_UNUSED, GVariant *parameter,
                       gpointer workspace) {
    const char *name = NULL;
    double value = 0;
    g_variant_get(parameter, "(&sd)", &name, &value);

    cellar_budget budget = CELLAR_BUDGET_MEMORY;
    if (cellar_budget_parse(name, &budget) && !isnan(value)) {
        write_budget(workspace, budget, cellar_budget_clamp(budget, value));
    }
}

static void choose_preset(GSimpleAction *action G_GNUC_UNUSED, GVariant *name, gpointer workspace) {
    const cellar_preset *preset = cellar_preset_find(g_variant_get_string(name, NULL));
    for (int budget = 0; preset != NULL && budget < CELLAR_PRESET_BUDGET_COUNT; budget++) {
        write_budget(workspace, (cellar_budget)budget, preset->values[budget]);
    }
}

static bool fills_budgets(CellarWorkspace *workspace) {
    if (game_of(workspace) != NULL) {
        return cellar_game_fills_budgets(game_of(workspace));
    }
    return cellar_session_get_settings(cellar_workspace_get_session(workspace)).fill_budgets;
}

static void fill_budgets(GSimpleAction *action G_GNUC_UNUSED, GVariant *fills, gpointer workspace) {
    if (game_of(workspace) != NULL) {
        cellar_game_ask_to_fill_budgets(game_of(workspace), g_variant_get_boolean(fills));
        return;
    }
    cellar_settings settings = cellar_session_get_settings(cellar_workspace_get_session(workspace));
    settings.fill_budgets = g_variant_get_boolean(fills);
    configure(workspace, &settings);
}

static void stream_again(GSimpleAction *action G_GNUC_UNUSED, GVariant *parameter G_GNUC_UNUSED,
                         gpointer workspace) {
    cellar_session_stream_again(cellar_workspace_get_session(workspace));
}

static const GActionEntry ACTIONS[] = {
    {.name = "set-budget", .activate = set_budget, .parameter_type = "(sd)"},
    {.name = "budget-preset", .activate = choose_preset, .parameter_type = "s", .state = "''"},
    {.name = "fill-budgets", .state = "false", .change_state = fill_budgets},
    {.name = "stream-again", .activate = stream_again},
};

static void enable_actions(CellarWorkspace *workspace) {
    CellarGame *game = game_of(workspace);
    const bool is_own = game == NULL && cellar_workspace_get_world(workspace) != NULL;
    const bool is_attached =
        game != NULL &&
        cellar_port_client_state(cellar_game_get_client(game)) == CELLAR_PORT_ATTACHED;
    cellar_workspace_enable_action(workspace, "set-budget", is_own || is_attached);
    cellar_workspace_enable_action(workspace, "budget-preset", is_own || is_attached);
    cellar_workspace_enable_action(workspace, "fill-budgets", is_own || is_attached);
    cellar_workspace_enable_action(workspace, "stream-again", is_own);
}

static void set_state(CellarWorkspace *workspace, const char *name, GVariant *state) {
    GAction *action = g_action_map_lookup_action(cellar_workspace_get_actions(workspace), name);
    g_simple_action_set_state(G_SIMPLE_ACTION(action), state);
}

static void follow_budgets(CellarWorkspace *workspace) {
    enable_actions(workspace);
    double values[CELLAR_BUDGET_COUNT];
    if (!cellar_budgets_read(workspace, values)) {
        return;
    }

    const cellar_preset *preset = cellar_preset_match(values);
    set_state(workspace, "budget-preset", g_variant_new_string(preset != NULL ? preset->name : ""));
    set_state(workspace, "fill-budgets", g_variant_new_boolean(fills_budgets(workspace)));
}

void cellar_budget_actions_install(CellarWorkspace *workspace) {
    g_action_map_add_action_entries(cellar_workspace_get_actions(workspace), ACTIONS,
                                    G_N_ELEMENTS(ACTIONS), workspace);
    g_signal_connect(workspace, "subject-changed", G_CALLBACK(follow_budgets), NULL);
    g_signal_connect(workspace, "configured", G_CALLBACK(follow_budgets), NULL);
    g_signal_connect(workspace, "reported", G_CALLBACK(follow_budgets), NULL);
    g_signal_connect(workspace, "game-changed", G_CALLBACK(enable_actions), NULL);
    follow_budgets(workspace);
}
