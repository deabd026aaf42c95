#include "editor/map/map_tiles.h"

#include "preview/overlay.h"

#include <math.h>

/* The least size at which a cell's children get tiles. It is raised while they are too many. */
static const double FIRST_GRAIN_PX = 4;
static const double GRAIN_GROWTH = 3;

/* The outlines of what is not loaded would be a grey smear at the grain of the rest. */
static const double UNLOADED_GRAINS = 12;

typedef struct survey {
    cellar_readout readout;
    const cellar_map_query *query;
    double grain_px;
    GArray *tiles;
    uint32_t visited;
    /* A small cell that is refined takes the colour of the first descendant that has one. */
    cellar_map_tile merged;
    cellar_cell_id sampled; /* The cell whose first child is awaited, or 0. */
    uint32_t unvisited_kin; /* Descendants of the merged cell that the walk will still show. */
} survey;

static double size_px(const cellar_map_tile *tile) {
    return fmax(tile->max.x - tile->min.x, tile->max.y - tile->min.y);
}

static bool is_in_picture(const cellar_map_view *view, const cellar_map_tile *tile) {
    return tile->max.x >= 0 && tile->max.y >= 0 && tile->min.x <= view->width_px &&
           tile->min.y <= view->height_px;
}

static bool is_shown(const survey *walk, const cellar_cell_info *cell) {
    const bool is_pending = cell->state == CELLAR_CELL_LOADING || cell->state == CELLAR_CELL_FAILED;
    return cell->drawn || (is_pending && walk->query->coloring == CELLAR_MAP_BY_STATE);
}

static void add_colored(survey *walk, cellar_map_tile tile, const cellar_cell_info *cell) {
    const bool is_always = cellar_readout_layer_is_always(walk->readout, cell->layer);
    if (walk->query->coloring == CELLAR_MAP_BY_STATE) {
        tile.color = cellar_residency_color(cellar_residency_of(cell));
    } else {
        tile.color = is_always ? CELLAR_ALWAYS_LAYER_COLOR : cellar_level_color(cell->level);
    }

    const bool has_others = walk->query->layer == CELLAR_MAP_ALL_LAYERS;
    tile.style = is_always && has_others ? CELLAR_TILE_OUTLINED : CELLAR_TILE_FILLED;
    g_array_append_val(walk->tiles, tile);
}

static bool sample_children(survey *walk, const cellar_cell_info *cell) {
    walk->sampled = cell->id;
    walk->unvisited_kin += cell->child_count;
    return true;
}

/* Follows first children down from the merged cell. The siblings met on the way are passed over. */
static bool sample(survey *walk, const cellar_cell_info *cell) {
    walk->unvisited_kin--;
    if (cell->parent != walk->sampled) {
        return false;
    }
    if (is_shown(walk, cell)) {
        add_colored(walk, walk->merged, cell);
        walk->sampled = 0;
        return false;
    }
    return cell->state != CELLAR_CELL_UNLOADED && sample_children(walk, cell);
}

static bool visit_unloaded(survey *walk, const cellar_map_tile *tile,
                           const cellar_cell_info *cell) {
    if (cell->child_count > 0 && size_px(tile) >= UNLOADED_GRAINS * walk->grain_px) {
        return true;
    }
    if (cell->parent == 0 || size_px(tile) >= UNLOADED_GRAINS * walk->grain_px / 2) {
        g_array_append_vals(walk->tiles, tile, 1);
    }
    return false;
}

static bool visit_cell(void *user, const cellar_cell_info *cell) {
    survey *walk = user;
    const cellar_map_query *query = walk->query;
    const bool is_wanted = query->layer == CELLAR_MAP_ALL_LAYERS || query->layer == cell->layer;
    if (!is_wanted || ++walk->visited > CELLAR_MAP_MAX_CELLS) {
        return false;
    }
    if (walk->unvisited_kin > 0) {
        return sample(walk, cell);
    }

    const cellar_map_tile tile = {
        .min = cellar_map_view_project(&query->view, cell->bounds_min),
        .max = cellar_map_view_project(&query->view, cell->bounds_max),
        .style = CELLAR_TILE_UNLOADED,
        .cell = cell->id,
    };
    if (!is_in_picture(&query->view, &tile)) {
        return false;
    }
    if (is_shown(walk, cell)) {
        add_colored(walk, tile, cell);
    } else if (cell->state == CELLAR_CELL_UNLOADED) {
        return visit_unloaded(walk, &tile, cell);
    }

    if (size_px(&tile) >= walk->grain_px) {
        return true;
    }
    if (is_shown(walk, cell)) {
        return false;
    }
    walk->merged = tile;
    return sample_children(walk, cell);
}

