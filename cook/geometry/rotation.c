#include "cook/geometry/rotation.h"

#include <math.h>
#include <string.h>

void cellar_splat_turn_rotation(const float by[4], float rotation[4]) {
    const float x = rotation[0];
    const float y = rotation[1];
    const float z = rotation[2];
    const float w = rotation[3];
    const float square = x * x + y * y + z * z + w * w;
    /* Some tools leave the rotation of a round splat at zero. */
    if (!isnormal(square)) {
        memcpy(rotation, by, 4 * sizeof *by);
        return;
    }

    const float factor = 1 / sqrtf(square);
    rotation[0] = (by[3] * x + by[0] * w + by[1] * z - by[2] * y) * factor;
    rotation[1] = (by[3] * y - by[0] * z + by[1] * w + by[2] * x) * factor;
    rotation[2] = (by[3] * z + by[0] * y - by[1] * x + by[2] * w) * factor;
    rotation[3] = (by[3] * w - by[0] * x - by[1] * y - by[2] * z) * factor;
}
