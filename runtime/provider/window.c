#include "runtime/provider/window.h"

#include "runtime/base/heap.h"
#include "runtime/provider/provided.h"

#include <float.h>
#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <string.h>

static const char LAYER_NAME[] = "world";

/* Of the horizon. The next window is asked for after half of it, and has the other half to come. */
static const double MARGIN_SHARE = 0.25;

/* Of the way to the nearest cell whose children found no room. */
static const double SLACK_SHARE = 0.25;

/* Inside a cell the distance is zero; without a floor, all such cells would tie. */
static const double MIN_DISTANCE_M = 0.1;

/* Cell i has the recipe, the name, the geometry and the part i, and the blobs 2i and 2i + 1. */
enum { BLOBS_PER_CELL = 2, MAX_LEVEL = 63 };

struct cellar_cell_sink {
    const cellar_origin *origin;
    const cellar_provider *provider;
    const cellar_places *places;
    cellar_window_report *report;
    uint32_t count;
    uint32_t parent; /* Of the cells being listed, or CELLAR_NO_INDEX... */
    uint32_t place;  /* ...and then they are the roots around this place. */
    bool is_full;
    bool is_spoilt;
    cellar_heap unopened;

    cellar_world_record *world;
    cellar_layer_record *layer;
    cellar_material_record *material;
    cellar_provided_cell *recipes;
    cellar_cell_record *cells;
    cellar_geometry_record *geometries;
    cellar_part_record *parts;
    cellar_blob_record *blobs;
    cellar_catalog_blob *blob_facts;
    uint32_t *indices; /* Each holds its own index, so that a list of one is just a range. */
    char *text;        /* The cells' names, then the layer's and the world's. */
};

double cellar_window_margin_m(const cellar_provider *provider) {
    return provider->horizon_m * MARGIN_SHARE;
}

static double reach_m(const cellar_provider *provider) {
    return provider->horizon_m + cellar_window_margin_m(provider);
}

static double distance_to_box(const cellar_places *places, const cellar_bounds *box) {
    double distance_m = INFINITY;
    for (uint32_t i = 0; i < places->count; i++) {
        distance_m = fmin(distance_m, cellar_bounds_distance(box, places->points[i]));
    }
    return distance_m;
}

static cellar_bounds make_box(const double min[3], const double max[3]) {
    return (cellar_bounds){{min[0], min[1], min[2]}, {max[0], max[1], max[2]}};
}

static cellar_bounds bounds_of(const cellar_provided_cell *cell) {
    return make_box(cell->bounds_min, cell->bounds_max);
}

double cellar_places_distance(const cellar_places *places, const double point[3]) {
    const cellar_bounds box = make_box(point, point);
    return distance_to_box(places, &box);
}

void cellar_window_name_cell(const cellar_provided_cell *cell,
                             char name[CELLAR_WINDOW_NAME_BYTES]) {
    snprintf(name, CELLAR_WINDOW_NAME_BYTES, "L%u/%" PRId64 "_%" PRId64 "_%" PRId64,
             (unsigned)(uint8_t)cell->level, cell->key[0], cell->key[1], cell->key[2]);
}

static bool is_number(double value) {
    return fabs(value) <= FLT_MAX;
}

/* These two return what is wrong, or NULL. */
static const char *judge_cell(const cellar_provider *provider, const cellar_provided_cell *cell) {
    for (int axis = 0; axis < 3; axis++) {
        if (!is_number(cell->bounds_min[axis]) || !is_number(cell->bounds_max[axis]) ||
            !is_number(cell->origin[axis]) || cell->bounds_min[axis] > cell->bounds_max[axis]) {
            return "its bounds are no box, or its origin is no point";
        }
    }
    if (!is_number(cell->error_m) || cell->error_m < 0 || cell->level > MAX_LEVEL) {
        return "its error is no distance, or its level is over 63";
    }
    if (!cellar_provided_is_within_limits(cell)) {
        return "one of its max_ fields is over the library's limit";
    }
    if ((cell->max_triangles > 0 && provider->make_mesh == NULL) ||
        (cell->max_entities > 0 && provider->make_entities == NULL)) {
        return "it has content that the provider has no callback for";
    }
    return NULL;
}

