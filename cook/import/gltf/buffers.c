#include "cook/import/gltf/buffers.h"

#include <inttypes.h>
#include <meshoptimizer.h>
#include <string.h>

typedef enum packing_mode { MODE_ATTRIBUTES, MODE_TRIANGLES, MODE_INDICES } packing_mode;
static const char *const MODES[] = {"ATTRIBUTES", "TRIANGLES", "INDICES"};

typedef enum packing_filter {
    FILTER_NONE,
    FILTER_OCTAHEDRAL,
    FILTER_QUATERNION,
    FILTER_EXPONENTIAL,
} packing_filter;
static const char *const FILTERS[] = {"NONE", "OCTAHEDRAL", "QUATERNION", "EXPONENTIAL"};

enum {
    MAX_PACKED_STRIDE = 256,
    /* No meshopt codec shrinks data further, so a larger count is a damaged one. */
    MAX_PACKING_RATIO = 2048,
};

typedef struct packing {
    packing_mode mode;
    packing_filter filter;
    uint64_t count;
    uint64_t stride;
} packing;

bool cellar_gltf_is_data_uri(const char *uri) {
    return g_ascii_strncasecmp(uri, "data:", strlen("data:")) == 0;
}

GBytes *cellar_gltf_decode_data_uri(cellar_gltf_item item, const char *uri) {
    const char *comma = strchr(uri, ',');
    GBytes *bytes = NULL;
    if (comma != NULL && g_strstr_len(uri, comma - uri, ";base64") != NULL) {
        size_t size = 0;
        uint8_t *decoded = g_base64_decode(comma + 1, &size);
        bytes = g_bytes_new_take(decoded, size);
    } else if (comma != NULL) {
        bytes = g_uri_unescape_bytes(comma + 1, -1, NULL, NULL);
    }
    if (bytes == NULL) {
        cellar_gltf_fail(item, "its data URI cannot be decoded");
    }
    return bytes;
}

static GBytes *read_side_file(cellar_gltf_item buffer, const char *uri) {
    cellar_import_job *job = buffer.gltf->job;
    g_autofree char *path = cellar_import_job_find_file(job, uri);
    if (path == NULL) {
        cellar_import_job_fail(job, CELLAR_IMPORT_ERROR_INVALID,
                               "its buffer \"%s\" was not found; put it beside the model", uri);
        return NULL;
    }
    GBytes *bytes = cellar_import_job_read(job, path);
    return bytes != NULL ? g_bytes_ref(bytes) : NULL;
}

static GBytes *load_buffer(cellar_gltf_item buffer) {
    const char *uri = cellar_gltf_text(buffer, "uri", NULL);
    const char *source = "its data";
    g_autoptr(GBytes) bytes = NULL;
    if (uri == NULL && buffer.gltf->binary_chunk != NULL && buffer.index == 0) {
        bytes = g_bytes_ref(buffer.gltf->binary_chunk);
    } else if (uri == NULL) {
        cellar_gltf_fail(buffer, "it has neither a \"uri\" nor a binary chunk");
    } else if (cellar_gltf_is_data_uri(uri)) {
        bytes = cellar_gltf_decode_data_uri(buffer, uri);
    } else {
        bytes = read_side_file(buffer, uri);
        source = uri;
    }

    const uint64_t size = cellar_gltf_integer(buffer, "byteLength", 0);
    if (bytes != NULL && g_bytes_get_size(bytes) < size) {
        cellar_gltf_fail(buffer, "%s is truncated: it has %zu of %" PRIu64 " bytes", source,
                         g_bytes_get_size(bytes), size);
        return NULL;
    }
    return g_steal_pointer(&bytes);
}

static GBytes *load_once(cellar_gltf_item item, GBytes *(*load)(cellar_gltf_item)) {
    if (cellar_gltf_failed(item)) {
        return NULL;
    }
    GBytes *bytes = g_hash_table_lookup(item.gltf->bytes, item.json);
    if (bytes == NULL) {
        bytes = load(item);
        if (bytes != NULL) {
            g_hash_table_insert(item.gltf->bytes, item.json, bytes);
        }
    }
    return cellar_gltf_failed(item) ? NULL : bytes;
}

