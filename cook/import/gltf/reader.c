#include "cook/import/gltf/reader.h"

#include "cook/import/extras.h"
#include "cook/import/gltf/parts.h"
#include "cook/import/paths.h"

#include <string.h>

#define GLB_MAGIC "glTF"
#define BYTE_ORDER_MARK "\xEF\xBB\xBF"

enum {
    GLB_VERSION_OFFSET = 4,
    GLB_LENGTH_OFFSET = 8,
    GLB_HEADER_BYTES = 12,
    CHUNK_HEADER_BYTES = 8,
    CHUNK_JSON = 0x4E4F534A,
    CHUNK_BINARY = 0x004E4942,
};

static const char *const SUPPORTED_EXTENSIONS[] = {
    "EXT_mesh_gpu_instancing",
    "EXT_meshopt_compression",
    "EXT_texture_webp",
    "KHR_draco_mesh_compression",
    "KHR_lights_punctual",
    "KHR_materials_emissive_strength",
    "KHR_materials_pbrSpecularGlossiness",
    "KHR_materials_unlit",
    "KHR_mesh_quantization",
    "KHR_texture_transform",
    "MSFT_texture_dds",
    NULL,
};

static bool starts_with(GBytes *content, const char *start) {
    return g_bytes_get_size(content) >= strlen(start) &&
           memcmp(g_bytes_get_data(content, NULL), start, strlen(start)) == 0;
}

static uint32_t load_word(GBytes *content, size_t offset) {
    uint32_t word = 0;
    memcpy(&word, (const uint8_t *)g_bytes_get_data(content, NULL) + offset, sizeof(word));
    return GUINT32_FROM_LE(word);
}

static json_t *parse_json(cellar_import_job *job, GBytes *content) {
    size_t size = 0;
    const char *text = g_bytes_get_data(content, &size);
    if (starts_with(content, BYTE_ORDER_MARK)) {
        text += strlen(BYTE_ORDER_MARK);
        size -= strlen(BYTE_ORDER_MARK);
    }
    /* Some exporters pad a chunk with zeros instead of spaces. */
    while (size > 0 && text[size - 1] == '\0') {
        size--;
    }

    json_error_t error;
    json_t *root = json_loadb(size > 0 ? text : "", size, 0, &error);
    if (root == NULL && json_error_code(&error) == json_error_numeric_overflow) {
        root = json_loadb(text, size, JSON_DECODE_INT_AS_REAL, &error);
    }
    if (root == NULL) {
        cellar_import_job_fail_damaged(job,
                                       "it is not glTF, or is truncated: line %d, column %d: %s",
                                       error.line, error.column, error.text);
    }
    return root;
}

static void read_chunks(cellar_gltf_source *gltf, GBytes *content, size_t end) {
    size_t offset = GLB_HEADER_BYTES;
    while (offset + CHUNK_HEADER_BYTES <= end && !cellar_import_job_failed(gltf->job)) {
        const size_t size = load_word(content, offset);
        const uint32_t type = load_word(content, offset + sizeof(uint32_t));
        offset += CHUNK_HEADER_BYTES;
        if (size > end - offset) {
            cellar_import_job_fail_damaged(gltf->job, "a chunk runs past the end of the file");
            return;
        }

        g_autoptr(GBytes) chunk = g_bytes_new_from_bytes(content, offset, size);
        if (type == CHUNK_JSON && gltf->root == NULL) {
            gltf->root = parse_json(gltf->job, chunk);
        } else if (type == CHUNK_BINARY && gltf->binary_chunk == NULL) {
            gltf->binary_chunk = g_steal_pointer(&chunk);
        }
        offset += size;
    }
    if (gltf->root == NULL) {
        cellar_import_job_fail_damaged(gltf->job, "it has no JSON chunk");
    }
}

static void read_binary(cellar_gltf_source *gltf, GBytes *content) {
    const size_t size = g_bytes_get_size(content);
    const size_t stated =
        size >= GLB_HEADER_BYTES ? load_word(content, GLB_LENGTH_OFFSET) : GLB_HEADER_BYTES;
    if (size < stated) {
        cellar_import_job_fail_damaged(gltf->job, "it is truncated: it has %zu of %zu bytes", size,
                                       stated);
        return;
    }
    read_chunks(gltf, content, stated);
}

static void check_extensions(cellar_gltf_source *gltf) {
    const json_t *required = cellar_gltf_array(cellar_gltf_root(gltf), "extensionsRequired");
    for (size_t i = 0; i < json_array_size(required); i++) {
        const char *name = json_string_value(json_array_get(required, i));
        if (name != NULL && !g_strv_contains(SUPPORTED_EXTENSIONS, name)) {
            cellar_import_job_fail(
                gltf->job, CELLAR_IMPORT_ERROR_INVALID,
                "it requires the extension %s, which Cellar does not read; export it "
                "without that",
                name);
        }
    }
}

/* False for glTF 1, which is another format altogether. */
static bool read_document(cellar_gltf_source *gltf, GBytes *content) {
    if (!starts_with(content, GLB_MAGIC)) {
        gltf->root = parse_json(gltf->job, content);
    } else if (g_bytes_get_size(content) >= GLB_HEADER_BYTES &&
               load_word(content, GLB_VERSION_OFFSET) == 1) {
        return false;
    } else {
        read_binary(gltf, content);
    }

    g_autofree char *version =
        cellar_extras_to_text(json_object_get(json_object_get(gltf->root, "asset"), "version"));
    if (version[0] == '1') {
        return false;
    }
    if (version[0] != '2') {
        cellar_import_job_fail_damaged(gltf->job,
                                       "it is not glTF 2, by its \"asset\" and \"version\"");
    }
    check_extensions(gltf);
    if (!cellar_import_job_failed(gltf->job)) {
        cellar_gltf_import_scene(gltf);
    }
    return true;
}

bool cellar_gltf_read(cellar_scene_draft *draft, GBytes *content) {
    const char *path = draft->job->path;
    if (!starts_with(content, GLB_MAGIC) && !cellar_import_path_has_extension(path, ".gltf") &&
        !cellar_import_path_has_extension(path, ".glb")) {
        return false;
    }

    g_autoptr(GHashTable) bytes =
        g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)g_bytes_unref);
    g_autoptr(GHashTable) meshes = g_hash_table_new_full(NULL, NULL, NULL, g_free);
    g_autoptr(GHashTable) indices = g_hash_table_new(NULL, NULL);
    cellar_gltf_source gltf = {
        .draft = draft,
        .job = draft->job,
        .bytes = bytes,
        .meshes = meshes,
        .indices = indices,
    };
    const bool is_ours = read_document(&gltf, content);
    json_decref(gltf.root);
    g_clear_pointer(&gltf.binary_chunk, g_bytes_unref);
    return is_ours;
}
