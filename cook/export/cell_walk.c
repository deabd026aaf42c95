#include "cook/export/cell_walk.h"

#include <string.h>

static cellar_affine frame_of(const cellar_manifest *manifest, const cellar_cell_record *cell) {
    const double *origin = cell->origin;
    cellar_affine frame = {{{1, 0, 0, origin[0]}, {0, 1, 0, origin[1]}, {0, 0, 1, origin[2]}}};
    if (cell->frame != CELLAR_NO_INDEX) {
        memcpy(frame.m, manifest->frames[cell->frame].matrix, sizeof(frame.m));
    }
    return frame;
}

static cellar_affine place_in(const cellar_affine *frame, const cellar_instance_record *instance) {
    cellar_affine local;
    for (int row = 0; row < 3; row++) {
        for (int column = 0; column < 4; column++) {
            local.m[row][column] = instance->matrix[row][column];
        }
    }
    return cellar_affine_multiply(frame, &local);
}

const char *cellar_geometry_asset_name(const cellar_manifest *manifest, uint32_t geometry) {
    const uint32_t asset = manifest->geometries[geometry].asset;
    return asset == CELLAR_NO_INDEX ? NULL : manifest->text + manifest->assets[asset].name;
}

static bool walk_draw_list(const cellar_cooked *cooked, const cellar_cell_record *cell,
                           cellar_placed_func visit, void *user, GError **error) {
    const cellar_manifest *manifest = &cooked->manifest;
    const cellar_affine frame = frame_of(manifest, cell);
    g_auto(cellar_decoded) content = {0};
    if (!cellar_cooked_read_blob(cooked, cell->draw_list, &content, error)) {
        return false;
    }

    for (uint32_t i = 0; i < content.draw_list.group_count; i++) {
        const cellar_draw_group *group = &content.draw_list.groups[i];
        const uint32_t geometry = cellar_manifest_find_geometry(manifest, cell, group->model_id);
        if (geometry == CELLAR_NO_INDEX) {
            return cellar_cooked_contradiction(cooked, error,
                                               "cell %s draws a model that it has no geometry for",
                                               manifest->text + cell->name);
        }
        g_autofree cellar_affine *places = g_new(cellar_affine, group->instance_count);
        for (uint32_t k = 0; k < group->instance_count; k++) {
            places[k] = place_in(&frame, &content.draw_list.instances[group->first_instance + k]);
        }
        const cellar_placed_geometry placed = {cellar_geometry_asset_name(manifest, geometry),
                                               geometry, places, group->instance_count};
        if (!visit(user, &placed, error)) {
            return false;
        }
    }
    return true;
}

bool cellar_cell_walk(const cellar_cooked *cooked, const cellar_cell_record *cell,
                      cellar_placed_func visit, void *user, GError **error) {
    const cellar_manifest *manifest = &cooked->manifest;
    const cellar_affine frame = frame_of(manifest, cell);
    for (uint32_t i = 0; i < cell->geometries.count; i++) {
        const uint32_t geometry = manifest->indices[cell->geometries.first + i];
        const cellar_placed_geometry placed = {manifest->text + cell->name, geometry, &frame, 1};
        if (manifest->geometries[geometry].model_id == 0 && !visit(user, &placed, error)) {
            return false;
        }
    }
    return cell->draw_list == CELLAR_NO_INDEX || walk_draw_list(cooked, cell, visit, user, error);
}
