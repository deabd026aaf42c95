#include "cook/lod/probes.h"

#include "cook/geometry/percentile.h"

#include <stddef.h>

/* Between the probes the surface can lie a little farther off than at any of them. */
static const float DISTANCE_MARGIN = 1.1f;

/* A face of one colour is a texel as large as itself. From this contrast on, the wrong colour
 * counts as an error of SMEAR_SHARE of the face's side; a fainter one counts for less. */
static const float FULL_CONTRAST = 0.25f;
static const float SMEAR_SHARE = 0.3f;

/* Hidden surfaces have colours too, which no level should be held to. */
static const double SMEAR_PERCENTILE = 0.8;

static cellar_triangle uv_triangle(const cellar_trimesh *mesh, uint32_t index) {
    cellar_triangle triangle;
    for (int i = 0; i < 3; i++) {
        const int32_t *uv = cellar_trimesh_corner(mesh, index, i)->packed.uv0;
        triangle.corners[i] = (cellar_vec){{(float)uv[0], (float)uv[1], 0}};
    }
    return triangle;
}

void cellar_probes_scatter(const cellar_trimesh *mesh, const cellar_palette *palette,
                           cellar_probes *out) {
    const float step = cellar_trimesh_step(mesh);
    g_autofree float *areas = g_new(float, mesh->triangle_count);
    *out = (cellar_probes){0};
    for (uint32_t i = 0; i < mesh->triangle_count; i++) {
        const cellar_triangle triangle = cellar_trimesh_triangle(mesh, i, step);
        areas[i] = cellar_triangle_area(&triangle);
        out->area += areas[i];
    }

    const double share = out->area / CELLAR_PROBE_COUNT;
    double passed = 0;
    for (uint32_t i = 0; i < mesh->triangle_count; i++) {
        passed += areas[i];
        while (out->count < CELLAR_PROBE_COUNT && (out->count + 0.5) * share < passed) {
            const cellar_triangle triangle = cellar_trimesh_triangle(mesh, i, step);
            const cellar_triangle uvs = uv_triangle(mesh, i);
            const cellar_bvh_hit point = {i, 0, cellar_triangle_spread(out->count)};
            out->at[out->count++] = (cellar_probe){
                .position = cellar_triangle_point(&triangle, point.weights),
                .color = cellar_palette_look(palette, mesh, &point).color,
                .uv = cellar_triangle_point(&uvs, point.weights),
                .paint = cellar_trimesh_corner(mesh, i, 0)->paint,
            };
        }
    }
}

void cellar_probes_join(const cellar_probes *const *sets, size_t count, cellar_probes *out) {
    *out = (cellar_probes){0};
    for (size_t i = 0; i < count; i++) {
        out->area += sets[i]->area;
    }

    const double share = out->area / CELLAR_PROBE_COUNT;
    double passed = 0;
    for (size_t i = 0; i < count; i++) {
        for (uint32_t k = 0; k < sets[i]->count; k++) {
            passed += sets[i]->area / sets[i]->count;
            while (out->count < CELLAR_PROBE_COUNT && (out->count + 0.5) * share < passed) {
                out->at[out->count++] = sets[i]->at[k];
            }
        }
    }
}

/* Where the probe's own texture alone colours the level, that is only as wrong as it has slid. */
static float measure_slide(const cellar_probe *probe, const cellar_trimesh *level,
                           const cellar_palette *palette, const cellar_bvh_hit *nearest,
                           float area) {
    const uint32_t paint = cellar_trimesh_corner(level, nearest->triangle, 0)->paint;
    if (paint != probe->paint || paint == CELLAR_PAINT_BAKED ||
        palette->paints[paint].uv_sets != CELLAR_MESH_HAS_UV0 ||
        (palette->paints[paint].channels & CELLAR_MESH_HAS_COLOR)) {
        return INFINITY;
    }
    const cellar_triangle uvs = uv_triangle(level, nearest->triangle);
    const cellar_vec slide =
        cellar_vec_sub(cellar_triangle_point(&uvs, nearest->weights), probe->uv);
    const float uv_area = cellar_triangle_area(&uvs);
    return uv_area > 0 ? cellar_vec_length(slide) * sqrtf(area / uv_area) : INFINITY;
}

float cellar_probes_error(const cellar_probes *probes, const cellar_trimesh *level,
                          const cellar_palette *palette) {
    g_autoptr(cellar_bvh) bvh = cellar_bvh_new(level);
    const float step = cellar_trimesh_step(level);
    float smears[CELLAR_PROBE_COUNT];
    float farthest = 0;

    for (uint32_t i = 0; i < probes->count; i++) {
        const cellar_bvh_hit nearest = cellar_bvh_nearest(bvh, probes->at[i].position);
        if (nearest.triangle == CELLAR_NO_INDEX) {
            return INFINITY;
        }
        farthest = MAX(farthest, nearest.distance);

        const cellar_triangle face = cellar_trimesh_triangle(level, nearest.triangle, step);
        const cellar_vec color = cellar_palette_look(palette, level, &nearest).color;
        const float contrast = cellar_color_contrast(color, probes->at[i].color);
        const float area = cellar_triangle_area(&face);
        const float smear = sqrtf(2 * area) * SMEAR_SHARE * MIN(contrast / FULL_CONTRAST, 1);
        smears[i] = fminf(smear, measure_slide(&probes->at[i], level, palette, &nearest, area));
    }
    const float smear = cellar_percentile(smears, probes->count, SMEAR_PERCENTILE);
    return MAX(farthest * DISTANCE_MARGIN, smear);
}
