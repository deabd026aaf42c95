#include "cook/sample/bell.h"

#include "cook/sample/maths.h"

enum { SAMPLES_PER_S = 16000, SAMPLES = 3 * SAMPLES_PER_S, SAMPLE_BYTES = 2, PRIME_HZ = 330 };

/* Hum, prime, tierce, quint and nominal; the minor third is what makes it a bell. */
static const double PARTIALS[] = {0.5, 1, 1.2, 1.5, 2};

static void append_number(GByteArray *bytes, uint32_t value, guint size) {
    const uint32_t little_endian = GUINT32_TO_LE(value);
    g_byte_array_append(bytes, (const guint8 *)&little_endian, size);
}

static void append_tag(GByteArray *bytes, const char *tag) {
    g_byte_array_append(bytes, (const guint8 *)tag, 4);
}

static void append_header(GByteArray *bytes) {
    enum { REST_OF_HEADER_BYTES = 36, FORMAT_BYTES = 16, PCM = 1, CHANNELS = 1 };
    append_tag(bytes, "RIFF");
    append_number(bytes, REST_OF_HEADER_BYTES + SAMPLES * SAMPLE_BYTES, 4);
    append_tag(bytes, "WAVE");

    append_tag(bytes, "fmt ");
    append_number(bytes, FORMAT_BYTES, 4);
    append_number(bytes, PCM, 2);
    append_number(bytes, CHANNELS, 2);
    append_number(bytes, SAMPLES_PER_S, 4);
    append_number(bytes, SAMPLES_PER_S * SAMPLE_BYTES, 4);
    append_number(bytes, SAMPLE_BYTES, 2);
    append_number(bytes, SAMPLE_BYTES * 8, 2);

    append_tag(bytes, "data");
    append_number(bytes, SAMPLES * SAMPLE_BYTES, 4);
}

static double pressure_at(double time_s) {
    const size_t count = G_N_ELEMENTS(PARTIALS);
    double sum = 0;
    for (size_t i = 0; i < count; i++) {
        const double decay = exp(-time_s * (1 + PARTIALS[i]));
        sum += decay * sin(CELLAR_TURN * PRIME_HZ * PARTIALS[i] * time_s);
    }
    return sum / (double)count;
}

GByteArray *cellar_bell_wav(void) {
    GByteArray *bytes = g_byte_array_new();
    append_header(bytes);
    for (int i = 0; i < SAMPLES; i++) {
        const int16_t sample = (int16_t)(INT16_MAX * pressure_at((double)i / SAMPLES_PER_S));
        append_number(bytes, (uint16_t)sample, SAMPLE_BYTES);
    }
    return bytes;
}