static const char *judge_child(const cellar_provided_cell *cell,
                               const cellar_provided_cell *parent) {
    if (cell->level >= parent->level || cell->error_m > parent->error_m) {
        return "its level is not below its parent's, or its error is greater";
    }
    for (int axis = 0; axis < 3; axis++) {
        if (cell->bounds_min[axis] < parent->bounds_min[axis] ||
            cell->bounds_max[axis] > parent->bounds_max[axis]) {
            return "its bounds are not inside its parent's";
        }
    }
    return NULL;
}

/* Each root is taken once: for the first place that it is near. */
static bool belongs_to_place(const cellar_cell_sink *sink, const cellar_provided_cell *root) {
    const cellar_bounds bounds = bounds_of(root);
    for (uint32_t i = 0; i <= sink->place; i++) {
        if (cellar_bounds_distance(&bounds, sink->places->points[i]) <= reach_m(sink->provider)) {
            return i == sink->place;
        }
    }
    return false;
}

bool cellar_provide_cell(cellar_cell_sink *sink, const cellar_provided_cell *cell) {
    if (sink == NULL) {
        return false;
    }
    cellar_provided_cell copy;
    cellar_struct_read(&copy, sizeof(copy), cell);
    const bool is_root = sink->parent == CELLAR_NO_INDEX;
    const char *problem = judge_cell(sink->provider, &copy);
    if (problem == NULL && !is_root) {
        problem = judge_child(&copy, &sink->recipes[sink->parent]);
    }
    if (problem != NULL) {
        if (sink->report->problem == NULL) {
            sink->report->problem = problem;
            cellar_window_name_cell(&copy, sink->report->problem_cell);
        }
        sink->is_spoilt = true;
        return is_root;
    }

    if (is_root && !belongs_to_place(sink, &copy)) {
        return true;
    }
    if (sink->count == sink->provider->max_cells) {
        sink->is_full = true;
        return false;
    }
    sink->cells[sink->count].parent = sink->parent;
    sink->recipes[sink->count++] = copy;
    return true;
}

static void list_roots(cellar_cell_sink *sink) {
    sink->parent = CELLAR_NO_INDEX;
    const uint32_t place_count = sink->places->count + sink->places->ahead_count;
    for (sink->place = 0; sink->place < place_count && !sink->is_full; sink->place++) {
        cellar_bounds box;
        for (int axis = 0; axis < 3; axis++) {
            box.min[axis] = sink->places->points[sink->place][axis] - reach_m(sink->provider);
            box.max[axis] = sink->places->points[sink->place][axis] + reach_m(sink->provider);
        }
        sink->provider->list_roots(sink->provider->user, box.min, box.max, sink);
    }
    sink->layer->root_count = sink->count;
}

/* By how big they look. Their error would starve flat cells, which may still hold entities. */
static void queue_unopened(cellar_cell_sink *sink, uint32_t first) {
    for (uint32_t i = first; i < sink->count && sink->provider->list_children != NULL; i++) {
        const cellar_bounds bounds = bounds_of(&sink->recipes[i]);
        const double width_m = fmax(bounds.max[0] - bounds.min[0], bounds.max[2] - bounds.min[2]);
        const double distance_m = fmax(distance_to_box(sink->places, &bounds), MIN_DISTANCE_M);
        if (sink->recipes[i].level > 0) {
            cellar_heap_push(&sink->unopened, width_m / distance_m, i);
        }
    }
}

/* A cell has all its children or none: some of them would leave a hole. */
static void list_descendants(cellar_cell_sink *sink) {
    queue_unopened(sink, 0);
    while (sink->unopened.count > 0) {
        const uint32_t parent = cellar_heap_pop(&sink->unopened);
        const uint32_t first = sink->count;
        sink->parent = parent;
        sink->is_spoilt = false;
        if (!sink->is_full) {
            sink->provider->list_children(sink->provider->user, &sink->recipes[parent], sink);
        }

        if (sink->is_full || sink->is_spoilt) {
            sink->count = first;
        }
        if (sink->is_full) {
            const cellar_bounds bounds = bounds_of(&sink->recipes[parent]);
            const double slack_m = distance_to_box(sink->places, &bounds) * SLACK_SHARE;
            sink->report->slack_m = fmin(sink->report->slack_m, slack_m);
        }
        sink->cells[parent].children = (cellar_range){first, sink->count - first};
        queue_unopened(sink, first);
    }
}

