#include "tests/cook/captures/writers.h"

#include "cook/splats/bands.h"
#include "tests/support/support.h"

#include <math.h>
#include <minizip/zip.h>
#include <string.h>
#include <webp/encode.h>
#include <zlib.h>
#include <zstd.h>

static const double C0 = 0.28209479177387814;
static const double LEAST_LOG_SCALE = -5;
static const double GREATEST_LOG_SCALE = -3;

static float random_in(double least, double greatest) {
    return (float)g_test_rand_double_range(least, greatest);
}

test_splats *test_splats_new(uint32_t count, uint32_t degree) {
    const size_t values = (size_t)count * cellar_capture_harmonics_stride(degree);
    test_splats *capture = g_new(test_splats, 1);
    *capture = (test_splats){.splats = g_new(cellar_splat_values, count),
                             .harmonics = g_new(float, values),
                             .count = count,
                             .degree = degree,
                             .warnings = g_ptr_array_new()};
    for (size_t i = 0; i < values; i++) {
        capture->harmonics[i] = (float)g_test_rand_int_range(-102, 103) / CELLAR_SPLAT_BAND_DIVISOR;
    }
    for (uint32_t i = 0; i < count; i++) {
        cellar_splat_values *splat = &capture->splats[i];
        for (int axis = 0; axis < 3; axis++) {
            splat->position[axis] = random_in(-1, 1);
            splat->scale[axis] = expf(random_in(LEAST_LOG_SCALE, GREATEST_LOG_SCALE));
            splat->color[axis] = random_in(0, 1);
        }
        splat->opacity = random_in(0.05, 0.95);

        /* SPZ 2 has no sign for w, and is coarse where w is small. */
        const float q[4] = {random_in(-1, 1), random_in(-1, 1), random_in(-1, 1),
                            random_in(0.4, 1)};
        const float length = sqrtf(q[0] * q[0] + q[1] * q[1] + q[2] * q[2] + q[3] * q[3]);
        for (int part = 0; part < 4; part++) {
            splat->rotation[part] = q[part] / length;
        }
    }
    return capture;
}

void test_splats_free(test_splats *capture) {
    g_free(capture->splats);
    g_free(capture->harmonics);
    g_ptr_array_unref(capture->warnings);
    g_free(capture);
}

static uint32_t coefficients_of(const test_splats *capture) {
    return cellar_capture_harmonics_stride(capture->degree) / 3;
}

static float harmonic(const test_splats *capture, size_t index, size_t k, size_t channel) {
    return capture->harmonics[(index * coefficients_of(capture) + k) * 3 + channel];
}

static float rest_value(const test_splats *capture, size_t index, uint32_t number) {
    const uint32_t count = coefficients_of(capture);
    return harmonic(capture, index, number % count, number / count);
}

static uint32_t quantise(double value, double least, double greatest, uint32_t steps) {
    return (uint32_t)lround(CLAMP((value - least) / (greatest - least), 0, 1) * steps);
}

static void add_bytes(GString *file, const void *bytes, size_t size) {
    g_string_append_len(file, bytes, (gssize)size);
}

static void add_word(GString *file, uint32_t word) {
    add_bytes(file, &word, sizeof word);
}

static void add_byte(GString *file, uint32_t byte) {
    g_string_append_c(file, (char)byte);
}

/* Returns the place of the largest, counted from w if `w_first`. */
static uint32_t smallest_three(const float rotation[4], bool w_first, double smaller[3]) {
    double parts[4];
    uint32_t largest = 0;
    for (uint32_t i = 0; i < 4; i++) {
        parts[i] = rotation[w_first ? (i + 3) % 4 : i];
        largest = fabs(parts[i]) > fabs(parts[largest]) ? i : largest;
    }
    for (uint32_t i = 0; i < 3; i++) {
        smaller[i] = parts[i < largest ? i : i + 1] * copysign(1, parts[largest]);
    }
    return largest;
}

typedef struct ply_column {
    char name[24];
    double value;
} ply_column;

static void add_column(GArray *columns, const char *name, int number, double value) {
    ply_column column = {.value = value};
    g_snprintf(column.name, sizeof column.name, number < 0 ? "%s" : "%s_%d", name, number);
    g_array_append_val(columns, column);
}

