/* Extras as text. The caller frees every result. */
#ifndef CELLAR_COOK_IMPORT_EXTRAS_H
#define CELLAR_COOK_IMPORT_EXTRAS_H

#include <jansson.h>

/* Compact JSON with sorted keys; "" for NULL. */
char *cellar_extras_to_json(const json_t *value);

/* The same, except that a string has no quotes, and a whole number no ".0". */
char *cellar_extras_to_text(const json_t *value);

/* The number with the fewest digits that gives this float, so that 0.1F reads "0.1". */
json_t *cellar_extras_new_float(float value);

typedef struct cellar_extras_light {
    const char *type; /* "point", "spot", "directional", "area" or "ambient". */
    float color[3];
    float direction[3]; /* In which it shines, in its node's space. */
    float intensity;
    float range;              /* 0 for no end. */
    float inner_cone_radians; /* From the axis of a spot. */
    float outer_cone_radians;
} cellar_extras_light;

/* Adds the `light_…` properties that `properties` does not have yet. */
void cellar_extras_add_light(json_t *properties, const cellar_extras_light *light);

#endif
