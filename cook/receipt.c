#include "cook/receipt.h"

#include "cook/world/source_path.h"

#define SUMMARY_TAG "SUMM"
#define FILES_TAG "FILE"
#define PAKS_TAG "PAKS"
#define WARNINGS_TAG "WARN"

typedef struct stored_file {
    cellar_hash hash;
    uint64_t path;
} stored_file;

static cellar_receipt *new_receipt(void) {
    cellar_receipt *receipt = g_new0(cellar_receipt, 1);
    receipt->files = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
    receipt->paks = g_array_new(FALSE, FALSE, sizeof(cellar_pak_record));
    receipt->warnings = g_ptr_array_new_with_free_func(g_free);
    return receipt;
}

void cellar_receipt_free(cellar_receipt *receipt) {
    g_hash_table_unref(receipt->files);
    g_array_unref(receipt->paks);
    g_ptr_array_unref(receipt->warnings);
    g_free(receipt);
}

static void set_file(cellar_receipt *receipt, const char *path, cellar_hash hash) {
    g_hash_table_insert(receipt->files, g_strdup(path), g_memdup2(&hash, sizeof(hash)));
}

typedef struct lister {
    const cellar_context *context;
    cellar_receipt *receipt;
    cellar_key all;
} lister;

static void add_file(lister *self, const char *path) {
    if (path == NULL) {
        return;
    }
    cellar_hash hash;
    if (!cellar_sources_hash(self->context->sources, (cellar_source_file){path, path}, &hash,
                             NULL)) {
        hash = (cellar_hash){0};
    }
    set_file(self->receipt, path, hash);
    cellar_key_add_text(&self->all, path);
    cellar_key_add_hash(&self->all, hash);
}

static void add_asset(lister *self, const cellar_asset *asset) {
    g_autoptr(GPtrArray) paths = cellar_asset_list_files(asset);
    for (guint i = 0; i < paths->len; i++) {
        add_file(self, paths->pdata[i]);
    }
    cellar_key_add_hash(&self->all, cellar_asset_hash(asset));
}

static void add_world_files(lister *self, const cellar_source_world *world) {
    for (uint32_t i = 0; i < world->layer_count; i++) {
        cellar_key_add_count(&self->all, world->layers[i].file_count);
        for (uint32_t k = 0; k < world->layers[i].file_count; k++) {
            add_file(self, world->layers[i].files[k].path);
        }
    }
    if (world->terrain != NULL) {
        add_file(self, world->terrain->heightmap.path);
        add_file(self, world->terrain->colormap.path);
    }
}

static cellar_hash hash_options(const cellar_context *context) {
    cellar_key key = cellar_key_begin("options");
    cellar_key_add_real(&key, context->cell_size_m);
    cellar_key_add_count(&key, context->uncompressed_textures);
    if (context->world->single_file) {
        cellar_key_add_count(&key, context->world->assets->up);
        cellar_key_add_real(&key, context->world->assets->scale);
        cellar_key_add_count(&key, context->world->assets->collision);
    }
    return cellar_key_finish(&key);
}

cellar_receipt *cellar_receipt_begin(const cellar_context *context, const cellar_assets *assets) {
    lister self = {context, new_receipt(), cellar_key_begin("inputs")};
    cellar_receipt_summary *summary = &self.receipt->summary;
    summary->options = hash_options(context);
    summary->world = context->world_hash;
    cellar_key_add_hash(&self.all, summary->options);
    cellar_key_add_hash(&self.all, summary->world);
    cellar_key_add_text(&self.all, context->world->name);
    add_world_files(&self, context->world);
    for (uint32_t i = 0; i < assets->count; i++) {
        add_asset(&self, &assets->at[i]);
    }

    /* A warning may rest on what no file's bytes tell, such as a folder that cannot be listed. */
    g_auto(GStrv) warnings = cellar_report_lines(context->report, CELLAR_SEVERITY_WARNING);
    for (char **line = warnings; *line != NULL; line++) {
        cellar_key_add_text(&self.all, *line);
    }
    summary->all_inputs = cellar_key_finish(&self.all);
    return self.receipt;
}

