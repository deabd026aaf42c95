/* What every reader of a manifest may take for granted. Each check relies on those before it. */
#include "formats/manifest.h"
#include "formats/splats.h"
#include "formats/texture.h"

#include <float.h>
#include <math.h>

static bool range_fits(cellar_range range, uint32_t count) {
    return range.first <= count && range.count <= count - range.first;
}

static bool list_fits(const cellar_manifest *manifest, cellar_range list, uint32_t limit) {
    if (!range_fits(list, manifest->index_count)) {
        return false;
    }
    for (uint32_t i = 0; i < list.count; i++) {
        if (manifest->indices[list.first + i] >= limit) {
            return false;
        }
    }
    return true;
}

static bool is_distance(double metres) {
    return isfinite(metres) && metres >= 0;
}

/* Transforms are multiplied and squared, which merely finite doubles would not survive. */
static bool fit_floats(const double *values, size_t count) {
    for (size_t i = 0; i < count; i++) {
        if (!(fabs(values[i]) <= FLT_MAX)) {
            return false;
        }
    }
    return true;
}

static bool bounds_are_sound(const cellar_bounds *bounds) {
    for (int axis = 0; axis < 3; axis++) {
        if (!is_distance(bounds->max[axis] - bounds->min[axis])) {
            return false;
        }
    }
    return true;
}

static bool blob_is(const cellar_manifest *manifest, uint32_t blob, cellar_blob_kind kind) {
    return blob < manifest->blob_count && manifest->blobs[blob].kind == kind;
}

static bool world_is_sound(const cellar_manifest *manifest) {
    const cellar_world_record *world = manifest->world;
    return manifest->text_bytes > 0 && manifest->text[manifest->text_bytes - 1] == '\0' &&
           world->name < manifest->text_bytes && world->cooker < manifest->text_bytes &&
           bounds_are_sound(&world->bounds) && is_distance(world->cell_size_m) &&
           manifest->cell_count <= CELLAR_MANIFEST_MAX_CELLS;
}

static bool blob_is_sound(const cellar_manifest *manifest, uint32_t index) {
    const cellar_blob_record *blob = &manifest->blobs[index];
    if (blob->pak >= manifest->pak_count ||
        (uint64_t)blob->offset + blob->stored_bytes > manifest->paks[blob->pak].file_bytes) {
        return false;
    }
    if (blob->stored_bytes == 0 || blob->stored_bytes > blob->payload_bytes ||
        blob->payload_bytes > CELLAR_BLOB_MAX_BYTES || blob->decoded_bytes == 0 ||
        blob->decoded_bytes > CELLAR_BLOB_MAX_BYTES) {
        return false;
    }
    if (blob->codec == CELLAR_CODEC_NONE && blob->stored_bytes != blob->payload_bytes) {
        return false;
    }

    if (cellar_blob_kind_is_splats(blob->kind)) {
        const uint32_t count = cellar_splats_count(blob);
        return count <= CELLAR_SPLATS_MAX_COUNT &&
               blob->decoded_bytes ==
                   cellar_splats_decoded_size(cellar_splats_band(blob->kind), count);
    }
    const bool is_known =
        blob->kind >= CELLAR_BLOB_DRAW_LIST && blob->kind <= CELLAR_BLOB_COLLIDERS;
    const bool is_used_as_stored = is_known && !cellar_blob_kind_has_decoder(blob->kind);
    return !is_used_as_stored || blob->decoded_bytes == blob->payload_bytes;
}

static bool texture_is_sound(const cellar_manifest *manifest, uint32_t index) {
    const cellar_texture_record *texture = &manifest->textures[index];
    if (texture->name >= manifest->text_bytes || texture->blobs.count == 0 ||
        !range_fits(texture->blobs, manifest->index_count) ||
        !cellar_texels_are_possible(texture->format, texture->width, texture->height,
                                    texture->mip_count)) {
        return false;
    }
    for (uint32_t i = 0; i < texture->blobs.count; i++) {
        if (!blob_is(manifest, manifest->indices[texture->blobs.first + i], CELLAR_BLOB_MIPS)) {
            return false;
        }
    }
    return true;
}

static bool slot_is_sound(const cellar_manifest *manifest, const cellar_slot_record *slot) {
    return (slot->texture == CELLAR_NO_INDEX || slot->texture < manifest->texture_count) &&
           cellar_floats_are_finite(slot->offset, 2) && cellar_floats_are_finite(slot->scale, 2) &&
           isfinite(slot->rotation_rad);
}

