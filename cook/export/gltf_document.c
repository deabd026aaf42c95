#include "cook/export/gltf_document.h"

#include <errno.h>
#include <fcntl.h>
#include <glib/gstdio.h>
#include <unistd.h>

enum {
    GLB_VERSION = 2,
    GLB_ALIGNMENT = 4,
    GLB_MAGIC = 0x46546C67,
    GLB_JSON_CHUNK = 0x4E4F534A,
    GLB_BINARY_CHUNK = 0x004E4942,
    GLB_HEADER_BYTES = 12,
    GLB_CHUNK_HEADER_BYTES = 8,
    /* More than the headers and all the JSON around the lists. */
    FRAME_BYTES = 512,
    /* Enough to give every float back exactly. */
    FLOAT_DIGITS = 9,
    /* A node's place keeps micrometres a thousand kilometres from the origin. */
    NODE_DIGITS = 14,
};

static const uint8_t ZEROS[GLB_ALIGNMENT] = {0};

static const struct {
    const char *opening;
    const char *closing;
} LIST_FRAMES[CELLAR_GLTF_LIST_COUNT] = {
    [CELLAR_GLTF_LIST_ROOTS] = {",\"scene\":0,\"scenes\":[{\"nodes\":[", "]}]"},
    [CELLAR_GLTF_LIST_NODES] = {",\"nodes\":[", "]"},
    [CELLAR_GLTF_LIST_MESHES] = {",\"meshes\":[", "]"},
    [CELLAR_GLTF_LIST_MATERIALS] = {",\"materials\":[", "]"},
    [CELLAR_GLTF_LIST_TEXTURES] = {",\"textures\":[", "]"},
    [CELLAR_GLTF_LIST_SAMPLERS] = {",\"samplers\":[", "]"},
    [CELLAR_GLTF_LIST_IMAGES] = {",\"images\":[", "]"},
    [CELLAR_GLTF_LIST_ACCESSORS] = {",\"accessors\":[", "]"},
    [CELLAR_GLTF_LIST_VIEWS] = {",\"bufferViews\":[", "]"},
    [CELLAR_GLTF_LIST_EXTENSIONS] = {",\"extensionsUsed\":[", "]"},
    [CELLAR_GLTF_LIST_REQUIRED_EXTENSIONS] = {",\"extensionsRequired\":[", "]"},
    [CELLAR_GLTF_LIST_LINKED_BUFFERS] = {",", ""},
};

cellar_gltf *cellar_gltf_new(uint32_t max_bytes) {
    cellar_gltf *gltf = g_new0(cellar_gltf, 1);
    gltf->max_bytes = max_bytes;
    for (int list = 0; list < CELLAR_GLTF_LIST_COUNT; list++) {
        gltf->lists[list] = g_string_new(NULL);
    }
    gltf->shared_items = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    gltf->views = g_ptr_array_new_with_free_func((GDestroyNotify)g_bytes_unref);
    gltf->primitives = json_array();
    return gltf;
}

void cellar_gltf_free(cellar_gltf *gltf) {
    for (int list = 0; list < CELLAR_GLTF_LIST_COUNT; list++) {
        g_string_free(gltf->lists[list], TRUE);
    }
    g_hash_table_unref(gltf->shared_items);
    g_ptr_array_unref(gltf->views);
    json_decref(gltf->primitives);
    g_free(gltf);
}

static int append_text(const char *text, size_t size, void *string) {
    g_string_append_len(string, text, (gssize)size);
    return 0;
}

static void dump_item(const json_t *item, cellar_gltf_list list, GString *out) {
    const int digits = list == CELLAR_GLTF_LIST_NODES ? NODE_DIGITS : FLOAT_DIGITS;
    json_dump_callback(item, append_text, out,
                       JSON_COMPACT | JSON_ENCODE_ANY | JSON_REAL_PRECISION(digits));
}

uint32_t cellar_gltf_append(cellar_gltf *gltf, cellar_gltf_list list, json_t *item) {
    g_assert(item != NULL);
    if (gltf->counts[list] > 0) {
        g_string_append_c(gltf->lists[list], ',');
    }
    dump_item(item, list, gltf->lists[list]);
    json_decref(item);
    return gltf->counts[list]++;
}

uint32_t cellar_gltf_share(cellar_gltf *gltf, cellar_gltf_list list, json_t *item) {
    g_autoptr(GString) key = g_string_new(LIST_FRAMES[list].opening);
    dump_item(item, list, key);

    void *known = NULL;
    if (g_hash_table_lookup_extended(gltf->shared_items, key->str, NULL, &known)) {
        json_decref(item);
        return GPOINTER_TO_UINT(known);
    }
    const uint32_t index = cellar_gltf_append(gltf, list, item);
    g_hash_table_insert(gltf->shared_items, g_strdup(key->str), GUINT_TO_POINTER(index));
    return index;
}

