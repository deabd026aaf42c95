#include "tests/runtime/simulation/realm.h"

#include "tests/runtime/simulation/stock.h"

#include <string.h>

enum { MAX_MODELS = 5, MAX_CHILDREN = 4, MAX_ROOTS = 3, NAME_BYTES = 16 };

/* So many cells of a layer may have children, which keeps the world inside REALM_MAX_CELLS. */
enum { MAX_BRANCHES = (REALM_MAX_CELLS / REALM_MAX_LAYERS - MAX_ROOTS) / MAX_CHILDREN };

/* The last so many of every period of seeds have splats. */
enum { SPLAT_SEEDS = 4, SPLAT_PERIOD = 13 };

typedef struct maker {
    archive *world;
    dice chance;
    dice splat_chance;
    uint32_t model_count;  /* Models are the first geometries. */
    uint32_t branch_count; /* In the layer at hand. */
    uint32_t first_shape;  /* The blobs of the solids follow one another from here. */
    double empty_share;
    double pak_end_share;
} maker;

static cellar_cell_record *cell_at(const maker *self, uint32_t index) {
    return &g_array_index(self->world->cells, cellar_cell_record, index);
}

static void maybe_end_pak(maker *self) {
    if (dice_chance(&self->chance, self->pak_end_share)) {
        archive_end_pak(self->world);
    }
}

static uint32_t add_geometry(maker *self, uint64_t model_id) {
    const uint32_t geometry = stock_add_geometry(self->world, &self->chance, model_id);
    while (self->world->has_splats && dice_chance(&self->splat_chance, 0.45)) {
        stock_add_splats(self->world, &self->splat_chance);
    }
    return geometry;
}

static void add_stock(maker *self) {
    dice *chance = &self->chance;
    for (uint32_t left = dice_int(chance, 0, REALM_MAX_TEXTURES); left > 0; left--) {
        stock_add_texture(self->world, chance);
        maybe_end_pak(self);
    }
    for (uint32_t left = dice_int(chance, 0, REALM_MAX_DATA_ASSETS); left > 0; left--) {
        stock_add_data_asset(self->world, chance);
        maybe_end_pak(self);
    }
    for (uint32_t left = dice_int(chance, 1, 6); left > 0; left--) {
        stock_add_material(self->world, chance);
    }
    self->first_shape = self->world->blobs->len;
    for (uint32_t solid = 1; solid <= STOCK_SOLIDS; solid++) {
        for (uint32_t i = 0; i < solid; i++) {
            stock_add_shape(self->world, solid);
        }
    }
    self->model_count = dice_int(chance, 0, MAX_MODELS);
    for (uint32_t model = 0; model < self->model_count; model++) {
        add_geometry(self, model + 1);
    }
}

static int compare_indices(const void *a, const void *b) {
    return (int)*(const uint32_t *)a - (int)*(const uint32_t *)b;
}

static cellar_range add_closure(archive *world, GArray *blobs) {
    g_array_sort(blobs, compare_indices);
    const uint32_t first = world->indices->len;
    for (uint32_t i = 0; i < blobs->len; i++) {
        const uint32_t *blob = &g_array_index(blobs, uint32_t, i);
        if (i == 0 || blob[0] != blob[-1]) {
            archive_add_indices(world, blob, 1);
        }
    }
    return (cellar_range){first, world->indices->len - first};
}

/* From the coarsest blob on, up to a whole mip. */
static void gather_texture(const archive *world, uint32_t texture, uint32_t mip, GArray *blobs) {
    const cellar_range chain = g_array_index(world->textures, cellar_texture_record, texture).blobs;
    for (uint32_t i = 0; i < chain.count; i++) {
        const uint32_t blob = archive_index(world, chain, i);
        if (i == 0 || archive_fact(world, blob).mip >= mip) {
            g_array_append_val(blobs, blob);
        }
    }
}

/* Returns the geometry's triangles. */
static uint32_t gather_geometry(const archive *world, uint32_t index, uint32_t mip, GArray *blobs) {
    const cellar_geometry_record geometry =
        g_array_index(world->geometries, cellar_geometry_record, index);
    for (uint32_t i = 0; i < geometry.parts.count; i++) {
        const cellar_part_record part =
            g_array_index(world->parts, cellar_part_record, geometry.parts.first + i);
        g_array_append_val(blobs, part.mesh);
        if (cellar_part_is_splats(&part)) {
            continue;
        }
        const cellar_slot_record *slots =
            g_array_index(world->materials, cellar_material_record, part.material).slots;
        for (int slot = 0; slot < CELLAR_SLOT_RECORD_COUNT; slot++) {
            if (slots[slot].texture != CELLAR_NO_INDEX) {
                gather_texture(world, slots[slot].texture, mip, blobs);
            }
        }
    }
    return geometry.triangles;
}

