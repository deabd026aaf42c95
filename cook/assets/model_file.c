/* Which files a model depends on is known only after it has been read. So a recipe carries the
 * facts about the disk that it rests on; when they no longer hold, how they stand now leads to the
 * next key, until a recipe fits or there is none. */
#include "cook/assets/model_file.h"

#include "cook/import/import.h"
#include "cook/steps/stamp.h"

#include <string.h>

#define FACTS_TAG "FACT"
#define WARNINGS_TAG "WARN"
#define WEIGHT_TAG "WGHT"

/* Less than a triangle takes in any file that is not compressed. */
enum { LEAST_TRIANGLE_BYTES = 16 };

typedef struct fact {
    cellar_hash hash;
    uint32_t path;
    uint32_t state; /* cellar_import_file_state */
} fact;

struct cellar_model_file {
    const cellar_context *context;
    const cellar_source_asset *asset;
    cellar_recipe recipe;

    GMutex lock; /* Guards the rest. */
    cellar_scene *scene;
    GError *scene_error;
};

static void add_settings(cellar_key *key, const cellar_source_asset *asset) {
    cellar_key_add_text(key, asset->name);
    cellar_key_add_count(key, asset->up);
    cellar_key_add_real(key, asset->scale);
    cellar_key_add_count(key, asset->scene);
}

static cellar_hash first_key(const cellar_source_asset *asset) {
    cellar_key key = cellar_key_begin("import");
    cellar_key_add_text(&key, asset->file.path);
    add_settings(&key, asset);
    return cellar_key_finish(&key);
}

/* Sets *hash if the fact is about the file's bytes. */
static bool fact_holds(const cellar_context *context, const cellar_import_file *file,
                       cellar_hash *hash) {
    if (file->state == CELLAR_IMPORT_FILE_READ) {
        const cellar_source_file source = {file->path, file->path};
        return cellar_sources_hash(context->sources, source, hash, NULL) &&
               cellar_hash_equal(*hash, file->hash);
    }
    cellar_inputs_add_file(cellar_sources_inputs(context->sources), file->path);
    return cellar_import_file_is_current(file);
}

/* The sources learn of an importer's files only now, and one may have been saved meanwhile. */
static void add_importers_inputs(const cellar_context *context, const GPtrArray *files) {
    for (guint i = 0; i < files->len && !cellar_progress_is_cancelled(context->progress); i++) {
        cellar_hash hash;
        if (!fact_holds(context, files->pdata[i], &hash)) {
            cellar_inputs_doubt(cellar_sources_inputs(context->sources));
        }
    }
}

/* Sets *next to the key that stands for the disk as it is. */
static bool facts_hold(const cellar_context *context, const cellar_product *product,
                       cellar_hash *next) {
    uint32_t count = 0;
    const fact *facts = CELLAR_PRODUCT_ARRAY(product, FACTS_TAG, fact, &count);
    cellar_key key = cellar_key_begin("import again");
    cellar_key_add_hash(&key, product->key);
    bool all_hold = true;

    for (uint32_t i = 0; i < count; i++) {
        const cellar_import_file file = {
            .path = (char *)cellar_product_text(product, facts[i].path),
            .state = facts[i].state,
            .hash = facts[i].hash,
        };
        cellar_hash hash = {0};
        const bool holds = fact_holds(context, &file, &hash);
        cellar_key_add_hash(&key, hash);
        cellar_key_add_count(&key, holds);
        all_hold = all_hold && holds;
    }
    *next = cellar_key_finish(&key);
    return all_hold;
}

/* The importer's messages start with the path; the user knows the file by its name in the world. */
static char *with_own_name(const cellar_source_asset *asset, const char *message) {
    if (!g_str_has_prefix(message, asset->file.path)) {
        return g_strdup(message);
    }
    return g_strconcat(asset->file.name, message + strlen(asset->file.path), NULL);
}

