#include "cook/pack/publish.h"

#include "cook/pack/manifest.h"
#include "cook/pack/paks.h"
#include "cook/steps/io.h"
#include "formats/amendment.h"

/* One generation, as it was packed. */
typedef struct packing {
    cellar_pak_layout layout;
    cellar_tables tables;
    GArray *paks;     /* Of cellar_pak_record. */
    cellar_base base; /* Once it has been published. */
    uint32_t assets_edition;
} packing;

struct cellar_publisher {
    const char *folder;
    const char *versions;
    cellar_known_paks *known_paks;
    packing *last; /* May be NULL. */
    uint32_t packings_begun;
};

static packing *new_packing(const cellar_graph *graph) {
    packing *self = g_new0(packing, 1);
    self->layout = cellar_pak_layout_make(&graph->assets);
    self->tables = cellar_tables_make(&self->layout);
    self->paks = g_array_new(FALSE, FALSE, sizeof(cellar_pak_record));
    self->assets_edition = graph->assets_edition;
    return self;
}

static void free_packing(packing *self) {
    cellar_tables_clear(&self->tables);
    cellar_pak_layout_clear(&self->layout);
    g_array_unref(self->paks);
    g_bytes_unref(self->base.file);
    g_free(self);
}
G_DEFINE_AUTOPTR_CLEANUP_FUNC(packing, free_packing)

cellar_publisher *cellar_publisher_new(const char *folder, const char *versions) {
    cellar_publisher *publisher = g_new(cellar_publisher, 1);
    *publisher = (cellar_publisher){folder, versions, cellar_known_paks_new(), NULL, 0};
    return publisher;
}

void cellar_publisher_free(cellar_publisher *publisher) {
    g_clear_pointer(&publisher->last, free_packing);
    cellar_known_paks_free(publisher->known_paks);
    g_free(publisher);
}

static cellar_pak_record *records_of(const GArray *paks) {
    return (cellar_pak_record *)paks->data;
}

static bool has_paks(cellar_output *output, const GArray *paks) {
    bool has_all = true;
    for (guint i = 0; i < paks->len && has_all; i++) {
        has_all = cellar_output_has_pak(output, &records_of(paks)[i]);
    }
    return has_all;
}

/* Takes the last packing if the graph may be added to it, and else begins a new one. */
static packing *choose_packing(cellar_publisher *publisher, const cellar_graph *graph,
                               cellar_output *output) {
    packing *last = g_steal_pointer(&publisher->last);
    if (last != NULL && graph->is_provisional && last->assets_edition == graph->assets_edition &&
        has_paks(output, last->paks)) {
        return last;
    }
    g_clear_pointer(&last, free_packing);
    return new_packing(graph);
}

static void make_base(packing *self, GBytes *manifest) {
    g_bytes_unref(self->base.file);
    self->base = (cellar_base){.file = g_bytes_ref(manifest), .number = self->tables.number};
    /* It was written by this version, so viewing it moves nothing. */
    size_t size = 0;
    void *bytes = (void *)g_bytes_get_data(manifest, &size);
    const cellar_format_status status = cellar_manifest_view(bytes, size, &self->base.manifest);
    g_assert(status == CELLAR_FORMAT_OK);
}

static bool is_amendment(GBytes *file) {
    return cellar_is_amendment(g_bytes_get_data(file, NULL), g_bytes_get_size(file));
}

typedef struct packing_job {
    const cellar_context *context;
    const cellar_manifest_desc *desc;
    packing *packing;
    cellar_output *output;
    uint32_t first_new_pak;
    bool has_paks;
} packing_job;

/* Both only read the layout. */
static void write_paks_or_describe(void *data, size_t turn) {
    packing_job *job = data;
    packing *self = job->packing;
    if (turn == 0) {
        job->has_paks = cellar_paks_write(job->context, &self->layout, job->first_new_pak,
                                          job->output, records_of(self->paks));
    } else {
        cellar_pack_describe(job->context, job->desc, &self->tables);
    }
}

static GBytes *write_generation(cellar_publisher *publisher, const cellar_context *context,
                                const cellar_graph *graph, GError **error) {
    g_autoptr(cellar_output) output =
        cellar_output_open(publisher->folder, publisher->known_paks, error);
    if (output == NULL) {
        return NULL;
    }
    g_autoptr(packing) self = choose_packing(publisher, graph, output);
    const uint32_t first_new_pak = self->paks->len;
    cellar_pak_layout_add_cells(&self->layout, graph, self->tables.number);
    g_array_set_size(self->paks, self->layout.paks->len);

    const cellar_base *base = self->base.file != NULL ? &self->base : NULL;
    const cellar_manifest_desc desc = {
        .graph = graph,
        .paks = records_of(self->paks),
        .versions = publisher->versions,
        .number = ++publisher->packings_begun,
        .base = base,
        .may_amend = base != NULL && cellar_output_keep_base(output, base->manifest.checksum),
    };
    packing_job job = {context, &desc, self, output, first_new_pak, false};
    cellar_jobs_for_each(context->jobs, 2, write_paks_or_describe, &job);
    if (!job.has_paks) {
        return NULL;
    }

    g_autoptr(GBytes) manifest = cellar_pack_manifest(context, &desc, &self->tables, error);
    if (manifest == NULL ||
        !cellar_output_publish(output, manifest, records_of(self->paks), self->paks->len, error)) {
        return NULL;
    }
    if (!is_amendment(manifest)) {
        make_base(self, manifest);
    }
    publisher->last = g_steal_pointer(&self);
    return g_steal_pointer(&manifest);
}

static cellar_hash hash_of(GBytes *manifest) {
    return cellar_hash_bytes(g_bytes_get_data(manifest, NULL), g_bytes_get_size(manifest));
}

bool cellar_publish(cellar_publisher *publisher, const cellar_context *context,
                    const cellar_graph *graph, cellar_publication *out, GArray *paks) {
    context->progress->stage = "paks";
    g_autoptr(GError) error = NULL;
    g_autoptr(GBytes) manifest = write_generation(publisher, context, graph, &error);
    if (manifest == NULL) {
        cellar_context_fail(context, error);
        return false;
    }

    const GArray *written = publisher->last->paks;
    g_array_append_vals(paks, written->data, written->len);
    *out = (cellar_publication){hash_of(manifest), g_bytes_get_size(manifest)};
    out->bytes += is_amendment(manifest) ? g_bytes_get_size(publisher->last->base.file) : 0;
    for (guint i = 0; i < written->len; i++) {
        out->bytes += records_of(written)[i].file_bytes;
    }
    return true;
}

bool cellar_publisher_confirm(cellar_publisher *publisher, const cellar_publication *publication,
                              const GArray *paks) {
    g_autoptr(cellar_output) output =
        cellar_output_open(publisher->folder, publisher->known_paks, NULL);
    if (output == NULL) {
        return false;
    }
    g_autofree char *path = g_build_filename(publisher->folder, CELLAR_MANIFEST_NAME, NULL);
    g_autoptr(GBytes) manifest = cellar_io_read_file(path, path, publication->bytes, NULL);
    return manifest != NULL && cellar_hash_equal(hash_of(manifest), publication->manifest) &&
           has_paks(output, paks) &&
           cellar_output_publish(output, manifest, records_of(paks), paks->len, NULL);
}
