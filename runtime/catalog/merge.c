#include "runtime/catalog/merge.h"

#include "runtime/base/lookup.h"

#include <stdlib.h>
#include <string.h>

/* Where one part's records go. */
typedef struct placed_part {
    const cellar_catalog *catalog;
    const cellar_manifest *manifest;
    uint32_t *blobs; /* By its own blob. */
    uint32_t first_frame;
    uint32_t first_geometry;
    uint32_t first_node;
    uint32_t first_fixture;
    uint32_t first_part;
    uint32_t first_material;
    uint32_t first_texture;
    uint32_t first_pak;
    uint32_t first_text;
} placed_part;

typedef struct chosen_layer {
    const placed_part *part;
    const cellar_layer_record *record;
} chosen_layer;

/* The arrays of `out`, while they may still be written. Its counts say how full they are. */
typedef struct merger {
    cellar_manifest *out;
    cellar_arena *arena;
    cellar_arena scratch;
    placed_part *placed;
    uint32_t placed_count;
    chosen_layer *chosen;
    uint32_t chosen_count;
    cellar_lookup blob_lookup;

    cellar_world_record *world;
    cellar_layer_record *layers;
    cellar_cell_record *cells;
    cellar_frame_record *frames;
    cellar_geometry_record *geometries;
    cellar_part_record *parts;
    cellar_material_record *materials;
    cellar_texture_record *textures;
    cellar_asset_record *assets;
    cellar_node_record *nodes;
    cellar_fixture_record *fixtures;
    cellar_dynamic_record *dynamics;
    cellar_blob_record *blobs;
    cellar_catalog_blob *blob_facts;
    cellar_pak_record *paks;
    uint32_t *indices;
    char *text;
} merger;

typedef struct totals {
    uint64_t layers, frames, geometries, parts, materials, textures, assets, blobs, paks, text;
    uint64_t nodes, fixtures, dynamics;
    uint64_t cells, indices; /* Of the layers that were chosen. */
} totals;

static uint32_t shift(uint32_t index, uint32_t first) {
    return index == CELLAR_NO_INDEX ? CELLAR_NO_INDEX : first + index;
}

static uint32_t move_blob(const placed_part *part, uint32_t blob) {
    return blob == CELLAR_NO_INDEX ? CELLAR_NO_INDEX : part->blobs[blob];
}

static void place_part(merger *self, const cellar_catalog *catalog, totals *total) {
    const cellar_manifest *manifest = &catalog->manifest;
    self->placed[self->placed_count++] = (placed_part){
        .catalog = catalog,
        .manifest = manifest,
        .blobs = cellar_arena_take(&self->scratch, manifest->blob_count, sizeof(uint32_t)),
        .first_frame = (uint32_t)total->frames,
        .first_geometry = (uint32_t)total->geometries,
        .first_node = (uint32_t)total->nodes,
        .first_fixture = (uint32_t)total->fixtures,
        .first_part = (uint32_t)total->parts,
        .first_material = (uint32_t)total->materials,
        .first_texture = (uint32_t)total->textures,
        .first_pak = (uint32_t)total->paks,
        .first_text = (uint32_t)total->text,
    };
    total->layers += manifest->layer_count;
    total->frames += manifest->frame_count;
    total->geometries += manifest->geometry_count;
    total->parts += manifest->part_count;
    total->materials += manifest->material_count;
    total->textures += manifest->texture_count;
    total->assets += manifest->asset_count;
    total->nodes += manifest->node_count;
    total->fixtures += manifest->fixture_count;
    total->dynamics += manifest->dynamic_count;
    total->blobs += manifest->blob_count;
    total->paks += manifest->pak_count;
    total->text += manifest->text_bytes;
    for (uint32_t i = 0; i < manifest->texture_count; i++) {
        total->indices += manifest->textures[i].blobs.count;
    }
    for (uint32_t i = 0; i < manifest->asset_count; i++) {
        total->indices +=
            (uint64_t)manifest->assets[i].needs.count + manifest->assets[i].blobs.count;
    }
}

