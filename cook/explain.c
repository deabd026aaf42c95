#include "cook/explain.h"

#include "cook/world/source_path.h"

#include <string.h>

enum { MAX_NAMED_FILES = 3 };

static const char *const WORK_NAMES[] = {"lists", "proxy", "piece of a big model", "heights",
                                         "colours"};

typedef struct explainer {
    const cellar_context *context;
    const cellar_receipt *last;
    const cellar_receipt *now;
    const char *folder;
    const char *world_cause;
    GStrvBuilder *lines;
    GHashTable *table_paths;   /* From a placements file's name. */
    GPtrArray *changed_tables; /* Paths, with those that are gone. */
} explainer;

/* Adds the path if its file has changed, unless it is there already. */
static void suspect(const explainer *self, GPtrArray *changed, const char *path) {
    if (self->last != NULL && path != NULL &&
        cellar_receipt_file_differs(self->last, self->now, path) &&
        !g_ptr_array_find_with_equal_func(changed, path, g_str_equal, NULL)) {
        g_ptr_array_add(changed, (gpointer)path);
    }
}

static void suspect_asset(const explainer *self, GPtrArray *changed, const cellar_asset *asset) {
    g_autoptr(GPtrArray) paths = cellar_asset_list_files(asset);
    for (guint i = 0; i < paths->len; i++) {
        suspect(self, changed, paths->pdata[i]);
    }
}

static void append_change(const explainer *self, GString *text, const char *path) {
    const size_t prefix = strlen(self->folder);
    const bool is_inside = g_str_has_prefix(path, self->folder) && path[prefix] == G_DIR_SEPARATOR;
    g_string_append(text, is_inside ? path + prefix + 1 : path);
    if (!g_hash_table_contains(self->last->files, path)) {
        g_string_append(text, " is new");
    } else if (!g_hash_table_contains(self->now->files, path)) {
        g_string_append(text, " is gone");
    } else {
        g_string_append(text, " changed");
    }
}

static gint compare_paths(gconstpointer a, gconstpointer b) {
    return strcmp(*(const char *const *)a, *(const char *const *)b);
}

static void append_changes(const explainer *self, GString *text, GPtrArray *changed) {
    g_ptr_array_sort(changed, compare_paths);
    for (guint i = 0; i < MIN(changed->len, MAX_NAMED_FILES); i++) {
        g_string_append(text, i > 0 ? ", " : "");
        append_change(self, text, changed->pdata[i]);
    }
    if (changed->len > MAX_NAMED_FILES) {
        g_string_append_printf(text, ", and so did %u more", changed->len - MAX_NAMED_FILES);
    }
}

/* What holds for any step, or NULL. */
static const char *common_cause(const explainer *self) {
    if (self->last == NULL) {
        return "no earlier cook of this world by this build of Cellar is on record";
    }
    if (!cellar_hash_equal(self->last->summary.world, self->now->summary.world)) {
        return self->world_cause;
    }
    if (!cellar_hash_equal(self->last->summary.options, self->now->summary.options)) {
        return "the options changed";
    }
    return NULL;
}

/* `text` names the thing and what was built for it. */
static void add_line(const explainer *self, GString *text, GPtrArray *changed) {
    g_string_append(text, " built, because ");
    if (changed->len > 0) {
        append_changes(self, text, changed);
    } else if (common_cause(self) != NULL) {
        g_string_append(text, common_cause(self));
    } else {
        g_string_append(text, "the cache had lost it: it was pruned, removed or damaged");
    }
    g_autofree char *valid = g_utf8_make_valid(text->str, -1);
    g_strv_builder_add(self->lines, valid);
}

static void append_work(GString *text, const char *work) {
    g_string_append(text, g_str_has_suffix(text->str, ": ") ? "" : ", ");
    g_string_append(text, work);
}

static bool was_built(const explainer *self, const cellar_product *product) {
    return product != NULL && cellar_steps_built(self->context->steps, product);
}

static void append_count(GString *text, guint count, const char *thing) {
    if (count > 0) {
        g_autofree char *work = g_strdup_printf("%u %s%s", count, thing, count > 1 ? "s" : "");
        append_work(text, work);
    }
}

static void explain_asset(const explainer *self, const cellar_asset *asset) {
    g_autoptr(GHashTable) textures = g_hash_table_new(NULL, NULL);
    for (uint32_t i = 0; i < asset->recipe.material_count * CELLAR_SLOT_RECORD_COUNT; i++) {
        const cellar_cooked_material *material = &asset->materials[i / CELLAR_SLOT_RECORD_COUNT];
        const cellar_product *product = material->textures[i % CELLAR_SLOT_RECORD_COUNT].product;
        if (was_built(self, product)) {
            g_hash_table_add(textures, (gpointer)product);
        }
    }
    guint models = 0;
    for (uint32_t i = 0; i < asset->recipe.model_count; i++) {
        models += asset->models[i]->was_built;
    }

    g_autoptr(GString) text = g_string_new(NULL);
    g_string_printf(text, "asset %s: ", asset->source->name);
    const gsize bare_length = text->len;
    append_count(text, was_built(self, asset->recipe.product), "import");
    append_count(text, g_hash_table_size(textures), "texture");
    append_count(text, models, "model");
    append_count(text, was_built(self, asset->pages) ? asset->pages->blob_count : 0, "page");
    if (text->len > bare_length) {
        g_autoptr(GPtrArray) changed = g_ptr_array_new();
        suspect_asset(self, changed, asset);
        add_line(self, text, changed);
    }
}