static GArray *list_columns(const test_splats *capture, uint32_t index, test_ply_style style) {
    static const char *const AXES[] = {"x", "y", "z"};
    const cellar_splat_values *splat = &capture->splats[index];
    GArray *columns = g_array_new(FALSE, FALSE, sizeof(ply_column));
    for (int i = 0; i < 3; i++) {
        add_column(columns, AXES[i], -1, splat->position[i] + (i == 0 ? style.east_m : 0));
        add_column(columns, "f_dc", i, (splat->color[i] - 0.5) / C0);
        add_column(columns, "feature", i, NAN);
    }
    for (uint32_t i = 0; i < 3 * coefficients_of(capture); i++) {
        add_column(columns, "f_rest", (int)i, rest_value(capture, index, i));
    }
    add_column(columns, "opacity", -1, log(splat->opacity) - log(1.0 - splat->opacity));
    for (int i = 0; i < (style.flat ? 2 : 3); i++) {
        add_column(columns, "scale", i, log(splat->scale[i]));
    }
    for (int i = 0; i < 4; i++) {
        add_column(columns, "rot", i, 3 * splat->rotation[(i + 3) % 4]);
    }
    return columns;
}

static const ply_column *column_at(const GArray *columns, guint i, test_ply_style style) {
    return &g_array_index(columns, ply_column, style.untidy ? columns->len - 1 - i : i);
}

static void add_number(GString *file, double value, test_ply_style style) {
    if (style.text) {
        g_string_append_printf(file, "%.9g ", value);
        return;
    }
    const float single = (float)value;
    const uint8_t *bytes = style.doubles ? (const uint8_t *)&value : (const uint8_t *)&single;
    const size_t size = style.doubles ? sizeof value : sizeof single;
    for (size_t i = 0; i < size; i++) {
        add_byte(file, bytes[style.big_endian ? size - 1 - i : i]);
    }
}

GBytes *test_splats_as_ply(const test_splats *capture, test_ply_style style) {
    const char *binary = style.big_endian ? "binary_big_endian" : "binary_little_endian";
    const char *type = style.doubles ? "double" : "float";
    GString *file = g_string_new(NULL);
    g_string_append_printf(file, "ply\nformat %s 1.0\n", style.text ? "ascii" : binary);
    if (style.untidy) {
        g_string_append_printf(file,
                               "comment SplatRenderMode: mip\nelement camera 1\n"
                               "property list uchar %s lens\n",
                               type);
    }
    g_string_append_printf(file, "element vertex %u\n", capture->count);
    g_autoptr(GArray) names = list_columns(capture, 0, style);
    for (guint i = 0; i < names->len; i++) {
        g_string_append_printf(file, "property %s %s\n", type, column_at(names, i, style)->name);
    }
    g_string_append(file, "end_header\n");
    if (style.untidy) {
        g_string_replace(file, "\n", "\r\n", 0);
        g_string_append(file, style.text ? "1 " : "\1");
        add_number(file, 35, style);
    }

    for (uint32_t index = 0; index < capture->count; index++) {
        g_autoptr(GArray) columns = list_columns(capture, index, style);
        for (guint i = 0; i < columns->len; i++) {
            add_number(file, column_at(columns, i, style)->value, style);
        }
        g_string_append(file, style.text ? "\n" : "");
    }
    return g_string_free_to_bytes(file);
}

static uint32_t pack_vector(const double v[3], double least, double greatest) {
    return quantise(v[0], least, greatest, 2047) << 21 |
           quantise(v[1], least, greatest, 1023) << 11 | quantise(v[2], least, greatest, 2047);
}

/* Each chunk has its own, so that one taken for another shows. */
static float chunk_reach(uint32_t chunk) {
    return 1 + (float)chunk / 8;
}

