/* Works the editor's real window as a user would. */
#ifndef CELLAR_TESTS_EDITOR_DRIVER_H
#define CELLAR_TESTS_EDITOR_DRIVER_H

#include "editor/viewport.h"
#include "editor/window.h"
#include "tests/preview/fixtures.h"

/* Opens a window on `path`, which may be NULL. Without a display it marks the test skipped
 * and returns NULL. */
CellarWindow *driver_open(const char *path);
void driver_close(CellarWindow *window);

/* Runs the main loop until a condition holds. The test's own time limit ends a wait in vain. */
#define driver_wait_until(condition)          \
    while (!(condition)) {                    \
        g_main_context_iteration(NULL, TRUE); \
    }

/* Waits until the session has failed, or has streamed all it will and been drawn. */
void driver_settle(CellarWindow *window);

void driver_run_for(guint milliseconds);

CellarViewport *driver_viewport(CellarWindow *window);

/* The viewport's event controller of this type. */
gpointer driver_controller(CellarWindow *window, GType type);

/* Whether a label on the screen holds this text. */
bool driver_shows(CellarWindow *window, const char *text);

/* The whole window. The caller frees it. */
fixture_picture *driver_screenshot(CellarWindow *window);

#endif
