#include "cook/image/resample.h"

#include <math.h>
#include <string.h>

enum {
    /* Fine enough that even the darkest sRGB values survive the way there and back. */
    LINEAR_STEPS = 1 << 14,
    CHANNELS = CELLAR_IMAGE_PIXEL_BYTES,
    ALPHA = CELLAR_IMAGE_ALPHA,
    STRIP_ROWS = 64, /* Of one thread's turn. */
};

/* What a transparent pixel's colour weighs, so that a wholly transparent area still has one. */
static const float HIDDEN_WEIGHT = 1.0f / 65536;

typedef struct transfer_tables {
    float from_srgb[256];
    float from_unorm[256];
    uint8_t to_srgb[LINEAR_STEPS + 1];
} transfer_tables;

typedef struct color {
    float channels[CHANNELS];
} color;

/* The old pixels behind each new one, along one axis. */
typedef struct filter {
    uint32_t *firsts;
    uint32_t *counts;
    float *weights; /* `stride` for each new pixel. */
    size_t stride;
} filter;

static double decode_srgb(double value) {
    return value <= 0.04045 ? value / 12.92 : pow((value + 0.055) / 1.055, 2.4);
}

static void fill_tables(transfer_tables *tables) {
    int step = 0;
    for (int value = 0; value <= UINT8_MAX; value++) {
        tables->from_srgb[value] = (float)decode_srgb(value / 255.0);
        tables->from_unorm[value] = (float)(value / 255.0);

        double next_starts = decode_srgb((value + 0.5) / 255.0) * LINEAR_STEPS;
        for (; step <= LINEAR_STEPS && step < next_starts; step++) {
            tables->to_srgb[step] = (uint8_t)value;
        }
    }
}

static const transfer_tables *get_tables(void) {
    static transfer_tables tables;
    static gsize filled = 0;
    if (g_once_init_enter(&filled)) {
        fill_tables(&tables);
        g_once_init_leave(&filled, 1);
    }
    return &tables;
}

/* NaN becomes 0. */
static float saturate(float value) {
    return value > 0 ? MIN(value, 1) : 0;
}

static uint8_t encode_srgb(const transfer_tables *tables, float value) {
    return tables->to_srgb[(int)(saturate(value) * LINEAR_STEPS + 0.5f)];
}

static uint8_t encode_unorm(float value) {
    return (uint8_t)(saturate(value) * UINT8_MAX + 0.5f);
}

const float *cellar_srgb_to_linear_table(void) {
    return get_tables()->from_srgb;
}

float cellar_srgb_to_linear(uint8_t value) {
    return get_tables()->from_srgb[value];
}

uint8_t cellar_linear_to_srgb(float value) {
    return encode_srgb(get_tables(), value);
}

/* A box as wide as a new pixel but never narrower than an old one, which makes it bilinear. */
static filter filter_make(double start, double length, uint32_t new_size, uint32_t old_size) {
    double step = length / new_size;
    double box = MAX(step, 1);
    filter made = {.stride = (size_t)ceil(box) + 2};
    made.firsts = g_new(uint32_t, new_size);
    made.counts = g_new(uint32_t, new_size);
    made.weights = g_new0(float, made.stride *new_size);

    for (uint32_t i = 0; i < new_size; i++) {
        double low = start + (i + 0.5) * step - box / 2;
        double high = low + box;
        int64_t first = (int64_t)floor(low);
        made.firsts[i] = (uint32_t)CLAMP(first, 0, old_size - 1);
        for (int64_t pixel = first; (double)pixel < high; pixel++) {
            double overlap = MIN(high, (double)pixel + 1) - MAX(low, (double)pixel);
            uint32_t tap = (uint32_t)CLAMP(pixel, 0, old_size - 1) - made.firsts[i];
            made.weights[i * made.stride + tap] += (float)(overlap / box);
            made.counts[i] = tap + 1;
        }
    }
    return made;
}

