#include "cook/terrain/colormap.h"

#include <math.h>

#include "cook/image/resample.h"
#include "cook/terrain/hash_rows.h"

/* One compressed block. */
enum { MIN_TEXELS = 4 };

/* One axis of a tile's image, in the colour map's pixels. */
typedef struct texel_axis {
    double first_centre;
    double step;
    uint32_t count;
} texel_axis;

/* A colour map with a pixel for each sample puts them on the samples. Any other lies over the
 * terrain from edge to edge. */
static texel_axis find_axis(const cellar_heightmap *map, const cellar_image *colormap,
                            cellar_tile_key key, int axis) {
    bool on_samples = colormap->width == map->columns && colormap->height == map->rows;
    double pixels = axis == 0 ? colormap->width : colormap->height;
    double pixels_per_quad = on_samples ? 1 : pixels / (cellar_heightmap_side(map, axis) - 1);

    cellar_tile_extent extent = cellar_tile_find_extent(map, key);
    double length = pixels_per_quad * (extent.last[axis] - extent.first[axis]);
    double most = key.level == 0 ? CELLAR_TILE_LEAF_MAX_TEXELS : CELLAR_TILE_PARENT_MAX_TEXELS;
    double count = CLAMP(ceil(length) + 1, MIN_TEXELS, most);
    return (texel_axis){
        .first_centre = pixels_per_quad * extent.first[axis] + (on_samples ? 0.5 : 0),
        .step = length / (count - 1),
        .count = (uint32_t)count,
    };
}

cellar_image *cellar_tile_color_image(const cellar_heightmap *map, const cellar_image *colormap,
                                      cellar_tile_key key) {
    texel_axis across = find_axis(map, colormap, key, 0);
    texel_axis down = find_axis(map, colormap, key, 1);
    cellar_image_region region = {
        .left = across.first_centre - across.step / 2,
        .top = down.first_centre - down.step / 2,
        .width = across.step * across.count,
        .height = down.step * down.count,
    };
    return cellar_image_resample_region(colormap, CELLAR_IMAGE_COLOR, region, across.count,
                                        down.count);
}

double cellar_tile_texel_m(const cellar_heightmap *map, const cellar_image *colormap,
                           cellar_tile_key key) {
    /* The texel on the far edge can cost a tile a little of its resolution, but no detail. */
    const double coarser_step = 1.01;
    cellar_tile_extent extent = cellar_tile_find_extent(map, key);
    double texel_m = 0;
    for (int axis = 0; axis < 2; axis++) {
        texel_axis texels = find_axis(map, colormap, key, axis);
        double length_m = map->spacing_m[axis] * (extent.last[axis] - extent.first[axis]);
        if (texels.step > coarser_step) {
            texel_m = MAX(texel_m, length_m / (texels.count - 1));
        }
    }
    return texel_m;
}

/* The first and last pixel that the texels can touch. */
static void find_reach(texel_axis texels, uint32_t pixels, uint32_t reach[2]) {
    double margin = MAX(texels.step, 1);
    double last_centre = texels.first_centre + texels.step * (texels.count - 1);
    reach[0] = (uint32_t)CLAMP(texels.first_centre - margin, 0, pixels - 1);
    reach[1] = (uint32_t)CLAMP(last_centre + margin, 0, pixels - 1);
}

cellar_hash cellar_tile_color_hash(const cellar_heightmap *map, const cellar_image *colormap,
                                   cellar_tile_key key) {
    uint32_t columns[2];
    uint32_t rows[2];
    find_reach(find_axis(map, colormap, key, 0), colormap->width, columns);
    find_reach(find_axis(map, colormap, key, 1), colormap->height, rows);

    const uint32_t layout[] = {key.level, key.x,           key.z,           map->columns,
                               map->rows, colormap->width, colormap->height};
    const cellar_hash parts[] = {
        cellar_hash_bytes(layout, sizeof layout),
        cellar_hash_rows(cellar_image_pixel(colormap, columns[0], rows[0]),
                         (columns[1] - columns[0] + 1) * CELLAR_IMAGE_PIXEL_BYTES,
                         colormap->width * CELLAR_IMAGE_PIXEL_BYTES, rows[1] - rows[0] + 1),
    };
    return cellar_hash_bytes(parts, sizeof parts);
}
