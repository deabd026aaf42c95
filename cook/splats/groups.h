/* Decides which splats become one. */
#ifndef CELLAR_COOK_SPLATS_GROUPS_H
#define CELLAR_COOK_SPLATS_GROUPS_H

#include "cook/splats/moments.h"

/* A splat that is about to be merged. */
typedef struct cellar_member {
    const cellar_splat_values *splat;
    const uint8_t *bands;
    const float *unrounded; /* Its harmonics, if its cloud has them so. */
    cellar_covariance covariance;
    float cover;  /* How much it hides: its opacity times its area. Above 0. */
    float weight; /* The part of that which shows. Above 0. */
    float smear;
} cellar_member;

/* The members are in the order of cellar_spots_sort(), and no fewer than the groups. Sets each
 * one's group; those are numbered in about the same order. */
void cellar_members_group(const cellar_member *members, uint32_t count, uint32_t group_count,
                          uint32_t *groups);

#endif
