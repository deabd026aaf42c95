#include "editor/view/effects.h"

#include <math.h>

static const double FLASH_S = 0.9;
/* However slow the renderer, an effect lasts a few frames. */
static const double MAX_STEP_S = 0.25;

static bool advance_flash(cellar_effects *effects, const cellar_world *world, double elapsed_s,
                          cellar_look *look) {
    cellar_world_info info = CELLAR_EMPTY(cellar_world_info);
    cellar_world_describe(world, &info);
    const bool has_reloaded = effects->generation != 0 && effects->generation != info.generation;
    effects->generation = info.generation;

    if (has_reloaded && effects->has_flash && info.changed_cell_count > 0) {
        look->flash = 1;
        return true;
    }
    const bool was_lit = look->flash > 0;
    look->flash = fmaxf(0, look->flash - (float)(elapsed_s / FLASH_S));
    return was_lit;
}

/* Whoever tints the cells, or freezes them, wants to see what the fog would hide. */
static bool wants_fog(const cellar_effects *effects, const cellar_world *world,
                      const cellar_look *look) {
    cellar_settings settings = CELLAR_EMPTY(cellar_settings);
    cellar_world_settings(world, &settings);
    return effects->has_fog && !settings.frozen && !cellar_overlay_tints(look->overlay);
}

bool cellar_effects_advance(cellar_effects *effects, const cellar_world *world, double elapsed_s,
                            cellar_shot *shot) {
    const double step_s = fmin(elapsed_s, MAX_STEP_S);
    cellar_stats stats = CELLAR_EMPTY(cellar_stats);
    cellar_world_stats(world, &stats);

    /* A settled world may stay coarse, where loads keep failing, but nothing will pop in. */
    const bool is_veiled = !stats.settled && wants_fog(effects, world, &shot->look);
    const bool fog_changed =
        cellar_fog_advance(&shot->look.fog, is_veiled ? stats.clear_distance_m : INFINITY,
                           cellar_camera_clearance_m(&shot->camera, world), step_s);
    return advance_flash(effects, world, step_s, &shot->look) || fog_changed;
}
