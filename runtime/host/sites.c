#include "runtime/host/sites.h"

#include "runtime/host/shapes.h"
#include "runtime/placement.h"

#include <stdlib.h>
#include <string.h>

enum { OWN_SITE = 0, FIRST_INSTANCE_SITE = 1 };

cellar_site_limits cellar_sites_measure(const cellar_catalog *catalog, uint32_t cell) {
    const cellar_closure closure = cellar_catalog_closure(catalog, cell, CELLAR_SIDE_PLAY);
    uint32_t instance_count = 0;
    uint32_t shape_count = 0;
    for (uint32_t i = 0; i < closure.count; i++) {
        const cellar_blob_record *blob = &catalog->manifest.blobs[closure.blobs[i]];
        shape_count += cellar_blob_is_shape(catalog->blobs[closure.blobs[i]].origin, blob);
        if (blob->kind == CELLAR_BLOB_COLLIDERS) {
            instance_count = blob->decoded_bytes / (uint32_t)sizeof(cellar_instance_record);
        }
    }
    return (cellar_site_limits){
        .site_count = shape_count > 0 ? FIRST_INSTANCE_SITE + instance_count : 0,
        .table_bytes = shape_count * (uint32_t)(sizeof(cellar_handle) + sizeof(void *)),
    };
}

static uint64_t solid_of(const cellar_resource *shape) {
    return shape->blob->kind == CELLAR_BLOB_COLLISION ? shape->content->solid.header.solid_id : 0;
}

static int compare_numbers(uint64_t a, uint64_t b) {
    return (a > b) - (a < b);
}

/* Within a solid by content, which is the same in every generation. */
static int compare_shapes(const void *first, const void *second) {
    const cellar_resource *a = *(const cellar_resource *const *)first;
    const cellar_resource *b = *(const cellar_resource *const *)second;
    const int order = compare_numbers(solid_of(a), solid_of(b));
    return order != 0 ? order : compare_numbers(a->blob->hash.low, b->blob->hash.low);
}

cellar_sites cellar_sites_make(const cellar_generation *generation, uint32_t cell, void *tables) {
    const cellar_catalog *catalog = &generation->catalog;
    const size_t shape_count =
        cellar_sites_measure(catalog, cell).table_bytes / (sizeof(cellar_handle) + sizeof(void *));
    cellar_sites sites = {.handles = tables, .count = FIRST_INSTANCE_SITE};
    sites.shapes = (const cellar_resource **)(void *)(sites.handles + shape_count);

    const cellar_closure closure = cellar_catalog_closure(catalog, cell, CELLAR_SIDE_PLAY);
    for (uint32_t i = 0; i < closure.count; i++) {
        const cellar_resource *resource = generation->resources[closure.blobs[i]];
        if (cellar_blob_is_shape(resource->origin, resource->blob)) {
            sites.shapes[sites.shape_count++] = resource;
        } else if (resource->blob->kind == CELLAR_BLOB_COLLIDERS) {
            sites.instances = &resource->content->draw_list;
            sites.count = FIRST_INSTANCE_SITE + sites.instances->instance_count;
        }
    }
    qsort((void *)sites.shapes, sites.shape_count, sizeof(void *), compare_shapes);
    for (uint32_t i = 0; i < sites.shape_count; i++) {
        sites.handles[i] = sites.shapes[i]->content->shape;
    }
    return sites;
}

/* In `shapes`. */
static cellar_range find_solid(const cellar_sites *sites, uint64_t solid_id) {
    cellar_range found = {0};
    uint32_t end = sites->shape_count;
    while (found.first < end) {
        const uint32_t middle = found.first + (end - found.first) / 2;
        if (solid_of(sites->shapes[middle]) < solid_id) {
            found.first = middle + 1;
        } else {
            end = middle;
        }
    }
    while (found.first + found.count < sites->shape_count &&
           solid_of(sites->shapes[found.first + found.count]) == solid_id) {
        found.count++;
    }
    return found;
}

static int compare_instance_with_group(const void *instance, const void *element) {
    const uint32_t index = *(const uint32_t *)instance;
    const cellar_draw_group *group = element;
    if (index < group->first_instance) {
        return -1;
    }
    return index - group->first_instance >= group->instance_count;
}

static uint64_t find_solid_id(const cellar_sites *sites, uint32_t index) {
    if (index == OWN_SITE) {
        return 0;
    }
    const uint32_t instance = index - FIRST_INSTANCE_SITE;
    const cellar_draw_group *group =
        bsearch(&instance, sites->instances->groups, sites->instances->group_count, sizeof(*group),
                compare_instance_with_group);
    return group->model_id;
}

static void place_own(const cellar_generation *generation, uint32_t cell, cellar_collider *out) {
    const cellar_manifest *manifest = &generation->catalog.manifest;
    const cellar_cell_record *record = &manifest->cells[cell];
    if (record->frame != CELLAR_NO_INDEX) {
        memcpy(out->transform, manifest->frames[record->frame].matrix, sizeof(out->transform));
        out->entity = manifest->frames[record->frame].entity_id;
        return;
    }
    for (int row = 0; row < 3; row++) {
        out->transform[4 * row + row] = 1;
        out->transform[4 * row + 3] = record->origin[row];
    }
}

static void place_instance(const cellar_instance_record *instance, const double origin[3],
                           cellar_collider *out) {
    out->entity = instance->entity_id;
    for (int row = 0; row < 3; row++) {
        for (int column = 0; column < 4; column++) {
            out->transform[4 * row + column] = instance->matrix[row][column];
        }
        out->transform[4 * row + 3] += origin[row];
    }
}