static cellar_scene *import_scene(const cellar_model_file *file, uint64_t allowance_bytes,
                                  GPtrArray **files, GError **error) {
    const cellar_import_options options = {
        .workers = file->context->workers,
        .time_limit_s = file->context->import_limit_s,
        .cancellable = file->context->progress->cancellable,
        .allowance_bytes = allowance_bytes,
        .thread_count =
            file->context->allowance_bytes == 0 ? cellar_jobs_thread_count(file->context->jobs) : 1,
    };
    g_autoptr(GError) failure = NULL;
    cellar_scene *scene = cellar_import_scene(file->asset->file.path, &options, files, &failure);
    if (scene == NULL) {
        g_autofree char *message = with_own_name(file->asset, failure->message);
        g_set_error_literal(error, failure->domain, failure->code, message);
    }
    return scene;
}

/* The bytes of all that was read; or if it was compressed, about what they would be otherwise. */
static uint64_t weigh(const cellar_scene *scene, const GPtrArray *files) {
    uint64_t read_bytes = 0;
    for (guint i = 0; i < files->len; i++) {
        const cellar_import_file *met = files->pdata[i];
        if (met->state == CELLAR_IMPORT_FILE_READ) {
            read_bytes += cellar_stamp_of(met->path).size_bytes;
        }
    }
    uint64_t triangles = 0;
    for (uint32_t i = 0; i < scene->mesh_count; i++) {
        for (uint32_t k = 0; k < scene->meshes[i].primitive_count; k++) {
            triangles += scene->meshes[i].primitives[k].triangle_count;
        }
    }
    return MAX(read_bytes, triangles * LEAST_TRIANGLE_BYTES);
}

static bool is_allowed(const cellar_model_file *file, const cellar_product *product,
                       GError **error) {
    const uint64_t allowance_bytes = file->context->allowance_bytes;
    if (allowance_bytes == 0 ||
        *CELLAR_PRODUCT_ARRAY(product, WEIGHT_TAG, uint64_t, NULL) <= allowance_bytes) {
        return true;
    }
    g_set_error(error, CELLAR_IMPORT_ERROR, CELLAR_IMPORT_ERROR_OVER_ALLOWANCE,
                "%s: it is too large to be cooked beside others", file->asset->file.name);
    return false;
}

typedef struct recipe_job {
    const cellar_model_file *file;
    const GPtrArray *files;
    cellar_draft *draft;
    GError **error;
    bool is_written;
} recipe_job;

/* Each of the two turns hashes the whole model. */
static void write_recipe_or_add_inputs(void *data, size_t turn) {
    recipe_job *job = data;
    const cellar_model_file *file = job->file;
    if (turn == 0) {
        add_importers_inputs(file->context, job->files);
    } else if (file->scene != NULL) {
        job->is_written = cellar_recipe_write(file->scene, file->asset, job->draft, job->error);
    }
}

static const cellar_product *make_recipe(cellar_model_file *file, cellar_hash key, GError **error) {
    g_autoptr(GPtrArray) files = NULL;
    g_autoptr(cellar_draft) draft = cellar_draft_new();
    file->scene = import_scene(file, file->context->allowance_bytes, &files, error);
    const bool is_alone = file->context->allowance_bytes == 0;
    recipe_job job = {file, files, draft, error, false};
    cellar_jobs_for_each(is_alone ? file->context->jobs : NULL, 2, write_recipe_or_add_inputs,
                         &job);
    if (!job.is_written) {
        return NULL;
    }

    for (guint i = 0; i < files->len; i++) {
        const cellar_import_file *met = files->pdata[i];
        const fact record = {met->hash, cellar_draft_add_text(draft, met->path), met->state};
        CELLAR_DRAFT_ADD(draft, FACTS_TAG, record);
    }
    for (uint32_t i = 0; i < file->scene->warning_count; i++) {
        const uint32_t text = cellar_draft_add_text(draft, file->scene->warnings[i]);
        CELLAR_DRAFT_ADD(draft, WARNINGS_TAG, text);
    }
    const uint64_t weight_bytes = weigh(file->scene, files);
    CELLAR_DRAFT_ADD(draft, WEIGHT_TAG, weight_bytes);
    return cellar_steps_put(file->context->steps, key, draft, error);
}

