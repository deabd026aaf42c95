#include "cook/assets/asset.h"

#include "cook/assets/capture_asset.h"
#include "cook/assets/materials.h"
#include "cook/import/import.h"
#include "formats/data_page.h"

#include <glib/gstdio.h>

enum {
    PAGE_BYTES = 1 << 20,
    /* Assets this large, with their side files, are cooked one at a time, each on all cores, to
       bound the memory. */
    LARGE_FILE_BYTES = 32 << 20,
};

typedef struct data_step {
    const cellar_context *context;
    const cellar_source_asset *source;
    cellar_hash content;
} data_step;

static bool build_pages(void *data, cellar_draft *draft, GError **error) {
    const data_step *step = data;
    g_autoptr(GBytes) bytes =
        cellar_sources_read_as(step->context->sources, step->source->file, step->content, error);
    if (bytes == NULL) {
        return false;
    }

    const uint8_t *all = g_bytes_get_data(bytes, NULL);
    cellar_page_header header = {.header_bytes = sizeof(header),
                                 .asset_id = step->source->id,
                                 .asset_bytes = g_bytes_get_size(bytes)};
    do {
        header.page_bytes = (uint32_t)MIN(header.asset_bytes - header.offset, PAGE_BYTES);
        const size_t size = sizeof(header) + header.page_bytes;
        g_autofree void *payload = g_malloc(size);
        cellar_page_write(&header, header.page_bytes > 0 ? all + header.offset : NULL, payload);
        cellar_draft_add_blob(draft, cellar_loose_blob_new(CELLAR_BLOB_DATA, payload, size, size));
        header.offset += header.page_bytes;
    } while (header.offset < header.asset_bytes);
    return true;
}

static bool cook_data(const cellar_context *context, cellar_asset *asset, GError **error) {
    data_step step = {.context = context, .source = asset->source};
    if (!cellar_sources_hash(context->sources, asset->source->file, &step.content, error)) {
        return false;
    }

    cellar_key key = cellar_key_begin("data");
    cellar_key_add_count(&key, asset->source->id);
    cellar_key_add_hash(&key, step.content);
    asset->pages =
        cellar_steps_run(context->steps, cellar_key_finish(&key), build_pages, &step, error);
    for (uint32_t i = 0; asset->pages != NULL && i < asset->pages->blob_count; i++) {
        asset->data_bytes += asset->pages->blobs[i].payload_bytes - sizeof(cellar_page_header);
    }
    return asset->pages != NULL;
}

typedef struct models_job {
    const cellar_context *context;
    cellar_asset *asset;
    cellar_model_file *file;
    _Atomic bool has_failed;
} models_job;

static void cook_model(void *data, size_t index) {
    models_job *job = data;
    cellar_asset *asset = job->asset;
    g_autoptr(GError) error = NULL;
    if (!job->has_failed && !cellar_progress_is_cancelled(job->context->progress)) {
        asset->models[index] = cellar_model_cook(job->context, asset->source, job->file,
                                                 (uint32_t)index, asset->materials, &error);
    }
    if (asset->models[index] == NULL) {
        cellar_context_fail(job->context, error);
        job->has_failed = true;
    }
    cellar_progress_finish(job->context->progress, CELLAR_WORK_PER_MODEL);
}

static bool cook_models(const cellar_context *context, cellar_asset *asset, GError **error) {
    const cellar_source_asset *source = asset->source;
    g_autoptr(cellar_model_file) file = cellar_model_file_open(context, source, error);
    if (file == NULL) {
        return false;
    }
    asset->recipe = *cellar_model_file_recipe(file);
    asset->materials = g_new0(cellar_cooked_material, asset->recipe.material_count);
    asset->models = g_new0(cellar_model *, asset->recipe.model_count);

    if (asset->recipe.model_count == 0 && context->world->single_file) {
        g_set_error(error, CELLAR_COOK_ERROR, CELLAR_COOK_ERROR_BAD_INPUT,
                    "%s: it has no triangles to draw; export it with its meshes",
                    source->file.name);
        return false;
    }
    if (asset->recipe.node_count == 0) {
        cellar_report_warning(context->report, source->file.name, 0,
                              "it has no triangles, so its placements draw nothing");
    }
    if (!cellar_materials_cook(context, source, file, asset->materials)) {
        return false;
    }

    models_job job = {context, asset, file, false};
    cellar_progress_expect(context->progress,
                           (uint64_t)asset->recipe.model_count * CELLAR_WORK_PER_MODEL);
    cellar_jobs_for_each(context->jobs, asset->recipe.model_count, cook_model, &job);
    return !job.has_failed && cellar_asset_collision_cook(context, source, file, asset->models,
                                                          &asset->collision, error);
}

