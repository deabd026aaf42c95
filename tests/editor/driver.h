/* Works the editor's real window as a user would. */
#ifndef CELLAR_TESTS_EDITOR_DRIVER_H
#define CELLAR_TESTS_EDITOR_DRIVER_H

#include "editor/view/viewport.h"
#include "editor/window.h"
#include "tests/preview/fixtures.h"

/* Call it before test_init(). */
void driver_start_gtk(void);

/* What every window opens worlds with. A test that changes them puts them back. */
cellar_stream_options *driver_options(void);

/* As g_test_add_func(), for a test that is skipped without a display. */
void driver_add_test(const char *name, GTestFunc test);

/* Opens a window on `path`, which may be NULL. Its left and bottom docks are hidden. */
CellarWindow *driver_open(const char *path);

/* The same, settled and with no overlay. */
CellarWindow *driver_open_plain(const char *path);

/* Opens a window with the layout that the editor remembers. */
CellarWindow *driver_open_as_left(const char *path);

/* Asks nothing and remembers nothing, unlike gtk_window_close(). */
void driver_close(CellarWindow *window);

/* Both run the main loop until a condition holds, and fail by quoting it if that takes minutes.
 * Polling asks only now and then, for a condition that is slow to work out. */
#define driver_wait_until(condition) DRIVER_WAIT(condition, 0)
#define driver_poll_until(condition) DRIVER_WAIT(condition, 50)

#define DRIVER_WAIT(condition, pause_ms)                                  \
    for (const gint64 began_us = g_get_monotonic_time(); !(condition);) { \
        driver_go_on(began_us, pause_ms, G_STRLOC ": " #condition);       \
    }
void driver_go_on(gint64 began_us, guint pause_ms, const char *condition);

/* Waits until the session has failed, or has streamed all it will and been drawn. */
void driver_settle(CellarWindow *window);

void driver_run_for(guint milliseconds);

/* Settles, and then no frame may be drawn. */
void driver_assert_rests(CellarWindow *window);

CellarSession *driver_session(CellarWindow *window);
cellar_world *driver_world(CellarWindow *window);
CellarViewport *driver_viewport(CellarWindow *window);
cellar_viewport_status driver_status(CellarWindow *window);

/* Fires an action of the window, which must be enabled. */
void driver_act(CellarWindow *window, const char *name, GVariant *value);

/* Presses the menu button that shows this text. */
void driver_open_menu(CellarWindow *window, const char *text);

/* The viewport's event controller of this type, or of this name. */
gpointer driver_controller(CellarWindow *window, GType type);
gpointer driver_controller_named(CellarWindow *window, const char *name);

/* One of the camera's keys, down until it is released. The display is shared, so the window may
 * lose the focus meanwhile; the key then comes again, as a real one would repeat. */
void driver_hold_key(CellarWindow *window, guint key);
void driver_release_key(CellarWindow *window, guint key);

/* The window's first widget of this type, which it must have. */
gpointer driver_find(CellarWindow *window, GType type);

/* The first widget of that name under `root`, which must have one. */
GtkWidget *driver_find_named(GtkWidget *root, const char *name);

/* Brings the docked panel with this title onto the screen, and returns it. */
GtkWidget *driver_reveal(CellarWindow *window, const char *title);

/* Whether a label on the screen holds this text. */
bool driver_shows(CellarWindow *window, const char *text);

/* The same in any window, such as a dialog. */
bool driver_dialog_shows(const char *text);

/* Waits for a dialog whose body holds `question`, and presses the button with that label. */
void driver_answer(const char *question, const char *button);

/* Presses the row of a list box that shows this text. */
void driver_activate_row(CellarWindow *window, const char *text);

/* The whole window. The caller frees it. With CELLAR_TEST_PICTURES naming a folder, the last of
 * each test is saved there. */
fixture_picture *driver_screenshot(CellarWindow *window);

/* The share of the window's pixels that have exactly this colour. */
double driver_share(CellarWindow *window, uint32_t color);

#endif
