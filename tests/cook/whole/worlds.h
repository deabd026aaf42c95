/* Small authored worlds, and measures of what they cook to. */
#ifndef CELLAR_TESTS_COOK_WHOLE_WORLDS_H
#define CELLAR_TESTS_COOK_WHOLE_WORLDS_H

#include "cook/geometry/space.h"
#include "cook/inspect/cooked.h"
#include "tests/cook/export/glb_reader.h"

/* A closed box from the origin to (x, y, z). */
const char *test_write_box(const char *folder, const char *name, float x, float y, float z);

/* A ball of 2 m with `rings` squared times 4 triangles, textured in one colour. */
const char *test_write_ball(const char *folder, const char *name, int rings, uint32_t rgb);

/* Rolling ground with `side` quads of 1 m each way, and no normals. */
const char *test_write_hills(const char *folder, const char *name, int side);

/* One mesh of so many loose spikes, 4 m wide and 10 m high, within 500 m of the origin. */
const char *test_write_spikes(const char *folder, const char *name, int count);

/* A world whose one layer has every CSV file of the folder, and whose assets are "box" (1 by 2 by 4
 * m) and "ball". Returns the folder. */
const char *test_write_world(const char *things_csv);

/* CSV for so many of the assets, turned and scaled at random, within `spread` of the origin. */
char *test_scatter(int count, double spread);

/* Cooks with no cache, which must succeed, and returns the output. */
const char *test_cook(const char *source);

/* Of test_triangle. */
const GArray *test_export_level(const char *cooked, int level);

double test_area(const GArray *triangles);
cellar_bounds test_bounds(const GArray *triangles);

/* Each file's name and checksum, a line each. It lives until the test ends. */
const char *test_digest(const char *folder);

#endif
