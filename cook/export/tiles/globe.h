/* Where a world stands on the Earth. */
#ifndef CELLAR_COOK_EXPORT_TILES_GLOBE_H
#define CELLAR_COOK_EXPORT_TILES_GLOBE_H

typedef struct cellar_globe_place {
    double longitude_deg;
    double latitude_deg;
    double height_m;  /* Above the WGS 84 ellipsoid. */
    double anchor[3]; /* The world's point that stands there. */
} cellar_globe_place;

/* Column-major, from the tiles' Z-up space to Earth-centred coordinates (EPSG 4978). The world's +X
 * points east, its +Y up and its -Z north. */
void cellar_globe_transform(const cellar_globe_place *place, double out[16]);

#endif