static bool material_is_sound(const cellar_manifest *manifest, uint32_t index) {
    const cellar_material_record *material = &manifest->materials[index];
    for (int slot = 0; slot < CELLAR_SLOT_RECORD_COUNT; slot++) {
        if (!slot_is_sound(manifest, &material->slots[slot])) {
            return false;
        }
    }
    const float factors[] = {material->metallic, material->roughness, material->normal_scale,
                             material->occlusion_strength, material->alpha_cutoff};
    return material->name < manifest->text_bytes && material->extras < manifest->text_bytes &&
           cellar_floats_are_finite(material->base_color, 4) &&
           cellar_floats_are_finite(material->emissive, 3) &&
           cellar_floats_are_finite(factors, sizeof(factors) / sizeof(*factors));
}

/* A host reads a band at every index of its splats. */
static bool splat_part_is_sound(const cellar_manifest *manifest, uint32_t index) {
    const cellar_part_record *part = &manifest->parts[index];
    const cellar_blob_record *blob = &manifest->blobs[part->mesh];
    if (part->material != CELLAR_NO_INDEX || part->triangles != 0) {
        return false;
    }
    if (blob->kind == CELLAR_BLOB_SPLATS) {
        return true;
    }
    if (index == 0) {
        return false;
    }
    const cellar_blob_record *before = &manifest->blobs[part[-1].mesh];
    return before->kind == blob->kind - 1 &&
           cellar_splats_count(before) == cellar_splats_count(blob);
}

static bool part_is_sound(const cellar_manifest *manifest, uint32_t index) {
    const cellar_part_record *part = &manifest->parts[index];
    if (part->mesh < manifest->blob_count &&
        cellar_blob_kind_is_splats(manifest->blobs[part->mesh].kind)) {
        return splat_part_is_sound(manifest, index);
    }
    return part->material < manifest->material_count &&
           (blob_is(manifest, part->mesh, CELLAR_BLOB_MESH) ||
            blob_is(manifest, part->mesh, CELLAR_BLOB_TERRAIN));
}

static bool geometry_is_sound(const cellar_manifest *manifest, uint32_t index) {
    const cellar_geometry_record *geometry = &manifest->geometries[index];
    return range_fits(geometry->parts, manifest->part_count) &&
           (geometry->asset == CELLAR_NO_INDEX || geometry->asset < manifest->asset_count);
}

static bool asset_is_sound(const cellar_manifest *manifest, uint32_t index) {
    const cellar_asset_record *asset = &manifest->assets[index];
    return (index == 0 || manifest->assets[index - 1].id < asset->id) &&
           asset->name < manifest->text_bytes && bounds_are_sound(&asset->bounds) &&
           list_fits(manifest, asset->needs, manifest->asset_count) &&
           list_fits(manifest, asset->blobs, manifest->blob_count) &&
           range_fits(asset->nodes, manifest->node_count) &&
           range_fits(asset->fixtures, manifest->fixture_count);
}

static bool node_is_sound(const cellar_manifest *manifest, uint32_t index) {
    const cellar_node_record *node = &manifest->nodes[index];
    for (int row = 0; row < 3; row++) {
        if (!cellar_floats_are_finite(node->matrix[row], 4)) {
            return false;
        }
    }
    return node->geometry < manifest->geometry_count;
}

static bool fixture_is_sound(const cellar_manifest *manifest, uint32_t index) {
    const cellar_fixture_record *fixture = &manifest->fixtures[index];
    for (int row = 0; row < 3; row++) {
        if (!cellar_floats_are_finite(fixture->matrix[row], 4)) {
            return false;
        }
    }
    return fixture->blob < manifest->blob_count &&
           manifest->blobs[fixture->blob].kind == CELLAR_BLOB_COLLISION;
}

static bool dynamic_is_sound(const cellar_manifest *manifest, uint32_t index) {
    const cellar_dynamic_record *dynamic = &manifest->dynamics[index];
    for (int row = 0; row < 3; row++) {
        if (!cellar_floats_are_finite(dynamic->linear[row], 3)) {
            return false;
        }
    }
    return (index == 0 || manifest->dynamics[index - 1].id < dynamic->id) &&
           dynamic->asset < manifest->asset_count && dynamic->cell < manifest->cell_count &&
           is_distance(dynamic->reach_m) && fit_floats(dynamic->position, 3);
}