static void choose_layers(merger *self, cellar_lookup *names) {
    for (uint32_t i = 0; i < self->placed_count; i++) {
        const placed_part *part = &self->placed[i];
        for (uint32_t k = 0; k < part->manifest->layer_count; k++) {
            const cellar_layer_record *record = &part->manifest->layers[k];
            const uint32_t place =
                cellar_lookup_add(names, (cellar_hash){.low = record->id}, self->chosen_count);
            self->chosen[place] = (chosen_layer){part, record};
            self->chosen_count += place == self->chosen_count;
        }
    }
}

static void count_cells(const merger *self, totals *total) {
    for (uint32_t i = 0; i < self->chosen_count; i++) {
        const cellar_range range = self->chosen[i].record->cells;
        const cellar_cell_record *cells = self->chosen[i].part->manifest->cells + range.first;
        total->cells += range.count;
        for (uint32_t k = 0; k < range.count; k++) {
            total->indices += (uint64_t)cells[k].geometries.count + cells[k].closure.count +
                              cells[k].play_closure.count;
        }
    }
}

/* Every other record is long enough that the limit on a manifest's length keeps its sum in range.
 */
static bool can_be_indexed(const merger *self, const totals *total) {
    const uint64_t small_records = total->geometries + total->parts + total->assets + total->blobs +
                                   total->paks + total->textures + total->indices + total->text +
                                   total->nodes + total->fixtures + total->dynamics;
    return self->chosen_count <= UINT16_MAX && total->cells <= CELLAR_MANIFEST_MAX_CELLS &&
           small_records < CELLAR_NO_INDEX;
}

static void take_arrays(merger *self, const totals *total) {
    cellar_arena *arena = self->arena;
    cellar_manifest *out = self->out;
    out->world = self->world = cellar_arena_take(arena, 1, sizeof(*self->world));
    out->layers = self->layers =
        cellar_arena_take(arena, self->chosen_count, sizeof(*self->layers));
    out->cells = self->cells = cellar_arena_take(arena, total->cells, sizeof(*self->cells));
    out->frames = self->frames = cellar_arena_take(arena, total->frames, sizeof(*self->frames));
    out->geometries = self->geometries =
        cellar_arena_take(arena, total->geometries, sizeof(*self->geometries));
    out->parts = self->parts = cellar_arena_take(arena, total->parts, sizeof(*self->parts));
    out->materials = self->materials =
        cellar_arena_take(arena, total->materials, sizeof(*self->materials));
    out->textures = self->textures =
        cellar_arena_take(arena, total->textures, sizeof(*self->textures));
    out->assets = self->assets = cellar_arena_take(arena, total->assets, sizeof(*self->assets));
    out->nodes = self->nodes = cellar_arena_take(arena, total->nodes, sizeof(*self->nodes));
    out->fixtures = self->fixtures =
        cellar_arena_take(arena, total->fixtures, sizeof(*self->fixtures));
    out->dynamics = self->dynamics =
        cellar_arena_take(arena, total->dynamics, sizeof(*self->dynamics));
    out->blobs = self->blobs = cellar_arena_take(arena, total->blobs, sizeof(*self->blobs));
    out->paks = self->paks = cellar_arena_take(arena, total->paks, sizeof(*self->paks));
    out->indices = self->indices = cellar_arena_take(arena, total->indices, sizeof(uint32_t));
    out->text = self->text = cellar_arena_take(arena, total->text, 1);
    self->blob_facts = cellar_arena_take(arena, total->blobs, sizeof(*self->blob_facts));
    self->blob_lookup = cellar_lookup_make(total->blobs, &self->scratch);
}