static void suspect_items(const explainer *self, GPtrArray *changed, const cellar_cell *cell) {
    g_auto(cellar_items) items = cellar_cell_list_items(cell);
    g_autoptr(GHashTable) files = g_hash_table_new(NULL, NULL);
    g_autoptr(GHashTable) assets = g_hash_table_new(NULL, NULL);
    for (size_t i = 0; i < items.count; i++) {
        const cellar_item *item = items.at[i];
        if (g_hash_table_add(files, (gpointer)item->kind->file)) {
            suspect(self, changed, g_hash_table_lookup(self->table_paths, item->kind->file->name));
        }
    }

    /* Lists name only models, which bear on them just by making a cell split. */
    const bool may_be_assets = cell->built != CELLAR_CELL_LISTS || changed->len == 0;
    for (size_t i = 0; i < items.count && may_be_assets; i++) {
        const cellar_asset *asset = items.at[i]->kind->asset;
        if (asset != NULL && g_hash_table_add(assets, (gpointer)asset)) {
            suspect_asset(self, changed, asset);
        }
    }
    /* A file that took its last placement away has no item here to tell of it. */
    if (changed->len == 0 && common_cause(self) == NULL) {
        g_ptr_array_extend(changed, self->changed_tables, NULL, NULL);
    }
}

static void explain_cell(const explainer *self, const cellar_cell *cell) {
    g_autoptr(GString) text = g_string_new(NULL);
    g_string_printf(text, "cell %s: ", cell->name);
    for (guint bit = 0; bit < G_N_ELEMENTS(WORK_NAMES); bit++) {
        if (cell->built & (1u << bit)) {
            append_work(text, WORK_NAMES[bit]);
        }
    }

    g_autoptr(GPtrArray) changed = g_ptr_array_new();
    const cellar_source_terrain *terrain = self->context->world->terrain;
    if (cell->built & CELLAR_CELL_HEIGHTS) {
        suspect(self, changed, terrain->heightmap.path);
    }
    if (cell->built & CELLAR_CELL_COLORS) {
        suspect(self, changed, terrain->colormap.path);
    }
    if (cell->item_count > 0 && self->last != NULL) {
        suspect_items(self, changed, cell);
    }
    add_line(self, text, changed);
}

/* The pieces below a big model's top hold no item, and were built in the same step as it. */
static void explain_cells(const explainer *self, const GPtrArray *cells) {
    for (guint i = 0; cells != NULL && i < cells->len; i++) {
        const cellar_cell *cell = cells->pdata[i];
        explain_cells(self, cell->children);
        if (cell->built != 0 && (cell->built != CELLAR_CELL_PIECE || cell->item_count > 0)) {
            explain_cell(self, cell);
        }
    }
}

static void find_changed_tables(const explainer *self) {
    const cellar_source_world *world = self->context->world;
    for (uint32_t i = 0; i < world->layer_count; i++) {
        for (uint32_t k = 0; k < world->layers[i].file_count; k++) {
            const cellar_source_file *file = &world->layers[i].files[k];
            g_hash_table_insert(self->table_paths, (gpointer)file->name, (gpointer)file->path);
            suspect(self, self->changed_tables, file->path);
        }
    }

    g_autoptr(GList) paths = self->last != NULL ? g_hash_table_get_keys(self->last->files) : NULL;
    for (const GList *path = paths; path != NULL; path = path->next) {
        if (!g_hash_table_contains(self->now->files, path->data)) {
            g_ptr_array_add(self->changed_tables, path->data);
        }
    }
}

static void explain_paks(const explainer *self) {
    g_autoptr(GHashTable) known = g_hash_table_new(cellar_hash_table_hash, cellar_hash_table_equal);
    for (guint i = 0; self->last != NULL && i < self->last->paks->len; i++) {
        g_hash_table_add(known, &g_array_index(self->last->paks, cellar_pak_record, i).hash);
    }
    const GArray *paks = self->now->paks;
    guint fresh = 0;
    for (guint i = 0; i < paks->len; i++) {
        fresh += !g_hash_table_contains(known, &g_array_index(paks, cellar_pak_record, i).hash);
    }
    if (fresh > 0) {
        g_autofree char *line = g_strdup_printf(
            "paks: %u of %u are new, because their blobs differ from the last cook's", fresh,
            paks->len);
        g_strv_builder_add(self->lines, line);
    }
}

GStrv cellar_explain(const cellar_context *context, const cellar_graph *graph,
                     const cellar_receipt *last, const cellar_receipt *now, const char *source) {
    g_autofree char *absolute = g_canonicalize_filename(source, NULL);
    g_autofree char *file = cellar_source_find_file(absolute);
    g_autofree char *folder = g_path_get_dirname(file);
    g_autofree char *name = g_path_get_basename(file);
    g_autofree char *world_cause = g_strconcat(name, " changed", NULL);
    g_autoptr(GStrvBuilder) lines = g_strv_builder_new();
    g_autoptr(GHashTable) table_paths = g_hash_table_new(g_str_hash, g_str_equal);
    g_autoptr(GPtrArray) changed_tables = g_ptr_array_new();
    const explainer self = {
        .context = context,
        .last = last,
        .now = now,
        .folder = folder,
        .world_cause = world_cause,
        .lines = lines,
        .table_paths = table_paths,
        .changed_tables = changed_tables,
    };
    find_changed_tables(&self);

    for (uint32_t i = 0; i < graph->assets.count; i++) {
        explain_asset(&self, &graph->assets.at[i]);
    }
    g_autoptr(GPtrArray) roots = cellar_graph_list_roots(graph);
    explain_cells(&self, roots);
    explain_paks(&self);
    return g_strv_builder_end(lines);
}
