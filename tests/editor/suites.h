/* Each test file adds its cases with one of these. */
#ifndef CELLAR_TESTS_EDITOR_SUITES_H
#define CELLAR_TESTS_EDITOR_SUITES_H

void add_attach_tests(void);
void add_audit_tests(void);
void add_budgets_tests(void);
void add_editing_tests(void);
void add_gizmo_tests(void);
void add_inspector_tests(void);
void add_journey_tests(void);
void add_map_tests(void);
void add_parts_tests(void);
void add_preferences_tests(void);
void add_reload_tests(void);
void add_shell_tests(void);
void add_steering_tests(void);
void add_timeline_tests(void);
void add_view_tests(void);
void add_window_tests(void);

#endif