static void add_packed_splat(GString *file, const cellar_splat_values *splat, float reach) {
    double position[3];
    double log_scale[3];
    double smaller[3];
    uint32_t rotation = smallest_three(splat->rotation, true, smaller);
    uint32_t color = 0;
    for (int i = 0; i < 3; i++) {
        position[i] = splat->position[i];
        log_scale[i] = log(splat->scale[i]);
        rotation = rotation << 10 | quantise(smaller[i], -M_SQRT1_2, M_SQRT1_2, 1023);
        color = color << 8 | quantise(splat->color[i], 0, reach, 255);
    }
    add_word(file, pack_vector(position, -reach, reach));
    add_word(file, rotation);
    add_word(file, pack_vector(log_scale, LEAST_LOG_SCALE, GREATEST_LOG_SCALE));
    add_word(file, color << 8 | quantise(splat->opacity, 0, 1, 255));
}

GBytes *test_splats_as_compressed_ply(const test_splats *capture) {
    static const char *const RANGES[] = {"x",       "y", "z", "scale_x", "scale_y",
                                         "scale_z", "r", "g", "b"};
    const uint32_t chunks = (capture->count + 255) / 256;
    const uint32_t rest_count = 3 * coefficients_of(capture);
    GString *file = g_string_new("ply\nformat binary_little_endian 1.0\n");
    g_string_append_printf(file, "element chunk %u\n", chunks);
    for (size_t i = 0; i < G_N_ELEMENTS(RANGES); i++) {
        g_string_append_printf(file, "property float min_%s\nproperty float max_%s\n", RANGES[i],
                               RANGES[i]);
    }
    g_string_append_printf(file,
                           "element vertex %u\nproperty uint packed_position\n"
                           "property uint packed_rotation\nproperty uint packed_scale\n"
                           "property uint packed_color\nelement sh %u\n",
                           capture->count, capture->count);
    for (uint32_t i = 0; i < rest_count; i++) {
        g_string_append_printf(file, "property uchar f_rest_%u\n", i);
    }
    g_string_append(file, "end_header\n");

    for (uint32_t chunk = 0; chunk < chunks; chunk++) {
        const float reach = chunk_reach(chunk);
        const float ranges[3][2] = {
            {-reach, reach}, {LEAST_LOG_SCALE, GREATEST_LOG_SCALE}, {0, reach}};
        for (size_t i = 0; i < G_N_ELEMENTS(RANGES); i++) {
            add_bytes(file, ranges[i / 3], sizeof ranges[0]);
        }
    }
    for (uint32_t i = 0; i < capture->count; i++) {
        add_packed_splat(file, &capture->splats[i], chunk_reach(i / 256));
    }
    for (uint32_t i = 0; i < capture->count * rest_count; i++) {
        add_byte(file,
                 (uint32_t)((rest_value(capture, i / rest_count, i % rest_count) / 8 + 0.5) * 256));
    }
    return g_string_free_to_bytes(file);
}

GBytes *test_splats_as_records(const test_splats *capture) {
    GString *file = g_string_new(NULL);
    for (uint32_t index = 0; index < capture->count; index++) {
        const cellar_splat_values *splat = &capture->splats[index];
        add_bytes(file, splat->position, sizeof splat->position);
        add_bytes(file, splat->scale, sizeof splat->scale);
        for (int i = 0; i < 4; i++) {
            add_byte(file, quantise(i < 3 ? splat->color[i] : splat->opacity, 0, 1, 255));
        }
        for (int i = 0; i < 4; i++) {
            add_byte(file, quantise(splat->rotation[(i + 3) % 4], -1, 127.0 / 128, 255));
        }
    }
    return g_string_free_to_bytes(file);
}

enum { SPZ_ARRAYS = 6 };

