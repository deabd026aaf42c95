/* Random splats, written in every format by that format's own rules. */
#ifndef CELLAR_TESTS_COOK_CAPTURES_WRITERS_H
#define CELLAR_TESTS_COOK_CAPTURES_WRITERS_H

#include "cook/import/splats/capture.h"

/* As a cellar_capture, but with its harmonics as floats, and of any degree. */
typedef struct test_splats {
    cellar_splat_values *splats;
    float *harmonics;
    uint32_t count;
    uint32_t degree;
    uint32_t flags;
    GPtrArray *warnings;
} test_splats;

void test_splats_free(test_splats *capture);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(test_splats, test_splats_free)

/* Within a metre of the origin, and with harmonics that a band's record holds exactly. */
test_splats *test_splats_new(uint32_t count, uint32_t degree);

typedef struct test_ply_style {
    bool text;
    bool big_endian;
    bool doubles;
    bool flat;
    double east_m; /* Added to every x. */
    /* With CRLF, properties in reverse, and a list and an element that are not about splats. */
    bool untidy;
} test_ply_style;

GBytes *test_splats_as_ply(const test_splats *capture, test_ply_style style);
GBytes *test_splats_as_compressed_ply(const test_splats *capture);
GBytes *test_splats_as_records(const test_splats *capture);
GBytes *test_splats_as_spz(const test_splats *capture, uint32_t version, bool says_y_down);

/* Writes meta.json and its images into `folder`, and returns the same as a zip. */
GBytes *test_splats_as_sog(const test_splats *capture, const char *folder);

const char *test_write_bytes(const char *folder, const char *name, GBytes *bytes);
test_splats *test_splats_read(const char *path, cellar_source_up up, double scale, GError **error);

/* What the harmonics add to a channel of a splat that is seen along a unit vector. */
double test_splats_tint(const test_splats *capture, uint32_t index, int channel,
                        const double direction[3]);

/* The variance of a splat's Gaussian, projected on a vector of any length. */
double test_splats_variance(const cellar_splat_values *splat, const double along[3]);

#endif
