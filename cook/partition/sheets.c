#include "cook/partition/sheets.h"

/* In one layer, counting each node of a placed scene. */
enum { MAX_ITEMS = 100 * 1000 * 1000 };

struct cellar_sheets {
    GPtrArray *all;         /* Of cellar_sheet, layer after layer. */
    GArray *layer_ends;     /* Of guint, in `all`. */
    cellar_report *clashes; /* Of the ids of all the files. NULL until they have been read. */
    _Atomic uint64_t last_edition;
};

static void forget_items(cellar_sheet *sheet) {
    g_clear_pointer(&sheet->storage, g_free);
    g_clear_pointer(&sheet->item_report, cellar_report_free);
    g_clear_pointer(&sheet->uses, g_hash_table_unref);
    g_free(sheet->strand.items.at);
    sheet->strand = (cellar_strand){0};
    sheet->placements = 0;
    sheet->marker_line = 0;
    sheet->branches = 0;
}

static void free_sheet(gpointer data) {
    cellar_sheet *sheet = data;
    forget_items(sheet);
    cellar_placements_free(sheet->file);
    cellar_report_free(sheet->file_report);
    g_free(sheet);
}

cellar_sheets *cellar_sheets_new(void) {
    cellar_sheets *sheets = g_new0(cellar_sheets, 1);
    sheets->all = g_ptr_array_new();
    sheets->layer_ends = g_array_new(FALSE, FALSE, sizeof(guint));
    return sheets;
}

void cellar_sheets_free(cellar_sheets *sheets) {
    cellar_sheets_forget_files(sheets);
    g_ptr_array_unref(sheets->all);
    g_array_unref(sheets->layer_ends);
    g_free(sheets);
}

void cellar_sheets_forget_files(cellar_sheets *sheets) {
    while (sheets->all->len > 0) {
        free_sheet(g_ptr_array_remove_index(sheets->all, sheets->all->len - 1));
    }
    g_clear_pointer(&sheets->clashes, cellar_report_free);
}

void cellar_sheets_forget_items(cellar_sheets *sheets) {
    for (guint i = 0; i < sheets->all->len; i++) {
        forget_items(sheets->all->pdata[i]);
    }
}

typedef struct reading {
    const cellar_context *context;
    cellar_sheets *sheets;
    GPtrArray *sources; /* Of cellar_source_file, one for each sheet. */
    _Atomic bool has_news;
} reading;

static cellar_sheet *parse_sheet(const cellar_context *context, const cellar_source_file *source) {
    cellar_sheet *sheet = g_new0(cellar_sheet, 1);
    sheet->file_report = cellar_report_new();
    if (context->world->single_file) {
        sheet->file = cellar_placements_new_single(source->name);
        return sheet;
    }

    g_autoptr(GError) error = NULL;
    g_autoptr(GBytes) bytes =
        cellar_sources_read(context->sources, *source, &sheet->content, &error);
    if (bytes == NULL) {
        cellar_report_error(sheet->file_report, NULL, 0, "%s", error->message);
        sheet->file = cellar_placements_new_empty(source->name);
    } else {
        sheet->file =
            cellar_placements_parse(g_bytes_get_data(bytes, NULL), g_bytes_get_size(bytes),
                                    source->name, context->world, sheet->file_report);
    }
    return sheet;
}

static bool is_current(const cellar_sheet *sheet, const cellar_context *context,
                       const cellar_source_file *source) {
    cellar_hash content;
    return context->world->single_file ||
           (cellar_sources_hash(context->sources, *source, &content, NULL) &&
            cellar_hash_equal(content, sheet->content));
}

static void read_sheet(void *data, size_t index) {
    reading *self = data;
    const cellar_source_file *source = self->sources->pdata[index];
    cellar_sheet *kept = self->sheets->all->pdata[index];
    if (cellar_progress_is_cancelled(self->context->progress) ||
        (kept != NULL && is_current(kept, self->context, source))) {
        return;
    }

    g_clear_pointer(&kept, free_sheet);
    self->sheets->all->pdata[index] = parse_sheet(self->context, source);
    self->has_news = true;
}

static void list_sources(reading *self) {
    const cellar_source_world *world = self->context->world;
    g_array_set_size(self->sheets->layer_ends, 0);
    for (uint32_t i = 0; i < world->layer_count; i++) {
        if (world->single_file) {
            g_ptr_array_add(self->sources, (gpointer)&world->assets->file);
        }
        for (uint32_t k = 0; k < world->layers[i].file_count; k++) {
            g_ptr_array_add(self->sources, (gpointer)&world->layers[i].files[k]);
        }
        g_array_append_val(self->sheets->layer_ends, self->sources->len);
    }
}

