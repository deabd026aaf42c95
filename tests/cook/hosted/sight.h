/* A host that keeps a copy of all that it is given. */
#ifndef CELLAR_TESTS_COOK_HOSTED_SIGHT_H
#define CELLAR_TESTS_COOK_HOSTED_SIGHT_H

#include "tests/support/support.h"

#include <cellar.h>

enum { SIGHT_ATTRIBUTES = CELLAR_ATTRIBUTE_COLOR + 1 };

typedef struct sight_corner {
    float values[SIGHT_ATTRIBUTES][4]; /* By cellar_attribute_use. */
    double position[3];                /* In the world. */
} sight_corner;

typedef struct sight_face {
    sight_corner corners[3];
    uint32_t attributes; /* A bit for each use that its mesh has. */
    const cellar_draw_material *material;
    uint64_t entity;
    cellar_cell_id cell;
} sight_face;

typedef struct sight_texture {
    cellar_pixel_format pixels;
    bool srgb;
    uint32_t width;
    GByteArray *mips[16];
} sight_texture;

typedef struct sight {
    cellar_world *world;
    cellar_viewer_id viewer;
    double now_s;
    GPtrArray *meshes; /* Each an array of sight_face. Handles index this and the next. */
    GPtrArray *textures;
    GHashTable *active; /* The entities' names. */
} sight;

/* Settled at the origin, and closed when the test ends. `desc` gives the path, and may give more;
 * of its host only the flags count. */
sight *sight_open(cellar_world_desc desc);

void sight_move(sight *self, double x, double y, double z);
void sight_show_level(sight *self, uint32_t level);
uint32_t sight_level_count(const sight *self);

/* Of sight_face: all that is drawn with the material of that name. It lives until the test ends. */
const GArray *sight_faces(const sight *self, const char *material);

/* It must be drawn. */
const cellar_draw_material *sight_material(const sight *self, const char *name);
const sight_texture *sight_texture_of(const sight *self, const char *material, cellar_map map);

/* It must be active. */
cellar_entity sight_entity(const sight *self, const char *name);

/* As seen from above. */
double sight_area(const GArray *faces);

void add_entity_tests(void);
void add_kept_tests(void);
void add_surface_tests(void);

#endif
