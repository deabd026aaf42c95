#include "cook/terrain/heightmap.h"

#include <math.h>
#include <stb_image.h>
#include <stdlib.h>
#include <string.h>

#include "cook/image/codecs.h"
#include "cook/terrain/voids.h"
#include "cook/world/asset_kind.h"

/* Tiles beyond 50 degrees of latitude have half the columns. */
enum { POLAR_HGT_COLUMNS = 1801, POLAR_HGT_ROWS = 3601 };

/* Adding this to a signed height makes it unsigned, and turns a void into CELLAR_VOID_SAMPLE. */
enum { HGT_BIAS = 32768 };

static const double HGT_SUMMIT_M = 3200;
/* Hills lower than this get no snow, however much of their heightmap's range they use. */
static const double LEAST_RELIEF_M = 600;

typedef struct reader {
    uint8_t *bytes;
    size_t size;
    const char *name;
    const cellar_source_terrain *terrain;
    cellar_report *report;
    cellar_heightmap *map;
} reader;

static bool set_grid(const reader *in, size_t columns, size_t rows) {
    const uint32_t *stated = in->terrain->samples;
    if (MIN(columns, rows) < 2 || MAX(columns, rows) > CELLAR_WORLD_MAX_TERRAIN_SAMPLES) {
        cellar_report_error(
            in->report, in->name, 0,
            "it has %zu by %zu samples, but each side needs from 2 to %d; resize it", columns, rows,
            CELLAR_WORLD_MAX_TERRAIN_SAMPLES);
        return false;
    }
    if (stated[0] != 0 && (stated[0] != columns || stated[1] != rows)) {
        cellar_report_error(in->report, in->name, 0,
                            "it has %zu by %zu samples, not %u by %u; remove the terrain's "
                            "\"samples\"",
                            columns, rows, stated[0], stated[1]);
        return false;
    }

    in->map->columns = (uint32_t)columns;
    in->map->rows = (uint32_t)rows;
    return true;
}

static size_t sample_count(const cellar_heightmap *map) {
    return (size_t)map->columns * map->rows;
}

static void set_range(const reader *in, uint32_t highest_sample) {
    const double *height_m = in->terrain->height_m;
    in->map->offset_m = height_m[0];
    in->map->scale_m = (height_m[1] - height_m[0]) / highest_sample;
    in->map->lowland_m = height_m[0];
    in->map->summit_m = MAX(height_m[1], height_m[0] + LEAST_RELIEF_M);
}

/* stb widens 8 bits by repeating them, which would only make the tiles compress worse. */
static void take_pixels(const reader *in, const uint16_t *pixels, int channels, bool deep) {
    size_t count = sample_count(in->map);
    in->map->samples = g_new(uint16_t, count);
    for (size_t i = 0; i < count; i++) {
        in->map->samples[i] = deep ? pixels[i * channels] : pixels[i * channels] >> 8;
    }
    set_range(in, deep ? UINT16_MAX : UINT8_MAX);

    for (size_t i = 0; channels >= 3 && i < count; i++) {
        const uint16_t *pixel = pixels + i * channels;
        if (pixel[0] != pixel[1] || pixel[0] != pixel[2]) {
            cellar_report_warning(in->report, in->name, 0,
                                  "the picture is in colour, and only its red is read as height; "
                                  "save it as 16-bit grey");
            return;
        }
    }
}

static bool read_png(const reader *in) {
    g_autoptr(GError) error = NULL;
    int width = 0;
    int height = 0;
    int channels = 0;
    uint16_t *pixels = NULL;
    if (cellar_png_check(in->bytes, in->size, CELLAR_HEIGHTMAP_MAX_PNG_SIDE, &error)) {
        pixels = stbi_load_16_from_memory(in->bytes, (int)in->size, &width, &height, &channels, 0);
    }
    if (pixels == NULL) {
        if (error == NULL) {
            cellar_image_set_damaged(&error, "PNG");
        }
        cellar_report_error(in->report, in->name, 0, "%s", error->message);
        return false;
    }

    bool fits = set_grid(in, (size_t)width, (size_t)height);
    if (fits) {
        take_pixels(in, pixels, channels, stbi_is_16_bit_from_memory(in->bytes, (int)in->size));
    }
    stbi_image_free(pixels);
    return fits;
}

/* For a file of 16-bit samples and nothing else. */
static bool set_headerless_grid(const reader *in) {
    const uint32_t *stated = in->terrain->samples;
    size_t stated_bytes = sizeof(uint16_t) * stated[0] * stated[1];
    if (stated_bytes != 0 && stated_bytes != in->size) {
        cellar_report_error(in->report, in->name, 0,
                            "it has %zu bytes, but %u by %u samples of 16 bits take %zu; "
                            "correct the terrain's \"samples\", or export it again",
                            in->size, stated[0], stated[1], stated_bytes);
        return false;
    }
    if (stated_bytes != 0) {
        return set_grid(in, stated[0], stated[1]);
    }

    size_t side = (size_t)llround(sqrt((double)in->size / sizeof(uint16_t)));
    if (side * side * sizeof(uint16_t) != in->size) {
        cellar_report_error(
            in->report, in->name, 0,
            "its %zu bytes are no square of 16-bit samples; unless it is cut short, "
            "give the terrain \"samples\": [columns, rows]",
            in->size);
        return false;
    }
    return set_grid(in, side, side);
}