static void record_blob(cellar_cell_sink *sink, uint32_t blob, cellar_blob_kind kind) {
    const cellar_provided_cell *recipe = &sink->recipes[blob / BLOBS_PER_CELL];
    sink->indices[blob] = blob;
    sink->blobs[blob] = cellar_provided_blob(recipe, kind);
    sink->blob_facts[blob] = (cellar_catalog_blob){
        .origin = sink->origin, .recipe = recipe, .previous = CELLAR_NO_INDEX};
}

static void record_content(cellar_cell_sink *sink, uint32_t index) {
    const cellar_provided_cell *recipe = &sink->recipes[index];
    const uint32_t mesh = BLOBS_PER_CELL * index;
    const uint32_t play = mesh + 1;
    record_blob(sink, mesh, CELLAR_BLOB_MESH);
    record_blob(sink, play, CELLAR_BLOB_PLAY);
    sink->parts[index] = (cellar_part_record){.mesh = mesh, .triangles = recipe->max_triangles};
    sink->geometries[index] = (cellar_geometry_record){
        .parts = {index, 1}, .asset = CELLAR_NO_INDEX, .triangles = recipe->max_triangles};

    cellar_cell_record *cell = &sink->cells[index];
    cell->draw_list = CELLAR_NO_INDEX;
    cell->play = CELLAR_NO_INDEX;
    if (recipe->max_triangles > 0) {
        cell->triangles = recipe->max_triangles;
        cell->geometries = (cellar_range){index, 1};
        cell->closure = (cellar_range){mesh, 1};
    }
    if (recipe->max_entities > 0) {
        cell->entities = recipe->max_entities;
        cell->play = play;
        cell->play_closure = (cellar_range){play, 1};
        cell->flags |= CELLAR_CELL_RECORD_LEADS_TO_PLAY;
    }
}

static void record_cell(cellar_cell_sink *sink, uint32_t index) {
    const cellar_provided_cell *recipe = &sink->recipes[index];
    cellar_cell_record *cell = &sink->cells[index];
    cell->name = index * CELLAR_WINDOW_NAME_BYTES;
    char *name = sink->text + cell->name;
    cellar_window_name_cell(recipe, name);
    cell->id = cellar_hash_name(name, strlen(name));
    cell->bounds = bounds_of(recipe);
    memcpy(cell->origin, recipe->origin, sizeof(cell->origin));
    cell->frame = CELLAR_NO_INDEX;
    cell->level = (uint8_t)recipe->level;
    cell->error_m = (float)recipe->error_m;
}

/* Backwards, so that children can tell their parents of their entities. */
static void record_cells(cellar_cell_sink *sink) {
    for (uint32_t i = sink->count; i-- > 0;) {
        record_cell(sink, i);
        record_content(sink, i);
        const cellar_cell_record *cell = &sink->cells[i];
        if (cell->parent != CELLAR_NO_INDEX) {
            sink->cells[cell->parent].flags |= cell->flags;
        }
    }
    sink->world->bounds = sink->cells[0].bounds;
    for (uint32_t i = 1; i < sink->layer->root_count; i++) {
        cellar_bounds_widen(&sink->world->bounds, &sink->cells[i].bounds);
    }
}

static size_t text_bytes(const cellar_cell_sink *sink) {
    return (size_t)sink->provider->max_cells * CELLAR_WINDOW_NAME_BYTES + sizeof(LAYER_NAME) +
           strlen(sink->origin->folder.path) + 1;
}

