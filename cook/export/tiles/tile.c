#include "cook/export/tiles/tile.h"

#include "cook/geometry/space.h"

/* Boxes end on a lattice of this many steps a metre. Sums of such numbers are exact, so a parent's
 * box holds its children's to the bit. */
static const double BOX_STEPS = 1024;

/* Viewers never stop at a tile whose error is its parent's, and never pass one of error 0. */
static const double ERROR_GROWTH = 1.01;
static const double LEAST_PARENT_ERROR_M = 0.001;

cellar_tile *cellar_tile_new(double error_m) {
    cellar_tile *tile = g_new0(cellar_tile, 1);
    tile->bounds = CELLAR_BOUNDS_EMPTY;
    tile->error_m = error_m;
    tile->children = g_ptr_array_new_with_free_func((GDestroyNotify)cellar_tile_free);
    tile->count = 1;
    return tile;
}

void cellar_tile_free(cellar_tile *tile) {
    g_ptr_array_unref(tile->children);
    json_decref(tile->more);
    g_free(tile->content);
    g_free(tile);
}

void cellar_tile_adopt(cellar_tile *tile, cellar_tile *child) {
    if (cellar_bounds_is_empty(&child->bounds)) {
        cellar_tile_free(child);
        return;
    }
    cellar_bounds_add(&tile->bounds, &child->bounds);
    tile->error_m = fmax(tile->error_m, fmax(child->error_m * ERROR_GROWTH, LEAST_PARENT_ERROR_M));
    tile->count += child->count;
    g_ptr_array_add(tile->children, child);
}

json_t *cellar_tile_volume(const cellar_bounds *bounds) {
    const cellar_bounds held = cellar_bounds_is_empty(bounds) ? (cellar_bounds){0} : *bounds;
    double centre[3];
    double half[3];
    for (int axis = 0; axis < 3; axis++) {
        /* Half a step to spare keeps a flat box from having no volume. */
        const double min = floor(held.min[axis] * BOX_STEPS - 0.5) / BOX_STEPS;
        const double max = ceil(held.max[axis] * BOX_STEPS + 0.5) / BOX_STEPS;
        centre[axis] = (min + max) / 2;
        half[axis] = (max - min) / 2;
    }
    return json_pack("{s:[f,f,f, f,i,i, i,f,i, i,i,f]}", "box", centre[0], -centre[2], centre[1],
                     half[0], 0, 0, 0, half[2], 0, 0, 0, half[1]);
}

static json_t *describe_tile(const cellar_tile *tile, const char *prefix) {
    json_t *json = json_pack("{s:o, s:f}", "boundingVolume", cellar_tile_volume(&tile->bounds),
                             "geometricError", tile->error_m);
    if (tile->more != NULL) {
        json_object_update(json, tile->more);
    }
    if (tile->content != NULL) {
        json_object_set_new(json, "content", json_pack("{s:s+}", "uri", prefix, tile->content));
    }
    if (tile->children->len > 0) {
        json_t *children = json_array();
        for (guint i = 0; i < tile->children->len; i++) {
            json_array_append_new(children, describe_tile(tile->children->pdata[i], prefix));
        }
        json_object_set_new(json, "children", children);
    }
    return json;
}

GBytes *cellar_tile_to_tileset(const cellar_tile *root, double error_m, const char *prefix) {
    json_t *tileset = json_pack("{s:{s:s}, s:f, s:o}", "asset", "version", "1.1", "geometricError",
                                error_m, "root", describe_tile(root, prefix));
    char *text = json_dumps(tileset, JSON_COMPACT);
    json_decref(tileset);
    if (text == NULL) {
        g_error("out of memory for a tileset of %u tiles", root->count);
    }
    return g_bytes_new_with_free_func(text, strlen(text), free, text);
}
