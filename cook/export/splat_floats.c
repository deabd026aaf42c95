#include "cook/export/splat_floats.h"

#include "cook/geometry/harmonics.h"
#include "cook/geometry/space.h"
#include "cook/image/resample.h"

/* Where the extension cuts a splat off, in standard deviations. */
static const float CUT_OFF = 3;

typedef struct columns {
    float *positions;
    float *scales;
    float *rotations;
    float *opacities;
    float *colors;
    float *harmonics[CELLAR_GLTF_MAX_HARMONICS];
} columns;

static float *new_column(GPtrArray *owner, size_t count, size_t width) {
    float *values = g_new(float, (count * width));
    g_ptr_array_add(owner, values);
    return values;
}

/* glTF's opacity ends at 1. A splat of opacity o above that covers 1 + ln o times as much as an
 * opaque one, so it is widened by as much. */
static void limit_opacity(cellar_splat_values *splat) {
    if (splat->opacity > 1) {
        const float widening = sqrtf(1 + logf(splat->opacity));
        for (int axis = 0; axis < 3; axis++) {
            splat->scale[axis] *= widening;
        }
        splat->opacity = 1;
    }
}

static void flip(cellar_splat_values *splat) {
    splat->position[0] = -splat->position[0];
    splat->rotation[1] = -splat->rotation[1];
    splat->rotation[2] = -splat->rotation[2];
}

static void store_splat(const columns *out, size_t index, const cellar_splat_values *splat) {
    memcpy(&out->positions[index * 3], splat->position, sizeof(splat->position));
    memcpy(&out->scales[index * 3], splat->scale, sizeof(splat->scale));
    memcpy(&out->rotations[index * 4], splat->rotation, sizeof(splat->rotation));
    out->opacities[index] = splat->opacity;
    for (size_t k = 0; k < 3; k++) {
        const uint8_t shown = (uint8_t)lroundf(CLAMP(splat->color[k], 0, 1) * UINT8_MAX);
        out->colors[index * 3 + k] = cellar_srgb_to_linear(shown);
        out->harmonics[0][index * 3 + k] = (splat->color[k] - 0.5F) / CELLAR_HARMONICS_C0;
    }
}

static void cover_splat(cellar_bounds *bounds, const cellar_splat_values *splat) {
    const float reach = CUT_OFF * fmaxf(splat->scale[0], fmaxf(splat->scale[1], splat->scale[2]));
    for (int axis = 0; axis < 3; axis++) {
        bounds->min[axis] = fmin(bounds->min[axis], splat->position[axis] - reach);
        bounds->max[axis] = fmax(bounds->max[axis], splat->position[axis] + reach);
    }
}

/* `turn` may be NULL. */
static void store_harmonics(const columns *out, uint32_t index, const cellar_splats_view *bands,
                            uint32_t degree, const cellar_harmonics_turn *turn) {
    float values[CELLAR_HARMONICS_MAX_VALUES];
    for (uint32_t band = 1; band <= degree; band++) {
        const size_t earlier = cellar_harmonics_coefficients(band - 1);
        cellar_splats_band_value(&bands[band], index, &values[3 * earlier]);
    }
    if (turn != NULL) {
        cellar_harmonics_turn_apply(turn, degree, values);
    }
    for (size_t k = 0; k < cellar_harmonics_coefficients(degree); k++) {
        memcpy(&out->harmonics[1 + k][(size_t)index * 3], &values[3 * k], 3 * sizeof(float));
    }
}

GBytes *cellar_splat_floats(const cellar_splats_view *bands, uint32_t degree, bool is_flipped,
                            cellar_gltf_layout *layout, cellar_bounds *bounds) {
    const uint32_t count = bands[0].header.count;
    g_autoptr(GPtrArray) owner = g_ptr_array_new_with_free_func(g_free);
    columns out = {
        .positions = new_column(owner, count, 3),
        .scales = new_column(owner, count, 3),
        .rotations = new_column(owner, count, 4),
        .opacities = new_column(owner, count, 1),
        .colors = new_column(owner, count, 3),
    };
    cellar_gltf_splats splats = {count,         degree,        out.positions, out.scales,
                                 out.rotations, out.opacities, out.colors,    {NULL}};
    for (uint32_t k = 0; k <= cellar_harmonics_coefficients(degree); k++) {
        out.harmonics[k] = new_column(owner, count, 3);
        splats.harmonics[k] = out.harmonics[k];
    }

    cellar_harmonics_turn mirror;
    cellar_harmonics_turn_init(&mirror, (const double[9]){-1, 0, 0, 0, 1, 0, 0, 0, 1});
    *bounds = CELLAR_BOUNDS_EMPTY;
    for (uint32_t i = 0; i < count; i++) {
        cellar_splat_values splat = cellar_splats_value(&bands[0], i);
        limit_opacity(&splat);
        if (is_flipped) {
            flip(&splat);
        }
        store_splat(&out, i, &splat);
        cover_splat(bounds, &splat);
        store_harmonics(&out, i, bands, degree, is_flipped ? &mirror : NULL);
    }
    return cellar_gltf_pack_splats(&splats, layout);
}
