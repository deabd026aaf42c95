/* A random world: trees of any shape in layers of every strategy, over a shared stock of blobs. */
#ifndef CELLAR_TESTS_SIMULATION_REALM_H
#define CELLAR_TESTS_SIMULATION_REALM_H

#include "tests/runtime/simulation/archive.h"

enum {
    REALM_HALF_M = 500, /* Cells lie within this of the origin. */
    REALM_HEIGHT_M = 40,
    REALM_MAX_LAYERS = 5,
    REALM_MAX_CELLS = 400,
    REALM_MAX_LEVEL = 5,
    REALM_MAX_TEXTURES = 4,
    REALM_MAX_DATA_ASSETS = 3,
    REALM_MAX_DYNAMICS = 24,
};

/* The last asset, in a world that has models: the first of them, and dynamic. */
#define REALM_PROP "prop"

bool realm_has_splats(uint32_t seed);

/* The sealed world of this seed. A cell's name is its index; a layer's is "layer" and its index. */
archive *realm_make(uint32_t seed);

/* The same cells and blobs, but for some meshes and entities. Its name is the edition's number. */
archive *realm_make_edition(uint32_t seed, uint32_t edition);

#endif
