#include "editor/budgets/budgets.h"

#include "editor/widgets/quantity.h"
#include "runtime/sim/options.h"

#include <math.h>
#include <string.h>

#define MIB (1024.0 * 1024.0)
#define GIB (1024.0 * MIB)

/* The disk's slider means no limit from here on. */
static const double UNLIMITED_POSITION = 0.99;
/* What an arrow key moves a slider by. */
static const double SLIDER_STEP = 0.025;

static const struct {
    const char *name;
    const char *title;
    double min;
    double max;
    const char *explanation;
} BUDGETS[CELLAR_BUDGET_COUNT] = {
    [CELLAR_BUDGET_MEMORY] = {"memory", "Memory", 1 * MIB, 16 * GIB,
                              "Never passed: far cells turn coarse first. It cannot go below "
                              "what the world's coarsest cells need."},
    [CELLAR_BUDGET_TRIANGLES] = {"triangles", "Triangles", 1e4, 1e8,
                                 "In all drawn cells, before culling. The budget leaves "
                                 "always-layers out."},
    [CELLAR_BUDGET_SPLATS] = {"splats", "Splats", 1e4, 5e7,
                              "In all drawn cells, before culling. The budget leaves "
                              "always-layers out."},
    [CELLAR_BUDGET_HARMONICS] = {"harmonics", "Harmonics", 0, CELLAR_MAX_HARMONIC_DEGREE,
                                 "How finely a splat's colour may change with the view. What lies "
                                 "above this degree is not read, and takes no memory."},
    [CELLAR_BUDGET_TIME] = {"time", "Time per frame", 0.1, 16,
                            "What streaming may take of each frame. The bar shows the longest "
                            "recent update."},
    [CELLAR_BUDGET_PIXEL_ERROR] = {"pixel-error", "Pixel error", 0.5, 64,
                                   "Cells are refined until no error looks bigger than this."},
    [CELLAR_BUDGET_RANGE] = {"range", "Range", 5, 5000,
                             "Entities are active within this distance of a viewer."},
    [CELLAR_BUDGET_DISK] = {"disk", "Disk throttle", MIB / 16, 1 * GIB,
                            "Slows reading, to feel a slow drive: a DVD gives about 10 MiB/s and "
                            "a hard disk 80. The far right is no limit."},
};

static const cellar_preset PRESETS[] = {
    {"phone", {128 * MIB, 5e5, 5e5, 0, 1, 8, 100}},
    {"console", {512 * MIB, 5e6, 3e6, 3, 2, 4, 200}},
    {"pc", {2 * GIB, 2e7, 1e7, 3, 4, 2, 400}},
};

bool cellar_budget_parse(const char *name, cellar_budget *out) {
    for (cellar_budget budget = 0; budget < CELLAR_BUDGET_COUNT; budget++) {
        if (strcmp(name, BUDGETS[budget].name) == 0) {
            *out = budget;
            return true;
        }
    }
    return false;
}

const char *cellar_budget_name(cellar_budget budget) {
    return BUDGETS[budget].name;
}

const char *cellar_budget_title(cellar_budget budget) {
    return BUDGETS[budget].title;
}

const char *cellar_budget_explanation(cellar_budget budget) {
    return BUDGETS[budget].explanation;
}

static char *format_rate(double bytes_per_s) {
    g_autofree char *size = cellar_format_size((uint64_t)bytes_per_s);
    return g_strconcat(size, "/s", NULL);
}

char *cellar_budget_format(cellar_budget budget, double value) {
    switch (budget) {
    case CELLAR_BUDGET_MEMORY:
        return cellar_format_size((uint64_t)value);
    case CELLAR_BUDGET_TRIANGLES:
    case CELLAR_BUDGET_SPLATS:
        return cellar_format_count((uint64_t)value);
    case CELLAR_BUDGET_HARMONICS:
        return g_strdup_printf("up to degree %.0f", value);
    case CELLAR_BUDGET_TIME:
        return g_strdup_printf("%.2f ms", value);
    case CELLAR_BUDGET_PIXEL_ERROR:
        return g_strdup_printf("%g px", value);
    case CELLAR_BUDGET_RANGE:
        return g_strdup_printf("%g m", value);
    default:
        return format_rate(value);
    }
}

static bool is_unlimited(cellar_budget budget, double value) {
    return budget == CELLAR_BUDGET_DISK && value == 0;
}

double cellar_budget_clamp(cellar_budget budget, double value) {
    if (is_unlimited(budget, value)) {
        return value;
    }
    return fmin(fmax(value, BUDGETS[budget].min), BUDGETS[budget].max);
}

/* Sizes are round in the unit that they are shown in. */
static double unit_of(cellar_budget budget, double value) {
    if (budget != CELLAR_BUDGET_MEMORY && budget != CELLAR_BUDGET_DISK) {
        return 1;
    }
    return pow(1024, floor(log2(value) / 10));
}

static double round_to_two_digits(double value) {
    const double step = pow(10, floor(log10(value)) - 1);
    return round(value / step) * step;
}

double cellar_budget_slider_step(cellar_budget budget) {
    return budget == CELLAR_BUDGET_HARMONICS ? 1 / BUDGETS[budget].max : SLIDER_STEP;
}

double cellar_budget_from_slider(cellar_budget budget, double position) {
    if (budget == CELLAR_BUDGET_HARMONICS) {
        return round(position * BUDGETS[budget].max);
    }
    if (budget == CELLAR_BUDGET_DISK && position >= UNLIMITED_POSITION) {
        return 0;
    }
    const double min = BUDGETS[budget].min;
    const double exact = min * pow(BUDGETS[budget].max / min, position);
    const double unit = unit_of(budget, exact);
    return cellar_budget_clamp(budget, round_to_two_digits(exact / unit) * unit);
}

double cellar_budget_to_slider(cellar_budget budget, double value) {
    if (is_unlimited(budget, value)) {
        return 1;
    }
    if (budget == CELLAR_BUDGET_HARMONICS) {
        return cellar_budget_clamp(budget, value) / BUDGETS[budget].max;
    }
    const double min = BUDGETS[budget].min;
    return log(cellar_budget_clamp(budget, value) / min) / log(BUDGETS[budget].max / min);
}

const cellar_preset *cellar_preset_find(const char *name) {
    for (size_t i = 0; i < G_N_ELEMENTS(PRESETS); i++) {
        if (strcmp(name, PRESETS[i].name) == 0) {
            return &PRESETS[i];
        }
    }
    return NULL;
}

static bool has_values(const cellar_preset *preset, const double *values) {
    for (size_t i = 0; i < CELLAR_PRESET_BUDGET_COUNT; i++) {
        if (preset->values[i] != values[i]) {
            return false;
        }
    }
    return true;
}

const cellar_preset *cellar_preset_match(const double values[CELLAR_BUDGET_COUNT]) {
    for (size_t i = 0; i < G_N_ELEMENTS(PRESETS); i++) {
        if (has_values(&PRESETS[i], values)) {
            return &PRESETS[i];
        }
    }
    return NULL;
}
