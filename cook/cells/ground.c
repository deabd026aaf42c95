#include "cook/cells/ground.h"

#include "cook/lod/limits.h"
#include "cook/terrain/colormap.h"
#include "cook/terrain/grid.h"
#include "cook/terrain/measure.h"

#define SUMMARY_TAG "SUMM"

enum { TERRAIN_BLOB, GROUND_BLOB };

/* With no colours to cook, the tiles below this level take less time than waking a thread. */
enum { LEAST_SHARED_LEVEL = 5 };

typedef struct tile_summary {
    cellar_bounds bounds;
    float error_m;
    uint32_t triangles;
} tile_summary;

typedef struct ground {
    const cellar_context *context;
    const char *layer_name;
    const cellar_heightmap *map;
    const cellar_image *colormap; /* May be NULL. */
    GArray *tiles;                /* Of tile_job, the coarsest first. */
} ground;

typedef struct tile_job {
    const ground *ground;
    cellar_tile_key key;
    cellar_range children;         /* In the ground's tiles. */
    const cellar_product *heights; /* NULL if they failed, or are another shard's. */
    cellar_cell *cell;
} tile_job;

static bool build_heights(void *data, cellar_draft *draft, GError **error) {
    const tile_job *job = data;
    const cellar_heightmap *map = job->ground->map;
    (void)error;
    uint16_t samples[CELLAR_TILE_MAX_SAMPLES];
    const cellar_terrain_grid grid =
        cellar_tile_build_grid(map, job->key, job->ground->colormap != NULL, samples);

    const size_t size = cellar_terrain_payload_size(&grid.tile);
    const size_t grid_bytes = cellar_terrain_grid_size(&grid.tile);
    g_autofree void *payload = g_malloc(size);
    cellar_terrain_encode(&grid, payload);
    cellar_loose_blob *terrain = cellar_loose_blob_new(
        CELLAR_BLOB_TERRAIN, payload, size, grid_bytes + cellar_terrain_mesh_size(&grid.tile));
    cellar_draft_add_blob(draft, terrain);
    if (job->key.level == 0) {
        cellar_loose_blob *heights =
            g_memdup2(terrain, sizeof(*terrain) + terrain->record.stored_bytes);
        heights->record.kind = CELLAR_BLOB_GROUND;
        heights->record.decoded_bytes = (uint32_t)grid_bytes;
        cellar_draft_add_blob(draft, heights);
    }

    tile_summary summary = {.error_m = (float)cellar_tile_error_m(map, job->key),
                            .triangles = cellar_terrain_triangles(&grid.tile)};
    cellar_tile_bounds(map, job->key, summary.bounds.min, summary.bounds.max);
    CELLAR_DRAFT_ADD(draft, SUMMARY_TAG, summary);
    return true;
}

static cellar_image *load_colors(void *data, char **complaint, GError **error) {
    const tile_job *job = data;
    (void)complaint;
    (void)error;
    return cellar_tile_color_image(job->ground->map, job->ground->colormap, job->key);
}

static bool add_colors(tile_job *job, cellar_cell *cell, GError **error) {
    const ground *self = job->ground;
    const cellar_texture_request request = {
        .name = "colormap",
        .content = cellar_tile_color_hash(self->map, self->colormap, job->key),
        .mips = {.usage = CELLAR_IMAGE_COLOR, .uncompressed = self->context->uncompressed_textures},
        .load = load_colors,
        .data = job,
    };
    cellar_cooked_material *material = cell->own_material;
    cellar_cooked_texture *texture = &material->textures[CELLAR_SLOT_RECORD_BASE_COLOR];
    if (!cellar_texture_cook(self->context, &request, texture, error)) {
        return false;
    }
    cellar_cell_note_product(cell, self->context, CELLAR_CELL_COLORS, texture->product);

    /* The tile's edges run through the centres of its outer texels. */
    cellar_slot_record *slot = &material->record.slots[CELLAR_SLOT_RECORD_BASE_COLOR];
    const float sides[2] = {(float)texture->slices->width, (float)texture->slices->height};
    for (int i = 0; i < 2; i++) {
        slot->offset[i] = 0.5f / sides[i];
        slot->scale[i] = (sides[i] - 1) / sides[i];
    }
    slot->wrap_u = CELLAR_SLOT_RECORD_CLAMP;
    slot->wrap_v = CELLAR_SLOT_RECORD_CLAMP;
    if (job->key.level > 0) {
        const double texel_m = cellar_tile_texel_m(self->map, self->colormap, job->key);
        cell->error_m = fmaxf(cell->error_m, (float)texel_m);
    }
    return true;
}

