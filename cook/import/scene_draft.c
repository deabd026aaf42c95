#include "cook/import/scene_draft.h"

#include "cook/import/flatten.h"
#include "cook/import/import_limits.h"
#include "cook/import/matrix.h"
#include "cook/import/paths.h"

#include <math.h>
#include <string.h>

static void clear_node(void *element) {
    cellar_scene_draft_node *node = element;
    g_free(node->name);
    g_clear_pointer(&node->instances, g_array_unref);
    json_decref(node->properties);
}

cellar_scene_draft *cellar_scene_draft_new(cellar_import_job *job) {
    cellar_scene_draft *draft = g_new0(cellar_scene_draft, 1);
    draft->job = job;
    draft->meshes = g_array_new(FALSE, FALSE, sizeof(cellar_scene_mesh));
    draft->materials = g_array_new(FALSE, FALSE, sizeof(cellar_scene_material));
    draft->images = g_array_new(FALSE, FALSE, sizeof(cellar_scene_image));
    draft->nodes = g_array_new(FALSE, FALSE, sizeof(cellar_scene_draft_node));
    g_array_set_clear_func(draft->nodes, clear_node);
    draft->default_material = CELLAR_SCENE_NONE;
    draft->indices = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    draft->image_names = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
    return draft;
}

void cellar_scene_draft_free(cellar_scene_draft *draft) {
    g_hash_table_unref(draft->image_names);
    g_hash_table_unref(draft->indices);
    g_array_unref(draft->nodes);
    g_array_unref(draft->images);
    g_array_unref(draft->materials);
    g_array_unref(draft->meshes);
    g_free(draft);
}

const char *cellar_scene_draft_put_name(cellar_scene_draft *draft, const char *name) {
    g_autofree char *text = cellar_import_to_utf8(name);
    return cellar_import_store_put_text(draft->job->store, text);
}

uint32_t cellar_scene_draft_intern(cellar_scene_draft *draft, const char *key,
                                   uint32_t next_index) {
    void *known = NULL;
    if (g_hash_table_lookup_extended(draft->indices, key, NULL, &known)) {
        return GPOINTER_TO_UINT(known);
    }
    g_hash_table_insert(draft->indices, g_strdup(key), GUINT_TO_POINTER(next_index));
    return next_index;
}

static uint32_t add_image(cellar_scene_draft *draft, const char *key,
                          const cellar_scene_image *image) {
    const uint32_t index = cellar_scene_draft_intern(draft, key, draft->images->len);
    if (index == draft->images->len) {
        const cellar_scene_image stored = {
            .name = cellar_scene_draft_put_name(draft, image->name),
            .path = cellar_import_store_put_text(draft->job->store, image->path),
            .bytes = cellar_import_store_put(draft->job->store, image->bytes, image->size),
            .size = image->size,
        };
        g_array_append_val(draft->images, stored);
    }
    return index;
}

static char *comparable_name(const char *name) {
    g_autofree char *unescaped = g_uri_unescape_string(name, NULL);
    g_autofree char *lower = g_ascii_strdown(unescaped != NULL ? unescaped : name, -1);
    return g_canonicalize_filename(g_strdelimit(lower, "\\", '/'), "/");
}

/* The search may settle for a file's last name, and so make one texture of two. */
static void warn_of_shared_file(cellar_scene_draft *draft, const char *name, const char *path) {
    const char *first_name = g_hash_table_lookup(draft->image_names, path);
    if (first_name == NULL) {
        g_hash_table_insert(draft->image_names, g_strdup(path), g_strdup(name));
        return;
    }
    g_autofree char *first = comparable_name(first_name);
    g_autofree char *second = comparable_name(name);
    if (strcmp(first, second) != 0) {
        cellar_import_job_warn(
            draft->job,
            "the textures \"%s\" and \"%s\" were both found as %s; if they differ, put "
            "each in its own folder beside the model",
            first_name, name, path);
    }
}

char *cellar_scene_draft_find_image(cellar_scene_draft *draft, const char *name) {
    char *path = cellar_import_job_find_texture(draft->job, name);
    if (path != NULL) {
        warn_of_shared_file(draft, name, path);
    } else {
        cellar_import_job_warn(draft->job,
                               "the texture \"%s\" was not found; put it beside the model", name);
    }
    return path;
}

uint32_t cellar_scene_draft_add_image_file(cellar_scene_draft *draft, const char *name) {
    g_autofree char *path = cellar_scene_draft_find_image(draft, name);
    g_autofree char *key = path != NULL ? g_strdup(path) : g_strconcat("missing ", name, NULL);
    return add_image(draft, key, &(cellar_scene_image){.name = name, .path = path});
}

uint32_t cellar_scene_draft_add_image_bytes(cellar_scene_draft *draft, const char *name,
                                            const void *bytes, size_t size) {
    if (size == 0) {
        cellar_import_job_warn(draft->job, "the embedded texture \"%s\" is empty; export it again",
                               name);
    }
    char hash[CELLAR_HASH_TEXT_BYTES];
    cellar_hash_format(cellar_hash_bytes(bytes, size), hash);
    g_autofree char *key = g_strconcat("image ", hash, NULL);
    return add_image(draft, key, &(cellar_scene_image){.name = name, .bytes = bytes, .size = size});
}

cellar_scene_material cellar_scene_draft_plain_material(void) {
    cellar_scene_material material = {
        .name = "",
        .extras = "",
        .base_color = {1, 1, 1, 1},
        .roughness = 1,
        .normal_scale = 1,
        .occlusion_strength = 1,
        .alpha_cutoff = 0.5F,
    };
    for (int slot = 0; slot < CELLAR_SCENE_SLOT_COUNT; slot++) {
        material.textures[slot] =
            (cellar_scene_texture){.image = CELLAR_SCENE_NONE, .scale = {1, 1}};
    }
    return material;
}

