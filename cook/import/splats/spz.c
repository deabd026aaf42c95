/* Niantic's SPZ: a header, and one array for each of a splat's attributes. */
#define ZLIB_CONST
#include "cook/import/splats/readers.h"

#include <math.h>
#include <string.h>
#include <zlib.h>
#include <zstd.h>

enum { POSITIONS, OPACITIES, COLORS, SCALES, ROTATIONS, HARMONICS, ARRAY_COUNT };

enum {
    FLAG_ANTIALIASED = 1 << 0,
    FLAG_EXTENSIONS = 1 << 1,
    MAX_DEGREE = 4,
    MAX_FRACTION_BITS = 31,
    ZSTD_HEADER_BYTES = 32,
    MAX_EXTENSION_BYTES = 1 << 20,
    GZIP_WINDOW_BITS = 16 + MAX_WBITS,
    AXES_Y_UP = 4,
    AXES_Y_DOWN = 6,
};
static const uint32_t AXES_EXTENSION = 0xADBE0003;

typedef struct spz_header {
    char magic[4];
    uint32_t version;
    uint32_t count;
    uint8_t degree;
    uint8_t fraction_bits;
    uint8_t flags;
    uint8_t stream_count; /* From version 4. */
} spz_header;
CELLAR_STORED_SIZE(spz_header, 16);

typedef struct spz_stream {
    uint64_t stored_bytes;
    uint64_t bytes;
} spz_stream;

typedef struct spz_file {
    cellar_capture_reading *reading;
    spz_header header;
    uint8_t *stored; /* The whole file. */
    uint8_t *arrays[ARRAY_COUNT];
    float scale_of_byte[256];
} spz_file;

