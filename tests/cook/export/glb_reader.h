/* Reads a .glb back by the letter of the specification, sharing no code with the writer. */
#ifndef CELLAR_TESTS_COOK_EXPORT_GLB_READER_H
#define CELLAR_TESTS_COOK_EXPORT_GLB_READER_H

#include "tests/support/support.h"

#include <stdbool.h>
#include <stdint.h>

/* It lives until the test ends. */
typedef struct test_glb {
    json_t *json;
    const uint8_t *binary;
    const char *folder; /* Where the buffers are that it names. */
} test_glb;

test_glb test_glb_read(const char *path);

/* What a path such as "meshes/0/name" leads to, which must be there. */
const json_t *test_json_at(const json_t *json, const char *path);

/* The bytes of the buffer view that `item`, an accessor or an image, names. */
const void *test_glb_view(const test_glb *glb, const json_t *item, size_t *size);

/* The values of the accessor whose index is `index`. */
const void *test_glb_values(const test_glb *glb, const json_t *index);

typedef struct test_triangle {
    double corners[3][3];
} test_triangle;

/* Every test_triangle in the scene's space, counter-clockwise from the front, in the file's order.
 */
const GArray *test_glb_triangles(const test_glb *glb);

#endif
