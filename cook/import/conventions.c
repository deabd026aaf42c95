#include "cook/import/conventions.h"

#include "cook/import/collision_nodes.h"

#include <string.h>

/* Blender adds ".001" to a name that is taken. */
#define LEVEL_PATTERN "^(.*)_(?i:LOD)([0-9]{1,2})(\\.[0-9]+)?$"

/* A family is siblings that share a name, apart from its level, with all that lies under them.
 */
typedef struct member {
    uint32_t family; /* The first node to name it, or CELLAR_SCENE_NONE. */
    uint32_t level;
    uint32_t node;
} member;

static const cellar_scene_draft_node *node_at(const cellar_scene_draft *draft, uint32_t index) {
    return &g_array_index(draft->nodes, cellar_scene_draft_node, index);
}

/* Leaves `found` as it is if the node's name gives no level. */
static void read_level(const GRegex *pattern, const cellar_scene_draft_node *node,
                       GHashTable *families, member *found) {
    g_autoptr(GMatchInfo) match = NULL;
    if (!g_regex_match(pattern, node->name, 0, &match)) {
        return;
    }
    g_autofree char *stem = g_match_info_fetch(match, 1);
    g_autofree char *level = g_match_info_fetch(match, 2);
    g_autofree char *copy = g_match_info_fetch(match, 3);
    g_autofree char *key = g_strdup_printf("%u/%s%s", node->parent, stem, copy ? copy : "");

    if (!g_hash_table_contains(families, key)) {
        g_hash_table_insert(families, g_strdup(key), GUINT_TO_POINTER(found->node));
    }
    found->family = GPOINTER_TO_UINT(g_hash_table_lookup(families, key));
    found->level = (uint32_t)g_ascii_strtoull(level, NULL, 10);
}

/* "Rock" is level 0 of "Rock_LOD1", unless there is a "Rock_LOD0". */
static void adopt_plain_names(const cellar_scene_draft *draft, GHashTable *families,
                              member *members) {
    const uint32_t count = draft->nodes->len;
    g_autofree bool *has_finest = g_new0(bool, count);
    for (uint32_t i = 0; i < count; i++) {
        if (members[i].family != CELLAR_SCENE_NONE && members[i].level == 0) {
            has_finest[members[i].family] = true;
        }
    }

    for (uint32_t i = 0; i < count; i++) {
        const cellar_scene_draft_node *node = node_at(draft, i);
        g_autofree char *key = g_strdup_printf("%u/%s", node->parent, node->name);
        void *family = NULL;
        if (members[i].family == CELLAR_SCENE_NONE &&
            g_hash_table_lookup_extended(families, key, NULL, &family) &&
            !has_finest[GPOINTER_TO_UINT(family)]) {
            members[i].family = GPOINTER_TO_UINT(family);
        }
    }
}

/* Parts are often named for the level of their group. One that has no other level beside it
 * belongs to the group's family. */
static void inherit_families(const cellar_scene_draft *draft, member *members) {
    const uint32_t count = draft->nodes->len;
    g_autofree bool *has_levels = g_new0(bool, count);
    for (uint32_t i = 0; i < count; i++) {
        const uint32_t family = members[i].family;
        if (family != CELLAR_SCENE_NONE && members[i].level != members[family].level) {
            has_levels[family] = true;
        }
    }

    for (uint32_t i = 0; i < count; i++) {
        const uint32_t parent = node_at(draft, i)->parent;
        if (members[i].family != CELLAR_SCENE_NONE && has_levels[members[i].family]) {
            continue;
        }
        members[i].family = CELLAR_SCENE_NONE;
        if (parent != CELLAR_SCENE_NONE) {
            members[i].family = members[parent].family;
            members[i].level = members[parent].level;
        }
    }
}

