/* Ways to wrong a reader. Each try is in an allocation of its exact size, where ASan sees a read
 * past the end. */
#ifndef CELLAR_TESTS_FORMATS_DAMAGE_H
#define CELLAR_TESTS_FORMATS_DAMAGE_H

#include "formats/format.h"

#include <glib.h>

/* Reads the bytes. If that succeeds, it asserts all that the format's header promises. */
typedef cellar_format_status test_reader(void *bytes, size_t size);

/* Runs the reader on a copy. */
cellar_format_status test_read(test_reader *read, GBytes *bytes);

void test_every_prefix_is_refused(test_reader *read, GBytes *sound);

/* Some must be refused and some accepted, which shows that both paths were reached. A file's
 * checksum is made right again each time, or it would shield the checks behind it. */
void test_mutate_payload(test_reader *read, GBytes *sound, int count);
void test_mutate_file(test_reader *read, GBytes *sound, int count);

void test_reseal(void *file, size_t size);

/* A blob's payload as a later cooker would write it, with 8 more bytes in its header. */
GBytes *test_grow_header(GBytes *payload);

void test_fill_randomly(void *bytes, size_t size);

/* From `min` to `max`, both included. */
uint32_t test_random(uint32_t min, uint32_t max);

#endif