bool cellar_receipt_file_differs(const cellar_receipt *last, const cellar_receipt *now,
                                 const char *path) {
    const cellar_hash *before = g_hash_table_lookup(last->files, path);
    const cellar_hash *after = g_hash_table_lookup(now->files, path);
    if (before == NULL || after == NULL) {
        return before != after;
    }
    return !cellar_hash_equal(*before, *after);
}

void cellar_receipt_finish(cellar_receipt *receipt, const cellar_cook_outcome *outcome,
                           cellar_report *report) {
    receipt->summary.cells = outcome->cells;
    receipt->summary.levels = outcome->levels;
    receipt->summary.placements = outcome->placements;
    receipt->summary.triangles = outcome->triangles;
    receipt->summary.splats = outcome->splats;
    g_autofree char **lines = cellar_report_lines(report, CELLAR_SEVERITY_WARNING);
    for (char **line = lines; *line != NULL; line++) {
        g_ptr_array_add(receipt->warnings, *line);
    }
}

void cellar_receipt_recall(const cellar_receipt *receipt, cellar_cook_outcome *outcome) {
    outcome->cells = receipt->summary.cells;
    outcome->levels = (uint32_t)receipt->summary.levels;
    outcome->placements = receipt->summary.placements;
    outcome->triangles = receipt->summary.triangles;
    outcome->splats = receipt->summary.splats;
    outcome->bytes = receipt->summary.publication.bytes;
    outcome->warnings = g_new0(char *, receipt->warnings->len + 1);
    for (guint i = 0; i < receipt->warnings->len; i++) {
        outcome->warnings[i] = g_strdup(receipt->warnings->pdata[i]);
    }
}

/* Unlike a step's, this key stays while the entry under it is replaced. */
static cellar_hash key_of(const char *source) {
    cellar_key key = cellar_key_begin("receipt");
    cellar_key_add_hash(&key, cellar_source_hash_place(source));
    return cellar_key_finish(&key);
}

cellar_receipt *cellar_receipt_load(cellar_store *store, const char *source) {
    g_autoptr(cellar_product) product = cellar_store_load(store, key_of(source));
    if (product == NULL) {
        return NULL;
    }
    cellar_receipt *receipt = new_receipt();
    receipt->summary = *CELLAR_PRODUCT_ARRAY(product, SUMMARY_TAG, cellar_receipt_summary, NULL);

    uint32_t count = 0;
    const stored_file *files = CELLAR_PRODUCT_ARRAY(product, FILES_TAG, stored_file, &count);
    for (uint32_t i = 0; i < count; i++) {
        set_file(receipt, cellar_product_text(product, (uint32_t)files[i].path), files[i].hash);
    }
    const uint32_t *warnings = CELLAR_PRODUCT_ARRAY(product, WARNINGS_TAG, uint32_t, &count);
    for (uint32_t i = 0; i < count; i++) {
        g_ptr_array_add(receipt->warnings, g_strdup(cellar_product_text(product, warnings[i])));
    }
    const cellar_pak_record *paks =
        CELLAR_PRODUCT_ARRAY(product, PAKS_TAG, cellar_pak_record, &count);
    g_array_append_vals(receipt->paks, paks, count);
    return receipt;
}

static void write_file(gpointer path, gpointer hash, gpointer draft) {
    const stored_file file = {*(const cellar_hash *)hash, cellar_draft_add_text(draft, path)};
    CELLAR_DRAFT_ADD(draft, FILES_TAG, file);
}

void cellar_receipt_save(const cellar_receipt *receipt, cellar_store *store, const char *source) {
    g_autoptr(cellar_draft) draft = cellar_draft_new();
    CELLAR_DRAFT_ADD(draft, SUMMARY_TAG, receipt->summary);
    g_hash_table_foreach(receipt->files, write_file, draft);
    for (guint i = 0; i < receipt->warnings->len; i++) {
        const uint32_t text = cellar_draft_add_text(draft, receipt->warnings->pdata[i]);
        CELLAR_DRAFT_ADD(draft, WARNINGS_TAG, text);
    }
    cellar_draft_add(draft, PAKS_TAG, receipt->paks->data, sizeof(cellar_pak_record),
                     receipt->paks->len);
    cellar_product *product = cellar_store_save(store, key_of(source), draft, NULL);
    g_clear_pointer(&product, cellar_product_free);
}
