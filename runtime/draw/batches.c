#include "runtime/draw/batches.h"

#include <string.h>

/* A draw list's instances are handed to the host where they lie. */
_Static_assert(sizeof(cellar_draw_instance) == sizeof(cellar_instance_record) &&
                   offsetof(cellar_draw_instance, entity) ==
                       offsetof(cellar_instance_record, entity_id),
               "the stored and the public instance differ");

/* Its size is cellar_catalog_own_bytes(). */
typedef struct cellar_batches {
    cellar_draw_instance whole; /* For what is drawn once, at the cell's frame. */
    uint64_t edition;           /* Of the overrides that it has been brought into line with. */
    uint64_t revision;
    uint64_t omitted_triangles;
    uint64_t omitted_splats;
    uint64_t splat_batch_count;
    cellar_draw_batch items[]; /* After room for the most that it can have, those of splats. */
} cellar_batches;
_Static_assert(sizeof(cellar_batches) == CELLAR_BATCHES_HEADER_BYTES, "the catalog's price is off");

static const cellar_wrap WRAPS[] = {
    [CELLAR_SLOT_RECORD_REPEAT] = CELLAR_WRAP_REPEAT,
    [CELLAR_SLOT_RECORD_CLAMP] = CELLAR_WRAP_CLAMP,
    [CELLAR_SLOT_RECORD_MIRROR] = CELLAR_WRAP_MIRROR,
};

static const cellar_blend BLENDS[] = {
    [CELLAR_MATERIAL_RECORD_OPAQUE] = CELLAR_BLEND_OPAQUE,
    [CELLAR_MATERIAL_RECORD_MASK] = CELLAR_BLEND_MASK,
    [CELLAR_MATERIAL_RECORD_BLEND] = CELLAR_BLEND_ALPHA,
};

static const cellar_map MAPS[CELLAR_SLOT_RECORD_COUNT] = {
    [CELLAR_SLOT_RECORD_BASE_COLOR] = CELLAR_MAP_BASE_COLOR,
    [CELLAR_SLOT_RECORD_NORMAL] = CELLAR_MAP_NORMAL,
    [CELLAR_SLOT_RECORD_METAL_ROUGHNESS] = CELLAR_MAP_METALLIC_ROUGHNESS,
    [CELLAR_SLOT_RECORD_EMISSIVE] = CELLAR_MAP_EMISSIVE,
    [CELLAR_SLOT_RECORD_OCCLUSION] = CELLAR_MAP_OCCLUSION,
};

static const cellar_draw_map *make_map(cellar_generation *generation,
                                       const cellar_slot_record *slot) {
    if (slot->texture == CELLAR_NO_INDEX) {
        return NULL;
    }
    cellar_draw_map *map = cellar_arena_take(&generation->arena, 1, sizeof(*map));
    if (map == NULL) {
        return NULL;
    }

    const cellar_manifest *manifest = &generation->catalog.manifest;
    const uint32_t first_blob = manifest->indices[manifest->textures[slot->texture].blobs.first];
    *map = (cellar_draw_map){
        .texture = &generation->resources[first_blob]->held,
        .uv_set = slot->uv_set,
        .uv_offset = {slot->offset[0], slot->offset[1]},
        .uv_scale = {slot->scale[0], slot->scale[1]},
        .uv_rotation_rad = slot->rotation_rad,
        .wrap_u = WRAPS[slot->wrap_u],
        .wrap_v = WRAPS[slot->wrap_v],
    };
    return map;
}

static cellar_draw_material make_material(cellar_generation *generation, uint32_t index) {
    const cellar_manifest *manifest = &generation->catalog.manifest;
    const cellar_material_record *record = &manifest->materials[index];
    cellar_draw_material material = {
        .size = sizeof(material),
        .index = index,
        .name = manifest->text + record->name,
        .extras = manifest->text + record->extras,
        .metallic = record->metallic,
        .roughness = record->roughness,
        .normal_scale = record->normal_scale,
        .occlusion_strength = record->occlusion_strength,
        .alpha_cutoff = record->alpha_cutoff,
        .blend = BLENDS[record->alpha_mode],
        .double_sided = (record->flags & CELLAR_MATERIAL_RECORD_DOUBLE_SIDED) != 0,
        .kept = (record->flags & CELLAR_MATERIAL_RECORD_KEPT) != 0,
        .unlit = (record->flags & CELLAR_MATERIAL_RECORD_UNLIT) != 0,
    };
    memcpy(material.base_color, record->base_color, sizeof(material.base_color));
    memcpy(material.emissive, record->emissive, sizeof(material.emissive));
    for (int slot = 0; slot < CELLAR_SLOT_RECORD_COUNT; slot++) {
        material.maps[MAPS[slot]] = make_map(generation, &record->slots[slot]);
    }
    return material;
}