bool cellar_sites_describe(const cellar_site_list *list, uint32_t index, cellar_collider *out) {
    const cellar_sites *sites = list->sites;
    const cellar_range solid = find_solid(sites, find_solid_id(sites, index));
    if (solid.count == 0) {
        return false;
    }
    const cellar_manifest *manifest = &list->generation->catalog.manifest;
    const cellar_cell_record *record = &manifest->cells[list->cell];
    *out = CELLAR_STRUCT(cellar_collider, .layer = record->layer, .shape_count = solid.count,
                         .shapes = sites->handles + solid.first);
    if (index == OWN_SITE) {
        place_own(list->generation, list->cell, out);
    } else {
        place_instance(&sites->instances->instances[index - FIRST_INSTANCE_SITE], record->origin,
                       out);
    }
    out->dynamic = cellar_manifest_find_dynamic(manifest, out->entity) != CELLAR_NO_INDEX;
    return true;
}

static bool are_equal(const double *a, const double *b, int count) {
    for (int i = 0; i < count; i++) {
        if (a[i] != b[i]) {
            return false;
        }
    }
    return true;
}

static bool are_at_one_place(const cellar_collider *a, const cellar_collider *b) {
    return a->entity == b->entity && are_equal(a->transform, b->transform, CELLAR_TRANSFORM_VALUES);
}

bool cellar_sites_stand_alike(const cellar_generation *generation, uint32_t cell,
                              const cellar_generation *before, uint32_t old_cell) {
    cellar_collider now = {0};
    cellar_collider then = {0};
    place_own(generation, cell, &now);
    place_own(before, old_cell, &then);
    return are_at_one_place(&now, &then) &&
           are_equal(generation->catalog.manifest.cells[cell].origin,
                     before->catalog.manifest.cells[old_cell].origin, 3);
}

/* Handles say nothing here: a host may leave them all 0. */
static bool are_same(const cellar_site_list *now, uint32_t index, const cellar_site_list *then,
                     uint32_t old_index) {
    cellar_collider a;
    cellar_collider b;
    if (!cellar_sites_describe(now, index, &a) || !cellar_sites_describe(then, old_index, &b)) {
        return false;
    }
    const cellar_resource **shapes = now->sites->shapes + (a.shapes - now->sites->handles);
    const cellar_resource **old_shapes = then->sites->shapes + (b.shapes - then->sites->handles);
    return are_at_one_place(&a, &b) && a.dynamic == b.dynamic && a.shape_count == b.shape_count &&
           memcmp((const void *)shapes, (const void *)old_shapes, a.shape_count * sizeof(void *)) ==
               0;
}

/* The cooker's order. Were it another, some would go unmatched, and be added anew. */
static int compare_groups(const cellar_draw_group *a, const cellar_draw_group *b) {
    const int order = compare_numbers(a->model_id, b->model_id);
    return order != 0 ? order : compare_numbers(a->flags, b->flags);
}

typedef struct matching {
    const cellar_site_list *now;
    const cellar_site_list *then;
    cellar_site_visitor *visit;
    void *user;
} matching;

static void match_site(const matching *self, uint32_t index, uint32_t old_index) {
    if (are_same(self->now, index, self->then, old_index)) {
        self->visit(self->user, index, old_index);
    }
}

/* Both are by rising entity id. */
static void match_group(const matching *self, const cellar_draw_group *group,
                        const cellar_draw_group *old_group) {
    const cellar_instance_record *instances = self->now->sites->instances->instances;
    const cellar_instance_record *old_instances = self->then->sites->instances->instances;
    uint32_t index = group->first_instance;
    uint32_t old_index = old_group->first_instance;
    while (index < group->first_instance + group->instance_count &&
           old_index < old_group->first_instance + old_group->instance_count) {
        const int order =
            compare_numbers(instances[index].entity_id, old_instances[old_index].entity_id);
        if (order == 0) {
            match_site(self, FIRST_INSTANCE_SITE + index, FIRST_INSTANCE_SITE + old_index);
        }
        index += order <= 0;
        old_index += order >= 0;
    }
}

static bool may_share_sites(const cellar_site_list *now, const cellar_site_list *then) {
    const cellar_manifest *manifest = &now->generation->catalog.manifest;
    const cellar_manifest *old_manifest = &then->generation->catalog.manifest;
    const cellar_cell_record *cell = &manifest->cells[now->cell];
    const cellar_cell_record *old = &old_manifest->cells[then->cell];
    bool may_share = manifest->layers[cell->layer].id == old_manifest->layers[old->layer].id;
    for (int axis = 0; axis < 3; axis++) {
        may_share = may_share && cell->bounds.min[axis] <= old->bounds.max[axis] &&
                    old->bounds.min[axis] <= cell->bounds.max[axis];
    }
    return may_share;
}

void cellar_sites_match(const cellar_site_list *now, const cellar_site_list *then,
                        cellar_site_visitor *visit, void *user) {
    if (!may_share_sites(now, then)) {
        return;
    }
    const matching self = {now, then, visit, user};
    match_site(&self, OWN_SITE, OWN_SITE);

    const cellar_draw_list_view *list = now->sites->instances;
    const cellar_draw_list_view *old_list = then->sites->instances;
    uint32_t group = 0;
    uint32_t old_group = 0;
    while (list != NULL && old_list != NULL && group < list->group_count &&
           old_group < old_list->group_count) {
        const int order = compare_groups(&list->groups[group], &old_list->groups[old_group]);
        if (order == 0) {
            match_group(&self, &list->groups[group], &old_list->groups[old_group]);
        }
        group += order <= 0;
        old_group += order >= 0;
    }
}
