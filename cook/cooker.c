#include "cook/cooker.h"

#include "cook/import/import.h"
#include "cook/lod/collapse.h"
#include "cook/pack/manifest.h"
#include "cook/pack/paks.h"
#include "cook/steps/io.h"

#include <lz4.h>

struct cellar_cooker {
    cellar_cooker_desc desc;
    char *versions;
    cellar_jobs *jobs;
    cellar_store *store;
    cellar_steps *steps;
    cellar_sources *sources;
    cellar_known_paks *known_paks;
};

static char *list_versions(void) {
    g_autofree char *simplifier = cellar_collapse_library_version();
    g_autofree char *importers = cellar_import_library_versions();
    return g_strdup_printf("cellar %s, %s, lz4 %s, %s", CELLAR_VERSION_TEXT, simplifier,
                           LZ4_versionString(), importers);
}

/* The program's own bytes count too: two builds of one version may cook differently. */
static cellar_hash salt_for(const cellar_cooker *cooker) {
    cellar_hash program = {0};
    if (cooker->desc.program != NULL && cooker->desc.cache != NULL) {
        cellar_io_hash_file(cooker->desc.program, "", &program, NULL);
    }
    cellar_key key = cellar_key_begin(cooker->versions);
    cellar_key_add_hash(&key, program);
    return cellar_key_finish(&key);
}

cellar_cooker *cellar_cooker_new(const cellar_cooker_desc *desc) {
    cellar_mesh_pin_codecs();
    cellar_cooker *cooker = g_new0(cellar_cooker, 1);
    cooker->desc = *desc;
    if (desc->cache_bytes == 0) {
        cooker->desc.cache_bytes = CELLAR_STORE_DEFAULT_MAX_BYTES;
    }
    cooker->versions = list_versions();
    cooker->jobs =
        cellar_jobs_new(desc->thread_count > 0 ? desc->thread_count : g_get_num_processors());
    cooker->store = cellar_store_new(desc->cache, salt_for(cooker));
    cooker->steps = cellar_steps_new(cooker->store);
    cooker->sources = cellar_sources_new(desc->cache, desc->source, desc->inputs);
    cooker->known_paks = cellar_known_paks_new();
    return cooker;
}

void cellar_cooker_free(cellar_cooker *cooker) {
    cellar_known_paks_free(cooker->known_paks);
    cellar_sources_free(cooker->sources);
    cellar_steps_free(cooker->steps);
    cellar_store_free(cooker->store);
    cellar_jobs_free(cooker->jobs);
    g_free(cooker->versions);
    g_free(cooker);
}

void cellar_cook_outcome_clear(cellar_cook_outcome *outcome) {
    g_clear_pointer(&outcome->errors, g_strfreev);
    g_clear_pointer(&outcome->warnings, g_strfreev);
    g_clear_pointer(&outcome->explanations, g_strfreev);
}

bool cellar_source_is_world(const char *source) {
    g_autofree char *lower = g_ascii_strdown(source, -1);
    return g_file_test(source, G_FILE_TEST_IS_DIR) || g_str_has_suffix(lower, ".json");
}

static cellar_source_world *read_world(const cellar_cooker *cooker, cellar_report *report) {
    const cellar_cooker_desc *desc = &cooker->desc;
    cellar_inputs_add_file(desc->inputs, desc->source);
    if (!cellar_source_is_world(desc->source)) {
        return cellar_source_world_of_file(desc->source, desc->up, desc->scale);
    }

    g_autofree char *path = g_file_test(desc->source, G_FILE_TEST_IS_DIR)
                                ? g_build_filename(desc->source, CELLAR_WORLD_FILE_NAME, NULL)
                                : g_strdup(desc->source);
    g_autoptr(GError) error = NULL;
    g_autoptr(GBytes) bytes =
        cellar_sources_read_at_most(cooker->sources, (cellar_source_file){path, path},
                                    CELLAR_WORLD_MAX_JSON_BYTES, NULL, &error);
    if (bytes == NULL) {
        cellar_report_error(report, NULL, 0, "%s", error->message);
        return NULL;
    }
    return cellar_source_world_parse(g_bytes_get_data(bytes, NULL), g_bytes_get_size(bytes), path,
                                     report);
}