static bool fill_tile(tile_job *job, cellar_cell *cell, GError **error) {
    const ground *self = job->ground;
    const cellar_product *product = job->heights;
    cellar_cell_note_product(cell, self->context, CELLAR_CELL_HEIGHTS, product);
    cell->own_material = g_new(cellar_cooked_material, 1);
    *cell->own_material = cellar_material_plain("terrain");
    if (product == NULL || (self->colormap != NULL && !add_colors(job, cell, error))) {
        return false;
    }
    cellar_material_identify(cell->own_material);

    const tile_summary *summary = CELLAR_PRODUCT_ARRAY(product, SUMMARY_TAG, tile_summary, NULL);
    cellar_bounds_add(&cell->bounds, &summary->bounds);
    cell->origin[0] = summary->bounds.min[0];
    cell->origin[2] = summary->bounds.min[2];
    if (job->key.level == 0) {
        cell->play = (cellar_blob_ref){product, GROUND_BLOB};
    } else {
        const double floor_m = cellar_bounds_extent(&cell->bounds) / CELLAR_WIDTHS_PER_ERROR_FLOOR;
        cell->error_m = fmaxf(cell->error_m, fmaxf(summary->error_m, (float)floor_m));
    }

    cell->own_shape = cellar_shape_new(1);
    cell->own_shape->triangles = summary->triangles;
    cell->own_shape->parts[0] = (cellar_shape_part){
        {product, TERRAIN_BLOB}, cell->own_material, summary->triangles, {INFINITY, INFINITY}};
    cellar_cell_draw(cell, cell->own_shape, 1, 1);
    return true;
}

/* A tile needs nothing of its children, so shards take the tiles of each level in turn. */
static bool is_left_to_others(const tile_job *job) {
    const cellar_tile_key key = job->key;
    const uint64_t columns = (job->ground->map->columns - 2) / (CELLAR_TILE_QUADS << key.level) + 1;
    return !cellar_shard_is_dealt(job->ground->context->shard, key.z * columns + key.x + key.level);
}

static void list_tiles(const ground *self) {
    const tile_job root = {.ground = self, .key = cellar_tile_root(self->map)};
    g_array_append_val(self->tiles, root);
    for (guint i = 0; i < self->tiles->len; i++) {
        tile_job *job = &g_array_index(self->tiles, tile_job, i);
        cellar_tile_key keys[4];
        const uint32_t count = cellar_tile_children(self->map, job->key, keys);
        job->children = (cellar_range){self->tiles->len, count};
        for (uint32_t k = 0; k < count; k++) {
            const tile_job child = {.ground = self, .key = keys[k]};
            g_array_append_val(self->tiles, child);
        }
    }
}

/* A coarse tile is measured against every sample under it. Those are begun first, so that no thread
 * is left with one at the end. */
static void cook_heights(void *jobs, size_t index) {
    tile_job *job = (tile_job *)jobs + index;
    const cellar_context *context = job->ground->context;
    if (!cellar_progress_is_cancelled(context->progress) && !is_left_to_others(job)) {
        cellar_key key = cellar_key_begin("tile");
        cellar_key_add_hash(&key, cellar_tile_hash(job->ground->map, job->key));
        cellar_key_add_count(&key, job->ground->colormap != NULL);
        g_autoptr(GError) error = NULL;
        job->heights =
            cellar_steps_run(context->steps, cellar_key_finish(&key), build_heights, job, &error);
        cellar_context_fail(context, error);
    }
    cellar_progress_finish(context->progress, job->key.level == 0 ? CELLAR_WORK_PER_TILE / 2 : 0);
}

