/* Any warning from GTK fails a test. */
#include "tests/editor/driver.h"
#include "tests/editor/suites.h"

int main(int argc, char **argv) {
    driver_start_gtk();
    test_init(&argc, &argv);
    add_attach_tests();
    add_audit_tests();
    add_budgets_tests();
    add_inspector_tests();
    add_journey_tests();
    add_map_tests();
    add_editing_tests();
    add_gizmo_tests();
    add_parts_tests();
    add_preferences_tests();
    add_reload_tests();
    add_shell_tests();
    add_steering_tests();
    add_timeline_tests();
    add_view_tests();
    add_window_tests();
    return g_test_run();
}