bool cellar_materials_make(cellar_generation *generation) {
    const uint32_t count = generation->catalog.manifest.material_count;
    generation->materials =
        cellar_arena_take(&generation->arena, count, sizeof(*generation->materials));
    for (uint32_t i = 0; i < count && !generation->arena.failed; i++) {
        generation->materials[i] = make_material(generation, i);
    }
    return !generation->arena.failed;
}

static void find_frame(const cellar_manifest *manifest, const cellar_cell_record *cell,
                       double frame[12]) {
    if (cell->frame != CELLAR_NO_INDEX) {
        memcpy(frame, manifest->frames[cell->frame].matrix, 12 * sizeof(double));
        return;
    }
    const double *origin = cell->origin;
    const double moved[12] = {1, 0, 0, origin[0], 0, 1, 0, origin[1], 0, 0, 1, origin[2]};
    memcpy(frame, moved, sizeof(moved));
}

typedef struct batch_writer {
    const cellar_generation *generation;
    cellar_draw_batch *next;
    cellar_draw_batch *end;
    cellar_splat_batch *next_splats;
    cellar_splat_batch *end_splats; /* NULL if there is room for all. */
    uint32_t band_count;
    uint32_t degree;                   /* The highest that has been written. */
    const cellar_overrides *overrides; /* NULL to leave nothing out. */
    cellar_batches *batches;
    bool frame_mirrors;
} batch_writer;

/* `parts` are the piece's own, and the rest of its geometry's. */
static void add_piece(batch_writer *writer, cellar_range parts, const void *instances,
                      uint32_t instance_count) {
    const cellar_manifest *manifest = &writer->generation->catalog.manifest;
    cellar_resource *const *resources = writer->generation->resources;
    const cellar_part_record *part = &manifest->parts[parts.first];
    cellar_splat_batch batch = {
        .splats = resources[part->mesh]->held.handle,
        .instances = instances,
        .instance_count = instance_count,
        .instance_stride = sizeof(cellar_draw_instance),
        .splat_count = cellar_splats_count(&manifest->blobs[part->mesh]),
    };
    for (uint32_t band = 1; band < writer->band_count && band < parts.count; band++) {
        if (manifest->blobs[part[band].mesh].kind != cellar_splats_kind(band)) {
            break;
        }
        batch.bands[batch.degree++] = resources[part[band].mesh]->held.handle;
    }
    writer->degree = batch.degree > writer->degree ? batch.degree : writer->degree;
    *writer->next_splats++ = batch;
}

static void add_pieces(batch_writer *writer, uint32_t geometry, const void *instances,
                       uint32_t instance_count) {
    const cellar_manifest *manifest = &writer->generation->catalog.manifest;
    const cellar_range parts = manifest->geometries[geometry].parts;
    for (uint32_t i = 0; i < parts.count && writer->next_splats != writer->end_splats; i++) {
        if (manifest->blobs[manifest->parts[parts.first + i].mesh].kind == CELLAR_BLOB_SPLATS) {
            add_piece(writer, (cellar_range){parts.first + i, parts.count - i}, instances,
                      instance_count);
        }
    }
}

static void add_geometry(batch_writer *writer, uint32_t geometry, const void *instances,
                         uint32_t instance_count, bool mirrored) {
    const cellar_generation *generation = writer->generation;
    const cellar_manifest *manifest = &generation->catalog.manifest;
    const cellar_range parts = manifest->geometries[geometry].parts;
    if (writer->band_count > 0) {
        add_pieces(writer, geometry, instances, instance_count);
    }
    for (uint32_t i = 0; i < parts.count && writer->next < writer->end; i++) {
        const cellar_part_record *part = &manifest->parts[parts.first + i];
        if (cellar_part_is_splats(part)) {
            continue;
        }
        const cellar_resource *mesh = generation->resources[part->mesh];
        /* A provider's part has only a bound. */
        const bool is_provided = mesh->recipe != NULL;
        if (is_provided && mesh->content->mesh.index_count == 0) {
            continue;
        }
        *writer->next++ = (cellar_draw_batch){
            .mesh = mesh->held.handle,
            .material = &generation->materials[part->material],
            .instances = instances,
            .instance_count = instance_count,
            .instance_stride = sizeof(cellar_draw_instance),
            .triangles = is_provided ? mesh->content->mesh.index_count / 3 : part->triangles,
            .mirrored = mirrored != writer->frame_mirrors,
        };
    }
}

