#include "cook/inspect/deps.h"
#include "cook/cli/cli.h"
#include "cook/cli/commands.h"
#include "cook/inspect/cooked.h"
#include "cook/inspect/labels.h"
#include "runtime/sim/options.h"

enum { INDENT = 2 };

static void print_node(const cellar_node *node, int depth) {
    g_autofree char *name = cellar_label_printable(node->name);
    g_autofree char *weight = cellar_node_weight_text(node);
    g_autofree char *cells = cellar_label_count(node->cells, "cell");
    g_autofree char *size = cellar_format_size(node->bytes);

    printf("%*s%s %s", depth * INDENT, "", cellar_node_kind_name(node), name);
    if (node->kind == CELLAR_NODE_MESH) {
        printf(" (%s, %s, in %s)", weight, size, cells);
    } else if (node->kind == CELLAR_NODE_CELL && node->cells > 1) {
        printf(" (%s)", cells);
    } else if (node->kind != CELLAR_NODE_CELL && node->bytes > 0) {
        printf(" (%s)", size);
    }
    printf("\n");
}

/* The meshes, and then the materials of them all, since levels share theirs. */
static void print_meshes(const GPtrArray *nodes) {
    g_autoptr(GPtrArray) materials = g_ptr_array_new();
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    for (guint i = 0; i < nodes->len; i++) {
        const cellar_node *mesh = nodes->pdata[i];
        if (mesh->kind != CELLAR_NODE_MESH) {
            continue;
        }
        print_node(mesh, 1);
        for (guint k = 0; k < mesh->needs->len; k++) {
            cellar_node *need = mesh->needs->pdata[k];
            if (need->kind == CELLAR_NODE_MATERIAL && g_hash_table_add(seen, need)) {
                g_ptr_array_add(materials, need);
            }
        }
    }

    for (guint i = 0; i < materials->len; i++) {
        const cellar_node *material = materials->pdata[i];
        print_node(material, 1);
        for (guint k = 0; k < material->needs->len; k++) {
            print_node(material->needs->pdata[k], 2);
        }
    }
}

static void print_asset(const cellar_node *asset) {
    print_node(asset, 0);
    for (guint i = 0; i < asset->needs->len; i++) {
        printf("%*sneeds ", INDENT, "");
        print_node(asset->needs->pdata[i], 0);
    }
    for (guint i = 0; i < asset->users->len; i++) {
        const cellar_node *user = asset->users->pdata[i];
        if (user->kind == CELLAR_NODE_COLLISION) {
            print_node(user, 1);
        }
    }
    print_meshes(asset->users);
}

static bool is_of_an_asset(const cellar_node *mesh) {
    for (guint i = 0; i < mesh->needs->len; i++) {
        if (((const cellar_node *)mesh->needs->pdata[i])->kind == CELLAR_NODE_ASSET) {
            return true;
        }
    }
    return false;
}

static int compare_names(const void *left, const void *right) {
    return strcmp((*(cellar_node *const *)left)->name, (*(cellar_node *const *)right)->name);
}

static void print_by_asset(const GPtrArray *graph) {
    g_autoptr(GPtrArray) assets = g_ptr_array_new();
    g_autoptr(GPtrArray) other_meshes = g_ptr_array_new();
    for (guint i = 0; i < graph->len; i++) {
        cellar_node *node = graph->pdata[i];
        if (node->kind == CELLAR_NODE_ASSET) {
            g_ptr_array_add(assets, node);
        } else if (node->kind == CELLAR_NODE_MESH && !is_of_an_asset(node)) {
            g_ptr_array_add(other_meshes, node);
        }
    }

    g_ptr_array_sort(assets, compare_names);
    for (guint i = 0; i < assets->len; i++) {
        print_asset(assets->pdata[i]);
    }
    if (other_meshes->len > 0) {
        printf("terrain and proxies\n");
        print_meshes(other_meshes);
    }
}

static void print_users(const GPtrArray *nodes) {
    for (guint i = 0; i < nodes->len; i++) {
        const cellar_node *node = nodes->pdata[i];
        if (node->kind == CELLAR_NODE_CELL) {
            continue;
        }
        print_node(node, 0);
        if (node->users->len == 0) {
            printf("%*sneeded by nothing\n", INDENT, "");
        }
        for (guint k = 0; k < node->users->len; k++) {
            printf("%*sneeded by ", INDENT, "");
            print_node(node->users->pdata[k], 0);
        }
    }
}

typedef struct request {
    char *why;
    gboolean each_cell;
    gboolean dot;
    gboolean json;
} request;

static bool show(const request *asked, const char *folder, GError **error) {
    g_autoptr(cellar_cooked) cooked = cellar_cooked_open_whole(folder, error);
    if (cooked == NULL) {
        return false;
    }
    const bool by_cell = asked->each_cell || asked->json;
    g_autoptr(GPtrArray) graph =
        cellar_deps_new(&cooked->manifest, by_cell ? CELLAR_DEPS_BY_CELL : CELLAR_DEPS_BY_LEVEL);

    g_autoptr(GPtrArray) users = NULL;
    if (asked->why != NULL) {
        const cellar_node *node = cellar_deps_find(graph, asked->why, error);
        if (node == NULL) {
            g_prefix_error(error, "%s: ", folder);
            return false;
        }
        users = cellar_deps_users(graph, node);
    }

    const GPtrArray *shown = users != NULL ? users : graph;
    if (asked->json) {
        cellar_cli_print_json(cellar_deps_to_json(shown));
    } else if (asked->dot) {
        g_autofree char *dot = cellar_deps_to_dot(shown);
        fputs(dot, stdout);
    } else if (users != NULL) {
        print_users(users);
    } else {
        print_by_asset(graph);
    }
    return true;
}

int cellar_command_deps(int argc, char **argv) {
    request asked = {0};
    const GOptionEntry options[] = {
        {"why", 0, 0, G_OPTION_ARG_FILENAME, &asked.why,
         "Show only what needs this asset, material or texture", "ASSET"},
        {"cells", 0, 0, G_OPTION_ARG_NONE, &asked.each_cell,
         "Show each cell, where otherwise a level's are counted together", NULL},
        {"dot", 0, 0, G_OPTION_ARG_NONE, &asked.dot, "Print the graph for Graphviz", NULL},
        {"json", 0, 0, G_OPTION_ARG_NONE, &asked.json, "Print the graph as JSON, with each cell",
         NULL},
        G_OPTION_ENTRY_NULL,
    };
    const cellar_cli_usage usage = {
        .command = "deps",
        .arguments = "COOKED",
        .summary = "Show what needs what: cells, mesh levels, materials, textures and assets.",
        .example = "cellar deps valley.cooked --why pine",
        .min_arguments = 1,
        .max_arguments = 1,
        .options = options,
    };
    const bool is_parsed = cellar_cli_parse(&usage, &argc, &argv);
    G_GNUC_UNUSED g_autofree char *owned_why = asked.why;
    if (!is_parsed) {
        return CELLAR_EXIT_USAGE;
    }
    if (asked.dot && asked.json) {
        return cellar_cli_usage_error("deps", "give --dot or --json, not both");
    }

    g_autoptr(GError) error = NULL;
    return show(&asked, argv[1], &error) ? CELLAR_EXIT_DONE : cellar_cli_fail(error, asked.json);
}