static void clear_asset(cellar_asset *asset) {
    for (uint32_t i = 0; i < asset->recipe.model_count; i++) {
        g_clear_pointer(&asset->models[i], cellar_model_free);
    }
    g_free(asset->models);
    g_free(asset->materials);
    *asset = (cellar_asset){.source = asset->source};
}

static bool cook_by_kind(const cellar_context *context, cellar_asset *asset, GError **error) {
    switch (asset->source->kind) {
    case CELLAR_SOURCE_MODEL:
        return cook_models(context, asset, error);
    case CELLAR_SOURCE_DATA:
        return cook_data(context, asset, error);
    case CELLAR_SOURCE_SPLATS:
        break;
    }
    return cellar_capture_asset_cook(context, asset, error);
}

/* False, with nothing done, if the asset turns out to be over the context's allowance. */
static bool cook_asset(const cellar_context *context, cellar_asset *asset) {
    const cellar_asset_gate *gate = context->asset_gate;
    if (gate != NULL && !gate->admit(gate->data, asset->source)) {
        cellar_progress_finish(context->progress, CELLAR_WORK_PER_ASSET);
        return true;
    }

    g_autoptr(GError) error = NULL;
    if (asset->source->file.path != NULL && !cellar_progress_is_cancelled(context->progress)) {
        asset->is_cooked = cook_by_kind(context, asset, &error);
    }
    if (g_error_matches(error, CELLAR_IMPORT_ERROR, CELLAR_IMPORT_ERROR_OVER_ALLOWANCE)) {
        clear_asset(asset);
        if (gate != NULL) {
            gate->put_back(gate->data, asset->source);
        }
        return false;
    }
    if (!asset->is_cooked) {
        cellar_context_fail(context, error);
        clear_asset(asset);
    }
    if (gate != NULL) {
        gate->release(gate->data, asset);
    }
    cellar_progress_finish(context->progress, CELLAR_WORK_PER_ASSET);
    return true;
}

typedef struct assets_job {
    cellar_context context;
    cellar_asset *assets;
    bool *is_large;
} assets_job;

static bool names_a_large_file(const cellar_source_asset *source) {
    GStatBuf status;
    return source->file.path != NULL && g_stat(source->file.path, &status) == 0 &&
           status.st_size > LARGE_FILE_BYTES;
}

/* What else a model reads, and how much it unpacks to, is known only by importing it. */
static void cook_unless_large(void *data, size_t index) {
    const assets_job *job = data;
    job->is_large[index] = job->is_large[index] || !cook_asset(&job->context, &job->assets[index]);
}

static cellar_assets cook_assets(const cellar_context *context) {
    const cellar_source_world *world = context->world;
    const cellar_assets assets = {g_new0(cellar_asset, world->asset_count), world->asset_count};
    cellar_progress_expect(context->progress, (uint64_t)assets.count * CELLAR_WORK_PER_ASSET);

    g_autofree bool *is_large = g_new(bool, assets.count);
    for (uint32_t i = 0; i < assets.count; i++) {
        assets.at[i].source = &world->assets[i];
        is_large[i] = names_a_large_file(&world->assets[i]);
    }
    assets_job job = {*context, assets.at, is_large};
    job.context.allowance_bytes = assets.count > 1 ? LARGE_FILE_BYTES : 0;
    cellar_jobs_for_each(context->jobs, assets.count, cook_unless_large, &job);

    for (uint32_t i = 0; i < assets.count; i++) {
        if (is_large[i]) {
            cook_asset(context, &assets.at[i]);
        }
    }
    return assets;
}

cellar_assets cellar_assets_cook(const cellar_context *context) {
    const char *program = context->worker_program;
    g_autoptr(cellar_import_workers) workers =
        program != NULL ? cellar_import_workers_new(program) : NULL;
    cellar_context own = *context;
    own.workers = workers;
    return cook_assets(&own);
}

void cellar_assets_clear(cellar_assets *assets) {
    for (uint32_t i = 0; i < assets->count; i++) {
        clear_asset(&assets->at[i]);
    }
    g_free(assets->at);
    *assets = (cellar_assets){0};
}