static int compare_tiles(gconstpointer left, gconstpointer right) {
    const cellar_map_tile *a = left;
    const cellar_map_tile *b = right;
    if (a->style != b->style) {
        return (int)a->style - (int)b->style;
    }
    return (size_px(a) < size_px(b)) - (size_px(a) > size_px(b));
}

GArray *cellar_map_tiles_new(cellar_readout readout, const cellar_map_query *query) {
    GArray *tiles = g_array_new(FALSE, FALSE, sizeof(cellar_map_tile));
    const double picture_px = fmax(query->view.width_px, query->view.height_px);
    double grain_px = FIRST_GRAIN_PX;
    for (;;) {
        survey walk = {.readout = readout, .query = query, .grain_px = grain_px, .tiles = tiles};
        cellar_readout_visit(readout, visit_cell, &walk);
        if (walk.visited <= CELLAR_MAP_MAX_CELLS || grain_px > picture_px) {
            break;
        }
        g_array_set_size(tiles, 0);
        grain_px *= GRAIN_GROWTH;
    }
    g_array_sort(tiles, compare_tiles);
    return tiles;
}

const cellar_map_tile *cellar_map_tiles_find(const GArray *tiles, cellar_map_point pixel) {
    for (guint i = tiles->len; i > 0; i--) {
        const cellar_map_tile *tile = &g_array_index(tiles, cellar_map_tile, i - 1);
        if (tile->style == CELLAR_TILE_FILLED && pixel.x >= floor(tile->min.x) &&
            pixel.x <= ceil(tile->max.x) && pixel.y >= floor(tile->min.y) &&
            pixel.y <= ceil(tile->max.y)) {
            return tile;
        }
    }
    return NULL;
}

typedef struct extent {
    cellar_readout readout;
    bool has_cells;
    double min[3];
    double max[3];
} extent;

static bool add_root(void *user, const cellar_cell_info *root) {
    extent *box = user;
    if (cellar_readout_layer_is_always(box->readout, root->layer)) {
        return false;
    }
    for (int axis = 0; axis < 3; axis++) {
        const double min = root->bounds_min[axis];
        const double max = root->bounds_max[axis];
        box->min[axis] = box->has_cells ? fmin(box->min[axis], min) : min;
        box->max[axis] = box->has_cells ? fmax(box->max[axis], max) : max;
    }
    box->has_cells = true;
    return false;
}

void cellar_map_fit_world(cellar_map_view *view, cellar_readout readout) {
    extent box = {.readout = readout};
    cellar_readout_visit(readout, add_root, &box);
    if (box.has_cells) {
        cellar_map_view_fit(view, box.min, box.max);
        return;
    }

    const cellar_world_info info = cellar_readout_describe(readout);
    cellar_map_view_fit(view, info.bounds_min, info.bounds_max);
}

typedef struct floor_search {
    const cellar_world *world;
    cellar_map_point place;
    double width_m;
    double top_m;
} floor_search;

static bool seek_floor(void *user, const cellar_cell_info *cell) {
    floor_search *search = user;
    const double *min = cell->bounds_min;
    const double *max = cell->bounds_max;
    if (search->place.x < min[0] || search->place.x > max[0] || search->place.y < min[2] ||
        search->place.y > max[2] || cellar_layer_is_always(search->world, cell->layer)) {
        return false;
    }

    const double width_m = fmax(max[0] - min[0], max[2] - min[2]);
    if (width_m < search->width_m) {
        search->width_m = width_m;
        search->top_m = max[1];
    }
    return true;
}

double cellar_map_floor_m(const cellar_world *world, cellar_map_point place) {
    double ground_m = 0;
    if (cellar_world_ground(world, place.x, place.y, &ground_m) == CELLAR_GROUND_EXACT) {
        return ground_m;
    }

    cellar_world_info info = CELLAR_EMPTY(cellar_world_info);
    cellar_world_describe(world, &info);
    floor_search search = {world, place, INFINITY, info.bounds_min[1]};
    cellar_world_visit(world, seek_floor, &search);
    return search.top_m;
}