/* A value that is not a number becomes `low`. */
static void clamp_all(float *values, size_t count, float low, float high) {
    for (size_t i = 0; i < count; i++) {
        values[i] = fminf(fmaxf(values[i], low), high);
    }
}

static void clamp_material(cellar_scene_material *material) {
    const float huge = (float)CELLAR_IMPORT_MAX_COORDINATE;
    clamp_all(material->base_color, 4, 0, 1);
    clamp_all(&material->metallic, 1, 0, 1);
    clamp_all(&material->roughness, 1, 0, 1);
    clamp_all(material->emissive, 3, 0, huge);
    clamp_all(&material->normal_scale, 1, -huge, huge);
    clamp_all(&material->occlusion_strength, 1, 0, 1);
    clamp_all(&material->alpha_cutoff, 1, 0, huge);
    for (int slot = 0; slot < CELLAR_SCENE_SLOT_COUNT; slot++) {
        cellar_scene_texture *texture = &material->textures[slot];
        clamp_all(texture->offset, 2, -huge, huge);
        clamp_all(&texture->rotation_radians, 1, -huge, huge);
        clamp_all(texture->scale, 2, -huge, huge);
    }
}

uint32_t cellar_scene_draft_add_material(cellar_scene_draft *draft,
                                         const cellar_scene_material *material) {
    cellar_scene_material stored = *material;
    clamp_material(&stored);
    for (int slot = 0; slot < CELLAR_SCENE_SLOT_COUNT; slot++) {
        if (stored.textures[slot].uv_set > 1) {
            cellar_import_job_warn(
                draft->job, "material \"%s\" uses UV set %u, so gets set 0; only 0 and 1 are kept",
                material->name, stored.textures[slot].uv_set);
            stored.textures[slot].uv_set = 0;
        }
    }
    stored.name = cellar_scene_draft_put_name(draft, material->name);
    stored.extras = cellar_import_store_put_text(draft->job->store, material->extras);
    g_array_append_val(draft->materials, stored);
    return draft->materials->len - 1;
}

uint32_t cellar_scene_draft_default_material(cellar_scene_draft *draft) {
    if (draft->default_material == CELLAR_SCENE_NONE) {
        const cellar_scene_material material = cellar_scene_draft_plain_material();
        draft->default_material = cellar_scene_draft_add_material(draft, &material);
    }
    return draft->default_material;
}

bool cellar_scene_draft_allows_depth(cellar_scene_draft *draft, uint32_t depth) {
    return depth < CELLAR_IMPORT_MAX_NODE_DEPTH ||
           cellar_import_job_fail(draft->job, CELLAR_IMPORT_ERROR_LIMIT,
                                  "its nodes are nested over %u deep; flatten the hierarchy",
                                  CELLAR_IMPORT_MAX_NODE_DEPTH);
}

bool cellar_scene_draft_reserve_nodes(cellar_scene_draft *draft, uint64_t count) {
    draft->instance_count += count;
    return draft->instance_count <= CELLAR_IMPORT_MAX_NODES ||
           cellar_import_job_fail(draft->job, CELLAR_IMPORT_ERROR_LIMIT,
                                  "it has over %u nodes and instances; split it into several files",
                                  CELLAR_IMPORT_MAX_NODES);
}

uint32_t cellar_scene_draft_add_node(cellar_scene_draft *draft, cellar_scene_draft_node node) {
    cellar_scene_draft_reserve_nodes(draft, 1);
    if (node.parent != CELLAR_SCENE_NONE) {
        const cellar_scene_draft_node *parent =
            &g_array_index(draft->nodes, cellar_scene_draft_node, node.parent);
        node.matrix = cellar_scene_matrix_multiply(&parent->matrix, &node.matrix);
    }
    g_array_append_val(draft->nodes, node);
    return draft->nodes->len - 1;
}

static const void *put_array(cellar_import_store *store, GArray *array) {
    return cellar_import_store_put(store, array->data,
                                   (size_t)array->len * g_array_get_element_size(array));
}

static const void *put_warnings(cellar_import_job *job) {
    g_autofree const char **stored = g_new(const char *, job->warnings->len);
    for (guint i = 0; i < job->warnings->len; i++) {
        stored[i] = cellar_import_store_put_text(job->store, g_ptr_array_index(job->warnings, i));
    }
    return cellar_import_store_put(job->store, stored, job->warnings->len * sizeof(*stored));
}

void cellar_scene_draft_finish(cellar_scene_draft *draft) {
    cellar_import_job *job = draft->job;
    g_autoptr(GArray) nodes = cellar_scene_draft_flatten(draft);
    if (nodes->len == 0) {
        cellar_import_job_fail(
            job, CELLAR_IMPORT_ERROR_INVALID,
            "it holds no triangles, lights or empties (points, lines and animations "
            "are not cooked); export its meshes");
    }

    cellar_scene scene = {
        .mesh_count = draft->meshes->len,
        .node_count = nodes->len,
        .material_count = draft->materials->len,
        .image_count = draft->images->len,
        .warning_count = job->warnings->len,
    };
    scene.meshes = put_array(job->store, draft->meshes);
    scene.nodes = put_array(job->store, nodes);
    scene.materials = put_array(job->store, draft->materials);
    scene.images = put_array(job->store, draft->images);
    scene.warnings = put_warnings(job);
    cellar_import_store_finish(job->store, &scene);

    if (cellar_import_store_failure(job->store) != 0) {
        cellar_import_job_fail(
            job, CELLAR_IMPORT_ERROR_SYSTEM,
            "its scene cannot be held: %s; check the memory and file size limits",
            g_strerror(cellar_import_store_failure(job->store)));
    }
}
