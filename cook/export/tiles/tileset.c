#include "cook/export/tiles/tileset.h"

#include "cook/export/gltf_cells.h"
#include "cook/export/tiles/shared_files.h"
#include "cook/export/tiles/tile.h"
#include "cook/geometry/space.h"
#include "cook/inspect/labels.h"
#include "cook/steps/jobs.h"

/* Once a world is split, a subtree goes into a file when it has this share of `split_cells`. */
enum { SUBTREE_SHARE = 64 };

/* A tile that only groups others draws nothing, so viewers must pass it. With an error of so many
 * times the world's size they do, until the world is a pixel wide. */
static const double GROUP_ERROR_SIZES = 16;

typedef struct exporter {
    const cellar_tileset_desc *desc;
    const cellar_manifest *manifest;
    cellar_jobs *jobs;
    cellar_tile_folder *folder;
    cellar_shared_files *shared;
    uint32_t subtree_tiles;
    _Atomic uint64_t tiles;
    GError *_Atomic failure; /* The first. */
} exporter;

static void fail(exporter *self, GError *error) {
    GError *none = NULL;
    if (!atomic_compare_exchange_strong(&self->failure, &none, error)) {
        g_error_free(error);
    }
}

static bool write_content(exporter *self, uint32_t cell, cellar_tile *tile, GError **error) {
    const cellar_gltf_cells_desc desc = {
        .cooked = self->desc->cooked,
        .cells = &cell,
        .cell_count = 1,
        .with_skirts = true,
        .with_splats = true,
        .gpu_instancing = self->desc->gpu_instancing,
        .find_shared = cellar_shared_files_find,
        .user = self->shared,
    };
    g_autoptr(cellar_gltf) gltf = cellar_gltf_new(CELLAR_GLTF_MAX_BYTES);
    if (!cellar_gltf_add_cells(gltf, &desc, &tile->bounds, error)) {
        return false;
    }
    if (cellar_gltf_is_too_big(gltf)) {
        return cellar_cooked_contradiction(desc.cooked, error, "cell %s is too big for a .glb",
                                           self->manifest->text + self->manifest->cells[cell].name);
    }
    if (cellar_bounds_is_empty(&tile->bounds)) {
        return true;
    }

    g_autoptr(GBytes) bytes = cellar_gltf_to_bytes(gltf);
    tile->content = cellar_tile_folder_add(self->folder, CELLAR_TILE_FILE_CONTENT, bytes, error);
    self->tiles++;
    return tile->content != NULL;
}

/* Writes the tile as an external tileset, and leaves in its place one that points there. */
static bool move_out(exporter *self, cellar_tile *tile, GError **error) {
    tile->more = json_pack("{s:s}", "refine", "REPLACE");
    g_autoptr(GBytes) text = cellar_tile_to_tileset(tile, tile->error_m, "");
    g_ptr_array_set_size(tile->children, 0);
    tile->count = 1;
    g_free(tile->content);
    tile->content = cellar_tile_folder_add(self->folder, CELLAR_TILE_FILE_TILESET, text, error);
    return tile->content != NULL;
}

typedef struct siblings {
    exporter *exporter;
    uint32_t first_cell;
    cellar_tile **tiles;
} siblings;

static void add_cells(exporter *self, cellar_tile *parent, cellar_range cells);

static void export_cell(void *data, size_t index) {
    const siblings *job = data;
    exporter *self = job->exporter;
    const uint32_t cell = job->first_cell + (uint32_t)index;
    cellar_tile *tile = cellar_tile_new(self->manifest->cells[cell].error_m);
    job->tiles[index] = tile;
    if (self->failure != NULL) {
        return;
    }

    GError *error = NULL;
    if (!write_content(self, cell, tile, &error)) {
        fail(self, error);
        return;
    }
    cellar_progress_finish(self->desc->progress, 1);
    add_cells(self, tile, self->manifest->cells[cell].children);
    if (tile->count >= self->subtree_tiles && !move_out(self, tile, &error)) {
        fail(self, error);
    }
}

