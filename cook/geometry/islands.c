#include "cook/geometry/islands.h"

static uint32_t find_leader(uint32_t *leaders, uint32_t member) {
    while (leaders[member] != member) {
        leaders[member] = leaders[leaders[member]];
        member = leaders[member];
    }
    return member;
}

/* Makes a forest of `count` members, and returns how many trees it has. With no `member_of`, the
 * members are the vertices. */
static uint32_t link_corners(const cellar_trimesh *mesh, const uint32_t *member_of,
                             uint32_t *leaders, uint32_t count) {
    for (uint32_t i = 0; i < count; i++) {
        leaders[i] = i;
    }
    for (size_t i = 0; i < 3 * (size_t)mesh->triangle_count; i += 3) {
        uint32_t found[3];
        for (size_t k = 0; k < 3; k++) {
            const uint32_t vertex = mesh->indices[i + k];
            found[k] = find_leader(leaders, member_of != NULL ? member_of[vertex] : vertex);
        }
        const uint32_t least = MIN(found[0], MIN(found[1], found[2]));
        for (size_t k = 0; k < 3; k++) {
            count -= leaders[found[k]] != least;
            leaders[found[k]] = least;
        }
    }
    return count;
}

cellar_islands cellar_islands_find(const cellar_trimesh *mesh) {
    cellar_islands islands = {
        .places = cellar_numbering_make(3 * sizeof(int32_t), mesh->vertex_count),
        .leader = g_new(uint32_t, mesh->vertex_count),
    };
    g_autofree uint32_t *place_of = g_new(uint32_t, mesh->vertex_count);
    for (uint32_t i = 0; i < mesh->vertex_count; i++) {
        place_of[i] = cellar_numbering_add(&islands.places, mesh->vertices[i].packed.position);
    }
    islands.count = link_corners(mesh, place_of, islands.leader, islands.places.count);
    return islands;
}

uint32_t cellar_islands_at_most(const cellar_trimesh *mesh) {
    g_autofree uint32_t *leaders = g_new(uint32_t, mesh->vertex_count);
    return link_corners(mesh, NULL, leaders, mesh->vertex_count);
}

void cellar_islands_clear(cellar_islands *islands) {
    cellar_numbering_clear(&islands->places);
    g_free(islands->leader);
}

uint32_t cellar_islands_number(const cellar_islands *islands, const cellar_vertex *vertex) {
    return find_leader(islands->leader,
                       cellar_numbering_find(&islands->places, vertex->packed.position));
}