static uint32_t count_splats(const archive *world, uint32_t geometry) {
    const cellar_manifest so_far = {.geometries = (const void *)world->geometries->data,
                                    .parts = (const void *)world->parts->data,
                                    .blobs = (const void *)world->blobs->data};
    return (uint32_t)cellar_manifest_geometry_splats(&so_far, geometry);
}

static void give_geometry(maker *self, uint32_t index, bool is_terrain) {
    cellar_cell_record *cell = cell_at(self, index);
    dice *chance = &self->chance;
    uint32_t geometries[1 + MAX_MODELS];
    uint32_t counts[1 + MAX_MODELS] = {1};
    uint32_t count = 0;
    if (is_terrain) {
        uint32_t *ground = cell->level == 0 ? &cell->play : NULL;
        geometries[count++] = stock_add_terrain(self->world, chance, index, ground);
    } else if (dice_chance(chance, 0.5)) {
        geometries[count++] = add_geometry(self, 0);
    }

    const uint32_t own_count = count;
    for (uint32_t model = 0; model < self->model_count && !is_terrain; model++) {
        if (dice_chance(chance, 0.3)) {
            counts[count] = dice_int(chance, 1, 20);
            geometries[count++] = model;
        }
    }

    g_autoptr(GArray) blobs = g_array_new(FALSE, FALSE, sizeof(uint32_t));
    if (count > own_count) {
        cell->draw_list = stock_add_draw_list(self->world, index, geometries + own_count,
                                              counts + own_count, count - own_count);
        g_array_append_val(blobs, cell->draw_list);
    }
    const uint32_t mip = cell->level + dice_int(chance, 0, 2);
    for (uint32_t i = 0; i < count; i++) {
        cell->triangles += counts[i] * gather_geometry(self->world, geometries[i], mip, blobs);
        cell->splats += counts[i] * count_splats(self->world, geometries[i]);
    }
    if (!self->world->has_splats && dice_chance(chance, 0.2)) {
        cell->splats = dice_int(chance, 1, 1000);
    }
    cell->geometries = archive_add_indices(self->world, geometries, count);
    cell->closure = add_closure(self->world, blobs);
}

static void give_colliders(maker *self, uint32_t index, GArray *blobs) {
    const uint32_t count = (uint32_t)dice_scale(&self->chance, 1, STOCK_MAX_COLLIDERS);
    const uint32_t list = stock_add_colliders(self->world, index, count);
    g_array_append_val(blobs, list);
    const uint32_t solid_count = stock_solid_of(count - 1);
    for (uint32_t i = 0; i < solid_count * (solid_count + 1) / 2; i++) {
        const uint32_t shape = self->first_shape + i;
        g_array_append_val(blobs, shape);
    }
}

static void give_play(maker *self, uint32_t index, bool is_terrain) {
    archive *world = self->world;
    cellar_cell_record *cell = cell_at(self, index);
    if (!is_terrain && dice_chance(&self->chance, cell->level == 0 ? 0.7 : 0.1)) {
        cell->entities = (uint32_t)dice_scale(&self->chance, 1, STOCK_MAX_ENTITIES);
        cell->play = stock_add_play(world, index, cell->entities);
    }

    /* Without entities, they are scenery's. */
    g_autoptr(GArray) blobs = g_array_new(FALSE, FALSE, sizeof(uint32_t));
    if (!is_terrain && cell->level == 0 && dice_chance(&self->chance, 0.4)) {
        give_colliders(self, index, blobs);
    }
    if (cell->play != CELLAR_NO_INDEX) {
        g_array_append_val(blobs, cell->play);
    }
    if (blobs->len == 0) {
        return;
    }

    for (uint32_t asset = 0; asset < world->assets->len && cell->entities > 0; asset++) {
        const cellar_range pages = g_array_index(world->assets, cellar_asset_record, asset).blobs;
        if (dice_chance(&self->chance, 0.15)) {
            g_array_append_vals(blobs, &g_array_index(world->indices, uint32_t, pages.first),
                                pages.count);
        }
    }
    cell->play_closure = add_closure(world, blobs);
    for (uint32_t above = index; above != CELLAR_NO_INDEX; above = cell_at(self, above)->parent) {
        cell_at(self, above)->flags |= CELLAR_CELL_RECORD_LEADS_TO_PLAY;
    }
}

