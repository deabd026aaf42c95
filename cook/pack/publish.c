#include "cook/pack/publish.h"

#include "cook/pack/manifest.h"
#include "cook/pack/paks.h"
#include "cook/steps/io.h"

static cellar_hash hash_of(GBytes *manifest) {
    return cellar_hash_bytes(g_bytes_get_data(manifest, NULL), g_bytes_get_size(manifest));
}

static GBytes *write_generation(const cellar_context *context, const cellar_graph *graph,
                                const cellar_destination *to, GArray *paks, GError **error) {
    g_auto(cellar_layout) layout = cellar_layout_make(graph);
    g_array_set_size(paks, layout.paks->len);
    cellar_pak_record *records = (cellar_pak_record *)paks->data;
    g_autoptr(cellar_output) output = cellar_output_open(to->folder, to->known_paks, error);
    if (output == NULL || !cellar_paks_write(context, &layout, output, records)) {
        return NULL;
    }

    g_autoptr(GBytes) manifest =
        cellar_pack_manifest(context, graph, &layout, records, to->versions, error);
    if (manifest == NULL || !cellar_output_publish(output, manifest, records, paks->len, error)) {
        return NULL;
    }
    return g_steal_pointer(&manifest);
}

bool cellar_publish(const cellar_context *context, const cellar_graph *graph,
                    const cellar_destination *to, cellar_publication *out, GArray *paks) {
    context->progress->stage = "paks";
    g_autoptr(GError) error = NULL;
    g_autoptr(GBytes) manifest = write_generation(context, graph, to, paks, &error);
    if (manifest == NULL) {
        cellar_context_fail(context, error);
        return false;
    }

    *out = (cellar_publication){hash_of(manifest), g_bytes_get_size(manifest)};
    for (guint i = 0; i < paks->len; i++) {
        out->bytes += g_array_index(paks, cellar_pak_record, i).file_bytes;
    }
    return true;
}

bool cellar_publication_stands(const cellar_destination *at, const cellar_publication *publication,
                               const GArray *paks) {
    g_autoptr(cellar_output) output = cellar_output_open(at->folder, at->known_paks, NULL);
    if (output == NULL) {
        return false;
    }
    g_autofree char *path = g_build_filename(at->folder, CELLAR_MANIFEST_NAME, NULL);
    g_autoptr(GBytes) manifest = cellar_io_read_file(path, path, publication->bytes, NULL);
    bool stands = manifest != NULL && cellar_hash_equal(hash_of(manifest), publication->manifest);

    const cellar_pak_record *records = (const cellar_pak_record *)paks->data;
    for (guint i = 0; i < paks->len && stands; i++) {
        stands = cellar_output_has_pak(output, &records[i]);
    }
    return stands && cellar_output_publish(output, manifest, records, paks->len, NULL);
}
