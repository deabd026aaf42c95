/* Garland and Heckbert, "Surface Simplification Using Quadric Error Metrics", 1997. */
#include "cook/lod/collapse.h"

#include "formats/hash.h"

#include <glib.h>
#include <meshoptimizer.h>
#include <string.h>

#if MESHOPTIMIZER_VERSION >= 1000

static size_t simplify(const cellar_collapse *job, unsigned options, float max_error, uint32_t *out,
                       float *error) {
    if (job->may_prune) {
        options |= meshopt_SimplifyPrune;
    }
    return meshopt_simplifyWithAttributes(out, job->indices, job->index_count, job->positions->at,
                                          job->vertex_count, sizeof(cellar_vec), NULL, 0, NULL, 0,
                                          job->locks, job->target_index_count, max_error, options,
                                          error);
}

#else

/* Of the mesh's size along each axis, so that a level surface stays level. */
static const float JITTER_SHARE = 2e-5f;

/* Older releases let a triangle shrink to a line, which on a regular grid many do, and then cannot
 * tell that it turns over. Once no three points are in line, they can. */
static void jitter(cellar_vec *positions, size_t count) {
    for (int axis = 0; axis < 3; axis++) {
        float low = INFINITY;
        float high = -INFINITY;
        for (size_t i = 0; i < count; i++) {
            low = fminf(low, positions[i].at[axis]);
            high = fmaxf(high, positions[i].at[axis]);
        }
        for (size_t i = 0; i < count; i++) {
            const uint16_t chance =
                (uint16_t)cellar_hash_bytes(&positions[i], sizeof(*positions)).low;
            positions[i].at[axis] += (high - low) * JITTER_SHARE * (float)chance / UINT16_MAX;
        }
    }
}

/* Older releases take no locks, but never move a position that three vertices share, whether or
 * not a triangle uses them. */
static size_t simplify(const cellar_collapse *job, unsigned options, float max_error, uint32_t *out,
                       float *error) {
    g_autoptr(GArray) positions = g_array_new(FALSE, FALSE, sizeof(cellar_vec));
    g_array_append_vals(positions, job->positions, (guint)job->vertex_count);
    for (size_t i = 0; i < job->vertex_count && job->locks != NULL; i++) {
        if (job->locks[i]) {
            const cellar_vec twins[2] = {job->positions[i], job->positions[i]};
            g_array_append_vals(positions, twins, G_N_ELEMENTS(twins));
        }
    }
    if (job->must_not_fold) {
        jitter((cellar_vec *)positions->data, positions->len);
    }
    return meshopt_simplify(out, job->indices, job->index_count,
                            g_array_index(positions, cellar_vec, 0).at, positions->len,
                            sizeof(cellar_vec), job->target_index_count, max_error, options, error);
}

#endif

float cellar_collapse_extent(const cellar_collapse *job) {
    return meshopt_simplifyScale(job->positions->at, job->vertex_count, sizeof(cellar_vec));
}

size_t cellar_collapse_run(const cellar_collapse *job, uint32_t *out, float *error) {
    *error = 0;
    if (job->index_count <= job->target_index_count) {
        memcpy(out, job->indices, job->index_count * sizeof(*out));
        return job->index_count;
    }

    const float scale = cellar_collapse_extent(job);
    const unsigned options = job->lock_borders ? meshopt_SimplifyLockBorder : 0;
    const size_t count = simplify(job, options, MIN(job->max_error / scale, 1), out, error);
    *error *= scale;
    return count;
}

char *cellar_collapse_library_version(void) {
    return g_strdup_printf("meshoptimizer %d.%d", MESHOPTIMIZER_VERSION / 1000,
                           MESHOPTIMIZER_VERSION % 1000 / 10);
}
