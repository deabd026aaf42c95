#include "cook/assets/capture_asset.h"

#include "cook/splats/crop.h"
#include "cook/splats/levels.h"

#include <string.h>

#define BOUNDS_TAG "BNDS"
#define WARNINGS_TAG "WARN"
#define SIDE_FILES_TAG "SIDE"

typedef struct capture_step {
    const cellar_context *context;
    const cellar_source_asset *source;
    GPtrArray *side_files;
    cellar_hash content; /* Stands for the file and those. */
    double max_width;
} capture_step;

/* With `anew`, as the disk stands now and not as this cook first saw it. */
static bool add_file(const capture_step *step, cellar_source_file file, bool anew, cellar_key *key,
                     GError **error) {
    cellar_hash hash = {0};
    cellar_sources *sources = step->context->sources;
    const bool is_read = anew ? cellar_sources_hash_anew(sources, file, &hash, error)
                              : cellar_sources_hash(sources, file, &hash, error);
    cellar_key_add_hash(key, is_read ? hash : (cellar_hash){0});
    return is_read;
}

/* A side file that cannot be read is for the reader to report. */
static bool hash_files(const capture_step *step, bool anew, cellar_hash *content, GError **error) {
    cellar_key key = cellar_key_begin("capture files");
    const bool is_read = add_file(step, step->source->file, anew, &key, error);
    for (guint i = 0; i < step->side_files->len; i++) {
        const char *path = step->side_files->pdata[i];
        add_file(step, (cellar_source_file){path, path}, anew, &key, NULL);
    }
    *content = cellar_key_finish(&key);
    return is_read;
}

static cellar_capture *read_capture(const capture_step *step, GError **error) {
    const cellar_capture_desc desc = {
        .file = step->source->file,
        .up = step->source->up,
        .scale = step->source->scale,
        .jobs = step->context->jobs,
        .cancellable = step->context->progress->cancellable,
    };
    g_autoptr(cellar_capture) capture = cellar_capture_read(&desc, error);
    cellar_hash content;
    if (capture == NULL || !hash_files(step, true, &content, error)) {
        return NULL;
    }
    if (!cellar_hash_equal(content, step->content)) {
        cellar_sources_set_changed_error(error, step->source->file.name);
        return NULL;
    }
    return g_steal_pointer(&capture);
}

static void add_texts(cellar_draft *draft, const char *tag, const GPtrArray *texts) {
    for (guint i = 0; texts != NULL && i < texts->len; i++) {
        const uint32_t text = cellar_draft_add_text(draft, texts->pdata[i]);
        CELLAR_DRAFT_ADD(draft, tag, text);
    }
}

static bool build_capture(void *data, cellar_draft *draft, GError **error) {
    const capture_step *step = data;
    g_autoptr(cellar_capture) capture = read_capture(step, error);
    if (capture == NULL) {
        return false;
    }

    const cellar_cloud source = cellar_cloud_of_capture(capture);
    const cellar_spots all = cellar_cloud_spots(&source);
    g_autofree cellar_spot *spots = all.at;
    cellar_splat_levels_desc desc = {
        .source = &source,
        .spots = {spots, all.count},
        .max_width = step->max_width,
        .jobs = step->context->jobs,
        .progress = step->context->progress,
    };
    g_autoptr(GPtrArray) warnings = g_ptr_array_new_with_free_func(g_free);
    if (!cellar_spots_crop(&desc.spots, step->source, warnings, error)) {
        return false;
    }

    cellar_bounds bounds;
    if (!cellar_splat_levels_build(&desc, draft, &bounds)) {
        g_cancellable_set_error_if_cancelled(desc.progress->cancellable, error);
        return false;
    }
    CELLAR_DRAFT_ADD(draft, BOUNDS_TAG, bounds);
    add_texts(draft, WARNINGS_TAG, capture->warnings);
    add_texts(draft, WARNINGS_TAG, warnings);
    return true;
}

static cellar_hash capture_key(const capture_step *step) {
    const cellar_source_asset *source = step->source;
    cellar_key key = cellar_key_begin("capture");
    cellar_key_add_hash(&key, step->content);
    /* A format with no magic is told by this. */
    const char *extension = strrchr(source->file.path, '.');
    cellar_key_add_text(&key, extension != NULL ? extension : "");
    cellar_key_add_count(&key, source->up);
    cellar_key_add_real(&key, source->scale);
    cellar_key_add_real(&key, step->max_width);
    cellar_key_add_count(&key, source->crop);
    cellar_key_add_bytes(&key, source->crop_min, sizeof(source->crop_min));
    cellar_key_add_bytes(&key, source->crop_max, sizeof(source->crop_max));
    return cellar_key_finish(&key);
}

static bool build_recipe(void *data, cellar_draft *draft, GError **error) {
    const capture_step *step = data;
    (void)error;
    cellar_recipe_write_lone_model(step->source, draft);
    add_texts(draft, SIDE_FILES_TAG, step->side_files);
    return true;
}

/* Names and paths are here alone, so that renaming a capture does not cook it again. */
static cellar_hash recipe_key(const capture_step *step) {
    cellar_key key = cellar_key_begin("capture recipe");
    cellar_key_add_count(&key, step->source->id);
    for (guint i = 0; i < step->side_files->len; i++) {
        cellar_key_add_text(&key, step->side_files->pdata[i]);
    }
    return cellar_key_finish(&key);
}

static void report_warnings(const capture_step *step, const cellar_product *product) {
    uint32_t count = 0;
    const uint32_t *texts = CELLAR_PRODUCT_ARRAY(product, WARNINGS_TAG, uint32_t, &count);
    for (uint32_t i = 0; i < count; i++) {
        cellar_report_warning(step->context->report, step->source->file.name, 0, "%s",
                              cellar_product_text(product, texts[i]));
    }
}

bool cellar_capture_asset_cook(const cellar_context *context, cellar_asset *asset, GError **error) {
    const cellar_source_asset *source = asset->source;
    cellar_inputs_add_file(cellar_sources_inputs(context->sources), source->file.path);
    g_autoptr(GPtrArray) side_files = cellar_capture_list_side_files(source->file.path);
    capture_step step = {
        .context = context,
        .source = source,
        .side_files = side_files,
        .max_width = source->dynamic ? INFINITY : context->cell_size_m,
    };
    if (!hash_files(&step, false, &step.content, error)) {
        return false;
    }

    const cellar_product *product =
        cellar_steps_run(context->steps, capture_key(&step), build_capture, &step, error);
    if (product == NULL) {
        return false;
    }
    const cellar_product *recipe =
        cellar_steps_run(context->steps, recipe_key(&step), build_recipe, &step, error);
    if (recipe == NULL) {
        return false;
    }

    report_warnings(&step, product);
    asset->recipe = cellar_recipe_read(recipe);
    asset->models = g_new(cellar_model *, 1);
    asset->models[0] = cellar_model_of_splats(
        context, source, product, CELLAR_PRODUCT_ARRAY(product, BOUNDS_TAG, cellar_bounds, NULL));
    return cellar_capture_collision_cook(context, source, &asset->recipe, asset->models,
                                         &asset->collision, error);
}

void cellar_capture_asset_list_files(const cellar_recipe *recipe, GPtrArray *paths) {
    uint32_t count = 0;
    const uint32_t *texts = CELLAR_PRODUCT_ARRAY(recipe->product, SIDE_FILES_TAG, uint32_t, &count);
    for (uint32_t i = 0; i < count; i++) {
        g_ptr_array_add(paths, (gpointer)cellar_product_text(recipe->product, texts[i]));
    }
}