/* Moves the overridden instances behind the others, and returns how many the others are. The list
 * is reordered where it lies: another cell that shares it finds nothing left to move. */
static uint32_t omit_overridden(batch_writer *writer, uint32_t index,
                                cellar_instance_record *instances, uint32_t count) {
    const cellar_manifest *manifest = &writer->generation->catalog.manifest;
    const cellar_geometry_record *geometry = &manifest->geometries[index];
    if (writer->overrides == NULL || geometry->asset == CELLAR_NO_INDEX) {
        return count;
    }
    /* With mounts, the asset's record may be another folder's. */
    const bool may_be_dynamic =
        (manifest->assets[geometry->asset].flags & CELLAR_ASSET_RECORD_DYNAMIC) != 0;
    if (!may_be_dynamic && !writer->generation->catalog.is_merged) {
        return count;
    }

    uint32_t kept = 0;
    for (uint32_t i = 0; i < count; i++) {
        const cellar_instance_record instance = instances[i];
        if (cellar_overrides_find(writer->overrides, instance.entity_id) == NULL) {
            instances[i] = instances[kept];
            instances[kept++] = instance;
        } else {
            writer->batches->revision += instance.entity_id;
            writer->batches->omitted_triangles += geometry->triangles;
            writer->batches->omitted_splats += cellar_manifest_geometry_splats(manifest, index);
        }
    }
    return kept;
}

static void add_draw_list(batch_writer *writer, const cellar_cell_record *cell) {
    const cellar_generation *generation = writer->generation;
    const cellar_draw_list_view *list = &generation->resources[cell->draw_list]->content->draw_list;
    for (uint32_t i = 0; i < list->group_count; i++) {
        const cellar_draw_group *group = &list->groups[i];
        const uint32_t geometry =
            cellar_manifest_find_geometry(&generation->catalog.manifest, cell, group->model_id);
        if (geometry == CELLAR_NO_INDEX) {
            continue;
        }
        cellar_instance_record *instances =
            (cellar_instance_record *)&list->instances[group->first_instance];
        const uint32_t count = omit_overridden(writer, geometry, instances, group->instance_count);
        if (count > 0) {
            add_geometry(writer, geometry, instances, count,
                         (group->flags & CELLAR_DRAW_GROUP_MIRRORED) != 0);
        }
    }
}

static cellar_splat_batch *splat_batches_of(const cellar_generation *generation, uint32_t cell,
                                            cellar_batches *batches) {
    return (void *)(batches->items + generation->catalog.cells[cell].batch_limit);
}

static void fill_batches(const cellar_generation *generation, uint32_t index,
                         const cellar_overrides *overrides, cellar_batches *batches) {
    const cellar_manifest *manifest = &generation->catalog.manifest;
    const cellar_cell_record *cell = &manifest->cells[index];
    batches->edition = overrides != NULL ? overrides->edition : 0;
    batches->revision = 0;
    batches->omitted_triangles = 0;
    batches->omitted_splats = 0;
    batches->whole = (cellar_draw_instance){
        .transform = {1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0},
        .entity = cell->frame != CELLAR_NO_INDEX ? manifest->frames[cell->frame].entity_id : 0,
    };

    double frame[12];
    find_frame(manifest, cell, frame);
    const cellar_banded *banded = cellar_catalog_banded(&generation->catalog, index);
    cellar_splat_batch *splats = splat_batches_of(generation, index, batches);
    batch_writer writer = {
        .generation = generation,
        .next_splats = splats,
        .end_splats = splats + (banded != NULL ? banded->batch_limit : 0),
        .band_count = generation->cells[index].band_count,
        .next = batches->items,
        .end = batches->items + generation->catalog.cells[index].batch_limit,
        .overrides = overrides,
        .batches = batches,
        .frame_mirrors = cellar_transform_determinant(frame) < 0,
    };
    for (uint32_t i = 0; i < cell->geometries.count; i++) {
        const uint32_t geometry = manifest->indices[cell->geometries.first + i];
        if (manifest->geometries[geometry].model_id == 0) {
            add_geometry(&writer, geometry, &batches->whole, 1, false);
        }
    }
    if (cell->draw_list != CELLAR_NO_INDEX) {
        add_draw_list(&writer, cell);
    }
    generation->cells[index].batch_count = (uint32_t)(writer.next - batches->items);
    generation->cells[index].is_rebanded = false;
    batches->splat_batch_count = (uint64_t)(writer.next_splats - splats);
    batches->revision += writer.degree;
}