/* A play blob stays its layer's own: it records which of its entities the host has taken. */
static void add_blobs(merger *self, const placed_part *part) {
    const uint32_t first_new = self->out->blob_count;
    for (uint32_t i = 0; i < part->manifest->blob_count; i++) {
        uint32_t place = self->out->blob_count;
        if (part->manifest->blobs[i].kind != CELLAR_BLOB_PLAY) {
            const cellar_hash identity = cellar_catalog_identity(part->catalog, i);
            const uint32_t known = cellar_lookup_add(&self->blob_lookup, identity, place);
            place = known < first_new ? known : place;
        }
        part->blobs[i] = place;
        self->out->blob_count += place == self->out->blob_count;
    }

    for (uint32_t i = 0; i < part->manifest->blob_count; i++) {
        const uint32_t place = part->blobs[i];
        if (place >= first_new) {
            self->blobs[place] = part->manifest->blobs[i];
            self->blobs[place].pak += part->first_pak;
            self->blob_facts[place] = part->catalog->blobs[i];
            self->blob_facts[place].previous = move_blob(part, part->catalog->blobs[i].previous);
        }
    }
    for (uint32_t i = 0; i < part->manifest->pak_count; i++) {
        self->paks[self->out->pak_count++] = part->manifest->paks[i];
    }
}

static cellar_range add_blob_list(merger *self, const placed_part *part, cellar_range list) {
    const cellar_range added = {self->out->index_count, list.count};
    for (uint32_t i = 0; i < list.count; i++) {
        self->indices[self->out->index_count++] =
            part->blobs[part->manifest->indices[list.first + i]];
    }
    return added;
}

static int compare_indices(const void *left, const void *right) {
    const uint32_t a = *(const uint32_t *)left;
    const uint32_t b = *(const uint32_t *)right;
    return (a > b) - (a < b);
}

static cellar_range add_closure(merger *self, const placed_part *part, cellar_range closure) {
    const cellar_range added = add_blob_list(self, part, closure);
    qsort(self->indices + added.first, added.count, sizeof(uint32_t), compare_indices);
    return added;
}

static cellar_range add_geometry_list(merger *self, const placed_part *part, cellar_range list) {
    const cellar_range added = {self->out->index_count, list.count};
    for (uint32_t i = 0; i < list.count; i++) {
        self->indices[self->out->index_count++] =
            part->first_geometry + part->manifest->indices[list.first + i];
    }
    return added;
}

static void add_looks(merger *self, const placed_part *part) {
    for (uint32_t i = 0; i < part->manifest->texture_count; i++) {
        cellar_texture_record texture = part->manifest->textures[i];
        texture.name += part->first_text;
        texture.blobs = add_blob_list(self, part, texture.blobs);
        self->textures[self->out->texture_count++] = texture;
    }
    for (uint32_t i = 0; i < part->manifest->material_count; i++) {
        cellar_material_record material = part->manifest->materials[i];
        material.name += part->first_text;
        material.extras += part->first_text;
        for (int slot = 0; slot < CELLAR_SLOT_RECORD_COUNT; slot++) {
            material.slots[slot].texture = shift(material.slots[slot].texture, part->first_texture);
        }
        self->materials[self->out->material_count++] = material;
    }
}

static uint32_t move_asset(const merger *self, const placed_part *part, uint32_t asset) {
    if (asset == CELLAR_NO_INDEX) {
        return CELLAR_NO_INDEX;
    }
    return cellar_manifest_find_asset(self->out, part->manifest->assets[asset].id);
}

/* Each takes the place of an earlier folder's asset of its name. */
static void describe_assets(merger *self, const placed_part *part) {
    for (uint32_t i = 0; i < part->manifest->asset_count; i++) {
        cellar_asset_record asset = part->manifest->assets[i];
        const cellar_range needs = asset.needs;
        asset.name += part->first_text;
        asset.nodes.first += part->first_node;
        asset.fixtures.first += part->first_fixture;
        asset.blobs = add_blob_list(self, part, asset.blobs);
        asset.needs.first = self->out->index_count;
        for (uint32_t k = 0; k < needs.count; k++) {
            self->indices[self->out->index_count++] =
                move_asset(self, part, part->manifest->indices[needs.first + k]);
        }
        self->assets[move_asset(self, part, i)] = asset;
    }
}