static bool frame_is_sound(const cellar_manifest *manifest, uint32_t index) {
    for (int row = 0; row < 3; row++) {
        if (!fit_floats(manifest->frames[index].matrix[row], 4)) {
            return false;
        }
    }
    return true;
}

static bool layer_is_sound(const cellar_manifest *manifest, uint32_t index) {
    const cellar_layer_record *layer = &manifest->layers[index];
    const cellar_range before = index > 0 ? manifest->layers[index - 1].cells : (cellar_range){0};
    return layer->name < manifest->text_bytes && range_fits(layer->cells, manifest->cell_count) &&
           layer->cells.first == before.first + before.count &&
           layer->root_count <= layer->cells.count && bounds_are_sound(&layer->volume) &&
           is_distance(layer->range_m) && is_distance(layer->draw_distance_m);
}

static bool closure_is_sound(const cellar_manifest *manifest, cellar_range closure) {
    if (!list_fits(manifest, closure, manifest->blob_count)) {
        return false;
    }
    for (uint32_t i = 1; i < closure.count; i++) {
        if (manifest->indices[closure.first + i - 1] >= manifest->indices[closure.first + i]) {
            return false;
        }
    }
    return true;
}

static bool closure_has_meshes(const cellar_manifest *manifest, const cellar_cell_record *cell) {
    uint64_t last_model_id = 0;
    for (uint32_t i = 0; i < cell->geometries.count; i++) {
        const uint32_t index = manifest->indices[cell->geometries.first + i];
        const cellar_geometry_record *geometry = &manifest->geometries[index];
        if (last_model_id != 0 && geometry->model_id <= last_model_id) {
            return false;
        }
        last_model_id = geometry->model_id;

        for (uint32_t k = 0; k < geometry->parts.count; k++) {
            const uint32_t mesh = manifest->parts[geometry->parts.first + k].mesh;
            if (!cellar_manifest_closure_has(manifest, cell->closure, mesh)) {
                return false;
            }
        }
    }
    return true;
}

static bool cell_draws_soundly(const cellar_manifest *manifest, const cellar_cell_record *cell) {
    if (!closure_is_sound(manifest, cell->closure) ||
        !list_fits(manifest, cell->geometries, manifest->geometry_count) ||
        !closure_has_meshes(manifest, cell)) {
        return false;
    }
    return cell->draw_list == CELLAR_NO_INDEX ||
           (blob_is(manifest, cell->draw_list, CELLAR_BLOB_DRAW_LIST) &&
            cellar_manifest_closure_has(manifest, cell->closure, cell->draw_list));
}

static bool cell_plays_soundly(const cellar_manifest *manifest, const cellar_cell_record *cell) {
    if (!closure_is_sound(manifest, cell->play_closure)) {
        return false;
    }
    if (cell->play == CELLAR_NO_INDEX) {
        return cell->entities == 0;
    }
    const bool is_play = blob_is(manifest, cell->play, CELLAR_BLOB_PLAY);
    const bool is_ground = blob_is(manifest, cell->play, CELLAR_BLOB_GROUND);
    return (is_play || (is_ground && cell->entities == 0)) &&
           cellar_manifest_closure_has(manifest, cell->play_closure, cell->play);
}

static bool range_holds(cellar_range range, uint32_t index) {
    return index >= range.first && index - range.first < range.count;
}

static bool cell_is_in_its_tree(const cellar_manifest *manifest, uint32_t index) {
    const cellar_cell_record *cell = &manifest->cells[index];
    if (cell->layer >= manifest->layer_count || !range_fits(cell->children, manifest->cell_count)) {
        return false;
    }
    const cellar_layer_record *layer = &manifest->layers[cell->layer];
    if (!range_holds(layer->cells, index) || (cell->level == 0) != (cell->children.count == 0)) {
        return false;
    }

    for (uint32_t i = 0; i < cell->children.count; i++) {
        const cellar_cell_record *child = &manifest->cells[cell->children.first + i];
        if (child->parent != index || child->layer != cell->layer || child->level >= cell->level ||
            child->error_m > cell->error_m) {
            return false;
        }
    }

    if (index - layer->cells.first < layer->root_count) {
        return cell->parent == CELLAR_NO_INDEX;
    }
    return cell->parent < index && range_holds(manifest->cells[cell->parent].children, index);
}

