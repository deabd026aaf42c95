/* The audit in the real window. What it finds is tested in tests/runtime/audit/. */
#include "editor/audit/audit_panel.h"
#include "editor/map/map_area.h"
#include "runtime/sim/audit/legend.h"
#include "tests/editor/cards.h"
#include "tests/editor/driver.h"
#include "tests/editor/suites.h"

static const char SQUARE[] = "asset,x,y,z\ncard,0,0,0\ncard,300,0,600\ncard,600,0,300\n";

/* Far from the usual, so that a flight on any other disk would not be late. */
enum { LATENCY_MS = 400, SPEED_M_PER_S = 2000 };

static CellarAuditor *auditor_of(CellarWindow *window) {
    return cellar_workspace_get_auditor(cellar_window_get_workspace(window));
}

static const cellar_audit *audit_of(CellarWindow *window) {
    const cellar_findings *findings = cellar_auditor_get_findings(auditor_of(window));
    g_assert_nonnull(findings);
    return findings->audit;
}

static bool can(CellarWindow *window, const char *action) {
    return g_action_group_get_action_enabled(G_ACTION_GROUP(window), action);
}

static void set_field(CellarWindow *window, const char *name, double value) {
    const GType type = CELLAR_TYPE_AUDIT_PANEL;
    GObject *field = gtk_widget_get_template_child(driver_find(window, type), type, name);
    gtk_spin_button_set_value(GTK_SPIN_BUTTON(field), value);
}

static void run_audit(CellarWindow *window) {
    driver_act(window, "audit", NULL);
    driver_wait_until(!cellar_auditor_is_running(auditor_of(window)));
}

/* Of the window's pixels, those in the colour of the heat map's first tile. */
static double share_of_heat(CellarWindow *window) {
    const cellar_audit_color color = cellar_audit_tile_color(&audit_of(window)->map.tiles[0]);
    return driver_share(window, (uint32_t)(color.red << 16 | color.green << 8 | color.blue));
}

static void check_findings(CellarWindow *window) {
    const cellar_audit *audit = audit_of(window);
    g_assert_cmpfloat(audit->range_m, ==, cellar_session_get_range_m(driver_session(window)));
    g_assert_cmpuint(audit->budgets[CELLAR_AUDIT_TRIANGLES], ==,
                     cellar_session_get_settings(driver_session(window)).triangles);
    g_autofree char *verdict = g_strdup_printf("Safe up to %g m/s", audit->safe_speed_m_per_s);
    g_assert_true(driver_shows(window, verdict));
    g_assert_true(driver_shows(window, "Fails at 2000 m/s"));
    g_assert_true(driver_shows(window, "Greatest share of a budget"));

    driver_wait_until(gtk_widget_get_width(driver_find(window, CELLAR_TYPE_MAP_AREA)) > 0);
    g_assert_cmpfloat(share_of_heat(window), >, 0.001);
    driver_activate_row(window, "Go there");
    g_assert_cmpmem(driver_status(window).camera.position, sizeof(double[3]), audit->worst.position,
                    sizeof(double[3]));
}

static void check_route(CellarWindow *window) {
    CellarPlayback *playback = cellar_workspace_get_playback(cellar_window_get_workspace(window));
    driver_act(window, "fly-audit-route", NULL);
    driver_wait_until(cellar_playback_get_take(playback) != NULL);
    g_assert_cmpint(cellar_playback_get_transport(playback), ==, CELLAR_TRANSPORT_PLAYING);
    g_assert_true(driver_shows(window, "Late frames on this route"));
    cellar_playback_stop(playback);
    const uint64_t *totals = cellar_playback_get_take(playback)->review.totals;
    g_assert_cmpuint(totals[CELLAR_TOTAL_LATE_FRAMES], >, 0);
    g_assert_cmpuint(totals[CELLAR_TOTAL_LATE_FRAMES], ==, audit_of(window)->route_late_frames);
    g_assert_cmpuint(totals[CELLAR_TOTAL_ALERTS], >, 0);

    const char *path = test_path(test_folder(), "late.csv");
    driver_act(window, "save-audit-route-path", g_variant_new_bytestring(path));
    g_autofree char *saved = NULL;
    g_assert_true(g_file_get_contents(path, &saved, NULL, NULL));
    g_autofree char *expected = cellar_route_format(audit_of(window)->route);
    g_assert_cmpstr(saved, ==, expected);
    driver_act(window, "save-audit-route-path", g_variant_new_bytestring(test_path(path, "below")));
    g_assert_true(driver_shows(window, "The route was not saved"));
}

static void check_staleness(CellarWindow *window, const char *folder) {
    g_assert_false(driver_shows(window, "Out of date"));
    const double range_m = audit_of(window)->range_m;
    cellar_session_set_range_m(driver_session(window), range_m / 2);
    g_assert_true(driver_shows(window, "the budgets have changed"));
    g_assert_cmpfloat(share_of_heat(window), ==, 0);
    cellar_session_set_range_m(driver_session(window), range_m);
    g_assert_false(driver_shows(window, "Out of date"));

    set_field(window, "latency", 0);
    g_assert_true(driver_shows(window, "the disk or speed has changed"));
    cards_place(folder, ONE_CARD);
    driver_wait_until(driver_shows(window, "the world has changed"));
}

static void check_cancelling(CellarWindow *window) {
    const cellar_audit *audit = audit_of(window);
    driver_act(window, "audit", NULL);
    g_assert_true(driver_shows(window, "Cancel"));
    driver_act(window, "cancel-audit", NULL);
    g_assert_false(can(window, "cancel-audit"));
    g_assert_true(audit_of(window) == audit);
}

static void test_it_shows_the_heat_and_flies_the_late_route(void) {
    const char *folder = cards_new(RED, SQUARE);
    CellarWindow *window = driver_open_plain(folder);
    g_assert_false(can(window, "fly-audit-route"));
    set_field(window, "latency", LATENCY_MS);
    set_field(window, "speed", SPEED_M_PER_S);
    run_audit(window);
    check_findings(window);
    check_cancelling(window);
    check_route(window);
    check_staleness(window, folder);

    driver_activate_row(window, "card");
    driver_wait_until(driver_shows(window, "Nearest cells that need it"));

    driver_act(window, "audit", NULL);
    driver_act(window, "close-world", NULL);
    g_assert_false(cellar_auditor_is_running(auditor_of(window)));
    g_assert_null(cellar_auditor_get_findings(auditor_of(window)));
    g_assert_false(can(window, "audit"));
    g_assert_false(can(window, "save-audit-route"));
    driver_close(window);
}

void add_audit_tests(void) {
    driver_add_test("/editor/audit/it-shows-the-heat-and-flies-the-late-route",
                    test_it_shows_the_heat_and_flies_the_late_route);
}