static void add_spz_splat(GString *arrays[SPZ_ARRAYS], const test_splats *capture, uint32_t index,
                          uint32_t version) {
    const cellar_splat_values *splat = &capture->splats[index];
    double smaller[3];
    uint32_t rotation = smallest_three(splat->rotation, false, smaller);
    for (int i = 0; i < 3; i++) {
        const int32_t fixed = (int32_t)lround(splat->position[i] * 4096);
        add_bytes(arrays[0], &fixed, 3);
        add_byte(arrays[2], quantise((splat->color[i] - 0.5) / C0 * 0.15, -0.5, 0.5, 255));
        add_byte(arrays[3], (uint32_t)lround((log(splat->scale[i]) + 10) * 16));
        rotation =
            rotation << 10 | (smaller[i] < 0) << 9 | quantise(fabs(smaller[i]), 0, M_SQRT1_2, 511);
        if (version == 2) {
            add_byte(arrays[4], quantise(splat->rotation[i], -1, 1, 255));
        }
    }
    if (version > 2) {
        add_word(arrays[4], rotation);
    }
    add_byte(arrays[1], quantise(splat->opacity, 0, 1, 255));
    for (uint32_t i = 0; i < 3 * coefficients_of(capture); i++) {
        add_byte(arrays[5], (uint32_t)lround(harmonic(capture, index, i / 3, i % 3) * 128 + 128));
    }
}

static GBytes *gzip_of(const GString *plain) {
    z_stream stream = {.next_in = (Bytef *)plain->str, .avail_in = (uInt)plain->len};
    g_assert_cmpint(deflateInit2(&stream, 1, Z_DEFLATED, 31, 8, Z_DEFAULT_STRATEGY), ==, Z_OK);
    stream.avail_out = (uInt)deflateBound(&stream, plain->len);
    uint8_t *packed = g_malloc(stream.avail_out);
    stream.next_out = packed;
    g_assert_cmpint(deflate(&stream, Z_FINISH), ==, Z_STREAM_END);
    deflateEnd(&stream);
    return g_bytes_new_take(packed, stream.total_out);
}

static void add_zstd_streams(GString *file, GString *const *arrays, uint32_t count) {
    g_autoptr(GString) streams = g_string_new(NULL);
    for (uint32_t i = 0; i < count; i++) {
        const size_t room = ZSTD_compressBound(arrays[i]->len);
        g_autofree void *packed = g_malloc(room);
        const uint64_t sizes[2] = {ZSTD_compress(packed, room, arrays[i]->str, arrays[i]->len, 1),
                                   arrays[i]->len};
        add_bytes(file, sizes, sizeof sizes);
        add_bytes(streams, packed, sizes[0]);
    }
    add_bytes(file, streams->str, streams->len);
}

GBytes *test_splats_as_spz(const test_splats *capture, uint32_t version, bool says_y_down) {
    GString *arrays[SPZ_ARRAYS];
    for (int i = 0; i < SPZ_ARRAYS; i++) {
        arrays[i] = g_string_new(NULL);
    }
    for (uint32_t i = 0; i < capture->count; i++) {
        add_spz_splat(arrays, capture, i, version);
    }

    const uint32_t extensions[] = {0x12345678, 4, 0, 0xADBE0003, 4, 6};
    const uint32_t extension_bytes = says_y_down ? sizeof extensions : 0;
    const uint32_t stream_count = capture->degree > 0 ? SPZ_ARRAYS : SPZ_ARRAYS - 1;
    const uint8_t small_fields[] = {capture->degree, 12, says_y_down ? 2 : 0,
                                    version == 4 ? stream_count : 0};
    g_autoptr(GString) file = g_string_new("NGSP");
    add_word(file, version);
    add_word(file, capture->count);
    add_bytes(file, small_fields, sizeof small_fields);
    if (version == 4) {
        add_bytes(file, (const uint32_t[4]){32 + extension_bytes}, 16);
        add_bytes(file, extensions, extension_bytes);
        add_zstd_streams(file, arrays, stream_count);
    } else {
        for (int i = 0; i < SPZ_ARRAYS; i++) {
            add_bytes(file, arrays[i]->str, arrays[i]->len);
        }
        add_bytes(file, extensions, extension_bytes);
    }

    for (int i = 0; i < SPZ_ARRAYS; i++) {
        g_string_free(arrays[i], TRUE);
    }
    return version == 4 ? g_bytes_new(file->str, file->len) : gzip_of(file);
}

enum { LOW, HIGH, SCALES, QUATS, SH0, LABELS, PALETTE, SOG_IMAGES, SOG_WIDTH = 64 };

