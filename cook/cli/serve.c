/* `cellar serve` */
#include "cook/cli/cli.h"
#include "cook/cli/commands.h"
#include "cook/cli/cook_watch.h"
#include "cook/inspect/cooked.h"
#include "cook/serve/server.h"
#include "cook/world/cooked_folders.h"
#include "cook/world/report.h"
#include "runtime/sim/token_file.h"

#include <stdio.h>

typedef struct serve_options {
    char *address;
    char *token_file;
    char *output;
    char *cache;
    gboolean json;
} serve_options;

static void clear_options(serve_options *options) {
    g_free(options->address);
    g_free(options->token_file);
    g_free(options->output);
    g_free(options->cache);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(serve_options, clear_options)

typedef struct service {
    cellar_server *server;
    bool json;
} service;

static bool parse_options(serve_options *options, int *argc, char ***argv) {
    const GOptionEntry entries[] = {
        {"listen", 0, 0, G_OPTION_ARG_STRING, &options->address,
         "Where to listen (default: 127.0.0.1:7845); port 0 picks one", "HOST:PORT"},
        {"token-file", 0, 0, G_OPTION_ARG_FILENAME, &options->token_file,
         "The secret that clients must know; required off loopback", "FILE"},
        {"output", 'o', 0, G_OPTION_ARG_FILENAME, &options->output,
         "The folder to cook a source into (default: one in the cache)", "COOKED"},
        {"cache", 0, 0, G_OPTION_ARG_FILENAME, &options->cache,
         "Where finished steps are kept (default: $XDG_CACHE_HOME/cellar)", "DIR"},
        {"json", 0, 0, G_OPTION_ARG_NONE, &options->json,
         "Report as JSON: the URL, then a line for each cook", NULL},
        G_OPTION_ENTRY_NULL,
    };
    const cellar_cli_usage usage = {
        .command = "serve",
        .arguments = "SOURCE_OR_COOKED",
        .summary = "Stream a world to games over TCP, unencrypted. A source is cooked after every "
                   "save;\na cooked folder is followed as something else cooks into it.",
        .example = "cellar serve valley --listen 127.0.0.1:7845",
        .min_arguments = 1,
        .max_arguments = 1,
        .options = entries,
    };
    return cellar_cli_parse(&usage, argc, argv);
}

static bool holds(const char *folder, const char *name) {
    g_autofree char *path = g_build_filename(folder, name, NULL);
    return g_file_test(path, G_FILE_TEST_EXISTS);
}

static bool is_source(const char *path) {
    return g_file_test(path, G_FILE_TEST_IS_REGULAR) || holds(path, CELLAR_WORLD_FILE_NAME);
}

static bool check_cooked(const char *folder, GError **error) {
    if (!holds(folder, CELLAR_MANIFEST_NAME)) {
        g_set_error(error, CELLAR_COOK_ERROR, CELLAR_COOK_ERROR_BAD_INPUT,
                    "%s: no world is there; give a model, or a folder with a %s or a %s", folder,
                    CELLAR_WORLD_FILE_NAME, CELLAR_MANIFEST_NAME);
        return false;
    }
    g_autoptr(cellar_cooked) cooked = cellar_cooked_open(folder, error);
    return cooked != NULL;
}

/* The same folder for the same source, so that a restarted server has a world to offer at once.
 * It is held until the process ends. */
static bool choose_folders(serve_options *options, const char *source, GError **error) {
    if (options->cache == NULL) {
        options->cache = g_build_filename(g_get_user_cache_dir(), "cellar", NULL);
    }
    if (options->output != NULL) {
        return true;
    }

    g_autofree char *served = g_build_filename(options->cache, "served", NULL);
    g_autofree char *path = g_canonicalize_filename(source, NULL);
    int claim_fd = -1;
    options->output = cellar_claim_cooked_folder(served, path, &claim_fd, error);
    cellar_prune_cooked_folders(served);
    return options->output != NULL;
}

static cellar_server *start_server(const serve_options *options, const char *folder,
                                   GError **error) {
    g_autofree char *token = NULL;
    if (options->token_file != NULL) {
        token = cellar_token_file_read(options->token_file, error);
        if (token == NULL) {
            return NULL;
        }
    }
    const cellar_server_desc desc = {.folder = folder,
                                     .address = options->address,
                                     .token = token,
                                     .warn = cellar_cli_print_warning};
    return cellar_server_new(&desc, error);
}

static void print_url(const service *self) {
    const char *url = cellar_server_url(self->server);
    if (self->json) {
        cellar_cli_print_json(json_pack("{s:s}", "url", url));
    } else {
        printf("Serving at %s\n", url);
        fflush(stdout);
    }
}

/* Whoever waits for the URL finds the world as it is saved, and does not time out on a long cook.
 */
static void on_first_cook(void *user) {
    const service *self = user;
    cellar_server_refresh(self->server);
    print_url(self);
}

static int cook_and_serve(const serve_options *options, const char *source, service *self) {
    g_autofree char *program = cellar_cli_own_path();
    const cellar_cooker_desc desc = {
        .source = source, .output = options->output, .cache = options->cache, .program = program};
    const cellar_cook_style style = {.output = "the served world", .json = options->json};
    return cellar_cli_watch_and_cook(&desc, &style, on_first_cook, self);
}

int cellar_command_serve(int argc, char **argv) {
    g_auto(serve_options) options = {0};
    if (!parse_options(&options, &argc, &argv)) {
        return CELLAR_EXIT_USAGE;
    }
    const char *world = argv[1];
    const bool cooks = is_source(world);
    g_autoptr(GError) error = NULL;
    const bool is_ready =
        cooks ? choose_folders(&options, world, &error) : check_cooked(world, &error);
    if (!is_ready) {
        return cellar_cli_fail(error, options.json);
    }
    if (!cooks && (options.output != NULL || options.cache != NULL)) {
        return cellar_cli_usage_error("serve", "-o and --cache are for a source; %s is cooked",
                                      world);
    }

    g_autoptr(cellar_server) server =
        start_server(&options, cooks ? options.output : world, &error);
    if (server == NULL) {
        return cellar_cli_fail(error, options.json);
    }
    service self = {.server = server, .json = options.json};
    if (cooks) {
        return cook_and_serve(&options, world, &self);
    }
    print_url(&self);
    cellar_cli_run_until_told_to_end();
    return CELLAR_EXIT_DONE;
}
