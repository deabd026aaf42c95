#include "preview/dress.h"

#include "preview/fades.h"
#include "preview/vector.h"

#include <cglm/cglm.h>
#include <string.h>

/* Enough to read the overlay's colour, and still see what lies under it. */
enum { TINT_ALPHA = 215, FLASH_ALPHA = 150 };

void cellar_dress_visit(const cellar_world *world, bool with_fades, cellar_dress_visitor *visit,
                        void *user) {
    const cellar_draws *draws = cellar_world_draws(world);
    g_autoptr(cellar_fades) fades = with_fades ? cellar_fades_new(world) : NULL;
    for (uint32_t i = 0; i < draws->cell_count; i++) {
        const cellar_draw_cell *cell =
            CELLAR_AT(cellar_draw_cell, draws->cells, draws->cell_stride, i);
        const float thresholds[2] = {with_fades ? cellar_fades_cover(fades, cell->id) : 0, 1};
        visit(user, cell, thresholds);
    }
    for (uint32_t i = 0; i < draws->moved_count; i++) {
        const float thresholds[2] = {0, 1};
        visit(user, CELLAR_AT(cellar_draw_cell, draws->moved, draws->cell_stride, i), thresholds);
    }
    for (uint32_t i = 0; with_fades && i < draws->fading_count; i++) {
        const cellar_draw_cell *cell =
            CELLAR_AT(cellar_draw_cell, draws->fading, draws->cell_stride, i);
        const float thresholds[2] = {0, cell->opacity};
        visit(user, cell, thresholds);
    }
}

void cellar_dress_tint(const cellar_world *world, const cellar_look *look,
                       const cellar_draw_cell *cell, uint8_t out[4]) {
    memset(out, 0, 4);
    const bool is_tinted = cellar_overlay_tints(look->overlay);
    if (is_tinted) {
        cellar_color_to_bytes(cellar_overlay_color(look->overlay, world, cell), TINT_ALPHA, out);
    }
    if (!cell->changed || look->flash == 0) {
        return;
    }

    uint8_t flash[4];
    cellar_color_to_bytes(CELLAR_FLASH_COLOR, (uint8_t)(FLASH_ALPHA * look->flash), flash);
    if (!is_tinted) {
        memcpy(out, flash, sizeof(flash));
        return;
    }
    for (int channel = 0; channel < 3; channel++) {
        out[channel] = (uint8_t)glm_lerp(out[channel], flash[channel], look->flash);
    }
}

static void compose(const double frame[12], const float local[12], const double origin[3],
                    double out[12]) {
    for (size_t row = 0; row < 3; row++) {
        const double *outer = &frame[row * 4];
        for (size_t column = 0; column < 4; column++) {
            double sum = column == 3 ? outer[3] - origin[row] : 0;
            for (size_t inner = 0; inner < 3; inner++) {
                sum += outer[inner] * local[inner * 4 + column];
            }
            out[row * 4 + column] = sum;
        }
    }
}

void cellar_dress_place(const cellar_look *look, const cellar_draw_cell *cell,
                        const cellar_draw_instance *instance, const double origin[3],
                        double out[12]) {
    const double *frame = cell->frame;
    if (instance->entity == 0 || instance->entity != look->displaced_entity) {
        compose(frame, instance->transform, origin, out);
        return;
    }

    double displaced[12];
    for (size_t row = 0; row < 3; row++) {
        const double *outer = &look->displacement[row * 4];
        for (size_t column = 0; column < 4; column++) {
            const double inner[3] = {frame[column], frame[4 + column], frame[8 + column]};
            displaced[row * 4 + column] =
                cellar_dvec_dot(outer, inner) + (column == 3 ? outer[3] : 0);
        }
    }
    compose(displaced, instance->transform, origin, out);
}
