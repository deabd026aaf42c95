#include "cook/collision/solid.h"

#include "cook/geometry/numbering.h"
#include "formats/collision.h"

#include <string.h>

static uint32_t weld(cellar_numbering *vertices, const cellar_point *point,
                     const double origin[3]) {
    float position[3];
    for (int axis = 0; axis < 3; axis++) {
        /* Adding zero makes one of its two signs. */
        position[axis] = (float)(point->at[axis] - origin[axis]) + 0.0f;
    }
    return cellar_numbering_add(vertices, position);
}

/* Physics engines divide by a triangle's area. */
static bool has_area(const cellar_numbering *vertices, const uint32_t corners[3]) {
    cellar_triangle triangle;
    for (int k = 0; k < 3; k++) {
        memcpy(&triangle.corners[k], vertices->keys + (size_t)3 * corners[k], sizeof(cellar_vec));
    }
    return cellar_triangle_area(&triangle) > 0;
}

static void add_blob(const cellar_solid_writer *writer, const cellar_collision_view *shape,
                     cellar_solid *solid) {
    const size_t size = cellar_collision_size(shape);
    g_autofree cellar_collision_header *header = g_malloc(size);
    cellar_collision_write(shape, header);
    for (int end = 0; end < 2; end++) {
        const float *at = end == 0 ? header->min : header->max;
        cellar_bounds_add_point(&solid->bounds, (const double[3]){at[0], at[1], at[2]});
    }
    const uint32_t index = cellar_draft_add_blob(
        writer->draft, cellar_loose_blob_new(CELLAR_BLOB_COLLISION, header, size, size));
    if (solid->blobs.count++ == 0) {
        solid->blobs.first = index;
    }
}

/* The grains are one hull, or triangles. */
static void add_shape(const cellar_solid_writer *writer, const cellar_soup *soup,
                      cellar_grains grains, cellar_solid *solid) {
    const bool is_hull = cellar_grain_is_hull(grains.at[0]);
    g_auto(cellar_numbering) vertices = cellar_numbering_make(sizeof(cellar_vec), grains.count);
    g_autoptr(GArray) indices = g_array_new(FALSE, FALSE, sizeof(uint32_t));
    for (uint32_t i = 0; i < grains.count; i++) {
        for (uint32_t first = 0; first < 3 * grains.at[i].triangle_count; first += 3) {
            uint32_t corners[3];
            for (uint32_t k = 0; k < 3; k++) {
                const cellar_point *point = cellar_soup_corner(soup, grains.at[i], first + k);
                corners[k] = weld(&vertices, point, solid->origin);
            }
            g_array_append_vals(indices, corners, has_area(&vertices, corners) ? 3 : 0);
        }
    }
    if (indices->len == 0) {
        return;
    }

    g_autofree float *positions = g_memdup2(vertices.keys, vertices.count * sizeof(cellar_vec));
    const cellar_collision_header header = {
        .kind = is_hull ? CELLAR_COLLISION_RECORD_CONVEX : CELLAR_COLLISION_RECORD_MESH,
        .solid_id = solid->id,
        .asset_id = writer->asset_id,
        .vertex_count = vertices.count,
        .triangle_count = indices->len / 3,
    };
    add_blob(writer, &(cellar_collision_view){header, positions, (uint32_t *)indices->data}, solid);
}

void cellar_solid_write(const cellar_solid_writer *writer, const cellar_soup *soup,
                        cellar_grains grains, cellar_solid solid) {
    solid.bounds = CELLAR_BOUNDS_EMPTY;
    g_autofree cellar_grain *triangles = g_new(cellar_grain, grains.count);
    uint32_t triangle_count = 0;
    for (uint32_t i = 0; i < grains.count; i++) {
        if (cellar_grain_is_hull(grains.at[i])) {
            add_shape(writer, soup, (cellar_grains){&grains.at[i], 1}, &solid);
        } else {
            triangles[triangle_count++] = grains.at[i];
        }
    }

    g_autoptr(GArray) meshes =
        cellar_soup_split(soup, (cellar_grains){triangles, triangle_count}, INFINITY);
    for (guint i = 0; i < meshes->len; i++) {
        add_shape(writer, soup, g_array_index(meshes, cellar_grains, i), &solid);
    }
    CELLAR_DRAFT_ADD(writer->draft, CELLAR_SOLIDS_TAG, solid);
}

/* How far the place's centre is outside the box; negative inside, where boxes overlap. */
static double distance_outside(const cellar_bounds *box, const cellar_bounds *place) {
    const int longest = cellar_bounds_longest_axis(box);
    double distance = -INFINITY;
    for (int axis = 0; axis < 3; axis++) {
        const double centre = cellar_bounds_centre(place, axis);
        const double outside = fmax(box->min[axis] - centre, centre - box->max[axis]);
        distance = outside > 0 || axis == longest ? fmax(distance, outside) : distance;
    }
    return distance;
}

static uint32_t find_leaf(const cellar_branch *branches, const cellar_bounds *place) {
    uint32_t best = 0;
    while (branches[best].children.count > 0) {
        const cellar_range children = branches[best].children;
        double least = INFINITY;
        best = children.first;
        for (uint32_t i = children.first; i < children.first + children.count; i++) {
            const double distance = distance_outside(&branches[i].bounds, place);
            if (distance < least) {
                least = distance;
                best = i;
            }
        }
    }
    return best;
}

void cellar_solid_write_branches(const cellar_solid_writer *writer, const cellar_soup *soup,
                                 const cellar_branch *branches, uint32_t branch_count) {
    g_autoptr(GPtrArray) shares = g_ptr_array_new_with_free_func((GDestroyNotify)g_array_unref);
    for (uint32_t i = 0; i < branch_count; i++) {
        g_ptr_array_add(shares, g_array_new(FALSE, FALSE, sizeof(cellar_grain)));
    }
    const cellar_grains grains = cellar_soup_grains(soup);
    for (uint32_t i = 0; i < grains.count; i++) {
        const cellar_bounds place = cellar_soup_bounds(soup, (cellar_grains){&grains.at[i], 1});
        g_array_append_val(shares->pdata[find_leaf(branches, &place)], grains.at[i]);
    }

    for (uint32_t i = 0; i < branch_count; i++) {
        const GArray *share = shares->pdata[i];
        cellar_solid_write(writer, soup, (cellar_grains){(cellar_grain *)share->data, share->len},
                           (cellar_solid){0});
    }
}
