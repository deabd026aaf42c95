/* The "terrain" of world.json. */
#include <math.h>

#include "cook/world/asset_kind.h"
#include "cook/world/world_builder.h"

static const char *const TERRAIN_KEYS[] = {"heightmap", "size",     "height", "origin",
                                           "samples",   "colormap", NULL};
static const double MIN_SIZE_M = 0.001;

static bool read_extent(const cellar_fields *fields, cellar_source_terrain *terrain) {
    cellar_fields_numbers(fields, "origin", CELLAR_COORDINATE_RANGE, terrain->origin_m, 2);
    cellar_number_range sizes = {MIN_SIZE_M, 2 * CELLAR_WORLD_MAX_COORDINATE_M};
    if (!cellar_fields_require(fields, "size", "[8000, 8000], in metres along X and Z") ||
        !cellar_fields_numbers(fields, "size", sizes, terrain->size_m, 2)) {
        return false;
    }

    for (int axis = 0; axis < 2; axis++) {
        if (terrain->origin_m[axis] + terrain->size_m[axis] > CELLAR_WORLD_MAX_COORDINATE_M) {
            cellar_fields_error(fields, "size",
                                "the terrain ends past the limit of 10,000 km; "
                                "give metres, or move its origin");
            return false;
        }
    }
    return true;
}

static bool read_heights(const cellar_fields *fields, cellar_source_terrain *terrain) {
    const char *heightmap = terrain->heightmap.name;
    if (heightmap != NULL && cellar_path_has_extension(heightmap, "hgt")) {
        if (cellar_fields_find(fields, "height") != NULL) {
            cellar_fields_warning(fields, "height",
                                  "is ignored, as .hgt files are in metres already; remove it");
        }
        return true;
    }

    if (!cellar_fields_require(fields, "height", "[0, 500], the metres of black and of white") ||
        !cellar_fields_numbers(fields, "height", CELLAR_COORDINATE_RANGE, terrain->height_m, 2)) {
        return false;
    }
    if (terrain->height_m[0] > terrain->height_m[1]) {
        cellar_fields_error(fields, "height", "the first is above the second; give [low, high]");
        return false;
    }
    return true;
}

static bool read_samples(const cellar_fields *fields, cellar_source_terrain *terrain) {
    double samples[2];
    cellar_number_range counts = {2, CELLAR_WORLD_MAX_TERRAIN_SAMPLES};
    if (!cellar_fields_numbers(fields, "samples", counts, samples, 2)) {
        return cellar_fields_find(fields, "samples") == NULL;
    }
    if (samples[0] != floor(samples[0]) || samples[1] != floor(samples[1])) {
        cellar_fields_error(fields, "samples", "must be whole numbers: [columns, rows]");
        return false;
    }

    terrain->samples[0] = (uint32_t)samples[0];
    terrain->samples[1] = (uint32_t)samples[1];
    return true;
}

void cellar_builder_read_terrain(cellar_builder *builder, const cellar_fields *top) {
    json_t *object = NULL;
    if (!cellar_fields_object(top, "terrain", &object)) {
        return;
    }
    cellar_fields fields = cellar_fields_enter(top, "terrain", "terrain");
    cellar_fields_check_keys(&fields, TERRAIN_KEYS);

    cellar_source_terrain *terrain = cellar_builder_allocate(builder, 1, sizeof *terrain);
    const char *path = NULL;
    if (cellar_fields_require(&fields, "heightmap", "\"height.png\"") &&
        cellar_fields_text(&fields, "heightmap", &path)) {
        terrain->heightmap = cellar_builder_name_file(builder, path);
    }
    if (cellar_fields_text(&fields, "colormap", &path)) {
        terrain->colormap = cellar_builder_name_file(builder, path);
    }

    bool has_extent = read_extent(&fields, terrain);
    bool has_heights = read_heights(&fields, terrain);
    bool has_samples = read_samples(&fields, terrain);
    if (terrain->heightmap.name != NULL && has_extent && has_heights && has_samples) {
        builder->world.terrain = terrain;
    }
}
