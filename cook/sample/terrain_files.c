#include "cook/sample/terrain_files.h"

#include <stb_image_write.h>

/* Below the lakes' beds and above any peak, in steps of about 2 cm. */
enum { LOWEST_M = -32, HIGHEST_M = 1500 };

/* Above 90, stb keeps colour at full resolution, which narrow roads need. */
enum { JPEG_QUALITY = 91 };

static const char HEIGHTMAP[] = "terrain/height.r16";
static const char COLORMAP[] = "terrain/colour.jpg";

static bool write_heightmap(cellar_staging *staging, const cellar_raster *heights, GError **error) {
    const size_t count = (size_t)heights->side * heights->side;
    g_autofree uint16_t *samples = g_new(uint16_t, count);
    for (size_t i = 0; i < count; i++) {
        const double share = ((double)heights->values[i] - LOWEST_M) / (HIGHEST_M - LOWEST_M);
        samples[i] = GUINT16_TO_LE((uint16_t)(CLAMP(share, 0.0, 1.0) * UINT16_MAX + 0.5));
    }
    return cellar_staging_write(staging, HEIGHTMAP, samples, count * sizeof(*samples), error);
}

static void append_bytes(void *array, void *bytes, int size) {
    g_byte_array_append(array, bytes, (guint)size);
}

static bool write_colormap(cellar_staging *staging, const cellar_painting *colours,
                           GError **error) {
    g_autoptr(GByteArray) jpeg = g_byte_array_new();
    stbi_write_jpg_to_func(append_bytes, jpeg, colours->side, colours->side, 3, colours->texels,
                           JPEG_QUALITY);
    return cellar_staging_write(staging, COLORMAP, jpeg->data, jpeg->len, error);
}

bool cellar_terrain_files_write(cellar_staging *staging, const cellar_raster *heights,
                                const cellar_painting *colours, json_t *world, GError **error) {
    const double size = heights->size_m;
    json_object_set_new(world, "terrain",
                        json_pack("{s:s, s:[f, f], s:[i, i], s:[f, f], s:s}", "heightmap",
                                  HEIGHTMAP, "size", size, size, "height", LOWEST_M, HIGHEST_M,
                                  "origin", -size / 2, -size / 2, "colormap", COLORMAP));
    return write_heightmap(staging, heights, error) && write_colormap(staging, colours, error);
}
