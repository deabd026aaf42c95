/* Moment matching: a group's splat has the mean and the covariance of its members, each weighed by
 * how much it hides, and is opaque enough to hide as much as they all did. After Kerbl et al., "A
 * Hierarchical 3D Gaussian Representation for Real-Time Rendering of Very Large Datasets", 2024. */
#include "cook/splats/merge.h"

#include "cook/geometry/harmonics.h"
#include "cook/splats/bands.h"
#include "cook/splats/groups.h"
#include "cook/splats/order.h"

#include <string.h>

/* A group of wholly transparent splats needs a mean too. */
static const float LEAST_OPACITY = 1e-4f;

/* Among many splats the rounding of harmonics averages out. Among few it would add up from level to
 * level, so these keep their floats. */
enum { MAX_UNROUNDED_SPLATS = 1024 };

typedef struct group_sums {
    cellar_covariance covariance;
    float offset[3]; /* Of its mean from `first`. Far from the origin, positions would not add. */
    float cover;
    float weight;
    uint32_t count;
    const cellar_splat_values *first;
} group_sums;

static cellar_member member_of(const cellar_cloud *cloud, size_t row_bytes, uint32_t index) {
    const cellar_splat_values *splat = &cloud->splats[index];
    const float cover = MAX(splat->opacity, LEAST_OPACITY) * cellar_splat_area(splat);
    return (cellar_member){
        .splat = splat,
        .bands = row_bytes > 0 ? &cloud->bands[index * row_bytes] : NULL,
        .unrounded = cloud->unrounded != NULL
                         ? &cloud->unrounded[index * CELLAR_HARMONICS_MAX_VALUES]
                         : NULL,
        .covariance = cellar_splat_covariance(splat),
        .cover = cover,
        .weight = cloud->exposures != NULL ? cover * cloud->exposures[index] : cover,
        .smear = cloud->smears[index],
    };
}

static cellar_member *list_members(cellar_cloud *const *clouds, uint32_t cloud_count,
                                   uint32_t count) {
    const size_t row_bytes = cellar_bands_row_bytes(clouds[0]->degree);
    cellar_member *members = g_new(cellar_member, count);
    cellar_member *next = members;
    for (uint32_t i = 0; i < cloud_count; i++) {
        for (uint32_t k = 0; k < clouds[i]->count; k++) {
            *next++ = member_of(clouds[i], row_bytes, k);
        }
    }
    return members;
}

static cellar_member *sort_members(cellar_cloud *const *clouds, uint32_t cloud_count,
                                   uint32_t count) {
    g_autofree cellar_spot *spots = g_new(cellar_spot, count);
    uint32_t listed = 0;
    for (uint32_t i = 0; i < cloud_count; i++) {
        for (uint32_t k = 0; k < clouds[i]->count; k++, listed++) {
            spots[listed] = cellar_spot_of(&clouds[i]->splats[k], listed);
        }
    }
    cellar_spots_sort((cellar_spots){spots, count});

    const size_t row_bytes = cellar_bands_row_bytes(clouds[0]->degree);
    cellar_member *members = g_new(cellar_member, count);
    for (uint32_t i = 0; i < count; i++) {
        cellar_cloud *const *cloud = clouds;
        uint32_t index = spots[i].index;
        while (index >= (*cloud)->count) {
            index -= (*cloud++)->count;
        }
        members[i] = member_of(*cloud, row_bytes, index);
    }
    return members;
}

static void add_to_mean(group_sums *sums, const cellar_member *member) {
    sums->first = sums->first != NULL ? sums->first : member->splat;
    sums->cover += member->cover;
    sums->weight += member->weight;
    sums->count++;
    for (int axis = 0; axis < 3; axis++) {
        const float offset = member->splat->position[axis] - sums->first->position[axis];
        sums->offset[axis] += member->weight * offset;
    }
}

/* Returns the square of how far the member moves. */
static float add_to_shape(group_sums *sums, const cellar_member *member, float share) {
    float gap[3];
    for (int axis = 0; axis < 3; axis++) {
        gap[axis] = member->splat->position[axis] - sums->first->position[axis];
        gap[axis] -= sums->offset[axis];
    }
    const cellar_covariance *own = &member->covariance;
#pragma GCC unroll 3
    for (int axis = 0; axis < 3; axis++) {
        const float across = gap[(axis + 1) % 3] * gap[(axis + 2) % 3];
        sums->covariance.diagonal[axis] += share * (own->diagonal[axis] + gap[axis] * gap[axis]);
        sums->covariance.across[axis] += share * (own->across[axis] + across);
    }
    return gap[0] * gap[0] + gap[1] * gap[1] + gap[2] * gap[2];
}

