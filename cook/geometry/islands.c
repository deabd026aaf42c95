#include "cook/geometry/islands.h"

static uint32_t find_leader(const cellar_islands *islands, uint32_t place) {
    while (islands->leader[place] != place) {
        islands->leader[place] = islands->leader[islands->leader[place]];
        place = islands->leader[place];
    }
    return place;
}

cellar_islands cellar_islands_find(const cellar_trimesh *mesh) {
    cellar_islands islands = {
        .places = cellar_numbering_make(3 * sizeof(int32_t), mesh->vertex_count),
        .leader = g_new(uint32_t, mesh->vertex_count),
    };
    g_autofree uint32_t *place_of = g_new(uint32_t, mesh->vertex_count);
    for (uint32_t i = 0; i < mesh->vertex_count; i++) {
        place_of[i] = cellar_numbering_add(&islands.places, mesh->vertices[i].packed.position);
        islands.leader[i] = i;
    }

    islands.count = islands.places.count;
    for (size_t i = 0; i < 3 * (size_t)mesh->triangle_count; i++) {
        const uint32_t first = find_leader(&islands, place_of[mesh->indices[i - i % 3]]);
        const uint32_t other = find_leader(&islands, place_of[mesh->indices[i]]);
        islands.leader[MAX(first, other)] = MIN(first, other);
        islands.count -= first != other;
    }
    return islands;
}

void cellar_islands_clear(cellar_islands *islands) {
    cellar_numbering_clear(&islands->places);
    g_free(islands->leader);
}

uint32_t cellar_islands_number(const cellar_islands *islands, const cellar_vertex *vertex) {
    return find_leader(islands, cellar_numbering_find(&islands->places, vertex->packed.position));
}