static void filter_clear(filter *made) {
    g_free(made->firsts);
    g_free(made->counts);
    g_free(made->weights);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(filter, filter_clear)

static void add_row(const uint8_t *pixels, size_t count, cellar_image_usage usage, float weight,
                    color *sums) {
    const transfer_tables *tables = get_tables();
    bool by_alpha = usage == CELLAR_IMAGE_COLOR_ALPHA;
    bool srgb = by_alpha || usage == CELLAR_IMAGE_COLOR;
    const float *decoded = srgb ? tables->from_srgb : tables->from_unorm;

    for (size_t x = 0; x < count; x++) {
        const uint8_t *pixel = pixels + x * CHANNELS;
        float alpha = tables->from_unorm[pixel[ALPHA]];
        float color_weight = by_alpha ? weight * (alpha + HIDDEN_WEIGHT) : weight;
        color sum = sums[x];
        sum.channels[0] += decoded[pixel[0]] * color_weight;
        sum.channels[1] += decoded[pixel[1]] * color_weight;
        sum.channels[2] += decoded[pixel[2]] * color_weight;
        sum.channels[ALPHA] += alpha * weight;
        sums[x] = sum;
    }
}

static void store_normal(const color *average, uint8_t *pixel) {
    float normal[3];
    float squared_length = 0;
    for (int axis = 0; axis < 3; axis++) {
        normal[axis] = average->channels[axis] * 2 - 1;
        squared_length += normal[axis] * normal[axis];
    }

    /* Normals that cancel out leave only rounding, which points nowhere: call that flat. */
    const float least_squared_length = 1e-3f;
    if (squared_length < least_squared_length) {
        normal[0] = normal[1] = 0;
        normal[2] = squared_length = 1;
    }
    float scale = 0.5f / sqrtf(squared_length);
    for (int axis = 0; axis < 3; axis++) {
        pixel[axis] = encode_unorm(normal[axis] * scale + 0.5f);
    }
}

static void store_pixel(const transfer_tables *tables, const color *average,
                        cellar_image_usage usage, uint8_t *pixel) {
    float alpha = average->channels[ALPHA];
    pixel[ALPHA] = encode_unorm(alpha);
    if (usage == CELLAR_IMAGE_NORMAL) {
        store_normal(average, pixel);
        return;
    }

    float scale = usage == CELLAR_IMAGE_COLOR_ALPHA ? 1 / (alpha + HIDDEN_WEIGHT) : 1;
    for (int channel = 0; channel < ALPHA; channel++) {
        float value = average->channels[channel] * scale;
        pixel[channel] =
            usage == CELLAR_IMAGE_DATA ? encode_unorm(value) : encode_srgb(tables, value);
    }
}

/* `sums` starts at the first old column that `across` uses. */
static void store_row(const color *sums, const filter *across, cellar_image_usage usage,
                      cellar_image *image, uint32_t y) {
    const transfer_tables *tables = get_tables();
    for (uint32_t x = 0; x < image->width; x++) {
        const color *taps = sums + (across->firsts[x] - across->firsts[0]);
        const float *weights = across->weights + x * across->stride;
        color average = {{0}};
        for (uint32_t tap = 0; tap < across->counts[x]; tap++) {
            for (int channel = 0; channel < CHANNELS; channel++) {
                average.channels[channel] += taps[tap].channels[channel] * weights[tap];
            }
        }
        store_pixel(tables, &average, usage, cellar_image_pixel(image, x, y));
    }
}

typedef struct resampling {
    const cellar_image *image;
    cellar_image_usage usage;
    const filter *across;
    const filter *down;
    cellar_image *out;
} resampling;

static void resample_strip(void *data, size_t strip) {
    const resampling *self = data;
    const filter *across = self->across;
    const filter *down = self->down;
    const uint32_t last = self->out->width - 1;
    const uint32_t first_column = across->firsts[0];
    const size_t columns = across->firsts[last] + across->counts[last] - first_column;
    g_autofree color *sums = g_new(color, columns);

    const uint32_t first_row = (uint32_t)strip * STRIP_ROWS;
    for (uint32_t y = first_row; y < MIN(first_row + STRIP_ROWS, self->out->height); y++) {
        memset(sums, 0, columns * sizeof *sums);
        for (uint32_t tap = 0; tap < down->counts[y]; tap++) {
            const uint8_t *row =
                cellar_image_pixel(self->image, first_column, down->firsts[y] + tap);
            add_row(row, columns, self->usage, down->weights[y * down->stride + tap], sums);
        }
        store_row(sums, across, self->usage, self->out, y);
    }
}

static cellar_image *resample(cellar_jobs *jobs, const cellar_image *image,
                              cellar_image_usage usage, cellar_image_region region, uint32_t width,
                              uint32_t height) {
    g_assert(width > 0 && height > 0);
    g_auto(filter) across = filter_make(region.left, region.width, width, image->width);
    g_auto(filter) down = filter_make(region.top, region.height, height, image->height);
    resampling work = {image, usage, &across, &down, cellar_image_new(width, height)};
    cellar_jobs_for_each(jobs, (height + STRIP_ROWS - 1) / STRIP_ROWS, resample_strip, &work);
    return work.out;
}

cellar_image *cellar_image_resample_region(const cellar_image *image, cellar_image_usage usage,
                                           cellar_image_region region, uint32_t width,
                                           uint32_t height) {
    return resample(NULL, image, usage, region, width, height);
}

cellar_image *cellar_image_resample_on(cellar_jobs *jobs, const cellar_image *image,
                                       cellar_image_usage usage, uint32_t width, uint32_t height) {
    cellar_image_region whole = {0, 0, image->width, image->height};
    return resample(jobs, image, usage, whole, width, height);
}

cellar_image *cellar_image_resample(const cellar_image *image, cellar_image_usage usage,
                                    uint32_t width, uint32_t height) {
    return cellar_image_resample_on(NULL, image, usage, width, height);
}