/* Puts each kept sheet where its file now is in the list, and NULL for the files that are new. */
static void line_up(reading *self) {
    GPtrArray *all = self->sheets->all;
    g_autoptr(GHashTable) kept = g_hash_table_new_full(g_str_hash, g_str_equal, NULL, free_sheet);
    for (guint i = 0; i < all->len; i++) {
        g_hash_table_replace(kept, ((cellar_sheet *)all->pdata[i])->file->name, all->pdata[i]);
    }

    g_ptr_array_set_size(all, 0);
    for (guint i = 0; i < self->sources->len; i++) {
        const cellar_source_file *source = self->sources->pdata[i];
        gpointer sheet = NULL;
        g_hash_table_steal_extended(kept, source->name, NULL, &sheet);
        g_ptr_array_add(all, sheet);
    }
    self->has_news = g_hash_table_size(kept) > 0;
}

/* Whether the new files leave the entities of a faultless world as they are. */
static bool needs_no_numbering(const cellar_sheets *sheets) {
    if (sheets->clashes == NULL ||
        cellar_report_count(sheets->clashes, CELLAR_SEVERITY_ERROR) > 0) {
        return false;
    }
    g_autoptr(GPtrArray) fresh = g_ptr_array_new();
    g_autoptr(GPtrArray) others = g_ptr_array_new();
    for (guint i = 0; i < sheets->all->len; i++) {
        const cellar_sheet *sheet = sheets->all->pdata[i];
        if (sheet->file->renumbered != NULL) {
            return false;
        }
        g_ptr_array_add(sheet->strand.edition == 0 ? fresh : others, sheet->file);
    }
    return cellar_placements_are_distinct((cellar_placements **)fresh->pdata, fresh->len,
                                          (cellar_placements **)others->pdata, others->len);
}

static void identify(cellar_sheets *sheets) {
    g_autofree cellar_placements **files = g_new(cellar_placements *, sheets->all->len);
    for (guint i = 0; i < sheets->all->len; i++) {
        files[i] = ((cellar_sheet *)sheets->all->pdata[i])->file;
    }
    g_clear_pointer(&sheets->clashes, cellar_report_free);
    sheets->clashes = cellar_report_new();
    cellar_placements_identify(files, sheets->all->len, sheets->clashes);
}

static void keep_what_was_read(cellar_sheets *sheets, bool has_news) {
    for (guint i = sheets->all->len; i-- > 0;) {
        if (sheets->all->pdata[i] == NULL) {
            g_ptr_array_remove_index_fast(sheets->all, i);
        }
    }
    if (has_news) {
        g_clear_pointer(&sheets->clashes, cellar_report_free);
    }
}

bool cellar_sheets_read(cellar_sheets *sheets, const cellar_context *context) {
    g_autoptr(GPtrArray) sources = g_ptr_array_new();
    reading self = {context, sheets, sources, false};
    list_sources(&self);
    line_up(&self);
    cellar_jobs_for_each(context->jobs, sources->len, read_sheet, &self);
    if (cellar_progress_is_cancelled(context->progress)) {
        keep_what_was_read(sheets, self.has_news);
        return false;
    }

    if (sheets->clashes == NULL || (self.has_news && !needs_no_numbering(sheets))) {
        identify(sheets);
    }
    cellar_report_merge(context->report, sheets->clashes);
    for (guint i = 0; i < sheets->all->len; i++) {
        cellar_report_merge(context->report, ((cellar_sheet *)sheets->all->pdata[i])->file_report);
    }
    return true;
}

bool cellar_sheets_are_current(const cellar_sheets *sheets, const cellar_context *context) {
    const cellar_source_world *world = context->world;
    guint next = 0;
    for (uint32_t i = 0; i < world->layer_count; i++) {
        for (uint32_t k = 0; k < world->layers[i].file_count; k++) {
            if (!is_current(sheets->all->pdata[next++], context, &world->layers[i].files[k])) {
                return false;
            }
        }
    }
    return true;
}

typedef struct gathering {
    const cellar_context *context;
    cellar_sheets *sheets;
    const cellar_assets *assets;
} gathering;

static void count_uses(cellar_sheet *sheet, cellar_items items) {
    sheet->uses = g_hash_table_new(NULL, NULL);
    for (size_t i = 0; i < items.count; i++) {
        const cellar_item *item = items.at[i];
        sheet->placements += item->kind->is_placement;
        const bool is_marker =
            item->kind->asset == NULL || (item->kind->node != NULL && item->kind->model == NULL);
        if (is_marker && sheet->marker_line == 0) {
            sheet->marker_line = item->row->line;
        }
        const uint32_t tree = item->kind->model != NULL ? item->kind->model->branch_count : 0;
        sheet->branches += tree > 0 ? tree - 1 : 0;
        if (item->kind->is_placement && item->kind->asset != NULL) {
            const gsize count =
                GPOINTER_TO_SIZE(g_hash_table_lookup(sheet->uses, item->kind->asset));
            g_hash_table_insert(sheet->uses, (gpointer)item->kind->asset,
                                GSIZE_TO_POINTER(count + 1));
        }
    }
}

