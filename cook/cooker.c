#include "cook/cooker.h"

#include "cook/explain.h"
#include "cook/farm/ledger.h"
#include "cook/farm/share.h"
#include "cook/import/import.h"
#include "cook/lod/collapse.h"
#include "cook/steps/io.h"
#include "cook/steps/memory.h"
#include "cook/world/source_path.h"

#include <errno.h>
#include <lz4.h>
#include <sys/resource.h>
#include <unistd.h>

/* A third of the usual share of a busy processor: a game that never idles must not starve it. */
enum { YIELDING_NICENESS = 5 };

struct cellar_cooker {
    cellar_cooker_desc desc;
    char *versions;
    cellar_jobs *jobs;
    cellar_store *store;
    cellar_steps *steps;
    cellar_sources *sources;
    cellar_publisher *publisher;
    cellar_stand_ins *stand_ins;
    cellar_carryover *kept;
    cellar_receipt *last; /* May be NULL. */
};

static void begin_products(cellar_cooker *cooker) {
    cooker->steps = cellar_steps_new(cooker->store);
    cooker->stand_ins = cellar_stand_ins_new(cooker->steps);
    cooker->kept = cellar_carryover_new();
    cooker->publisher = cellar_publisher_new(cooker->desc.output, cooker->versions);
}

static void forget_products(cellar_cooker *cooker) {
    cellar_publisher_free(cooker->publisher);
    cellar_carryover_free(cooker->kept);
    cellar_stand_ins_free(cooker->stand_ins);
    cellar_steps_free(cooker->steps);
}