static void add_shapes(merger *self, const placed_part *part) {
    for (uint32_t i = 0; i < part->manifest->part_count; i++) {
        cellar_part_record piece = part->manifest->parts[i];
        piece.mesh = part->blobs[piece.mesh];
        piece.material += cellar_part_is_splats(&piece) ? 0 : part->first_material;
        self->parts[self->out->part_count++] = piece;
    }
    for (uint32_t i = 0; i < part->manifest->geometry_count; i++) {
        cellar_geometry_record geometry = part->manifest->geometries[i];
        geometry.parts.first += part->first_part;
        geometry.asset = move_asset(self, part, geometry.asset);
        self->geometries[self->out->geometry_count++] = geometry;
    }
    for (uint32_t i = 0; i < part->manifest->node_count; i++) {
        cellar_node_record node = part->manifest->nodes[i];
        node.geometry += part->first_geometry;
        self->nodes[self->out->node_count++] = node;
    }
    for (uint32_t i = 0; i < part->manifest->fixture_count; i++) {
        cellar_fixture_record fixture = part->manifest->fixtures[i];
        fixture.blob = part->blobs[fixture.blob];
        self->fixtures[self->out->fixture_count++] = fixture;
    }
    for (uint32_t i = 0; i < part->manifest->frame_count; i++) {
        self->frames[self->out->frame_count++] = part->manifest->frames[i];
    }
}

static void add_names(merger *self, const placed_part *part) {
    memcpy(self->text + part->first_text, part->manifest->text, part->manifest->text_bytes);
    self->out->text_bytes += part->manifest->text_bytes;
    for (uint32_t i = 0; i < part->manifest->asset_count; i++) {
        self->assets[self->out->asset_count++].id = part->manifest->assets[i].id;
    }
}

static int compare_assets(const void *left, const void *right) {
    const uint64_t a = ((const cellar_asset_record *)left)->id;
    const uint64_t b = ((const cellar_asset_record *)right)->id;
    return (a > b) - (a < b);
}

static void sort_assets(merger *self) {
    qsort(self->assets, self->out->asset_count, sizeof(*self->assets), compare_assets);
    uint32_t kept = 0;
    for (uint32_t i = 0; i < self->out->asset_count; i++) {
        if (kept == 0 || self->assets[kept - 1].id != self->assets[i].id) {
            self->assets[kept++] = self->assets[i];
        }
    }
    self->out->asset_count = kept;
}

static void add_dynamics(merger *self, const placed_part *part, cellar_range cells,
                         uint32_t cell_shift) {
    for (uint32_t i = 0; i < part->manifest->dynamic_count; i++) {
        cellar_dynamic_record dynamic = part->manifest->dynamics[i];
        if (dynamic.cell >= cells.first && dynamic.cell - cells.first < cells.count) {
            dynamic.cell += cell_shift;
            dynamic.asset = move_asset(self, part, dynamic.asset);
            self->dynamics[self->out->dynamic_count++] = dynamic;
        }
    }
}

/* Of two layers' entities with one id, that of the later layer comes first. */
static int compare_dynamics(const void *left, const void *right) {
    const cellar_dynamic_record *a = left;
    const cellar_dynamic_record *b = right;
    if (a->id != b->id) {
        return a->id < b->id ? -1 : 1;
    }
    return (a->cell < b->cell) - (a->cell > b->cell);
}

static void sort_dynamics(merger *self) {
    qsort(self->dynamics, self->out->dynamic_count, sizeof(*self->dynamics), compare_dynamics);
    uint32_t kept = 0;
    for (uint32_t i = 0; i < self->out->dynamic_count; i++) {
        if (kept == 0 || self->dynamics[kept - 1].id != self->dynamics[i].id) {
            self->dynamics[kept++] = self->dynamics[i];
        }
    }
    self->out->dynamic_count = kept;
}

