#include "cook/collision/convex.h"

#include "formats/collision.h"

#include <libqhull_r/qhull_ra.h>

enum { SIMPLEX_VERTICES = 4 };

static void add_facet(qhT *qh, facetT *facet, GArray *indices) {
    setT *corners = qh_facet3vertex(qh, facet);
    /* qhull lists them clockwise. */
    for (int i = 2; i >= 0; i--) {
        const vertexT *vertex = SETelemt_(corners, i, vertexT);
        const uint32_t index = (uint32_t)qh_pointid(qh, vertex->point);
        g_array_append_val(indices, index);
    }
    qh_settempfree(qh, &corners);
}

static GArray *run_qhull(coordT *coordinates, uint32_t count, FILE *messages) {
    /* Triangles only; always add the farthest point next; and stop after so many. */
    g_autofree char *command =
        g_strdup_printf("qhull Qt Q9 TA%d", CELLAR_COLLISION_MAX_HULL_VERTICES - SIMPLEX_VERTICES);
    g_autofree qhT *qh = g_new(qhT, 1);
    qh_zero(qh, messages);

    GArray *indices = NULL;
    const int status = qh_new_qhull(qh, 3, (int)count, coordinates, False, command, NULL, messages);
    if (status == qh_ERRnone && qh->num_vertices <= CELLAR_COLLISION_MAX_HULL_VERTICES) {
        indices = g_array_new(FALSE, FALSE, sizeof(uint32_t));
        for (facetT *facet = qh->facet_list; facet->next != NULL; facet = facet->next) {
            add_facet(qh, facet, indices);
        }
    }

    int unfreed_count = 0;
    int unfreed_bytes = 0;
    qh_freeqhull(qh, !qh_ALL);
    qh_memfreeshort(qh, &unfreed_count, &unfreed_bytes);
    return indices;
}

GArray *cellar_convex_hull(const cellar_point *points, uint32_t count) {
    if (count < SIMPLEX_VERTICES || count > INT_MAX / 3) {
        return NULL;
    }
    /* qhull's tolerances grow with the distance from the origin. */
    g_autofree coordT *coordinates = g_new(coordT, (size_t)3 * count);
    for (size_t i = 0; i < (size_t)3 * count; i++) {
        coordinates[i] = points[i / 3].at[i % 3] - points[0].at[i % 3];
    }

    /* Given no stream, it explains each flat input at length on standard error. */
    char *text = NULL;
    size_t text_bytes = 0;
    FILE *messages = open_memstream(&text, &text_bytes);
    g_assert(messages != NULL);
    GArray *indices = run_qhull(coordinates, count, messages);
    fclose(messages);
    free(text);
    return indices;
}

const char *cellar_convex_library_version(void) {
    return qh_version;
}