static void gather_sheet(void *data, size_t index) {
    const gathering *self = data;
    cellar_sheet *sheet = self->sheets->all->pdata[index];
    if (sheet->strand.edition != 0 || cellar_progress_is_cancelled(self->context->progress)) {
        return;
    }

    sheet->item_report = cellar_report_new();
    cellar_context own = *self->context;
    own.report = sheet->item_report;
    cellar_items items = {0};
    sheet->storage = cellar_items_gather(&own, sheet->file, self->assets, &items.count);
    items.at = g_new(const cellar_item *, items.count);
    for (size_t i = 0; i < items.count; i++) {
        items.at[i] = &sheet->storage[i];
    }

    sheet->strand = cellar_strand_make(items, ++self->sheets->last_edition);
    sheet->extent = cellar_extent_of_items(items);
    count_uses(sheet, items);
}

static bool is_within_limit(const gathering *self, uint32_t layer) {
    g_autoptr(GPtrArray) sheets = cellar_sheets_of_layer(self->sheets, layer);
    size_t count = 0;
    for (guint i = 0; i < sheets->len; i++) {
        const cellar_sheet *sheet = sheets->pdata[i];
        count += sheet->strand.edition != 0 ? sheet->strand.items.count
                                            : cellar_items_count(sheet->file, self->assets);
        if (count > MAX_ITEMS) {
            cellar_report_error(self->context->report, sheet->file->name, 0,
                                "its layer has more than the limit of %d placed models; place "
                                "fewer, or merge the nodes of what is placed most",
                                MAX_ITEMS);
            return false;
        }
    }
    return true;
}

static void forget_renumbered(cellar_sheets *sheets) {
    for (guint i = 0; i < sheets->all->len; i++) {
        cellar_sheet *sheet = sheets->all->pdata[i];
        const cellar_hash numbering = cellar_placements_numbering(sheet->file);
        if (!cellar_hash_equal(numbering, sheet->numbering)) {
            forget_items(sheet);
            sheet->numbering = numbering;
        }
    }
}

static void add_uses(gpointer asset, gpointer count, gpointer unused) {
    (void)unused;
    ((cellar_asset *)asset)->placements += GPOINTER_TO_SIZE(count);
}

static void warn_of_lost_markers(const gathering *self, uint32_t layer) {
    if (self->context->world->layers[layer].entities) {
        return;
    }
    g_autoptr(GPtrArray) sheets = cellar_sheets_of_layer(self->sheets, layer);
    for (guint i = 0; i < sheets->len; i++) {
        const cellar_sheet *sheet = sheets->pdata[i];
        if (sheet->marker_line != 0) {
            cellar_report_warning(self->context->report, sheet->file->name, sheet->marker_line,
                                  "no marker, empty or light reaches the game from a layer with "
                                  "\"entities\": false; move this row to another layer");
        }
    }
}

bool cellar_sheets_gather(cellar_sheets *sheets, const cellar_context *context,
                          cellar_assets *assets) {
    gathering self = {context, sheets, assets};
    forget_renumbered(sheets);
    for (uint32_t layer = 0; layer < sheets->layer_ends->len; layer++) {
        if (!is_within_limit(&self, layer)) {
            return false;
        }
    }
    cellar_jobs_for_each(context->jobs, sheets->all->len, gather_sheet, &self);
    if (cellar_progress_is_cancelled(context->progress)) {
        return false;
    }

    for (uint32_t i = 0; i < assets->count; i++) {
        assets->at[i].placements = 0;
    }
    for (guint i = 0; i < sheets->all->len; i++) {
        const cellar_sheet *sheet = sheets->all->pdata[i];
        g_hash_table_foreach(sheet->uses, add_uses, NULL);
        cellar_report_merge(context->report, sheet->item_report);
    }
    for (uint32_t layer = 0; layer < sheets->layer_ends->len; layer++) {
        warn_of_lost_markers(&self, layer);
    }
    return true;
}

GPtrArray *cellar_sheets_of_layer(const cellar_sheets *sheets, uint32_t layer) {
    GPtrArray *found = g_ptr_array_new();
    const guint first = layer > 0 ? g_array_index(sheets->layer_ends, guint, layer - 1) : 0;
    for (guint i = first; i < g_array_index(sheets->layer_ends, guint, layer); i++) {
        g_ptr_array_add(found, sheets->all->pdata[i]);
    }
    return found;
}

GArray *cellar_sheets_list_strands(const cellar_sheets *sheets, uint32_t layer) {
    g_autoptr(GPtrArray) of_layer = cellar_sheets_of_layer(sheets, layer);
    GArray *strands = cellar_strands_new();
    for (guint i = 0; i < of_layer->len; i++) {
        const cellar_sheet *sheet = of_layer->pdata[i];
        if (sheet->strand.items.count > 0) {
            g_array_append_val(strands, sheet->strand);
        }
    }
    return strands;
}