/* Each splat has a palette entry of its own. */
static void add_sog_splat(GString *images[SOG_IMAGES], const test_splats *capture, uint32_t index) {
    const cellar_splat_values *splat = &capture->splats[index];
    double smaller[3];
    const uint32_t largest = smallest_three(splat->rotation, true, smaller);
    for (int i = 0; i < 3; i++) {
        const double logarithm = copysign(log1p(fabs(splat->position[i])), splat->position[i]);
        add_byte(images[LOW], quantise(logarithm, -1, 1, 65535) & 255);
        add_byte(images[HIGH], quantise(logarithm, -1, 1, 65535) >> 8);
        add_byte(images[SCALES],
                 quantise(log(splat->scale[i]), LEAST_LOG_SCALE, GREATEST_LOG_SCALE, 255));
        add_byte(images[QUATS], quantise(smaller[i], -M_SQRT1_2, M_SQRT1_2, 255));
        add_byte(images[SH0], quantise((splat->color[i] - 0.5) / C0, -2, 2, 255));
    }
    add_byte(images[LOW], 255);
    add_byte(images[HIGH], 255);
    add_byte(images[SCALES], 255);
    add_byte(images[QUATS], 252 + largest);
    add_byte(images[SH0], quantise(splat->opacity, 0, 1, 255));
    add_word(images[LABELS], 0xFF000000 | index);
    for (uint32_t k = 0; k < coefficients_of(capture); k++) {
        for (size_t channel = 0; channel < 3; channel++) {
            add_byte(images[PALETTE], quantise(harmonic(capture, index, k, channel), -1, 1, 255));
        }
        add_byte(images[PALETTE], 255);
    }
}

static void add_codebook(GString *text, double least, double greatest) {
    for (int i = 0; i < 256; i++) {
        g_string_append_printf(text, "%s%.5f", i == 0 ? "\"codebook\":[" : ",",
                               least + (greatest - least) * i / 255);
    }
    g_string_append(text, "]}");
}

static GString *sog_meta(const test_splats *capture) {
    GString *text = g_string_new(NULL);
    g_string_append_printf(
        text,
        "{\"version\":2,\"count\":%u,\"means\":{\"mins\":[-1,-1,-1],\"maxs\":[1,1,1],"
        "\"files\":[\"0.webp\",\"1.webp\"]},\"quats\":{\"files\":[\"3.webp\"]},"
        "\"scales\":{\"files\":[\"2.webp\"],",
        capture->count);
    add_codebook(text, LEAST_LOG_SCALE, GREATEST_LOG_SCALE);
    g_string_append(text, ",\"sh0\":{\"files\":[\"4.webp\"],");
    add_codebook(text, -2, 2);
    if (capture->degree > 0) {
        g_string_append_printf(
            text, ",\"shN\":{\"count\":%u,\"bands\":%u,\"files\":[\"6.webp\",\"5.webp\"],",
            capture->count, capture->degree);
        add_codebook(text, -1, 1);
    }
    return g_string_append_c(text, '}');
}

static void add_sog_file(zipFile zip, const char *folder, const char *name, const void *bytes,
                         size_t size) {
    test_write(folder, name, bytes, (gssize)size);
    const int method = g_str_has_suffix(name, ".json") ? Z_DEFLATED : 0;
    g_assert_cmpint(zipOpenNewFileInZip(zip, name, NULL, NULL, 0, NULL, 0, NULL, method, 1), ==,
                    ZIP_OK);
    g_assert_cmpint(zipWriteInFileInZip(zip, bytes, (unsigned)size), ==, ZIP_OK);
    g_assert_cmpint(zipCloseFileInZip(zip), ==, ZIP_OK);
}