static bool make_batches(cellar_generation *generation, uint32_t cell) {
    cellar_cell_set_band_count(generation, cell, generation->catalog.band_count);
    if (generation->cells[cell].batches != NULL) {
        return true;
    }

    cellar_residency *residency = generation->residency;
    const uint64_t bytes = cellar_catalog_own_bytes(&generation->catalog, cell, CELLAR_SIDE_DRAW);
    if (!cellar_residency_has_room(residency, bytes)) {
        return false;
    }
    cellar_batches *batches = cellar_allocate(residency->allocator, (size_t)bytes);
    if (batches == NULL) {
        return false;
    }

    residency->promised_bytes -= bytes;
    cellar_residency_charge(residency, CELLAR_ACCOUNT_MESHES, bytes);
    fill_batches(generation, cell, NULL, batches);
    generation->cells[cell].batches = batches;
    return true;
}

bool cellar_batches_make_arrived(cellar_generation *generation, const cellar_scheduler *scheduler) {
    cellar_cell_list *waiting = &generation->waiting;
    bool has_time = true;
    uint32_t kept = 0;
    for (uint32_t i = 0; i < waiting->count; i++) {
        const uint32_t cell = waiting->cells[i];
        if (has_time && cellar_cell_has_arrived(generation, cell, CELLAR_SIDE_DRAW) &&
            make_batches(generation, cell)) {
            has_time = scheduler == NULL ||
                       scheduler->clock->now_s(scheduler->clock->user) < scheduler->deadline_s;
        } else {
            waiting->cells[kept++] = cell;
        }
    }
    const bool has_made_any = kept < waiting->count;
    waiting->count = kept;
    return has_made_any;
}

void cellar_batches_free(cellar_generation *generation, uint32_t cell) {
    cellar_residency *residency = generation->residency;
    cellar_cell_status *status = &generation->cells[cell];
    if (status->batches == NULL) {
        return;
    }
    const uint64_t bytes = cellar_catalog_own_bytes(&generation->catalog, cell, CELLAR_SIDE_DRAW);
    cellar_free(residency->allocator, status->batches, (size_t)bytes);
    cellar_residency_refund(residency, CELLAR_ACCOUNT_MESHES, bytes);
    residency->promised_bytes += bytes;
    status->batches = NULL;
}

uint32_t cellar_batches_write(const cellar_generation *generation, uint32_t geometry,
                              const cellar_draw_instance *instance, bool mirrored,
                              cellar_draw_batch *out) {
    const uint32_t count = generation->catalog.manifest.geometries[geometry].parts.count;
    batch_writer writer = {.generation = generation, .next = out, .end = out + count};
    add_geometry(&writer, geometry, instance, 1, mirrored);
    return (uint32_t)(writer.next - out);
}

uint32_t cellar_batches_write_splats(const cellar_generation *generation, uint32_t geometry,
                                     const cellar_draw_instance *instance, uint32_t band_count,
                                     cellar_splat_batch *out) {
    batch_writer writer = {.generation = generation, .next_splats = out, .band_count = band_count};
    if (band_count > 0) {
        add_pieces(&writer, geometry, instance, 1);
    }
    return (uint32_t)(writer.next_splats - out);
}

static uint64_t subtract(uint64_t count, uint64_t omitted) {
    return count > omitted ? count - omitted : 0;
}

cellar_draw_cell cellar_batches_describe(const cellar_generation *generation, uint32_t cell) {
    cellar_batches *batches = generation->cells[cell].batches;
    if (batches->edition != generation->overrides.edition || generation->cells[cell].is_rebanded) {
        fill_batches(generation, cell, &generation->overrides, batches);
    }

    const cellar_cell_record *record = &generation->catalog.manifest.cells[cell];
    cellar_draw_cell drawn = {
        .id = cellar_cell_id_of(generation, cell),
        .level = record->level,
        .layer = record->layer,
        .triangles = subtract(record->triangles, batches->omitted_triangles),
        .revision = batches->revision,
        .splats =
            subtract(cellar_catalog_splats(&generation->catalog, cell), batches->omitted_splats),
        .opacity = 1,
        .changed = generation->cells[cell].changed,
        .batch_count = generation->cells[cell].batch_count,
        .batch_stride = sizeof(cellar_draw_batch),
        .batches = batches->items,
        .splat_batch_count = (uint32_t)batches->splat_batch_count,
        .splat_batch_stride = sizeof(cellar_splat_batch),
        .splat_batches = splat_batches_of(generation, cell, batches),
    };
    memcpy(drawn.bounds_min, record->bounds.min, sizeof(drawn.bounds_min));
    memcpy(drawn.bounds_max, record->bounds.max, sizeof(drawn.bounds_max));
    find_frame(&generation->catalog.manifest, record, drawn.frame);
    return drawn;
}