static bool take_arrays(cellar_cell_sink *sink, cellar_arena *arena) {
    const size_t cells = sink->provider->max_cells;
    const size_t blobs = cells * BLOBS_PER_CELL;
    sink->unopened.items = cellar_arena_take(arena, cells, sizeof(*sink->unopened.items));
    sink->world = cellar_arena_take(arena, 1, sizeof(*sink->world));
    sink->layer = cellar_arena_take(arena, 1, sizeof(*sink->layer));
    sink->material = cellar_arena_take(arena, 1, sizeof(*sink->material));
    sink->recipes = cellar_arena_take(arena, cells, sizeof(*sink->recipes));
    sink->cells = cellar_arena_take(arena, cells, sizeof(*sink->cells));
    sink->geometries = cellar_arena_take(arena, cells, sizeof(*sink->geometries));
    sink->parts = cellar_arena_take(arena, cells, sizeof(*sink->parts));
    sink->blobs = cellar_arena_take(arena, blobs, sizeof(*sink->blobs));
    sink->blob_facts = cellar_arena_take(arena, blobs, sizeof(*sink->blob_facts));
    sink->indices = cellar_arena_take(arena, blobs, sizeof(*sink->indices));
    sink->text = cellar_arena_take(arena, text_bytes(sink), 1);
    return !arena->failed;
}

static void record_surroundings(cellar_cell_sink *sink) {
    cellar_layer_record *layer = sink->layer;
    layer->id = cellar_hash_name(LAYER_NAME, strlen(LAYER_NAME));
    layer->name = sink->provider->max_cells * CELLAR_WINDOW_NAME_BYTES;
    layer->cells.count = sink->count;
    layer->draw_distance_m = (float)sink->provider->horizon_m;
    memcpy(sink->text + layer->name, LAYER_NAME, sizeof(LAYER_NAME));

    const char *path = sink->origin->folder.path;
    const cellar_text_offset empty = layer->name + (uint32_t)strlen(LAYER_NAME);
    sink->world->name = empty + 1;
    sink->world->cooker = empty;
    memcpy(sink->text + sink->world->name, path, strlen(path) + 1);

    *sink->material = (cellar_material_record){
        .name = empty, .extras = empty, .base_color = {1, 1, 1, 1}, .roughness = 1};
    for (int slot = 0; slot < CELLAR_SLOT_RECORD_COUNT; slot++) {
        sink->material->slots[slot].texture = CELLAR_NO_INDEX;
    }
}

static bool finish(cellar_cell_sink *sink, cellar_catalog *catalog, cellar_arena *arena) {
    record_cells(sink);
    record_surroundings(sink);
    catalog->blobs = sink->blob_facts;
    catalog->manifest = (cellar_manifest){
        .world = sink->world,
        .layers = sink->layer,
        .cells = sink->cells,
        .geometries = sink->geometries,
        .parts = sink->parts,
        .materials = sink->material,
        .blobs = sink->blobs,
        .indices = sink->indices,
        .text = sink->text,
        .layer_count = 1,
        .cell_count = sink->count,
        .geometry_count = sink->count,
        .part_count = sink->count,
        .material_count = 1,
        .blob_count = sink->count * BLOBS_PER_CELL,
        .index_count = sink->count * BLOBS_PER_CELL,
        .text_bytes = (uint32_t)text_bytes(sink),
    };
    return cellar_catalog_price(catalog, arena, arena);
}

cellar_result cellar_window_make(cellar_catalog *catalog, const cellar_origin *origin,
                                 const cellar_places *places, cellar_arena *arena,
                                 cellar_window_report *report) {
    *report = (cellar_window_report){.slack_m = cellar_window_margin_m(origin->provider) / 2};
    cellar_cell_sink sink = {
        .origin = origin, .provider = origin->provider, .places = places, .report = report};
    if (!take_arrays(&sink, arena)) {
        return CELLAR_ERROR_OUT_OF_MEMORY;
    }
    list_roots(&sink);
    if (sink.is_full) {
        return CELLAR_ERROR_BUDGET;
    }
    list_descendants(&sink);
    return finish(&sink, catalog, arena) ? CELLAR_OK : CELLAR_ERROR_OUT_OF_MEMORY;
}

bool cellar_window_make_blank(cellar_catalog *catalog, const cellar_origin *origin, uint32_t count,
                              cellar_arena *arena) {
    cellar_cell_sink sink = {.origin = origin, .provider = origin->provider, .count = count};
    return take_arrays(&sink, arena) && finish(&sink, catalog, arena);
}