static void add_member(cellar_cloud *merged, uint32_t group, group_sums *sums,
                       const cellar_member *member) {
    const float share = member->weight / sums->weight;
    merged->smears[group] += share * (member->smear + add_to_shape(sums, member, share));
    for (int channel = 0; channel < 3; channel++) {
        merged->splats[group].color[channel] += share * member->splat->color[channel];
    }
}

static void blend_harmonics(cellar_cloud *merged, const cellar_member *members, uint32_t count,
                            const uint32_t *groups, const group_sums *sums) {
    /* Each is where its group's shares start, until they are listed. */
    g_autofree uint32_t *ends = g_new(uint32_t, merged->count);
    uint32_t start = 0;
    for (uint32_t i = 0; i < merged->count; i++) {
        ends[i] = start;
        start += sums[i].count;
    }
    g_autofree cellar_bands_share *shares = g_new(cellar_bands_share, count);
    for (uint32_t i = 0; i < count; i++) {
        const float share = members[i].weight / sums[groups[i]].weight;
        shares[ends[groups[i]]++] = (cellar_bands_share){members[i].bands, share};
    }
    cellar_bands_blend(merged->degree, shares, ends, merged->count, merged->bands);
}

static void blend_unrounded(cellar_cloud *merged, const cellar_member *members, uint32_t count,
                            const uint32_t *groups, const group_sums *sums) {
    const uint32_t value_count = 3 * cellar_harmonics_coefficients(merged->degree);
    merged->unrounded = g_new0(float, merged->count *CELLAR_HARMONICS_MAX_VALUES);
    for (uint32_t i = 0; i < count; i++) {
        float unpacked[CELLAR_HARMONICS_MAX_VALUES];
        const float *values = members[i].unrounded;
        if (values == NULL) {
            cellar_bands_unpack(merged->degree, members[i].bands, unpacked);
            values = unpacked;
        }
        const float share = members[i].weight / sums[groups[i]].weight;
        for (uint32_t k = 0; k < value_count; k++) {
            merged->unrounded[groups[i] * CELLAR_HARMONICS_MAX_VALUES + k] += share * values[k];
        }
    }

    const size_t row_bytes = cellar_bands_row_bytes(merged->degree);
    for (uint32_t i = 0; i < merged->count; i++) {
        const float *values = &merged->unrounded[i * CELLAR_HARMONICS_MAX_VALUES];
        cellar_bands_pack(merged->degree, values, 1, &merged->bands[i * row_bytes]);
    }
}

static void finish_splat(cellar_splat_values *splat, const group_sums *sums) {
    if (sums->count == 1) {
        *splat = *sums->first;
        return;
    }
    for (int axis = 0; axis < 3; axis++) {
        splat->position[axis] = sums->first->position[axis] + sums->offset[axis];
    }
    cellar_splat_set_covariance(splat, &sums->covariance);
    const float opacity = sums->cover / cellar_splat_area(splat);
    splat->opacity = MIN(opacity, CELLAR_SPLATS_MAX_OPACITY);
}

static cellar_cloud *make_blank(const cellar_cloud *like, uint32_t count) {
    cellar_cloud *cloud = cellar_cloud_new(count, like->degree, like->flags);
    memset(cloud->splats, 0, count * sizeof(*cloud->splats));
    memset(cloud->smears, 0, count * sizeof(float));
    return cloud;
}

cellar_cloud *cellar_clouds_merge(cellar_cloud *const *clouds, uint32_t cloud_count,
                                  uint32_t splat_count, bool are_sorted) {
    uint32_t count = 0;
    for (uint32_t i = 0; i < cloud_count; i++) {
        count += clouds[i]->count;
    }
    g_assert(splat_count > 0 && splat_count <= count);
    g_autofree cellar_member *members = are_sorted ? list_members(clouds, cloud_count, count)
                                                   : sort_members(clouds, cloud_count, count);
    g_autofree uint32_t *groups = g_new(uint32_t, count);
    cellar_members_group(members, count, splat_count, groups);

    g_autofree group_sums *sums = g_new0(group_sums, splat_count);
    for (uint32_t i = 0; i < count; i++) {
        add_to_mean(&sums[groups[i]], &members[i]);
    }
    for (uint32_t i = 0; i < splat_count; i++) {
        for (int axis = 0; axis < 3; axis++) {
            sums[i].offset[axis] /= sums[i].weight;
        }
    }

    cellar_cloud *merged = make_blank(clouds[0], splat_count);
    for (uint32_t i = 0; i < count; i++) {
        add_member(merged, groups[i], &sums[groups[i]], &members[i]);
    }
    for (uint32_t i = 0; i < splat_count; i++) {
        finish_splat(&merged->splats[i], &sums[i]);
    }
    if (merged->degree > 0 && splat_count <= MAX_UNROUNDED_SPLATS) {
        blend_unrounded(merged, members, count, groups, sums);
    } else if (merged->degree > 0) {
        blend_harmonics(merged, members, count, groups, sums);
    }
    return merged;
}
