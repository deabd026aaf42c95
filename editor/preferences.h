/* What the editor remembers between runs: key files in $XDG_CONFIG_HOME/cellar. What cannot be read
 * takes its default, and what cannot be written is forgotten. Any thread may call these. */
#ifndef CELLAR_EDITOR_PREFERENCES_H
#define CELLAR_EDITOR_PREFERENCES_H

#include <glib.h>
#include <stdbool.h>

typedef enum cellar_dock {
    CELLAR_DOCK_LEFT,
    CELLAR_DOCK_RIGHT,
    CELLAR_DOCK_BOTTOM,
    CELLAR_DOCK_COUNT,
} cellar_dock;

typedef enum cellar_style {
    CELLAR_STYLE_SYSTEM,
    CELLAR_STYLE_LIGHT,
    CELLAR_STYLE_DARK,
} cellar_style;

typedef struct cellar_dock_layout {
    bool is_hidden;
    int size_px; /* 0: as small as it can be. */
    int tab;
} cellar_dock_layout;

typedef struct cellar_layout {
    int width_px;
    int height_px;
    bool is_maximized;
    cellar_style style;
    cellar_dock_layout docks[CELLAR_DOCK_COUNT];
} cellar_layout;

enum { CELLAR_RECENT_LIMIT = 8 };

/* "system", "light" and "dark". Any other name stands for the first. */
const char *cellar_style_name(cellar_style style);
cellar_style cellar_style_parse(const char *name);

cellar_layout cellar_layout_load(void);
void cellar_layout_save(const cellar_layout *layout);

/* The worlds last opened that are still there, newest first. The caller owns the list. */
GStrv cellar_recent_load(void);

/* `path` is absolute. */
void cellar_recent_add(const char *path);

#endif
