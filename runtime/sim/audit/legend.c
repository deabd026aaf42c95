#include "runtime/sim/audit/legend.h"

#include <math.h>

typedef struct ramp_stop {
    double share;
    cellar_audit_color color;
} ramp_stop;

/* It grows lighter up to the budget and darker after it, so it can be read without telling red
 * from green. The step at 1 draws the outline of what is over budget. */
static const ramp_stop RAMP[] = {
    {0, {24, 34, 84}},     {0.25, {36, 104, 164}},
    {0.5, {48, 168, 168}}, {0.75, {150, 212, 130}},
    {1, {250, 244, 150}},  {1, {252, 160, 56}},
    {1.4, {226, 72, 40}},  {CELLAR_AUDIT_RAMP_END, {140, 12, 32}},
};

static const cellar_audit_color EXCEEDS_RANGE = {236, 48, 220};

typedef struct cause_words {
    const char *name;
    const char *text;
    const char *remedy;
} cause_words;

static const cause_words CAUSES[] = {
    [CELLAR_AUDIT_CAUSE_NONE] = {"none", "No entities, ground or data stream with a viewer.", ""},
    [CELLAR_AUDIT_CAUSE_MEMORY] = {"memory", "Memory has no room to load the cell ahead of time.",
                                   "Raise the memory budget, or shorten the range."},
    [CELLAR_AUDIT_CAUSE_ZONE] =
        {"zone", "The zone has more entities than the frame in which it is entered can activate.",
         "Give its layer a shorter \"range\", or move its scenery to a layer with \"entities\": "
         "false."},
    [CELLAR_AUDIT_CAUSE_PLAY] =
        {"play", "Most of the wait is for the entities and the data that they need.",
         "Shrink or spread that data, mark scenery \"entities\": false, or use a faster disk."},
    [CELLAR_AUDIT_CAUSE_DETAIL] =
        {"detail", "Most of the wait is behind meshes and textures that are already under way.",
         "Raise the pixel error or the range, shrink the textures there, or use a faster disk."},
    [CELLAR_AUDIT_CAUSE_LATENCY] =
        {"latency", "Most of the wait is the disk's latency, and the frames that any load takes.",
         "Raise the range, cook with larger cells, or use a quicker disk."},
    [CELLAR_AUDIT_CAUSE_ACTIVATION] =
        {"activation", "Most of the wait is for the entities to be activated, a few in each frame.",
         "Thin them there, or move scenery to a layer with \"entities\": false."},
};

static uint8_t blend(uint8_t from, uint8_t to, double share) {
    return (uint8_t)lround(from + (to - from) * share);
}

cellar_audit_color cellar_audit_ramp(double share) {
    share = fmin(fmax(share, 0), CELLAR_AUDIT_RAMP_END);
    const ramp_stop *to = &RAMP[1];
    while (share > to->share) {
        to++;
    }
    const ramp_stop *from = to - 1;
    const double part = (share - from->share) / (to->share - from->share);
    return (cellar_audit_color){blend(from->color.red, to->color.red, part),
                                blend(from->color.green, to->color.green, part),
                                blend(from->color.blue, to->color.blue, part)};
}

cellar_audit_color cellar_audit_tile_color(const cellar_audit_tile *tile) {
    return tile->exceeds_range ? EXCEEDS_RANGE : cellar_audit_ramp(tile->share);
}

const char *cellar_audit_budget_name(cellar_audit_budget budget) {
    static const char *const NAMES[CELLAR_AUDIT_BUDGET_COUNT] = {
        [CELLAR_AUDIT_MEMORY] = "memory",
        [CELLAR_AUDIT_TRIANGLES] = "triangles",
        [CELLAR_AUDIT_SPLATS] = "splats",
    };
    return NAMES[budget];
}

const char *cellar_audit_cause_name(cellar_audit_cause cause) {
    return CAUSES[cause].name;
}

const char *cellar_audit_cause_text(cellar_audit_cause cause) {
    return CAUSES[cause].text;
}

const char *cellar_audit_cause_remedy(cellar_audit_cause cause) {
    return CAUSES[cause].remedy;
}