static void clear_file(spz_file *spz) {
    g_free(spz->stored);
    for (int i = 0; i < ARRAY_COUNT; i++) {
        g_free(spz->arrays[i]);
    }
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(spz_file, clear_file)
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(z_stream, inflateEnd)

static size_t array_stride(const spz_header *header, int array) {
    const size_t strides[ARRAY_COUNT] = {
        [POSITIONS] = 9,
        [OPACITIES] = 1,
        [COLORS] = 3,
        [SCALES] = 3,
        [ROTATIONS] = header->version == 2 ? 3 : 4,
        [HARMONICS] = cellar_capture_harmonics_stride(header->degree),
    };
    return strides[array];
}

static size_t array_bytes(const spz_header *header, int array) {
    return header->count * array_stride(header, array);
}

static int array_count(const spz_header *header) {
    return header->degree > 0 ? ARRAY_COUNT : HARMONICS;
}

static void decode_rotation(const spz_file *spz, size_t index, float rotation[4]) {
    float smaller[3];
    if (spz->header.version == 2) {
        for (size_t i = 0; i < 3; i++) {
            smaller[i] = (float)spz->arrays[ROTATIONS][3 * index + i] / 127.5F - 1;
        }
        cellar_capture_complete_rotation(smaller, 3, false, rotation);
        return;
    }

    uint32_t word = 0;
    memcpy(&word, &spz->arrays[ROTATIONS][4 * index], sizeof word);
    for (uint32_t i = 0; i < 3; i++) {
        const uint32_t field = word >> (20 - 10 * i);
        const float size = (float)(field & 511) / (511 * (float)G_SQRT2);
        smaller[i] = (field & 512) != 0 ? -size : size;
    }
    cellar_capture_complete_rotation(smaller, word >> 30, false, rotation);
}

static int32_t signed_24_bits(const uint8_t *bytes) {
    const int32_t value = bytes[0] | bytes[1] << 8 | bytes[2] << 16;
    return value < 1 << 23 ? value : value - (1 << 24);
}

static bool decode_batch(const void *data, const cellar_capture_batch *batch, GError **error) {
    (void)error;
    const spz_file *spz = data;
    const float step = ldexpf(1, -spz->header.fraction_bits);
    const size_t stored_stride = array_stride(&spz->header, HARMONICS);
    const size_t stride = (size_t)3 * batch->coefficients;
    for (size_t i = 0; i < batch->count; i++) {
        const size_t index = batch->first + i;
        cellar_splat_values *splat = &batch->splats[i];
        for (size_t axis = 0; axis < 3; axis++) {
            const size_t at = 3 * index + axis;
            const float constant = ((float)spz->arrays[COLORS][at] / 255 - 0.5F) / 0.15F;
            splat->position[axis] = (float)signed_24_bits(&spz->arrays[POSITIONS][3 * at]) * step;
            splat->scale[axis] = spz->scale_of_byte[spz->arrays[SCALES][at]];
            splat->color[axis] = 0.5F + CELLAR_HARMONICS_C0 * constant;
        }
        splat->opacity = (float)spz->arrays[OPACITIES][index] / 255;
        decode_rotation(spz, index, splat->rotation);
        for (size_t k = 0; k < stride; k++) {
            const int byte = spz->arrays[HARMONICS][index * stored_stride + k];
            batch->harmonics[i * stride + k] = (float)(byte - 128) / 128;
        }
    }
    return true;
}

static bool decode_arrays(spz_file *spz, GError **error) {
    g_clear_pointer(&spz->stored, g_free);
    for (int byte = 0; byte < 256; byte++) {
        spz->scale_of_byte[byte] = expf((float)byte / 16 - 10);
    }
    if ((spz->header.flags & FLAG_ANTIALIASED) != 0) {
        spz->reading->capture->flags |= CELLAR_SPLATS_ANTIALIASED;
    }
    return cellar_capture_fill(spz->reading, spz->header.count, spz->header.degree, decode_batch,
                               spz, error);
}

static bool check_header(const spz_file *spz, uint32_t first_version, uint32_t last_version,
                         GError **error) {
    const spz_header *header = &spz->header;
    if (memcmp(header->magic, "NGSP", sizeof header->magic) != 0) {
        return cellar_capture_fail(spz->reading, CELLAR_COOK_ERROR_UNSUPPORTED, error,
                                   "it is a gzip file, but no SPZ; unpack it first");
    }
    if (header->version < first_version || header->version > last_version) {
        return cellar_capture_fail(spz->reading, CELLAR_COOK_ERROR_UNSUPPORTED, error,
                                   "it claims SPZ version %u, but Cellar reads 2 and 3 in gzip "
                                   "and 4 in Zstandard; convert it to PLY",
                                   header->version);
    }
    if (header->degree > MAX_DEGREE || header->fraction_bits > MAX_FRACTION_BITS) {
        return cellar_capture_fail_damaged(spz->reading, error,
                                           "its header claims degree %u and %u fraction bits",
                                           header->degree, header->fraction_bits);
    }
    return cellar_capture_check_count(spz->reading, header->count, spz->reading->size, error);
}

static void read_axes(const spz_file *spz, uint32_t axes) {
    spz->reading->upside_down = axes == AXES_Y_DOWN;
    if (axes != 0 && axes != AXES_Y_UP && axes != AXES_Y_DOWN) {
        cellar_capture_warn(spz->reading,
                            "it is stored in the rare axes numbered %u, so it may stand mirrored "
                            "or turned; export it with Y up",
                            axes);
    }
}

static bool read_extensions(const spz_file *spz, const uint8_t *bytes, size_t size,
                            GError **error) {
    struct {
        uint32_t type;
        uint32_t length;
    } record;
    while ((spz->header.flags & FLAG_EXTENSIONS) != 0 && size >= sizeof record) {
        memcpy(&record, bytes, sizeof record);
        if (record.length > size - sizeof record) {
            return cellar_capture_fail_damaged(spz->reading, error, "an extension is cut short");
        }
        uint32_t axes = 0;
        if (record.type == AXES_EXTENSION && record.length >= sizeof axes) {
            memcpy(&axes, bytes + sizeof record, sizeof axes);
            read_axes(spz, axes);
        }
        bytes += sizeof record + record.length;
        size -= sizeof record + record.length;
    }
    return true;
}

static bool load_file(spz_file *spz, GError **error) {
    const cellar_capture_reading *reading = spz->reading;
    spz->stored = cellar_capture_allocate(reading, reading->size, error);
    return spz->stored != NULL &&
           cellar_capture_read_at(reading, spz->stored, reading->size, 0, error);
}

/* Returns how many bytes it made. zlib counts in 32 bits, so it is fed in parts. */
static size_t inflate_up_to(const spz_file *spz, z_stream *stream, uint8_t *bytes, size_t size,
                            int *status) {
    const uint8_t *stored_end = spz->stored + spz->reading->size;
    size_t done = 0;
    while (done < size && *status == Z_OK) {
        stream->avail_in = (uInt)MIN(stored_end - stream->next_in, G_MAXINT);
        stream->next_out = bytes + done;
        stream->avail_out = (uInt)MIN(size - done, G_MAXINT);
        *status = inflate(stream, Z_NO_FLUSH);
        done = (size_t)(stream->next_out - bytes);
    }
    return done;
}

static bool fail_to_inflate(const spz_file *spz, int status, GError **error) {
    const char *fault = "its compressed data is damaged";
    if (status == Z_BUF_ERROR) {
        fault = "it is cut short";
    } else if (status == Z_STREAM_END) {
        fault = "it holds fewer splats than its header says";
    } else if (status == Z_OK) {
        fault = "it holds more than its header says";
    }
    return cellar_capture_fail_damaged(spz->reading, error, "%s", fault);
}

static bool inflate_file(spz_file *spz, z_stream *stream, GError **error) {
    int status = inflateInit2(stream, GZIP_WINDOW_BITS);
    spz_header *header = &spz->header;
    if (inflate_up_to(spz, stream, (uint8_t *)header, sizeof *header, &status) < sizeof *header) {
        return fail_to_inflate(spz, status, error);
    }
    if (!check_header(spz, 2, 3, error)) {
        return false;
    }

    for (int i = 0; i < array_count(header); i++) {
        const size_t size = array_bytes(header, i);
        spz->arrays[i] = cellar_capture_allocate(spz->reading, size, error);
        if (spz->arrays[i] == NULL) {
            return false;
        }
        if (inflate_up_to(spz, stream, spz->arrays[i], size, &status) < size) {
            return fail_to_inflate(spz, status, error);
        }
    }

    /* The checksum comes last, so the stream is read to its end. */
    const size_t room = (header->flags & FLAG_EXTENSIONS) != 0 ? MAX_EXTENSION_BYTES : 1;
    g_autofree uint8_t *rest = g_malloc(room);
    const size_t rest_bytes = inflate_up_to(spz, stream, rest, room, &status);
    if (status != Z_STREAM_END) {
        return fail_to_inflate(spz, status, error);
    }
    return read_extensions(spz, rest, rest_bytes, error);
}

bool cellar_capture_read_gzip_spz(cellar_capture_reading *reading, GError **error) {
    g_auto(spz_file) spz = {.reading = reading};
    if (!load_file(&spz, error)) {
        return false;
    }
    g_auto(z_stream) stream = {.next_in = spz.stored};
    return inflate_file(&spz, &stream, error) && decode_arrays(&spz, error);
}

static bool read_table(const spz_file *spz, uint32_t offset, spz_stream streams[ARRAY_COUNT],
                       GError **error) {
    const cellar_capture_reading *reading = spz->reading;
    const int count = array_count(&spz->header);
    if (spz->header.stream_count != count || offset < ZSTD_HEADER_BYTES) {
        return cellar_capture_fail_damaged(reading, error, "its table of streams is damaged");
    }
    if (!cellar_capture_read_at(reading, streams, count * sizeof *streams, offset, error)) {
        return false;
    }

    uint64_t left = reading->size - offset - count * sizeof *streams;
    for (int i = 0; i < count; i++) {
        if (streams[i].bytes != array_bytes(&spz->header, i)) {
            return cellar_capture_fail_damaged(reading, error,
                                               "stream %d is not of the size that %u splats take",
                                               i + 1, spz->header.count);
        }
        if (streams[i].stored_bytes > left) {
            return cellar_capture_fail_damaged(reading, error, "it is cut short in stream %d of %d",
                                               i + 1, count);
        }
        left -= streams[i].stored_bytes;
    }
    return true;
}

bool cellar_capture_read_zstd_spz(cellar_capture_reading *reading, GError **error) {
    g_auto(spz_file) spz = {.reading = reading};
    uint32_t table = 0;
    spz_stream streams[ARRAY_COUNT] = {0};
    const bool opened =
        cellar_capture_read_at(reading, &spz.header, sizeof spz.header, 0, error) &&
        check_header(&spz, 4, 4, error) &&
        cellar_capture_read_at(reading, &table, sizeof table, sizeof spz.header, error) &&
        read_table(&spz, table, streams, error) && load_file(&spz, error) &&
        read_extensions(&spz, spz.stored + ZSTD_HEADER_BYTES, table - ZSTD_HEADER_BYTES, error);
    if (!opened) {
        return false;
    }

    const uint8_t *next = spz.stored + table + spz.header.stream_count * sizeof *streams;
    for (int i = 0; i < spz.header.stream_count; i++) {
        const spz_stream *stream = &streams[i];
        spz.arrays[i] = cellar_capture_allocate(reading, stream->bytes, error);
        if (spz.arrays[i] == NULL) {
            return false;
        }
        if (ZSTD_decompress(spz.arrays[i], stream->bytes, next, stream->stored_bytes) !=
            stream->bytes) {
            return cellar_capture_fail_damaged(reading, error, "stream %d is damaged", i + 1);
        }
        next += stream->stored_bytes;
    }
    return decode_arrays(&spz, error);
}