static void report_warnings(const cellar_model_file *file, const cellar_product *product) {
    uint32_t count = 0;
    const uint32_t *texts = CELLAR_PRODUCT_ARRAY(product, WARNINGS_TAG, uint32_t, &count);
    for (uint32_t i = 0; i < count; i++) {
        g_autofree char *text = with_own_name(file->asset, cellar_product_text(product, texts[i]));
        cellar_report_warning(file->context->report, NULL, 0, "%s", text);
    }
}

cellar_model_file *cellar_model_file_open(const cellar_context *context,
                                          const cellar_source_asset *asset, GError **error) {
    g_autoptr(cellar_model_file) file = g_new0(cellar_model_file, 1);
    file->context = context;
    file->asset = asset;
    g_mutex_init(&file->lock);

    cellar_hash key = first_key(asset);
    const cellar_product *product = cellar_steps_find(context->steps, key);
    while (product != NULL && !facts_hold(context, product, &key)) {
        product = cellar_steps_find(context->steps, key);
    }
    if (product == NULL) {
        product = make_recipe(file, key, error);
    }
    if (product == NULL || !is_allowed(file, product, error)) {
        return NULL;
    }

    report_warnings(file, product);
    file->recipe = cellar_recipe_read(product);
    return g_steal_pointer(&file);
}

void cellar_model_file_close(cellar_model_file *file) {
    g_clear_pointer(&file->scene, cellar_scene_free);
    g_clear_error(&file->scene_error);
    g_mutex_clear(&file->lock);
    g_free(file);
}

const cellar_recipe *cellar_model_file_recipe(const cellar_model_file *file) {
    return &file->recipe;
}

cellar_hash cellar_model_file_hash(const cellar_model_file *file) {
    uint32_t count = 0;
    const fact *facts = CELLAR_PRODUCT_ARRAY(file->recipe.product, FACTS_TAG, fact, &count);
    cellar_key key = cellar_key_begin("model file");
    add_settings(&key, file->asset);
    for (uint32_t i = 0; i < count; i++) {
        if (facts[i].state == CELLAR_IMPORT_FILE_READ) {
            cellar_key_add_hash(&key, facts[i].hash);
        }
    }
    return cellar_key_finish(&key);
}

void cellar_recipe_list_files(const cellar_recipe *recipe, GPtrArray *paths) {
    uint32_t count = 0;
    const fact *facts = CELLAR_PRODUCT_ARRAY(recipe->product, FACTS_TAG, fact, &count);
    for (uint32_t i = 0; i < count; i++) {
        if (facts[i].state == CELLAR_IMPORT_FILE_READ) {
            g_ptr_array_add(paths, (gpointer)cellar_product_text(recipe->product, facts[i].path));
        }
    }
}

static bool rests_on(const cellar_product *product, const GPtrArray *files) {
    uint32_t count = 0;
    const fact *facts = CELLAR_PRODUCT_ARRAY(product, FACTS_TAG, fact, &count);
    bool is_same = count == files->len;
    for (uint32_t i = 0; i < count && is_same; i++) {
        const cellar_import_file *met = files->pdata[i];
        is_same = met->state == facts[i].state && cellar_hash_equal(met->hash, facts[i].hash);
    }
    return is_same;
}

const cellar_scene *cellar_model_file_scene(cellar_model_file *file, GError **error) {
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&file->lock);
    if (file->scene == NULL && file->scene_error == NULL) {
        g_autoptr(GPtrArray) files = NULL;
        file->scene = import_scene(file, 0, &files, &file->scene_error);
        add_importers_inputs(file->context, files);
        if (file->scene != NULL && !rests_on(file->recipe.product, files)) {
            g_clear_pointer(&file->scene, cellar_scene_free);
            cellar_sources_set_changed_error(&file->scene_error, file->asset->file.name);
        }
    }
    if (file->scene == NULL) {
        g_propagate_error(error, g_error_copy(file->scene_error));
    }
    return file->scene;
}