static void add_layer(merger *self, const placed_part *part, const cellar_layer_record *record) {
    /* Negative for a layer that moves forward, which unsigned addition gets right. */
    const uint32_t cell_shift = self->out->cell_count - record->cells.first;
    for (uint32_t i = 0; i < record->cells.count; i++) {
        cellar_cell_record cell = part->manifest->cells[record->cells.first + i];
        cell.name += part->first_text;
        cell.frame = shift(cell.frame, part->first_frame);
        cell.parent = shift(cell.parent, cell_shift);
        cell.children.first = cell.children.count > 0 ? cell.children.first + cell_shift : 0;
        cell.layer = (uint16_t)self->out->layer_count;
        cell.draw_list = move_blob(part, cell.draw_list);
        cell.play = move_blob(part, cell.play);
        cell.geometries = add_geometry_list(self, part, cell.geometries);
        cell.closure = add_closure(self, part, cell.closure);
        cell.play_closure = add_closure(self, part, cell.play_closure);
        self->cells[self->out->cell_count++] = cell;
    }

    add_dynamics(self, part, record->cells, cell_shift);

    cellar_layer_record layer = *record;
    layer.name += part->first_text;
    layer.cells.first += cell_shift;
    self->layers[self->out->layer_count++] = layer;
}

/* The base gives the name. A part without cells has no place, so it widens nothing. */
static void add_world(merger *self) {
    *self->world = *self->placed[0].manifest->world;
    bool has_bounds = false;
    for (uint32_t i = 0; i < self->placed_count; i++) {
        const cellar_manifest *manifest = self->placed[i].manifest;
        if (manifest->cell_count > 0 && !has_bounds) {
            self->world->bounds = manifest->world->bounds;
            has_bounds = true;
        } else if (manifest->cell_count > 0) {
            cellar_bounds_widen(&self->world->bounds, &manifest->world->bounds);
        }
        self->world->flags |= manifest->world->flags & CELLAR_WORLD_RECORD_PROVISIONAL;
        const cellar_hash both[] = {self->out->checksum, manifest->checksum};
        self->out->checksum = cellar_hash_bytes(both, sizeof(both));
    }
}

static void fill(merger *self) {
    add_world(self);
    for (uint32_t i = 0; i < self->placed_count; i++) {
        add_blobs(self, &self->placed[i]);
        add_looks(self, &self->placed[i]);
        add_names(self, &self->placed[i]);
    }
    sort_assets(self);
    for (uint32_t i = 0; i < self->placed_count; i++) {
        describe_assets(self, &self->placed[i]);
        add_shapes(self, &self->placed[i]);
    }
    for (uint32_t i = 0; i < self->chosen_count; i++) {
        add_layer(self, self->chosen[i].part, self->chosen[i].record);
    }
    sort_dynamics(self);
}

static cellar_result merge(merger *self, const cellar_catalog *parts, uint32_t part_count) {
    self->placed = cellar_arena_take(&self->scratch, part_count, sizeof(*self->placed));
    totals total = {0};
    for (uint32_t i = 0; i < part_count && self->placed != NULL; i++) {
        place_part(self, &parts[i], &total);
    }
    self->chosen = cellar_arena_take(&self->scratch, total.layers, sizeof(*self->chosen));
    cellar_lookup names = cellar_lookup_make(total.layers, &self->scratch);
    if (self->placed == NULL || self->scratch.failed) {
        return CELLAR_ERROR_OUT_OF_MEMORY;
    }

    choose_layers(self, &names);
    count_cells(self, &total);
    if (!can_be_indexed(self, &total)) {
        return CELLAR_ERROR_ARGUMENT;
    }
    take_arrays(self, &total);
    if (self->arena->failed || self->scratch.failed) {
        return CELLAR_ERROR_OUT_OF_MEMORY;
    }
    fill(self);
    return CELLAR_OK;
}

cellar_result cellar_catalogs_merge(const cellar_catalog *parts, uint32_t part_count,
                                    cellar_arena *arena, cellar_catalog *out) {
    merger self = {.out = &out->manifest, .arena = arena, .scratch.allocator = arena->allocator};
    const cellar_result result = merge(&self, parts, part_count);
    out->blobs = self.blob_facts;
    out->is_merged = true;
    cellar_arena_clear(&self.scratch);
    return result;
}
