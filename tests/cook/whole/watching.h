/* A running `cellar cook --watch --json`, and a world with every kind of source for it. */
#ifndef CELLAR_TESTS_COOK_WHOLE_WATCHING_H
#define CELLAR_TESTS_COOK_WHOLE_WATCHING_H

#include "tests/cook/whole/worlds.h"

#include <gio/gio.h>

typedef struct test_watch {
    GSubprocess *process;
    GDataInputStream *lines;
} test_watch;

/* Runs in `folder`, from which the other paths may start. */
test_watch test_watch_start(const char *folder, const char *source, const char *output,
                            const char *cache);

/* Sends the signal, unless it is 0, and expects the watch to end with status 0. */
void test_watch_stop(test_watch *watch, int signal_number);

/* The next line, which lives until the test ends; NULL if none comes in time. */
const json_t *test_watch_poll(test_watch *watch, int wait_ms);

/* The next line that is final, which must come. */
const json_t *test_watch_next(test_watch *watch);

bool test_is_true(const json_t *object, const char *key);

enum { TEST_HEIGHTMAP_SIDE = 129 };

/* A world with the assets "box" and "ball" (glb), "sign" (models/sign.obj, with sign.mtl and
 * paint.tga), "fin" (models/fin.gltf, with fin.bin) and "song" (data), the terrain "ground.r16",
 * and the placements of every CSV file in and under "places" and, as an always-layer, in "sky".
 * Returns its folder, which is the only entry of another. */
const char *test_write_estate(void);

/* These write a file of the estate with another content for each value. */
void test_write_estate_json(const char *folder, int cell_size_m, double ball_scale);
void test_write_paint(const char *folder, const char *name, uint8_t red);
void test_write_sign_material(const char *folder, double shade);
void test_write_fin_buffer(const char *folder, float height_m);
void test_write_ground(const char *folder, int bump_x, int bump_z);

#endif