/* One of `count` strips across the longer side. */
static cellar_bounds cut_strip(cellar_bounds box, uint32_t place, uint32_t count) {
    const int axis = box.max[0] - box.min[0] > box.max[2] - box.min[2] ? 0 : 2;
    const double start_m = box.min[axis];
    const double width_m = (box.max[axis] - start_m) / count;
    box.min[axis] = start_m + width_m * place;
    box.max[axis] = place + 1 < count ? start_m + width_m * (place + 1) : box.max[axis];
    return box;
}

/* Adds `count` cells that share out `above`, each at least a level below it. */
static cellar_range add_cells(maker *self, cellar_cell_record above, uint32_t parent,
                              uint32_t count) {
    const cellar_range added = {self->world->cells->len, count};
    for (uint32_t i = 0; i < count; i++) {
        char name[NAME_BYTES];
        g_snprintf(name, sizeof(name), "%u", added.first + i);
        cellar_cell_record cell = {
            .id = cellar_hash_name(name, strlen(name)),
            .bounds = cut_strip(above.bounds, i, count),
            .name = archive_add_text(self->world, name),
            .frame = CELLAR_NO_INDEX,
            .parent = parent,
            .layer = self->world->layers->len,
            .draw_list = CELLAR_NO_INDEX,
            .play = CELLAR_NO_INDEX,
        };
        memcpy(cell.origin, cell.bounds.min, sizeof(cell.origin));
        if (self->branch_count < MAX_BRANCHES) {
            const bool skips = dice_chance(&self->chance, 0.2);
            cell.level = skips ? dice_int(&self->chance, 0, above.level - 1) : above.level - 1U;
        }
        if (cell.level > 0) {
            /* Equal errors are common in real worlds, and make ties. */
            cell.error_m = above.error_m / (float)dice_int(&self->chance, 1, 3);
            self->branch_count++;
        }
        g_array_append_val(self->world->cells, cell);
    }
    return added;
}

static cellar_bounds random_box(dice *chance) {
    cellar_bounds box = {.max[1] = REALM_HEIGHT_M};
    for (int axis = 0; axis < 3; axis += 2) {
        box.min[axis] = dice_real(chance, -REALM_HALF_M, 0);
        box.max[axis] = box.min[axis] + dice_real(chance, 50, REALM_HALF_M - box.min[axis]);
    }
    return box;
}

static cellar_layer_record random_layer(maker *self) {
    dice *chance = &self->chance;
    char name[NAME_BYTES];
    g_snprintf(name, sizeof(name), "layer%u", self->world->layers->len);
    cellar_layer_record layer = {
        .id = cellar_hash_name(name, strlen(name)),
        .volume = random_box(chance),
        .name = archive_add_text(self->world, name),
        .cells.first = self->world->cells->len,
    };
    layer.root_count = dice_chance(chance, 0.05) ? 0 : dice_int(chance, 1, MAX_ROOTS);
    if (self->world->layers->len == 0) {
        layer.flags = dice_chance(chance, 0.4) ? CELLAR_LAYER_RECORD_TERRAIN : 0;
    } else {
        layer.strategy = dice_int(chance, CELLAR_LAYER_RECORD_GRID, CELLAR_LAYER_RECORD_TRIGGER);
    }
    layer.range_m = dice_chance(chance, 0.2) ? (float)dice_real(chance, 10, 300) : 0;
    layer.draw_distance_m = dice_chance(chance, 0.15) ? (float)dice_real(chance, 50, 600) : 0;
    return layer;
}