GBytes *test_splats_as_sog(const test_splats *capture, const char *folder) {
    GString *images[SOG_IMAGES];
    for (int i = 0; i < SOG_IMAGES; i++) {
        images[i] = g_string_new(NULL);
    }
    const uint32_t height = (capture->count + SOG_WIDTH - 1) / SOG_WIDTH;
    for (uint32_t i = 0; i < height * SOG_WIDTH; i++) {
        add_sog_splat(images, capture, MIN(i, capture->count - 1));
    }

    const char *path = test_path(folder, "made.zip");
    zipFile zip = zipOpen(path, APPEND_STATUS_CREATE);
    for (int i = 0; i < SOG_IMAGES; i++) {
        g_autoptr(GString) pixels = images[i];
        const int stride = (int)(pixels->len / height);
        uint8_t *webp = NULL;
        if (stride > 0) {
            const size_t size = WebPEncodeLosslessRGBA((const uint8_t *)pixels->str, stride / 4,
                                                       (int)height, stride, &webp);
            g_autofree char *name = g_strdup_printf("%d.webp", i);
            add_sog_file(zip, folder, name, webp, size);
            WebPFree(webp);
        }
    }
    g_autoptr(GString) meta = sog_meta(capture);
    add_sog_file(zip, folder, "meta.json", meta->str, meta->len);
    g_assert_cmpint(zipClose(zip, NULL), ==, ZIP_OK);

    g_autoptr(GFile) file = g_file_new_for_path(path);
    return g_file_load_bytes(file, NULL, NULL, NULL);
}

const char *test_write_bytes(const char *folder, const char *name, GBytes *bytes) {
    return test_write(folder, name, g_bytes_get_data(bytes, NULL), (gssize)g_bytes_get_size(bytes));
}

test_splats *test_splats_read(const char *path, cellar_source_up up, double scale, GError **error) {
    const cellar_capture_desc desc = {.file = {"capture", path}, .up = up, .scale = scale};
    g_autoptr(cellar_capture) read = cellar_capture_read(&desc, error);
    if (read == NULL) {
        return NULL;
    }

    const size_t stride = cellar_capture_harmonics_stride(read->degree);
    test_splats *capture = g_new(test_splats, 1);
    *capture = (test_splats){.splats = g_steal_pointer(&read->splats),
                             .harmonics = g_new(float, stride * read->count),
                             .count = read->count,
                             .degree = read->degree,
                             .flags = read->flags,
                             .warnings = g_ptr_array_ref(read->warnings)};
    for (size_t i = 0; stride > 0 && i < read->count; i++) {
        cellar_bands_unpack(read->degree, &read->bands[i * cellar_bands_row_bytes(read->degree)],
                            &capture->harmonics[i * stride]);
    }
    return capture;
}

double test_splats_tint(const test_splats *capture, uint32_t index, int channel,
                        const double direction[3]) {
    const double x = direction[0];
    const double y = direction[1];
    const double z = direction[2];
    const double basis[] = {
        -0.4886025 * y,
        0.4886025 * z,
        -0.4886025 * x,
        1.0925484 * x * y,
        -1.0925484 * y * z,
        0.3153916 * (3 * z * z - 1),
        -1.0925484 * x * z,
        0.5462742 * (x * x - y * y),
        -0.5900436 * y * (3 * x * x - y * y),
        2.8906114 * x * y * z,
        -0.4570458 * y * (5 * z * z - 1),
        0.3731763 * z * (5 * z * z - 3),
        -0.4570458 * x * (5 * z * z - 1),
        1.4453057 * z * (x * x - y * y),
        -0.5900436 * x * (x * x - 3 * y * y),
    };
    double tint = 0;
    for (uint32_t k = 0; k < coefficients_of(capture); k++) {
        tint += basis[k] * harmonic(capture, index, k, (size_t)channel);
    }
    return tint;
}

double test_splats_variance(const cellar_splat_values *splat, const double along[3]) {
    const double x = splat->rotation[0];
    const double y = splat->rotation[1];
    const double z = splat->rotation[2];
    const double w = splat->rotation[3];
    const double axes[3][3] = {
        {1 - 2 * (y * y + z * z), 2 * (x * y + w * z), 2 * (x * z - w * y)},
        {2 * (x * y - w * z), 1 - 2 * (x * x + z * z), 2 * (y * z + w * x)},
        {2 * (x * z + w * y), 2 * (y * z - w * x), 1 - 2 * (x * x + y * y)},
    };
    double variance = 0;
    for (int i = 0; i < 3; i++) {
        const double part = axes[i][0] * along[0] + axes[i][1] * along[1] + axes[i][2] * along[2];
        variance += pow(part * splat->scale[i], 2);
    }
    return variance;
}