static member *find_families(const cellar_scene_draft *draft) {
    g_autoptr(GRegex) pattern = g_regex_new(LEVEL_PATTERN, 0, 0, NULL);
    g_autoptr(GHashTable) families = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    member *members = g_new(member, draft->nodes->len);
    for (uint32_t i = 0; i < draft->nodes->len; i++) {
        members[i] = (member){.family = CELLAR_SCENE_NONE, .node = i};
        read_level(pattern, node_at(draft, i), families, &members[i]);
    }
    if (g_hash_table_size(families) > 0) {
        adopt_plain_names(draft, families, members);
        inherit_families(draft, members);
    }
    return members;
}

static int compare_members(const void *first, const void *second) {
    const member *a = first;
    const member *b = second;
    if (a->family != b->family) {
        return a->family < b->family ? -1 : 1;
    }
    if (a->level != b->level) {
        return a->level < b->level ? -1 : 1;
    }
    return (a->node > b->node) - (a->node < b->node);
}

/* How many members, from the first on, have its family and level. */
static size_t count_parts(const member *members, size_t count) {
    size_t parts = 1;
    while (parts < count && members[parts].family == members[0].family &&
           members[parts].level == members[0].level) {
        parts++;
    }
    return parts;
}

static guint count_instances(const cellar_scene_draft *draft, const member *part) {
    const GArray *instances = node_at(draft, part->node)->instances;
    return instances != NULL ? instances->len : 1;
}

static bool parts_pair_up(const cellar_scene_draft *draft, const member *finer,
                          const member *coarser, size_t parts) {
    for (size_t i = 0; i < parts; i++) {
        if (count_instances(draft, &finer[i]) != count_instances(draft, &coarser[i])) {
            return false;
        }
    }
    return true;
}

/* Chains the levels of the family with which `members` starts, and returns its size. */
static size_t link_family(cellar_scene_draft *draft, const member *members, size_t count,
                          cellar_node_purpose *purposes) {
    const size_t finest_parts = count_parts(members, count);
    const member *finer = members;
    size_t next = finest_parts;
    while (next < count && members[next].family == members[0].family) {
        const member *coarser = &members[next];
        const size_t parts = count_parts(coarser, count - next);
        for (size_t i = 0; i < parts; i++) {
            purposes[coarser[i].node].is_coarser = true;
        }

        if (parts == finest_parts && parts_pair_up(draft, finer, coarser, parts)) {
            for (size_t i = 0; i < parts; i++) {
                purposes[finer[i].node].coarser = coarser[i].node;
            }
            finer = coarser;
        } else {
            cellar_import_job_warn(
                draft->job,
                "level %u of \"%s\" is left out, as its meshes do not pair up with the "
                "finest level's; join each level into one mesh",
                coarser->level, node_at(draft, coarser->family)->name);
        }
        next += parts;
    }
    return next;
}

static void link_levels(cellar_scene_draft *draft, cellar_node_purpose *purposes) {
    g_autofree member *members = find_families(draft);
    size_t count = 0;
    for (uint32_t i = 0; i < draft->nodes->len; i++) {
        const bool is_drawn =
            node_at(draft, i)->mesh.index != CELLAR_SCENE_NONE && !purposes[i].is_collision;
        if (is_drawn && members[i].family != CELLAR_SCENE_NONE) {
            members[count++] = members[i];
        }
    }
    if (count > 0) {
        qsort(members, count, sizeof(*members), compare_members);
    }
    for (size_t first = 0; first < count;) {
        first += link_family(draft, members + first, count - first, purposes);
    }
}

cellar_node_purpose *cellar_scene_draft_read_names(cellar_scene_draft *draft) {
    cellar_node_purpose *purposes = g_new(cellar_node_purpose, draft->nodes->len);
    for (uint32_t i = 0; i < draft->nodes->len; i++) {
        purposes[i] = (cellar_node_purpose){.coarser = CELLAR_SCENE_NONE};
    }
    cellar_collision_nodes_mark(draft, purposes);
    link_levels(draft, purposes);
    cellar_collision_nodes_find_owners(draft, purposes);
    return purposes;
}