static void add_layer(maker *self) {
    dice *chance = &self->chance;
    cellar_layer_record layer = random_layer(self);
    const bool is_terrain = (layer.flags & CELLAR_LAYER_RECORD_TERRAIN) != 0;
    const bool is_flat = layer.strategy == CELLAR_LAYER_RECORD_ALWAYS;
    cellar_cell_record top = {.level = is_flat ? 1 : dice_int(chance, 1, REALM_MAX_LEVEL + 1)};
    top.bounds = dice_chance(chance, 0.5) ? self->world->world.bounds : layer.volume;
    top.error_m = (float)dice_scale(chance, 0.2, 20);
    self->branch_count = 0;
    add_cells(self, top, CELLAR_NO_INDEX, layer.root_count);

    for (uint32_t index = layer.cells.first; index < self->world->cells->len; index++) {
        if (cell_at(self, index)->level > 0) {
            const uint32_t count = dice_int(chance, 1, MAX_CHILDREN);
            const cellar_range children = add_cells(self, *cell_at(self, index), index, count);
            cell_at(self, index)->children = children;
        }
        if (is_terrain || !dice_chance(chance, self->empty_share)) {
            give_geometry(self, index, is_terrain);
        }
        give_play(self, index, is_terrain);
        maybe_end_pak(self);
    }
    layer.cells.count = self->world->cells->len - layer.cells.first;
    g_array_append_val(self->world->layers, layer);
}

/* The first instance of each leaf that draws the prop is dynamic. It needs the first data asset. */
static void add_prop(maker *self) {
    archive *world = self->world;
    g_autoptr(GArray) blobs = g_array_new(FALSE, FALSE, sizeof(uint32_t));
    const uint32_t index = world->assets->len;
    const uint32_t need = 0;
    cellar_asset_record prop = {.id = cellar_hash_name(REALM_PROP, strlen(REALM_PROP)),
                                .name = archive_add_text(world, REALM_PROP),
                                .flags = CELLAR_ASSET_RECORD_DYNAMIC,
                                .nodes = {0, 1}};
    prop.triangles = gather_geometry(world, 0, 0, blobs);
    prop.blobs = add_closure(world, blobs);
    prop.needs = archive_add_indices(world, &need, index > 0);
    g_array_append_val(world->assets, prop);
    const cellar_node_record node = {.matrix = {{1}, {0, 1}, {0, 0, 1}}};
    g_array_append_val(world->nodes, node);
    g_array_index(world->geometries, cellar_geometry_record, 0).asset = index;

    for (uint32_t i = 0; i < world->cells->len && world->dynamics->len < REALM_MAX_DYNAMICS; i++) {
        const cellar_cell_record *cell = cell_at(self, i);
        bool has_prop = false;
        for (uint32_t k = 0; k < cell->geometries.count; k++) {
            has_prop = has_prop || archive_index(world, cell->geometries, k) == 0;
        }
        if (has_prop && cell->level == 0) {
            cellar_dynamic_record dynamic = {.id = stock_entity_id(i, 0),
                                             .asset = index,
                                             .cell = i,
                                             .node = CELLAR_NO_INDEX,
                                             .linear = {{1}, {0, 1}, {0, 0, 1}}};
            memcpy(dynamic.position, cell->origin, sizeof(dynamic.position));
            g_array_append_val(world->dynamics, dynamic);
        }
    }
}

bool realm_has_splats(uint32_t seed) {
    return seed % SPLAT_PERIOD >= SPLAT_PERIOD - SPLAT_SEEDS;
}

archive *realm_make(uint32_t seed) {
    return realm_make_edition(seed, 0);
}

archive *realm_make_edition(uint32_t seed, uint32_t edition) {
    maker self = {.world = archive_new()};
    char name[NAME_BYTES];
    g_snprintf(name, sizeof(name), "%05u", edition);
    self.world->edition = edition;
    self.world->world.name = archive_add_text(self.world, name);
    dice_seed(&self.chance, seed, DICE_WORLD);
    dice_seed(&self.splat_chance, seed, DICE_SPLATS);
    self.world->has_splats = realm_has_splats(seed);
    self.empty_share = dice_maybe(&self.chance, 0.5);
    self.pak_end_share = dice_real(&self.chance, 0, 0.5);
    self.world->world.bounds = (cellar_bounds){{-REALM_HALF_M, 0, -REALM_HALF_M},
                                               {REALM_HALF_M, REALM_HEIGHT_M, REALM_HALF_M}};

    add_stock(&self);
    for (uint32_t left = dice_int(&self.chance, 1, REALM_MAX_LAYERS); left > 0; left--) {
        add_layer(&self);
    }
    g_assert_cmpuint(self.world->cells->len, <=, REALM_MAX_CELLS);
    if (self.model_count > 0) {
        add_prop(&self);
    }
    archive_seal(self.world);
    return self.world;
}
