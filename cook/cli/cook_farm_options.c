#include "cook/cli/cook_farm_options.h"

#include "runtime/sim/options.h"

static const double LEAST_WAIT_S = 1;
static const double LONGEST_WAIT_S = 1e9;

/* They concern the output or the report, or the script sets them. Any other is passed on. */
static const char *const OPTIONS_NOT_FOR_TASKS[] = {
    "output", "explain", "progress", "json", "cache", NULL,
};

void cellar_farm_options_clear(cellar_farm_options *options) {
    g_free(options->shard);
    g_free(options->slurm);
    g_free(options->slurm_wait);
    g_strfreev(options->slurm_options);
    g_strfreev(options->task_options);
    g_strfreev(options->sbatch_options);
}

GOptionGroup *cellar_farm_options_group(cellar_farm_options *options) {
    const GOptionEntry entries[] = {
        {"shard", 0, 0, G_OPTION_ARG_STRING, &options->shard,
         "Build the Ith of N shares into the cache, and write no output", "I/N"},
        {"slurm", 0, 0, G_OPTION_ARG_STRING, &options->slurm,
         "Build N shards as a Slurm job array, then assemble them here", "N"},
        {"slurm-options", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &options->slurm_options,
         "More options for sbatch, such as \"-p art --mem=8G\"", "TEXT"},
        {"slurm-wait", 0, 0, G_OPTION_ARG_STRING, &options->slurm_wait,
         "Build the rest here once no task has run for this long (default: 300)", "SECONDS"},
        G_OPTION_ENTRY_NULL,
    };
    GOptionGroup *group = g_option_group_new("farm", "", "", NULL, NULL);
    g_option_group_add_entries(group, entries);
    return group;
}

/* NULL if it was not given. */
static char *spell(const GOptionEntry *entry) {
    if (entry->arg == G_OPTION_ARG_NONE) {
        return *(gboolean *)entry->arg_data ? g_strconcat("--", entry->long_name, NULL) : NULL;
    }
    g_assert(entry->arg == G_OPTION_ARG_STRING || entry->arg == G_OPTION_ARG_FILENAME);
    const char *value = *(char **)entry->arg_data;
    return value != NULL ? g_strconcat("--", entry->long_name, "=", value, NULL) : NULL;
}

void cellar_farm_options_pass_on(cellar_farm_options *options, const GOptionEntry *entries) {
    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
    for (const GOptionEntry *entry = entries; entry->long_name != NULL; entry++) {
        g_autofree char *word = spell(entry);
        if (word != NULL && !g_strv_contains(OPTIONS_NOT_FOR_TASKS, entry->long_name)) {
            g_strv_builder_add(builder, word);
        }
    }
    options->task_options = g_strv_builder_end(builder);
}

static const char *find_contradiction(const cellar_farm_options *options, bool is_watching,
                                      const cellar_cooker_desc *cooker) {
    if (options->slurm == NULL && (options->slurm_options != NULL || options->slurm_wait != NULL)) {
        return "--slurm-options and --slurm-wait need --slurm";
    }
    if (options->shard == NULL && options->slurm == NULL) {
        return NULL;
    }
    if (options->shard != NULL && options->slurm != NULL) {
        return "--slurm runs every shard itself; leave out --shard";
    }
    if (cooker->cache == NULL) {
        return "shards build into the cache; leave out --no-cache";
    }
    if (options->shard != NULL && cooker->explain) {
        return "--explain is for the cook that assembles, not for a --shard";
    }
    return is_watching ? "--watch cooks on this machine alone; leave out --shard and --slurm"
                       : NULL;
}

static bool read_shard(const char *text, cellar_shard *shard, GError **error) {
    g_auto(GStrv) parts = g_strsplit(text, "/", -1);
    uint64_t number = 0;
    uint64_t count = 0;
    if (g_strv_length(parts) != 2 ||
        !cellar_parse_count(parts[1], 1, CELLAR_MAX_SHARDS, &count, NULL) ||
        !cellar_parse_count(parts[0], 1, count, &number, NULL)) {
        g_set_error(error, G_OPTION_ERROR, G_OPTION_ERROR_BAD_VALUE,
                    "--shard takes I/N, such as 2/8, with I from 1 to N and N up to %d",
                    CELLAR_MAX_SHARDS);
        return false;
    }
    *shard = (cellar_shard){(uint32_t)number - 1, (uint32_t)count};
    return true;
}

/* The user's come last, so that they win. */
static bool list_sbatch_options(cellar_farm_options *options, uint32_t threads, GError **error) {
    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
    if (threads > 0) {
        g_autofree char *cores = g_strdup_printf("--cpus-per-task=%u", threads);
        g_strv_builder_add(builder, cores);
    }
    for (char **text = options->slurm_options; text != NULL && *text != NULL; text++) {
        g_auto(GStrv) words = NULL;
        if (**text != '\0' && !g_shell_parse_argv(*text, NULL, &words, error)) {
            g_prefix_error(error, "--slurm-options: ");
            return false;
        }
        if (words != NULL) {
            g_strv_builder_addv(builder, (const char **)words);
        }
    }
    options->sbatch_options = g_strv_builder_end(builder);
    return true;
}

/* A node's default cache may be another than this machine's. */
static void name_cache(cellar_farm_options *options, const char *cache) {
    const guint count = g_strv_length(options->task_options);
    options->task_options = g_renew(char *, options->task_options, count + 2);
    options->task_options[count] = g_strconcat("--cache=", cache, NULL);
    options->task_options[count + 1] = NULL;
}

static bool read_array(cellar_farm_options *options, const cellar_cooker_desc *cooker,
                       cellar_array_desc *array, GError **error) {
    uint64_t count = 0;
    if (!cellar_parse_count(options->slurm, 1, CELLAR_MAX_SHARDS, &count, error)) {
        g_prefix_error(error, "--slurm: ");
        return false;
    }
    double patience_s = CELLAR_ARRAY_DEFAULT_PATIENCE_S;
    if (options->slurm_wait != NULL && !cellar_parse_number(options->slurm_wait, LEAST_WAIT_S,
                                                            LONGEST_WAIT_S, &patience_s, error)) {
        g_prefix_error(error, "--slurm-wait: ");
        return false;
    }
    if (!list_sbatch_options(options, cooker->thread_count, error)) {
        return false;
    }

    name_cache(options, cooker->cache);
    *array = (cellar_array_desc){
        .command = {.program = cooker->program != NULL ? cooker->program : "cellar",
                    .source = cooker->source,
                    .options = (const char *const *)options->task_options,
                    .has_thread_count = cooker->thread_count > 0,
                    .shard_count = (uint32_t)count},
        .cache = cooker->cache,
        .sbatch_options = (const char *const *)options->sbatch_options,
        .patience_s = patience_s,
        .keep_going = cooker->keep_going,
    };
    return true;
}

bool cellar_farm_options_read(cellar_farm_options *options, bool is_watching,
                              cellar_cooker_desc *cooker, cellar_array_desc *array,
                              GError **error) {
    const char *contradiction = find_contradiction(options, is_watching, cooker);
    if (contradiction != NULL) {
        g_set_error_literal(error, G_OPTION_ERROR, G_OPTION_ERROR_BAD_VALUE, contradiction);
        return false;
    }
    if (options->shard != NULL) {
        return read_shard(options->shard, &cooker->shard, error);
    }
    return options->slurm == NULL || read_array(options, cooker, array, error);
}
