#include "cook/import/flatten.h"

#include "cook/import/conventions.h"
#include "cook/import/extras.h"
#include "cook/import/import_limits.h"
#include "cook/import/matrix.h"

#include <math.h>
#include <string.h>

#define ID_KEY "cellar_id"

typedef struct flattener {
    cellar_scene_draft *draft;
    const cellar_node_purpose *purposes;
    GHashTable *ids; /* From each id to the times that it was asked for. */
    GArray *nodes;
} flattener;

static const cellar_scene_draft_node *node_at(const flattener *work, uint32_t index) {
    return &g_array_index(work->draft->nodes, cellar_scene_draft_node, index);
}

/* "door", then "door#2". The table owns the result. */
static const char *claim(GHashTable *taken, const char *wanted) {
    guint uses = GPOINTER_TO_UINT(g_hash_table_lookup(taken, wanted));
    char *unique = g_strdup(wanted);
    while (g_hash_table_contains(taken, unique)) {
        g_free(unique);
        unique = g_strdup_printf("%s#%u", wanted, ++uses);
    }
    if (uses > 0) {
        g_hash_table_insert(taken, g_strdup(wanted), GUINT_TO_POINTER(uses));
    }
    g_hash_table_insert(taken, unique, GUINT_TO_POINTER(1));
    return unique;
}

static int compare_keys(const void *first, const void *second) {
    return strcmp(((const cellar_scene_property *)first)->key,
                  ((const cellar_scene_property *)second)->key);
}

static void put_properties(cellar_import_store *store, json_t *object, cellar_scene_node *node) {
    g_autoptr(GArray) list = g_array_new(FALSE, FALSE, sizeof(cellar_scene_property));
    const char *key = NULL;
    json_t *value = NULL;
    json_object_foreach(object, key, value) {
        if (strcmp(key, ID_KEY) != 0) {
            g_array_append_vals(list, &(cellar_scene_property){.key = key}, 1);
        }
    }
    g_array_sort(list, compare_keys);

    for (guint i = 0; i < list->len; i++) {
        cellar_scene_property *property = &g_array_index(list, cellar_scene_property, i);
        g_autofree char *text = cellar_extras_to_text(json_object_get(object, property->key));
        property->key = cellar_import_store_put_text(store, property->key);
        property->value = cellar_import_store_put_text(store, text);
    }
    node->properties =
        cellar_import_store_put(store, list->data, list->len * sizeof(cellar_scene_property));
    node->property_count = list->len;
}

static bool is_in_range(const cellar_scene_matrix *matrix) {
    for (int row = 0; row < 3; row++) {
        for (int column = 0; column < 4; column++) {
            if (!(fabs(matrix->m[row][column]) <= CELLAR_IMPORT_MAX_COORDINATE)) {
                return false;
            }
        }
    }
    return true;
}

static cellar_scene_matrix place(const flattener *work, const cellar_scene_draft_node *node,
                                 uint32_t instance) {
    cellar_scene_matrix matrix = cellar_scene_matrix_translation(node->mesh.origin);
    if (node->instances != NULL) {
        matrix = cellar_scene_matrix_multiply(
            &g_array_index(node->instances, cellar_scene_matrix, instance), &matrix);
    }
    matrix = cellar_scene_matrix_multiply(&node->matrix, &matrix);
    if (!is_in_range(&matrix)) {
        cellar_import_job_fail(
            work->draft->job, CELLAR_IMPORT_ERROR_LIMIT,
            "node \"%s\": its transform holds a value that is not a number within %g "
            "of 0; reset its position and scale, or its parents'",
            node->name, CELLAR_IMPORT_MAX_COORDINATE);
    }
    return matrix;
}

static void put_lods(const flattener *work, uint32_t index, uint32_t instance,
                     cellar_scene_node *node) {
    g_autoptr(GArray) lods = g_array_new(FALSE, FALSE, sizeof(cellar_scene_lod));
    for (uint32_t i = work->purposes[index].coarser; i != CELLAR_SCENE_NONE;
         i = work->purposes[i].coarser) {
        const cellar_scene_draft_node *coarser = node_at(work, i);
        const cellar_scene_lod lod = {coarser->mesh.index, place(work, coarser, instance)};
        g_array_append_val(lods, lod);
    }
    node->lods = cellar_import_store_put(work->draft->job->store, lods->data,
                                         lods->len * sizeof(cellar_scene_lod));
    node->lod_count = lods->len;
}

