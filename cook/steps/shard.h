/* Which part of a world one process of a farm builds. */
#ifndef CELLAR_COOK_STEPS_SHARD_H
#define CELLAR_COOK_STEPS_SHARD_H

#include <stdbool.h>
#include <stdint.h>

/* The longest job array that Slurm takes unless it is configured otherwise. */
enum { CELLAR_MAX_SHARDS = 1000 };

typedef struct cellar_shard {
    uint32_t index; /* From 0. Users count from 1. */
    uint32_t count; /* 0 for a cook of the whole world. */
} cellar_shard;

/* Deals numbered pieces of work out in turn. */
static inline bool cellar_shard_is_dealt(cellar_shard shard, uint64_t number) {
    return shard.count == 0 || number % shard.count == shard.index;
}

#endif