size_t cellar_gltf_padding(uint64_t size) {
    return (GLB_ALIGNMENT - size % GLB_ALIGNMENT) % GLB_ALIGNMENT;
}

static uint32_t append_view(cellar_gltf *gltf, uint32_t buffer, uint64_t offset, size_t size,
                            cellar_gltf_target target) {
    json_t *view = json_pack("{s:I, s:I, s:I}", "buffer", (json_int_t)buffer, "byteOffset",
                             (json_int_t)offset, "byteLength", (json_int_t)size);
    if (target != CELLAR_GLTF_TARGET_NONE) {
        json_object_set_new(view, "target", json_integer(target));
    }
    return cellar_gltf_append(gltf, CELLAR_GLTF_LIST_VIEWS, view);
}

uint32_t cellar_gltf_add_view(cellar_gltf *gltf, GBytes *bytes, cellar_gltf_target target) {
    const size_t size = g_bytes_get_size(bytes);
    const uint64_t offset = gltf->binary_bytes;
    g_ptr_array_add(gltf->views, bytes);
    gltf->binary_bytes += size + cellar_gltf_padding(size);
    return append_view(gltf, 0, offset, size, target);
}

uint32_t cellar_gltf_link_view(cellar_gltf *gltf, const char *uri, size_t buffer_bytes,
                               size_t offset, size_t size, cellar_gltf_target target) {
    /* Buffer 0 must then exist, and glTF has no empty ones. */
    if (gltf->binary_bytes == 0) {
        g_ptr_array_add(gltf->views, g_bytes_new_static(ZEROS, sizeof(ZEROS)));
        gltf->binary_bytes = sizeof(ZEROS);
    }
    json_t *buffer = json_pack("{s:s, s:I}", "uri", uri, "byteLength", (json_int_t)buffer_bytes);
    const uint32_t linked = cellar_gltf_share(gltf, CELLAR_GLTF_LIST_LINKED_BUFFERS, buffer);
    return append_view(gltf, 1 + linked, offset, size, target);
}

void cellar_gltf_extend(cellar_gltf *gltf, json_t *item, const char *extension, json_t *fields) {
    cellar_gltf_share(gltf, CELLAR_GLTF_LIST_EXTENSIONS, json_string(extension));
    if (json_object_get(item, "extensions") == NULL) {
        json_object_set_new(item, "extensions", json_object());
    }
    json_object_set_new(json_object_get(item, "extensions"), extension, fields);
}

void cellar_gltf_set_name(json_t *item, const char *name) {
    if (name != NULL && name[0] != '\0') {
        g_autofree char *valid = g_utf8_make_valid(name, -1);
        json_object_set_new(item, "name", json_string(valid));
    }
}

bool cellar_gltf_is_too_big(const cellar_gltf *gltf) {
    uint64_t size = FRAME_BYTES + gltf->binary_bytes;
    for (int list = 0; list < CELLAR_GLTF_LIST_COUNT; list++) {
        size += gltf->lists[list]->len;
    }
    return size > gltf->max_bytes;
}

static void add_text(GPtrArray *pieces, const char *text) {
    g_ptr_array_add(pieces, g_bytes_new_static(text, strlen(text)));
}

/* glTF allows no empty list. */
static void add_list(GPtrArray *pieces, const cellar_gltf *gltf, cellar_gltf_list list) {
    if (gltf->counts[list] > 0) {
        add_text(pieces, LIST_FRAMES[list].opening);
        add_text(pieces, gltf->lists[list]->str);
        add_text(pieces, LIST_FRAMES[list].closing);
    }
}

static void add_json(GPtrArray *pieces, const cellar_gltf *gltf) {
    add_text(pieces, "{\"asset\":{\"version\":\"2.0\",\"generator\":\"Cellar\"}");
    if (gltf->counts[CELLAR_GLTF_LIST_ROOTS] == 0) {
        add_text(pieces, ",\"scene\":0,\"scenes\":[{}]");
    }
    for (cellar_gltf_list list = 0; list < CELLAR_GLTF_LIST_LINKED_BUFFERS; list++) {
        add_list(pieces, gltf, list);
    }
    if (gltf->binary_bytes > 0) {
        char *buffers = g_strdup_printf(",\"buffers\":[{\"byteLength\":%" G_GUINT64_FORMAT "}",
                                        gltf->binary_bytes);
        g_ptr_array_add(pieces, g_bytes_new_take(buffers, strlen(buffers)));
        add_list(pieces, gltf, CELLAR_GLTF_LIST_LINKED_BUFFERS);
        add_text(pieces, "]");
    }
    add_text(pieces, "}");
}

static size_t total_bytes(const GPtrArray *pieces) {
    size_t total = 0;
    for (guint i = 0; i < pieces->len; i++) {
        total += g_bytes_get_size(pieces->pdata[i]);
    }
    return total;
}