/* A view and its compression extension name their bytes in the same way. */
static GBytes *slice_buffer(cellar_gltf_item range) {
    cellar_gltf_require(range, "buffer");
    cellar_gltf_require(range, "byteLength");
    const uint64_t offset = cellar_gltf_integer(range, "byteOffset", 0);
    const uint64_t size = cellar_gltf_integer(range, "byteLength", 0);
    GBytes *buffer = load_once(cellar_gltf_follow(range, "buffer", "buffers"), load_buffer);
    if (buffer == NULL) {
        return NULL;
    }
    if (offset + size > g_bytes_get_size(buffer)) {
        cellar_gltf_fail(range, "it ends at byte %" PRIu64 " of a buffer that has %zu",
                         offset + size, g_bytes_get_size(buffer));
        return NULL;
    }
    return g_bytes_new_from_bytes(buffer, offset, size);
}

/* The decoders assert all this. */
static bool is_decodable(const packing *how) {
    if (how->mode != MODE_ATTRIBUTES) {
        return (how->stride == 2 || how->stride == 4) && how->filter == FILTER_NONE &&
               (how->mode == MODE_INDICES || how->count % 3 == 0);
    }
    if (how->filter == FILTER_OCTAHEDRAL) {
        return how->stride == 4 || how->stride == 8;
    }
    if (how->filter == FILTER_QUATERNION) {
        return how->stride == 8;
    }
    return how->stride > 0 && how->stride <= MAX_PACKED_STRIDE && how->stride % 4 == 0;
}

static bool decode(const packing *how, GBytes *packed, void *out) {
    size_t size = 0;
    const uint8_t *bytes = g_bytes_get_data(packed, &size);
    if (how->mode == MODE_TRIANGLES) {
        return meshopt_decodeIndexBuffer(out, how->count, how->stride, bytes, size) == 0;
    }
    if (how->mode == MODE_INDICES) {
        return meshopt_decodeIndexSequence(out, how->count, how->stride, bytes, size) == 0;
    }
    if (meshopt_decodeVertexBuffer(out, how->count, how->stride, bytes, size) != 0) {
        return false;
    }

    if (how->filter == FILTER_OCTAHEDRAL) {
        meshopt_decodeFilterOct(out, how->count, how->stride);
    } else if (how->filter == FILTER_QUATERNION) {
        meshopt_decodeFilterQuat(out, how->count, how->stride);
    } else if (how->filter == FILTER_EXPONENTIAL) {
        meshopt_decodeFilterExp(out, how->count, how->stride);
    }
    return true;
}

static GBytes *unpack(cellar_gltf_item extension) {
    const packing how = {
        .mode = (packing_mode)cellar_gltf_choice(extension, "mode", MODES, G_N_ELEMENTS(MODES)),
        .filter =
            (packing_filter)cellar_gltf_choice(extension, "filter", FILTERS, G_N_ELEMENTS(FILTERS)),
        .count = cellar_gltf_integer(extension, "count", 0),
        .stride = cellar_gltf_integer(extension, "byteStride", 0),
    };
    g_autoptr(GBytes) packed = slice_buffer(extension);
    if (packed == NULL) {
        return NULL;
    }
    if (!is_decodable(&how) || how.count == 0 ||
        how.count * how.stride / MAX_PACKING_RATIO >= g_bytes_get_size(packed)) {
        cellar_gltf_fail(extension, "its meshopt count, stride, mode and filter do not agree");
        return NULL;
    }

    g_autofree void *bytes = g_malloc(how.count * how.stride);
    if (!decode(&how, packed, bytes)) {
        cellar_gltf_fail(extension, "its meshopt data is damaged, or of too new a version");
        return NULL;
    }
    return g_bytes_new_take(g_steal_pointer(&bytes), how.count * how.stride);
}

static GBytes *load_view(cellar_gltf_item view) {
    const cellar_gltf_item extension = cellar_gltf_extension(view, "EXT_meshopt_compression");
    return extension.json != NULL ? unpack(extension) : slice_buffer(view);
}

GBytes *cellar_gltf_view_bytes(cellar_gltf_item view) {
    return load_once(view, load_view);
}
