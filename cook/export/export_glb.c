#include "cook/export/export_glb.h"

#include "cook/export/gltf_cells.h"

bool cellar_export_glb(const cellar_cooked *cooked, const GArray *cut, const char *path,
                       GError **error) {
    const cellar_gltf_cells_desc desc = {
        .cooked = cooked,
        .cells = (const uint32_t *)cut->data,
        .cell_count = cut->len,
    };
    g_autoptr(cellar_gltf) gltf = cellar_gltf_new(CELLAR_GLTF_MAX_BYTES);
    cellar_bounds bounds;
    return cellar_gltf_add_cells(gltf, &desc, &bounds, error) &&
           cellar_gltf_save(gltf, path, error);
}
