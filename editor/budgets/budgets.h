/* The budgets that a user can set: their names, their sliders' scales, and presets. No GTK. */
#ifndef CELLAR_EDITOR_BUDGETS_BUDGETS_H
#define CELLAR_EDITOR_BUDGETS_BUDGETS_H

#include <stdbool.h>

typedef enum cellar_budget {
    CELLAR_BUDGET_MEMORY, /* Bytes. */
    CELLAR_BUDGET_TRIANGLES,
    CELLAR_BUDGET_SPLATS,
    CELLAR_BUDGET_HARMONICS, /* The highest degree that is read. */
    CELLAR_BUDGET_TIME,      /* Milliseconds of each frame. */
    CELLAR_BUDGET_PIXEL_ERROR,
    CELLAR_BUDGET_RANGE, /* Metres. */
    CELLAR_BUDGET_DISK,  /* Bytes a second; 0 is no limit. */
    CELLAR_BUDGET_COUNT,
} cellar_budget;

/* "memory", "triangles", "splats", "harmonics", "time", "pixel-error", "range" or "disk". */
bool cellar_budget_parse(const char *name, cellar_budget *out);
const char *cellar_budget_name(cellar_budget budget);

const char *cellar_budget_title(cellar_budget budget);
const char *cellar_budget_explanation(cellar_budget budget);

/* With its unit. The caller frees it. */
char *cellar_budget_format(cellar_budget budget, double value);

/* A slider runs from 0 to 1, in equal ratios, and gives round values. Past the fastest disk comes
 * no limit. That of the harmonics runs in equal steps. */
double cellar_budget_slider_step(cellar_budget budget);
double cellar_budget_from_slider(cellar_budget budget, double position);
double cellar_budget_to_slider(cellar_budget budget, double value);

/* The nearest value that a slider can reach. */
double cellar_budget_clamp(cellar_budget budget, double value);

/* Presets leave the disk as it is. */
enum { CELLAR_PRESET_BUDGET_COUNT = CELLAR_BUDGET_DISK };

typedef struct cellar_preset {
    const char *name; /* "phone", "console" or "pc". */
    double values[CELLAR_PRESET_BUDGET_COUNT];
} cellar_preset;

/* Both return NULL if there is none such. */
const cellar_preset *cellar_preset_find(const char *name);
const cellar_preset *cellar_preset_match(const double values[CELLAR_BUDGET_COUNT]);

#endif