static void add_cells(exporter *self, cellar_tile *parent, cellar_range cells) {
    g_autofree cellar_tile **tiles = g_new(cellar_tile *, cells.count);
    siblings job = {self, cells.first, tiles};
    cellar_jobs_for_each(self->jobs, cells.count, export_cell, &job);
    for (uint32_t i = 0; i < cells.count; i++) {
        cellar_tile_adopt(parent, tiles[i]);
    }
}

static cellar_tile *export_layer(exporter *self, const cellar_layer_record *layer, double error_m) {
    cellar_tile *tile = cellar_tile_new(error_m);
    add_cells(self, tile, (cellar_range){layer->cells.first, layer->root_count});
    tile->more = json_pack("{s:s, s:{s:o, s:s}}", "refine", "REPLACE", "extras", "layer",
                           cellar_label_json(self->manifest->text + layer->name), "stream",
                           cellar_label_strategy(layer));
    if (layer->strategy == CELLAR_LAYER_RECORD_ZONE) {
        json_object_set_new(tile->more, "viewerRequestVolume", cellar_tile_volume(&layer->volume));
    }
    return tile;
}

static json_t *describe_transform(const cellar_globe_place *place) {
    double matrix[16];
    cellar_globe_transform(place, matrix);
    json_t *numbers = json_array();
    for (size_t i = 0; i < G_N_ELEMENTS(matrix); i++) {
        json_array_append_new(numbers, json_real(matrix[i]));
    }
    return numbers;
}

static cellar_tile *export_world(exporter *self) {
    const cellar_manifest *manifest = self->manifest;
    const double size_m = fmax(cellar_bounds_extent(&manifest->world->bounds), 1);
    cellar_tile *root = cellar_tile_new(size_m * GROUP_ERROR_SIZES);
    for (uint32_t i = 0; i < manifest->layer_count; i++) {
        cellar_tile_adopt(root,
                          export_layer(self, &manifest->layers[i], size_m * GROUP_ERROR_SIZES));
    }

    /* Under REPLACE, a viewer would show no layer until it had them all. */
    root->more = json_pack("{s:s}", "refine", "ADD");
    if (self->desc->globe != NULL) {
        json_object_set_new(root->more, "transform", describe_transform(self->desc->globe));
    }
    return root;
}

static uint32_t choose_subtree_tiles(const cellar_tileset_desc *desc) {
    const uint32_t split_cells =
        desc->split_cells > 0 ? desc->split_cells : CELLAR_TILESET_DEFAULT_SPLIT_CELLS;
    if (desc->cooked->manifest.cell_count <= split_cells) {
        return UINT32_MAX;
    }
    return MAX(split_cells / SUBTREE_SHARE, 2);
}

bool cellar_tileset_export(const cellar_tileset_desc *desc, cellar_tileset_totals *totals,
                           GError **error) {
    g_autoptr(cellar_tile_folder) folder = cellar_tile_folder_open(desc->path, error);
    if (folder == NULL) {
        return false;
    }
    g_autoptr(cellar_shared_files) shared = cellar_shared_files_new(desc->cooked, folder);
    g_autoptr(cellar_jobs) jobs =
        cellar_jobs_new(desc->thread_count > 0 ? desc->thread_count : g_get_num_processors());
    exporter self = {
        .desc = desc,
        .manifest = &desc->cooked->manifest,
        .jobs = jobs,
        .folder = folder,
        .shared = shared,
        .subtree_tiles = choose_subtree_tiles(desc),
    };

    desc->progress->stage = "tiles";
    cellar_progress_expect(desc->progress, self.manifest->cell_count);
    g_autoptr(cellar_tile) root = export_world(&self);
    if (self.failure != NULL) {
        g_propagate_error(error, self.failure);
        return false;
    }

    g_autoptr(GBytes) text =
        cellar_tile_to_tileset(root, 2 * root->error_m, cellar_tile_folder_prefix(folder));
    if (!cellar_tile_folder_publish(folder, text, error)) {
        return false;
    }
    *totals = (cellar_tileset_totals){self.tiles, cellar_tile_folder_bytes(folder)};
    return true;
}