static char *list_versions(void) {
    g_autofree char *simplifier = cellar_collapse_library_version();
    g_autofree char *importers = cellar_import_library_versions();
    return g_strdup_printf("cellar %s, %s, lz4 %s, qhull %s, %s", CELLAR_VERSION_TEXT, simplifier,
                           LZ4_versionString(), cellar_convex_library_version(), importers);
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

static cellar_jobs *new_jobs(const cellar_cooker_desc *desc) {
    return cellar_jobs_new(desc->thread_count > 0 ? desc->thread_count : g_get_num_processors());
}

cellar_cooker *cellar_cooker_new(const cellar_cooker_desc *desc) {
    cellar_mesh_pin_codecs();
    cellar_memory_keep_freed();
    cellar_cooker *cooker = g_new0(cellar_cooker, 1);
    cooker->desc = *desc;
    if (desc->cache_bytes == 0) {
        cooker->desc.cache_bytes = CELLAR_STORE_DEFAULT_MAX_BYTES;
    }
    cooker->versions = list_versions();
    cooker->jobs = new_jobs(desc);
    cooker->store = cellar_store_new(desc->cache, salt_for(cooker));
    begin_products(cooker);
    cooker->last = cellar_receipt_load(cooker->store, desc->source);
    cooker->sources = cellar_sources_new(desc->cache, desc->source, desc->inputs);
    cellar_sources_prefer_unsaved(cooker->sources, desc->unsaved);
    return cooker;
}

void cellar_cooker_free(cellar_cooker *cooker) {
    cellar_sources_free(cooker->sources);
    g_clear_pointer(&cooker->last, cellar_receipt_free);
    forget_products(cooker);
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

static void report_missing_world(const char *folder, cellar_report *report) {
    g_autofree char *manifest = g_build_filename(folder, CELLAR_MANIFEST_NAME, NULL);
    if (g_file_test(manifest, G_FILE_TEST_EXISTS)) {
        cellar_report_error(
            report, folder, 0,
            "it is cooked already; give its source, which has the " CELLAR_WORLD_FILE_NAME);
    } else {
        cellar_report_error(report, folder, 0,
                            "the folder has no " CELLAR_WORLD_FILE_NAME
                            "; give one model file, or start a world with `cellar new`");
    }
}

static cellar_source_world *read_world(const cellar_cooker *cooker, cellar_hash *hash,
                                       cellar_report *report) {
    const cellar_cooker_desc *desc = &cooker->desc;
    cellar_inputs_add_file(desc->inputs, desc->source);
    if (!cellar_source_is_world(desc->source)) {
        return cellar_source_world_of_file(desc->source, desc->up, desc->scale, desc->collision);
    }

    const bool is_folder = g_file_test(desc->source, G_FILE_TEST_IS_DIR);
    g_autofree char *path = cellar_source_find_file(desc->source);
    g_autoptr(GError) error = NULL;
    g_autoptr(GBytes) bytes =
        cellar_sources_read_at_most(cooker->sources, (cellar_source_file){path, path},
                                    CELLAR_WORLD_MAX_JSON_BYTES, hash, &error);
    if (bytes == NULL && is_folder && access(path, F_OK) != 0 && errno == ENOENT) {
        report_missing_world(desc->source, report);
        return NULL;
    }
    if (bytes == NULL) {
        cellar_report_error(report, NULL, 0, "%s", error->message);
        return NULL;
    }
    return cellar_source_world_parse(g_bytes_get_data(bytes, NULL), g_bytes_get_size(bytes), path,
                                     report);
}

/* A cell that has been marked is from an earlier cook, with all that is below it. */
static uint64_t count_built(const GPtrArray *cells) {
    uint64_t count = 0;
    for (guint i = 0; cells != NULL && i < cells->len; i++) {
        const cellar_cell *cell = cells->pdata[i];
        count += cell->mark == 0 ? (cell->built != 0) + count_built(cell->children) : 0;
    }
    return count;
}

static void count_cells(const GPtrArray *roots, cellar_cook_outcome *outcome) {
    for (guint i = 0; i < roots->len; i++) {
        const cellar_cell *root = roots->pdata[i];
        outcome->cells += 1 + (root->level > 0 ? root->descendants : 0);
        outcome->levels = MAX(outcome->levels, root->level + 1);
        outcome->triangles += root->level == 0 ? root->triangles : root->leaf_triangles;
        outcome->splats += root->level == 0 ? root->splats : root->leaf_splats;
    }
    outcome->built = count_built(roots);
}

/* A watching cook never stops here: the next save needs the world in memory. */
static bool has_nothing_to_do(const cellar_cooker *cooker, const cellar_context *context,
                              const cellar_receipt *now) {
    const cellar_receipt *last = cooker->last;
    return cooker->desc.on_early == NULL && last != NULL && !cellar_context_has_errors(context) &&
           cellar_hash_equal(last->summary.all_inputs, now->summary.all_inputs) &&
           cellar_publisher_confirm(cooker->publisher, &last->summary.publication, last->paks);
}

/* After the last generation of a cook. Takes the receipt. */
static void conclude(cellar_cooker *cooker, const cellar_context *context,
                     const cellar_graph *graph, cellar_receipt *receipt,
                     cellar_cook_outcome *outcome) {
    if (cooker->desc.explain) {
        outcome->explanations =
            cellar_explain(context, graph, cooker->last, receipt, cooker->desc.source);
    }

    cellar_receipt_finish(receipt, outcome, context->report);
    if (cellar_context_has_errors(context) || !cellar_carryover_is_current(cooker->kept, context)) {
        receipt->summary.all_inputs = (cellar_hash){0};
    }
    cellar_receipt_save(receipt, cooker->store, cooker->desc.source);
    g_clear_pointer(&cooker->last, cellar_receipt_free);
    cooker->last = receipt;

    if (!cooker->desc.runs_once) {
        g_autoptr(GPtrArray) roots = cellar_graph_list_roots(graph);
        cellar_carryover_settle(cooker->kept, cooker->steps, roots);
    }
}

static void cook_world(cellar_cooker *cooker, const cellar_context *context,
                       cellar_cook_outcome *outcome) {
    /* With a receipt, the placements may turn out not to be needed. */
    if (!cellar_carryover_refresh_assets(cooker->kept, context, cooker->last == NULL)) {
        return;
    }
    g_autoptr(cellar_receipt) receipt = cellar_receipt_begin(context, &cooker->kept->assets);
    if (has_nothing_to_do(cooker, context, receipt)) {
        outcome->is_written = true;
        outcome->explanations = cooker->desc.explain ? g_new0(char *, 1) : NULL;
        cellar_receipt_recall(cooker->last, outcome);
        return;
    }

    /* With one file, leaving out what is faulty would leave nothing. */
    const bool keep_going = cooker->desc.keep_going && !context->world->single_file;
    g_autoptr(cellar_graph) graph = cellar_graph_build(context, cooker->kept, keep_going);
    cellar_publication *publication = &receipt->summary.publication;
    outcome->is_written =
        graph != NULL && !cellar_store_has_lost(cooker->store) &&
        cellar_publish(cooker->publisher, context, graph, publication, receipt->paks);
    if (!outcome->is_written) {
        return;
    }

    g_autoptr(GPtrArray) roots = cellar_graph_list_roots(graph);
    count_cells(roots, outcome);
    outcome->placements = graph->placements;
    outcome->bytes = publication->bytes;
    if (!graph->is_provisional) {
        conclude(cooker, context, graph, g_steal_pointer(&receipt), outcome);
    }
}

static void cook_share(const cellar_cooker *cooker, const cellar_context *context,
                       cellar_cook_outcome *outcome) {
    const cellar_cooker_desc *desc = &cooker->desc;
    cellar_share_tally tally = {0};
    outcome->is_written =
        cellar_share_build(context, cooker->kept, desc->cache, desc->keep_going, &tally);
    outcome->cells = tally.cells;
    outcome->built = tally.built_cells;
    outcome->built_assets = tally.built_assets;
    if (outcome->is_written) {
        cellar_ledger_record(desc->cache, desc->source, desc->shard, tally.sure_cells);
    }
}

/* One pass over the world, which publishes one generation or none. */
static cellar_cook_outcome cook(cellar_cooker *cooker, cellar_progress *progress, bool is_hurried) {
    const cellar_cooker_desc *desc = &cooker->desc;
    g_autoptr(cellar_report) report = cellar_report_new();
    cellar_cook_outcome outcome = {0};
    cellar_stand_ins_begin(cooker->stand_ins, is_hurried);

    cellar_hash world_hash = {0};
    g_autoptr(cellar_source_world) world = read_world(cooker, &world_hash, report);
    if (world != NULL) {
        cellar_inputs_add_world(desc->inputs, world);
        const cellar_context context = {
            .world = world,
            .world_hash = world_hash,
            .cell_size_m = desc->cell_size_m > 0 ? desc->cell_size_m : world->cell_size_m,
            .uncompressed_textures = desc->uncompressed_textures,
            .worker_program = desc->program,
            .import_limit_s = desc->import_limit_s,
            .shard = desc->shard,
            .jobs = cooker->jobs,
            .steps = cooker->steps,
            .stand_ins = cooker->stand_ins,
            .sources = cooker->sources,
            .progress = progress,
            .report = report,
        };
        if (desc->shard.count > 0) {
            cook_share(cooker, &context, &outcome);
        } else {
            cook_world(cooker, &context, &outcome);
        }
    }

    outcome.errors = cellar_report_lines(report, CELLAR_SEVERITY_ERROR);
    if (outcome.warnings == NULL) {
        outcome.warnings = cellar_report_lines(report, CELLAR_SEVERITY_WARNING);
    }
    return outcome;
}

typedef struct final_pass {
    cellar_cooker *cooker;
    cellar_progress *progress;
    cellar_cook_outcome outcome;
} final_pass;

/* On Linux a priority is one thread's, passes to those that it starts, and cannot be taken back. */
static gpointer run_yielding(gpointer data) {
    final_pass *pass = data;
    cellar_cooker *cooker = pass->cooker;
    setpriority(PRIO_PROCESS, 0, getpriority(PRIO_PROCESS, 0) + YIELDING_NICENESS);
    cellar_jobs *usual = cooker->jobs;
    cooker->jobs = new_jobs(&cooker->desc);
    pass->outcome = cook(cooker, pass->progress, false);
    cellar_jobs_free(cooker->jobs);
    cooker->jobs = usual;
    return NULL;
}

/* The game is loading the early generation meanwhile, and should not wait for a core. */
static cellar_cook_outcome cook_after_early(cellar_cooker *cooker, cellar_progress *progress) {
    final_pass pass = {.cooker = cooker, .progress = progress};
    GThread *thread = g_thread_try_new("cook", run_yielding, &pass, NULL);
    if (thread == NULL) {
        return cook(cooker, progress, false);
    }
    g_thread_join(thread);
    return pass.outcome;
}

static double seconds_since(gint64 start_us) {
    return (double)(g_get_monotonic_time() - start_us) / G_USEC_PER_SEC;
}

/* Takes the line. */
static void append_line(GStrv *lines, char *line) {
    const guint count = g_strv_length(*lines);
    *lines = g_renew(char *, *lines, count + 2);
    (*lines)[count] = line;
    (*lines)[count + 1] = NULL;
}

/* Pruning would take what other shards have built. A cache that failed leaves nothing to show. */
static void leave_share_in_cache(const cellar_cooker *cooker, cellar_cook_outcome *outcome) {
    char *complaint = cellar_store_end_run(cooker->store, UINT64_MAX);
    if (complaint != NULL) {
        append_line(&outcome->errors, complaint);
        outcome->is_written = false;
    }
}

static void tidy_cache(const cellar_cooker *cooker, cellar_cook_outcome *outcome) {
    const cellar_cooker_desc *desc = &cooker->desc;
    char *complaint = cellar_store_end_run(cooker->store, desc->cache_bytes);
    if (complaint != NULL) {
        append_line(&outcome->warnings, complaint);
    }
    if (desc->cache == NULL || !outcome->is_written) {
        return;
    }
    char *loss = cellar_ledger_settle(desc->cache, desc->source, outcome->cells - outcome->built);
    if (loss != NULL) {
        append_line(&outcome->warnings, loss);
    }
}

cellar_cook_outcome cellar_cooker_run(cellar_cooker *cooker, cellar_progress *progress) {
    const cellar_cooker_desc *desc = &cooker->desc;
    const gint64 start_us = g_get_monotonic_time();
    cellar_sources_begin_cook(cooker->sources);
    cellar_cook_outcome outcome = cook(cooker, progress, desc->on_early != NULL);
    if (desc->on_early != NULL && outcome.is_written &&
        cellar_stand_ins_were_used(cooker->stand_ins)) {
        outcome.seconds = seconds_since(start_us);
        desc->on_early(desc->user, &outcome);
        cellar_cook_outcome_clear(&outcome);
        outcome = cook_after_early(cooker, progress);
    }

    if (cellar_store_has_lost(cooker->store)) {
        cellar_cook_outcome_clear(&outcome);
        forget_products(cooker);
        begin_products(cooker);
        cellar_store_distrust_cache(cooker->store);
        outcome = cook(cooker, progress, false);
    }
    cellar_sources_end_cook(cooker->sources);

    if (desc->shard.count > 0) {
        leave_share_in_cache(cooker, &outcome);
    } else {
        tidy_cache(cooker, &outcome);
    }
    outcome.seconds = seconds_since(start_us);
    return outcome;
}