static void add_binary_chunk(GPtrArray *pieces, const cellar_gltf *gltf) {
    const uint32_t opening[] = {(uint32_t)gltf->binary_bytes, GLB_BINARY_CHUNK};
    g_ptr_array_add(pieces, g_bytes_new(opening, sizeof(opening)));
    for (guint i = 0; i < gltf->views->len; i++) {
        GBytes *view = gltf->views->pdata[i];
        g_ptr_array_add(pieces, g_bytes_ref(view));
        g_ptr_array_add(pieces,
                        g_bytes_new_static(ZEROS, cellar_gltf_padding(g_bytes_get_size(view))));
    }
}

/* The file in order, as GBytes that borrow the lists. */
static GPtrArray *file_pieces(const cellar_gltf *gltf) {
    GPtrArray *pieces = g_ptr_array_new_with_free_func((GDestroyNotify)g_bytes_unref);
    add_json(pieces, gltf);
    g_ptr_array_add(pieces, g_bytes_new_static("   ", cellar_gltf_padding(total_bytes(pieces))));
    const uint32_t json_bytes = (uint32_t)total_bytes(pieces);
    if (gltf->binary_bytes > 0) {
        add_binary_chunk(pieces, gltf);
    }

    const uint32_t file_bytes =
        GLB_HEADER_BYTES + GLB_CHUNK_HEADER_BYTES + (uint32_t)total_bytes(pieces);
    const uint32_t opening[] = {GLB_MAGIC, GLB_VERSION, file_bytes, json_bytes, GLB_JSON_CHUNK};
    g_ptr_array_insert(pieces, 0, g_bytes_new(opening, sizeof(opening)));
    return pieces;
}

GBytes *cellar_gltf_to_bytes(const cellar_gltf *gltf) {
    g_assert(!cellar_gltf_is_too_big(gltf));
    g_autoptr(GPtrArray) pieces = file_pieces(gltf);
    GByteArray *file = g_byte_array_sized_new((guint)total_bytes(pieces));
    for (guint i = 0; i < pieces->len; i++) {
        GBytes *piece = pieces->pdata[i];
        g_byte_array_append(file, g_bytes_get_data(piece, NULL), (guint)g_bytes_get_size(piece));
    }
    return g_byte_array_free_to_bytes(file);
}

/* A failure shows in ferror(). */
static void write_pieces(const cellar_gltf *gltf, FILE *file) {
    g_autoptr(GPtrArray) pieces = file_pieces(gltf);
    for (guint i = 0; i < pieces->len; i++) {
        GBytes *piece = pieces->pdata[i];
        if (g_bytes_get_size(piece) > 0) {
            fwrite(g_bytes_get_data(piece, NULL), 1, g_bytes_get_size(piece), file);
        }
    }
}

/* Closes `descriptor`. Returns 0, or the cause as errno gives it. */
static int write_and_close(const cellar_gltf *gltf, int descriptor) {
    FILE *file = fdopen(descriptor, "wb");
    if (file == NULL) {
        const int cause = errno;
        close(descriptor);
        return cause;
    }
    write_pieces(gltf, file);
    const int cause = fflush(file) != 0 || ferror(file) ? errno : 0;
    return fclose(file) != 0 && cause == 0 ? errno : cause;
}

static int write_aside_and_rename(const cellar_gltf *gltf, const char *path) {
    g_autofree char *aside = g_strconcat(path, ".XXXXXX", NULL);
    const int descriptor = g_mkstemp_full(aside, O_WRONLY | O_CLOEXEC, 0666);
    if (descriptor < 0) {
        return errno;
    }
    int cause = write_and_close(gltf, descriptor);
    if (cause == 0 && g_rename(aside, path) != 0) {
        cause = errno;
    }
    if (cause != 0) {
        g_unlink(aside);
    }
    return cause;
}

bool cellar_gltf_save(const cellar_gltf *gltf, const char *path, GError **error) {
    if (cellar_gltf_is_too_big(gltf)) {
        g_autofree char *limit = g_format_size_full(gltf->max_bytes, G_FORMAT_SIZE_IEC_UNITS);
        g_set_error(error, G_FILE_ERROR, G_FILE_ERROR_FAILED,
                    "%s: it would pass %s, the most that the file can hold; export less, with a "
                    "higher --level or with --eye",
                    path, limit);
        return false;
    }

    const int cause = write_aside_and_rename(gltf, path);
    if (cause != 0) {
        g_set_error(error, G_FILE_ERROR, (int)g_file_error_from_errno(cause),
                    "%s: it cannot be written (%s); choose a file in a folder that exists, has "
                    "room and may be written",
                    path, g_strerror(cause));
        return false;
    }
    return true;
}