static void build_tile(void *jobs, size_t index) {
    tile_job *job = (tile_job *)jobs + index;
    const cellar_context *context = job->ground->context;
    if (cellar_progress_is_cancelled(context->progress)) {
        return;
    }

    const uint32_t count = job->children.count;
    tile_job *children = (tile_job *)job->ground->tiles->data + job->children.first;
    const bool is_shared = job->ground->colormap != NULL || job->key.level >= LEAST_SHARED_LEVEL;
    cellar_jobs_for_each(is_shared ? context->jobs : NULL, count, build_tile, children);

    g_autoptr(cellar_cell) cell = cellar_cell_new(g_strdup_printf(
        "%s/L%u/%u,%u", job->ground->layer_name, job->key.level, job->key.x, job->key.z));
    for (uint32_t i = 0; i < count; i++) {
        if (children[i].cell != NULL) {
            cellar_cell_adopt(cell, children[i].cell);
        }
    }
    g_autoptr(GError) error = NULL;
    if (cellar_cell_child_count(cell) == count &&
        (is_left_to_others(job) || fill_tile(job, cell, &error))) {
        job->cell = g_steal_pointer(&cell);
    }
    cellar_context_fail(context, error);
    cellar_progress_finish(context->progress, count == 0 ? CELLAR_WORK_PER_TILE / 2 : 0);
}

static cellar_heightmap *read_heightmap(const cellar_context *context, cellar_hash *hash) {
    const cellar_source_terrain *terrain = context->world->terrain;
    g_autoptr(GError) error = NULL;
    g_autoptr(GBytes) bytes =
        cellar_sources_read_on(context->sources, context->jobs, terrain->heightmap, hash, &error);
    if (bytes == NULL) {
        cellar_context_fail(context, error);
        return NULL;
    }
    return cellar_heightmap_read(g_steal_pointer(&bytes), terrain, context->report);
}

/* Like any other texture, one that cannot be read is a warning and a placeholder. */
static cellar_image *read_colormap(const cellar_context *context, cellar_hash *hash) {
    const cellar_source_file file = context->world->terrain->colormap;
    if (file.path == NULL) {
        return NULL;
    }
    g_autoptr(GError) error = NULL;
    g_autoptr(GBytes) bytes = cellar_sources_read(context->sources, file, hash, &error);
    cellar_image *image = NULL;
    if (bytes != NULL) {
        image = cellar_image_decode(g_bytes_get_data(bytes, NULL), g_bytes_get_size(bytes),
                                    file.name, &error);
    }
    if (image == NULL) {
        cellar_report_warning(context->report, NULL, 0, "%s (a placeholder stands for it)",
                              error->message);
        image = cellar_image_new_placeholder();
    }
    return image;
}

/* `files` are the heightmap's hash and the colour map's; zero for one that was not read. */
static cellar_hash hash_inputs(const cellar_context *context, const cellar_hash files[2]) {
    cellar_key key = cellar_key_begin("ground");
    cellar_key_add_hash(&key, context->world_hash);
    cellar_key_add_bytes(&key, files, 2 * sizeof(*files));
    return cellar_key_finish(&key);
}

cellar_hash cellar_ground_inputs(const cellar_context *context) {
    const cellar_source_terrain *terrain = context->world->terrain;
    cellar_hash files[2] = {0};
    cellar_sources_hash(context->sources, terrain->heightmap, &files[0], NULL);
    if (terrain->colormap.path != NULL) {
        cellar_sources_hash(context->sources, terrain->colormap, &files[1], NULL);
    }
    return hash_inputs(context, files);
}

cellar_cell *cellar_ground_build(const cellar_context *context, const char *layer_name,
                                 cellar_hash *inputs) {
    cellar_hash files[2] = {0};
    g_autoptr(cellar_heightmap) map = read_heightmap(context, &files[0]);
    g_autoptr(cellar_image) colormap = read_colormap(context, &files[1]);
    *inputs = hash_inputs(context, files);
    if (map == NULL) {
        return NULL;
    }

    const uint64_t columns = (map->columns - 2) / CELLAR_TILE_QUADS + 1;
    const uint64_t rows = (map->rows - 2) / CELLAR_TILE_QUADS + 1;
    cellar_progress_expect(context->progress, columns * rows * CELLAR_WORK_PER_TILE);
    g_autoptr(GArray) tiles = g_array_new(FALSE, FALSE, sizeof(tile_job));
    const ground self = {context, layer_name, map, colormap, tiles};
    list_tiles(&self);
    cellar_jobs_for_each(context->jobs, tiles->len, cook_heights, tiles->data);
    build_tile(tiles->data, 0);
    return g_array_index(tiles, tile_job, 0).cell;
}