static bool cell_is_sound(const cellar_manifest *manifest, uint32_t index, bool has_twin) {
    const cellar_cell_record *cell = &manifest->cells[index];
    return cell->name < manifest->text_bytes && bounds_are_sound(&cell->bounds) &&
           fit_floats(cell->origin, 3) && is_distance(cell->error_m) &&
           (cell->frame == CELLAR_NO_INDEX || cell->frame < manifest->frame_count) &&
           cell_is_in_its_tree(manifest, index) &&
           (has_twin || (cell_draws_soundly(manifest, cell) && cell_plays_soundly(manifest, cell)));
}

static bool cells_are_sound(const cellar_manifest *manifest, const uint32_t *twins) {
    for (uint32_t i = 0; i < manifest->cell_count; i++) {
        if (!cell_is_sound(manifest, i, twins != NULL && twins[i] != CELLAR_NO_INDEX)) {
            return false;
        }
    }
    return true;
}

static bool all(const cellar_manifest *manifest, uint32_t count,
                bool (*is_sound)(const cellar_manifest *manifest, uint32_t index)) {
    for (uint32_t i = 0; i < count; i++) {
        if (!is_sound(manifest, i)) {
            return false;
        }
    }
    return true;
}

static bool texture_is_known(const cellar_manifest *manifest, uint32_t index) {
    return manifest->textures[index].format <= CELLAR_TEXELS_BC5;
}

static bool material_is_known(const cellar_manifest *manifest, uint32_t index) {
    const cellar_material_record *material = &manifest->materials[index];
    for (int i = 0; i < CELLAR_SLOT_RECORD_COUNT; i++) {
        const cellar_slot_record *slot = &material->slots[i];
        if (slot->uv_set > 1 || slot->wrap_u > CELLAR_SLOT_RECORD_MIRROR ||
            slot->wrap_v > CELLAR_SLOT_RECORD_MIRROR) {
            return false;
        }
    }
    return material->alpha_mode <= CELLAR_MATERIAL_RECORD_BLEND;
}

static bool asset_is_known(const cellar_manifest *manifest, uint32_t index) {
    return manifest->assets[index].kind <= CELLAR_ASSET_RECORD_SPLATS;
}

static bool layer_is_known(const cellar_manifest *manifest, uint32_t index) {
    return manifest->layers[index].strategy <= CELLAR_LAYER_RECORD_TRIGGER;
}

/* Readers index tables by these values. A blob of a later kind fails only if it is loaded. */
static bool values_are_known(const cellar_manifest *manifest) {
    return all(manifest, manifest->texture_count, texture_is_known) &&
           all(manifest, manifest->material_count, material_is_known) &&
           all(manifest, manifest->asset_count, asset_is_known) &&
           all(manifest, manifest->layer_count, layer_is_known);
}

bool cellar_manifest_is_sound(const cellar_manifest *manifest) {
    return cellar_manifest_is_sound_given(manifest, NULL);
}

bool cellar_manifest_is_sound_given(const cellar_manifest *manifest, const uint32_t *twins) {
    return values_are_known(manifest) && world_is_sound(manifest) &&
           all(manifest, manifest->blob_count, blob_is_sound) &&
           all(manifest, manifest->texture_count, texture_is_sound) &&
           all(manifest, manifest->material_count, material_is_sound) &&
           all(manifest, manifest->part_count, part_is_sound) &&
           all(manifest, manifest->geometry_count, geometry_is_sound) &&
           all(manifest, manifest->asset_count, asset_is_sound) &&
           all(manifest, manifest->node_count, node_is_sound) &&
           all(manifest, manifest->fixture_count, fixture_is_sound) &&
           all(manifest, manifest->dynamic_count, dynamic_is_sound) &&
           all(manifest, manifest->frame_count, frame_is_sound) &&
           all(manifest, manifest->layer_count, layer_is_sound) && cells_are_sound(manifest, twins);
}

cellar_format_status cellar_manifest_check(const cellar_manifest *manifest, const uint32_t *twins) {
    if (cellar_manifest_is_sound_given(manifest, twins)) {
        return CELLAR_FORMAT_OK;
    }
    return values_are_known(manifest) ? CELLAR_FORMAT_MALFORMED : CELLAR_FORMAT_TOO_NEW;
}