/* With its bytes swapped, ground turns into noise. A row across the middle is enough to tell. */
static bool looks_byte_swapped(const cellar_heightmap *map) {
    const uint64_t noisy_step = UINT16_MAX / 8;
    const uint64_t clear_ratio = 8;
    const uint16_t *row = map->samples + (size_t)(map->rows / 2) * map->columns;
    uint64_t steps = 0;
    uint64_t swapped_steps = 0;
    for (uint32_t x = 1; x < map->columns; x++) {
        steps += (uint64_t)abs(row[x] - row[x - 1]);
        swapped_steps += (uint64_t)abs(GUINT16_SWAP_LE_BE(row[x]) - GUINT16_SWAP_LE_BE(row[x - 1]));
    }
    return steps > noisy_step * map->columns && steps > clear_ratio * swapped_steps;
}

/* The samples stay where the file's bytes are: a copy would double the cook's memory. */
static uint16_t *adopt_bytes(reader *in) {
    in->map->samples = (uint16_t *)g_steal_pointer(&in->bytes);
    return in->map->samples;
}

static bool read_raw(reader *in) {
    if (!set_headerless_grid(in)) {
        return false;
    }

    size_t count = sample_count(in->map);
    uint16_t *samples = adopt_bytes(in);
    for (size_t i = 0; i < count; i++) {
        samples[i] = GUINT16_FROM_LE(samples[i]);
    }
    set_range(in, UINT16_MAX);

    if (looks_byte_swapped(in->map)) {
        cellar_report_warning(in->report, in->name, 0,
                              "the heights look like noise, as if the file were big-endian; "
                              "export it with little-endian (Windows) byte order");
    }
    return true;
}

static bool read_hgt(reader *in) {
    bool polar = in->size == sizeof(uint16_t) * POLAR_HGT_COLUMNS * POLAR_HGT_ROWS;
    if (!(polar ? set_grid(in, POLAR_HGT_COLUMNS, POLAR_HGT_ROWS) : set_headerless_grid(in))) {
        return false;
    }

    cellar_heightmap *map = in->map;
    size_t count = sample_count(map);
    uint16_t *samples = adopt_bytes(in);
    for (size_t i = 0; i < count; i++) {
        samples[i] = (uint16_t)(GUINT16_FROM_BE(samples[i]) + HGT_BIAS);
    }
    map->offset_m = -HGT_BIAS;
    map->scale_m = 1;
    map->summit_m = HGT_SUMMIT_M;

    size_t voids = cellar_voids_fill(map);
    if (voids == count) {
        cellar_report_error(in->report, in->name, 0, "every sample is a void; use another tile");
    } else if (voids > 0) {
        cellar_report_warning(in->report, in->name, 0,
                              "%zu voids were filled from the ground around them", voids);
    }
    return voids < count;
}

static bool read_samples(reader *in) {
    if (in->size == 0) {
        cellar_report_error(in->report, in->name, 0, "the file is empty; export it again");
        return false;
    }
    if (cellar_png_has_signature(in->bytes, in->size)) {
        return read_png(in);
    }
    if (cellar_path_has_extension(in->name, "hgt")) {
        return read_hgt(in);
    }
    if (cellar_path_has_extension(in->name, "r16") || cellar_path_has_extension(in->name, "raw")) {
        return read_raw(in);
    }

    cellar_report_error(in->report, in->name, 0,
                        "this is no PNG, .r16, .raw or .hgt heightmap; export it as 16-bit PNG");
    return false;
}

cellar_heightmap *cellar_heightmap_read(GBytes *file, const cellar_source_terrain *terrain,
                                        cellar_report *report) {
    g_autoptr(cellar_heightmap) map = g_new0(cellar_heightmap, 1);
    reader in = {.name = terrain->heightmap.name, .terrain = terrain, .report = report, .map = map};
    in.bytes = g_bytes_unref_to_data(file, &in.size);
    const bool is_read = read_samples(&in);
    g_free(in.bytes);
    if (!is_read) {
        return NULL;
    }

    memcpy(map->origin_m, terrain->origin_m, sizeof map->origin_m);
    map->spacing_m[0] = terrain->size_m[0] / (map->columns - 1);
    map->spacing_m[1] = terrain->size_m[1] / (map->rows - 1);
    return g_steal_pointer(&map);
}

void cellar_heightmap_free(cellar_heightmap *heightmap) {
    if (heightmap != NULL) {
        g_free(heightmap->samples);
        g_free(heightmap);
    }
}