static void count_cells(const GPtrArray *cells, cellar_cook_outcome *outcome) {
    for (guint i = 0; cells != NULL && i < cells->len; i++) {
        const cellar_cell *cell = cells->pdata[i];
        outcome->cells++;
        outcome->built += cell->was_built;
        outcome->levels = MAX(outcome->levels, cell->level + 1);
        outcome->triangles += cell->level == 0 ? cell->triangles : 0;
        count_cells(cell->children, outcome);
    }
}

static bool pack(const cellar_cooker *cooker, const cellar_context *context,
                 const cellar_graph *graph, cellar_cook_outcome *outcome, GError **error) {
    context->progress->stage = "paks";
    g_auto(cellar_layout) layout = cellar_layout_make(graph);
    const uint32_t pak_count = layout.paks->len;
    g_autofree cellar_pak_record *paks = g_new(cellar_pak_record, pak_count);
    g_autoptr(cellar_output) output =
        cellar_output_open(cooker->desc.output, cooker->known_paks, error);
    if (output == NULL || !cellar_paks_write(context, &layout, output, paks)) {
        return false;
    }

    g_autoptr(GBytes) manifest =
        cellar_pack_manifest(context, graph, &layout, paks, cooker->versions, error);
    if (manifest == NULL || !cellar_output_publish(output, manifest, paks, pak_count, error)) {
        return false;
    }

    outcome->placements = graph->placements;
    outcome->bytes = g_bytes_get_size(manifest);
    for (uint32_t i = 0; i < pak_count; i++) {
        outcome->bytes += paks[i].file_bytes;
    }
    for (guint i = 0; i < graph->layers->len; i++) {
        count_cells(g_array_index(graph->layers, cellar_graph_layer, i).roots, outcome);
    }
    return true;
}

static void cook(const cellar_cooker *cooker, cellar_progress *progress, cellar_report *report,
                 cellar_cook_outcome *outcome) {
    const cellar_cooker_desc *desc = &cooker->desc;
    g_autoptr(cellar_source_world) world = read_world(cooker, report);
    if (world == NULL) {
        return;
    }
    cellar_inputs_add_world(desc->inputs, world);

    const cellar_context context = {
        .world = world,
        .cell_size_m = desc->cell_size_m > 0 ? desc->cell_size_m : world->cell_size_m,
        .uncompressed_textures = desc->uncompressed_textures,
        .worker_program = desc->program,
        .jobs = cooker->jobs,
        .steps = cooker->steps,
        .sources = cooker->sources,
        .progress = progress,
        .report = report,
    };
    /* With one file, leaving out what is faulty would leave nothing. */
    g_autoptr(cellar_graph) graph =
        cellar_graph_build(&context, desc->keep_going && !world->single_file);
    g_autoptr(GError) error = NULL;
    outcome->is_written = graph != NULL && !cellar_store_has_lost(cooker->store) &&
                          pack(cooker, &context, graph, outcome, &error);
    cellar_context_fail(&context, error);
}

static void forget_products(cellar_cooker *cooker) {
    cellar_steps_free(cooker->steps);
    cooker->steps = cellar_steps_new(cooker->store);
}

cellar_cook_outcome cellar_cooker_run(cellar_cooker *cooker, cellar_progress *progress) {
    const gint64 start_us = g_get_monotonic_time();
    g_autoptr(cellar_report) report = cellar_report_new();
    cellar_cook_outcome outcome = {0};
    cellar_sources_begin_cook(cooker->sources);
    cook(cooker, progress, report, &outcome);
    if (cellar_store_has_lost(cooker->store)) {
        forget_products(cooker);
        cellar_store_distrust_cache(cooker->store);
        cellar_report_free(report);
        report = cellar_report_new();
        cook(cooker, progress, report, &outcome);
    }
    cellar_sources_end_cook(cooker->sources);

    g_autofree char *complaint = cellar_store_end_run(cooker->store, cooker->desc.cache_bytes);
    if (complaint != NULL) {
        cellar_report_warning(report, NULL, 0, "%s", complaint);
    }
    outcome.errors = cellar_report_lines(report, CELLAR_SEVERITY_ERROR);
    outcome.warnings = cellar_report_lines(report, CELLAR_SEVERITY_WARNING);
    outcome.seconds = (double)(g_get_monotonic_time() - start_us) / G_USEC_PER_SEC;
    return outcome;
}
