#include "cook/import/collision_nodes.h"

/* Unreal's prefixes and Godot's suffixes. Blender adds ".001" to a name that is taken. */
#define CONVEX_PATTERN "^U(CX|BX|SP|CP)_|-convcolonly(\\.[0-9]+)?$"
#define MESH_PATTERN "-colonly(\\.[0-9]+)?$"
/* The owner's name with and without a number, which may be its own or the hull's. */
#define OWNER_PATTERN "^U(?:CX|BX|SP|CP)_((.*?)(?:_[0-9]+)?)(\\.[0-9]+)?$"

static const cellar_scene_draft_node *node_at(const cellar_scene_draft *draft, uint32_t index) {
    return &g_array_index(draft->nodes, cellar_scene_draft_node, index);
}

void cellar_collision_nodes_mark(const cellar_scene_draft *draft, cellar_node_purpose *purposes) {
    g_autoptr(GRegex) convex = g_regex_new(CONVEX_PATTERN, 0, 0, NULL);
    g_autoptr(GRegex) mesh = g_regex_new(MESH_PATTERN, 0, 0, NULL);
    for (uint32_t i = 0; i < draft->nodes->len; i++) {
        const cellar_scene_draft_node *node = node_at(draft, i);
        purposes[i].is_convex = g_regex_match(convex, node->name, 0, NULL);
        purposes[i].is_collision =
            purposes[i].is_convex || g_regex_match(mesh, node->name, 0, NULL);
        if (!purposes[i].is_collision && node->parent != CELLAR_SCENE_NONE) {
            purposes[i].is_collision = purposes[node->parent].is_collision;
            purposes[i].is_convex = purposes[node->parent].is_convex;
        }
    }
}

/* Names are looked up among a parent's children, or with this in its place, in the whole file. */
static const uint32_t ANYWHERE = CELLAR_SCENE_NONE - 1;

static void note_name(GHashTable *drawn, uint32_t parent, const char *name, uint32_t index) {
    g_autofree char *key = g_strdup_printf("%u/%s", parent, name);
    if (!g_hash_table_contains(drawn, key)) {
        g_hash_table_insert(drawn, g_steal_pointer(&key), GUINT_TO_POINTER(index));
    }
}

static uint32_t find_named(GHashTable *drawn, uint32_t parent, const GMatchInfo *match) {
    if (!g_match_info_matches(match)) {
        return CELLAR_SCENE_NONE;
    }
    g_autofree char *numbered = g_match_info_fetch(match, 1);
    g_autofree char *bare = g_match_info_fetch(match, 2);
    g_autofree char *copy = g_match_info_fetch(match, 3);
    const char *ending = copy != NULL ? copy : "";
    const char *const tries[][3] = {
        {numbered, "", ending},  {bare, "", ending}, {numbered, "_LOD0", ending},
        {bare, "_LOD0", ending}, {numbered, "", ""}, {bare, "", ""},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(tries); i++) {
        g_autofree char *key =
            g_strdup_printf("%u/%s%s%s", parent, tries[i][0], tries[i][1], tries[i][2]);
        gpointer index = NULL;
        if (g_hash_table_lookup_extended(drawn, key, NULL, &index)) {
            return GPOINTER_TO_UINT(index);
        }
    }
    return CELLAR_SCENE_NONE;
}

/* The sibling that it names; else its parent's owner; else the node that it names anywhere. */
static uint32_t find_owner(const cellar_scene_draft_node *node, uint32_t parents_owner,
                           const GRegex *pattern, GHashTable *drawn) {
    g_autoptr(GMatchInfo) match = NULL;
    g_regex_match(pattern, node->name, 0, &match);
    const uint32_t sibling = find_named(drawn, node->parent, match);
    if (sibling != CELLAR_SCENE_NONE) {
        return sibling;
    }
    return parents_owner != CELLAR_SCENE_NONE ? parents_owner : find_named(drawn, ANYWHERE, match);
}

static bool is_drawn(const cellar_scene_draft_node *node, const cellar_node_purpose *purpose) {
    return node->mesh.index != CELLAR_SCENE_NONE && !purpose->is_collision && !purpose->is_coarser;
}

void cellar_collision_nodes_find_owners(const cellar_scene_draft *draft,
                                        cellar_node_purpose *purposes) {
    bool has_collision = false;
    for (uint32_t i = 0; i < draft->nodes->len; i++) {
        has_collision = has_collision || purposes[i].is_collision;
    }
    g_autoptr(GHashTable) drawn = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    for (uint32_t i = 0; has_collision && i < draft->nodes->len; i++) {
        const cellar_scene_draft_node *node = node_at(draft, i);
        if (is_drawn(node, &purposes[i])) {
            note_name(drawn, node->parent, node->name, i);
            note_name(drawn, ANYWHERE, node->name, i);
        }
    }

    g_autoptr(GRegex) pattern = g_regex_new(OWNER_PATTERN, 0, 0, NULL);
    for (uint32_t i = 0; i < draft->nodes->len; i++) {
        const cellar_scene_draft_node *node = node_at(draft, i);
        const uint32_t above =
            node->parent != CELLAR_SCENE_NONE ? purposes[node->parent].owner : CELLAR_SCENE_NONE;
        if (purposes[i].is_collision) {
            purposes[i].owner = find_owner(node, above, pattern, drawn);
        } else {
            purposes[i].owner = is_drawn(node, &purposes[i]) ? i : above;
        }
    }
}
