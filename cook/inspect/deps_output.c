/* The dependency graph as JSON, and in Graphviz's DOT language. */
#include "cook/inspect/deps.h"
#include "cook/inspect/labels.h"

static GHashTable *set_of(const GPtrArray *nodes) {
    GHashTable *set = g_hash_table_new(NULL, NULL);
    for (guint i = 0; i < nodes->len; i++) {
        g_hash_table_add(set, nodes->pdata[i]);
    }
    return set;
}

static json_t *node_to_json(const cellar_node *node, GHashTable *shown) {
    json_t *needs = json_array();
    for (guint i = 0; i < node->needs->len; i++) {
        const cellar_node *need = node->needs->pdata[i];
        if (g_hash_table_contains(shown, need)) {
            json_array_append_new(needs, json_integer(need->id));
        }
    }
    return json_pack("{s:I, s:s, s:o, s:I, s:I, s:I, s:o}", "id", (json_int_t)node->id, "kind",
                     cellar_node_kind_name(node), "name", cellar_label_json(node->name),
                     "triangles", (json_int_t)node->triangles, "splats", (json_int_t)node->splats,
                     "bytes", (json_int_t)node->bytes, "needs", needs);
}

json_t *cellar_deps_to_json(const GPtrArray *nodes) {
    g_autoptr(GHashTable) shown = set_of(nodes);
    json_t *list = json_array();
    for (guint i = 0; i < nodes->len; i++) {
        json_array_append_new(list, node_to_json(nodes->pdata[i], shown));
    }
    return json_pack("{s:o}", "nodes", list);
}

/* In a label, Graphviz acts on backslashes and on HTML's entities. */
static char *escape_label(const char *text) {
    g_autofree char *printable = cellar_label_printable(text);
    GString *label = g_string_new(printable);
    g_string_replace(label, "\\", "\\\\", 0);
    g_string_replace(label, "\"", "\\\"", 0);
    g_string_replace(label, "&", "&amp;", 0);
    return g_string_free(label, FALSE);
}

static void append_node(GString *dot, const cellar_node *node) {
    static const char *const COLORS[] = {
        [CELLAR_NODE_ASSET] = "#f9e2af",   [CELLAR_NODE_MATERIAL] = "#f5c2e7",
        [CELLAR_NODE_TEXTURE] = "#cba6f7", [CELLAR_NODE_MESH] = "#a6e3a1",
        [CELLAR_NODE_CELL] = "#b4d5fe",    [CELLAR_NODE_COLLISION] = "#fab387",
    };
    g_autofree char *name = escape_label(node->name);
    g_autofree char *detail = NULL;
    if (node->kind == CELLAR_NODE_CELL) {
        detail = cellar_label_count(node->cells, "cell");
    } else if (node->kind == CELLAR_NODE_MESH) {
        detail = cellar_node_weight_text(node);
    } else {
        detail = g_strdup(cellar_node_kind_name(node));
    }
    g_string_append_printf(dot, "  n%u [label=\"%s\\n%s\", fillcolor=\"%s\"];\n", node->id, name,
                           detail, COLORS[node->kind]);
}

char *cellar_deps_to_dot(const GPtrArray *nodes) {
    g_autoptr(GHashTable) shown = set_of(nodes);
    GString *dot = g_string_new("digraph dependencies {\n"
                                "  rankdir=LR;\n"
                                "  node [shape=box, style=filled, fontname=sans];\n");
    for (guint i = 0; i < nodes->len; i++) {
        const cellar_node *node = nodes->pdata[i];
        append_node(dot, node);
        for (guint k = 0; k < node->needs->len; k++) {
            const cellar_node *need = node->needs->pdata[k];
            if (g_hash_table_contains(shown, need)) {
                g_string_append_printf(dot, "  n%u -> n%u;\n", node->id, need->id);
            }
        }
    }
    g_string_append(dot, "}\n");
    return g_string_free(dot, FALSE);
}
