#include "cook/export/tiles/globe.h"

#include <glib.h>
#include <math.h>

static const double WGS84_RADIUS_M = 6378137;
static const double WGS84_FLATTENING = 1 / 298.257223563;

void cellar_globe_transform(const cellar_globe_place *place, double out[16]) {
    const double longitude = place->longitude_deg * G_PI / 180;
    const double latitude = place->latitude_deg * G_PI / 180;
    const double east[3] = {-sin(longitude), cos(longitude), 0};
    const double north[3] = {-sin(latitude) * cos(longitude), -sin(latitude) * sin(longitude),
                             cos(latitude)};
    const double up[3] = {cos(latitude) * cos(longitude), cos(latitude) * sin(longitude),
                          sin(latitude)};

    /* From the surface, along its normal, to the Earth's axis. */
    const double eccentricity_squared = WGS84_FLATTENING * (2 - WGS84_FLATTENING);
    const double to_axis_m = WGS84_RADIUS_M / sqrt(1 - eccentricity_squared * up[2] * up[2]);
    const double on_axis[3] = {0, 0, -eccentricity_squared * to_axis_m * up[2]};

    const double *anchor = place->anchor;
    for (int i = 0; i < 3; i++) {
        const double spot = on_axis[i] + (to_axis_m + place->height_m) * up[i];
        out[i] = east[i];
        out[4 + i] = north[i];
        out[8 + i] = up[i];
        out[12 + i] = spot - anchor[0] * east[i] - anchor[1] * up[i] + anchor[2] * north[i];
    }
    out[3] = 0;
    out[7] = 0;
    out[11] = 0;
    out[15] = 1;
}