GPtrArray *cellar_asset_list_files(const cellar_asset *asset) {
    GPtrArray *paths = g_ptr_array_new();
    g_ptr_array_add(paths, (gpointer)asset->source->file.path);
    if (asset->source->collision_file.path != NULL) {
        g_ptr_array_add(paths, (gpointer)asset->source->collision_file.path);
    }
    if (asset->collision.file_recipe.product != NULL) {
        cellar_recipe_list_files(&asset->collision.file_recipe, paths);
    }
    const cellar_recipe *recipe = &asset->recipe;
    if (recipe->product == NULL) {
        return paths;
    }

    cellar_recipe_list_files(recipe, paths);
    cellar_capture_asset_list_files(recipe, paths);
    for (uint32_t i = 0; i < recipe->material_count * CELLAR_SLOT_RECORD_COUNT; i++) {
        const cellar_material_record *material = &recipe->materials[i / CELLAR_SLOT_RECORD_COUNT];
        const uint32_t image = material->slots[i % CELLAR_SLOT_RECORD_COUNT].texture;
        if (image != CELLAR_NO_INDEX) {
            const char *path = cellar_product_text(recipe->product, recipe->images[image].path);
            if (path[0] != '\0') {
                g_ptr_array_add(paths, (gpointer)path);
            }
        }
    }
    return paths;
}

static void add_product(cellar_key *key, const cellar_product *product) {
    cellar_key_add_hash(key, product != NULL ? product->key : (cellar_hash){0});
}

static void add_unpainted_products(cellar_key *key, const cellar_asset *asset) {
    add_product(key, asset->pages);
    add_product(key, asset->recipe.product);
    add_product(key, asset->collision.file_recipe.product);
    add_product(key, asset->collision.product);
}

cellar_hash cellar_asset_hash(const cellar_asset *asset) {
    cellar_key key = cellar_key_begin("asset");
    add_unpainted_products(&key, asset);
    for (uint32_t i = 0; i < asset->recipe.model_count; i++) {
        add_product(&key, asset->models[i]->product);
    }
    for (uint32_t i = 0; i < asset->recipe.material_count; i++) {
        for (int slot = 0; slot < CELLAR_SLOT_RECORD_COUNT; slot++) {
            add_product(&key, asset->materials[i].textures[slot].product);
        }
    }
    return cellar_key_finish(&key);
}

static cellar_hash hash_unpainted(const cellar_asset *asset) {
    cellar_key key = cellar_key_begin("unpainted asset");
    add_unpainted_products(&key, asset);
    return cellar_key_finish(&key);
}

static cellar_assets_change compare_assets(const cellar_asset *kept, const cellar_asset *fresh) {
    if (cellar_hash_equal(cellar_asset_hash(kept), cellar_asset_hash(fresh))) {
        return CELLAR_ASSETS_SAME;
    }
    bool is_repainted = cellar_hash_equal(hash_unpainted(kept), hash_unpainted(fresh));
    for (uint32_t i = 0; is_repainted && i < kept->recipe.model_count; i++) {
        is_repainted = cellar_model_can_repaint(kept->models[i], fresh->models[i]);
    }
    return is_repainted ? CELLAR_ASSETS_REPAINTED : CELLAR_ASSETS_REPLACED;
}

static void take_over_asset(cellar_asset *kept, cellar_asset *fresh) {
    if (compare_assets(kept, fresh) == CELLAR_ASSETS_REPAINTED) {
        cellar_cooked_material *outdated = kept->materials;
        kept->materials = fresh->materials;
        fresh->materials = outdated;
        for (uint32_t i = 0; i < kept->recipe.model_count; i++) {
            cellar_model_repaint(kept->models[i], fresh->models[i]);
        }
    }
    kept->source = fresh->source;
    for (uint32_t i = 0; i < kept->recipe.model_count; i++) {
        kept->models[i]->was_built = fresh->models[i]->was_built;
    }
}

cellar_assets_change cellar_assets_take_over(cellar_assets *kept, cellar_assets *fresh) {
    cellar_assets_change change =
        kept->count == fresh->count ? CELLAR_ASSETS_SAME : CELLAR_ASSETS_REPLACED;
    for (uint32_t i = 0; change != CELLAR_ASSETS_REPLACED && i < kept->count; i++) {
        const cellar_assets_change own = compare_assets(&kept->at[i], &fresh->at[i]);
        change = MAX(change, own);
    }
    for (uint32_t i = 0; change != CELLAR_ASSETS_REPLACED && i < kept->count; i++) {
        take_over_asset(&kept->at[i], &fresh->at[i]);
    }
    return change;
}