/* False for a node that only groups others, or is folded into one. */
static bool find_role(const flattener *work, uint32_t index, cellar_scene_role *role) {
    const cellar_scene_draft_node *node = node_at(work, index);
    const cellar_node_purpose *purpose = &work->purposes[index];
    if (node->mesh.index != CELLAR_SCENE_NONE) {
        *role = purpose->is_collision ? CELLAR_SCENE_ROLE_COLLISION : CELLAR_SCENE_ROLE_MESH;
        return !purpose->is_coarser;
    }
    *role = node->is_light ? CELLAR_SCENE_ROLE_LIGHT : CELLAR_SCENE_ROLE_EMPTY;
    return node->is_light || node->is_marker;
}

static char *wanted_id(const cellar_scene_draft_node *node, const char *path) {
    const json_t *given = json_object_get(node->properties, ID_KEY);
    g_autofree char *text = cellar_extras_to_text(json_is_null(given) ? NULL : given);
    return g_strdup(text[0] != '\0' ? text : path);
}

static const char *put_id(const flattener *work, const char *wanted) {
    const char *id = claim(work->ids, wanted);
    if (strcmp(id, wanted) != 0) {
        cellar_import_job_warn(
            work->draft->job,
            "several nodes have the id \"%s\", so the later ones are numbered; give "
            "each its own " ID_KEY,
            wanted);
    }
    return cellar_import_store_put_text(work->draft->job->store, id);
}

static void emit(const flattener *work, uint32_t index, const char *path) {
    const cellar_scene_draft_node *source = node_at(work, index);
    const cellar_node_purpose *purpose = &work->purposes[index];
    cellar_scene_node shared = {
        .mesh = source->mesh.index,
        .owner = purpose->is_collision ? purpose->owner : CELLAR_SCENE_NONE,
        .is_convex = purpose->is_convex,
    };
    if (!find_role(work, index, &shared.role)) {
        return;
    }

    g_autofree char *id = wanted_id(source, path);
    const uint32_t count = source->instances != NULL ? source->instances->len : 1;
    for (uint32_t instance = 0; instance < count; instance++) {
        g_autofree char *own_id =
            count > 1 ? g_strdup_printf("%s[%u]", id, instance) : g_strdup(id);
        cellar_scene_node node = shared;
        node.id = put_id(work, own_id);
        node.matrix = place(work, source, instance);
        put_lods(work, index, instance, &node);
        put_properties(work->draft->job->store, source->properties, &node);
        g_array_append_val(work->nodes, node);
    }
}

/* Owners are the draft's nodes until all have been emitted, as one may come after what it owns. */
static void renumber_owners(GArray *nodes, const uint32_t *emitted_at) {
    for (guint i = 0; i < nodes->len; i++) {
        uint32_t *owner = &g_array_index(nodes, cellar_scene_node, i).owner;
        *owner = *owner != CELLAR_SCENE_NONE ? emitted_at[*owner] : CELLAR_SCENE_NONE;
    }
}

GArray *cellar_scene_draft_flatten(cellar_scene_draft *draft) {
    g_autofree cellar_node_purpose *purposes = cellar_scene_draft_read_names(draft);
    g_autoptr(GHashTable) ids = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    const flattener work = {
        .draft = draft,
        .purposes = purposes,
        .ids = ids,
        .nodes = g_array_new(FALSE, FALSE, sizeof(cellar_scene_node)),
    };

    g_autoptr(GHashTable) taken = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_autofree uint32_t *emitted_at = g_new0(uint32_t, draft->nodes->len);
    g_autofree const char **paths = g_new(const char *, draft->nodes->len);
    for (uint32_t i = 0; i < draft->nodes->len && !cellar_import_job_failed(draft->job); i++) {
        const cellar_scene_draft_node *node = node_at(&work, i);
        const char *name = node->name[0] != '\0' ? node->name : "node";
        g_autofree char *path = node->parent == CELLAR_SCENE_NONE
                                    ? g_strdup(name)
                                    : g_strconcat(paths[node->parent], "/", name, NULL);
        paths[i] = claim(taken, path);
        const uint32_t first = work.nodes->len;
        emit(&work, i, paths[i]);
        emitted_at[i] = work.nodes->len > first ? first : CELLAR_SCENE_NONE;
    }
    renumber_owners(work.nodes, emitted_at);
    return work.nodes;
}
