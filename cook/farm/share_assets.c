#include "cook/farm/share_assets.h"

#include <errno.h>
#include <fcntl.h>
#include <glib/gstdio.h>
#include <unistd.h>

enum {
    /* A tile takes far longer than the few cells over it, which the assembling cook builds. */
    LEAST_TILE_BYTES = 16 << 20,
    MAX_TILE_PLACEMENTS = 4,
    CELLS_OVER_A_PLACEMENT = 12,

    /* What even the smallest file costs, in bytes of a large one. */
    BYTES_PER_ASSET = 256 << 10,
};

typedef enum asset_pass {
    PASS_OWN,      /* Those that were dealt to this shard. */
    PASS_LEFTOVER, /* Those of others, which are slower or have not started. */
    PASS_GATHER,   /* All, which are in the cache by now. */
} asset_pass;

typedef struct lot {
    const cellar_source_asset *source;
    uint64_t bytes;
    uint64_t placements;
    bool is_tile;
    bool is_own;

    bool is_busy; /* Another shard was at it. */
    bool has_failed;
    bool was_built;
    uint64_t branches;
} lot;

typedef struct asset_share {
    const cellar_context *context;
    lot *lots; /* In the world's order. */
    uint32_t count;
    asset_pass pass;
    int claims_fd; /* A shard locks one byte of this file for each asset that it is at. */
} asset_share;

static void count_placements(asset_share *self, const cellar_sheets *sheets, uint32_t layer) {
    g_autoptr(GPtrArray) of_layer = cellar_sheets_of_layer(sheets, layer);
    for (guint i = 0; i < of_layer->len; i++) {
        const cellar_placements *file = ((const cellar_sheet *)of_layer->pdata[i])->file;
        for (size_t row = 0; row < file->count; row++) {
            if (file->rows[row].asset != CELLAR_WORLD_NO_ASSET) {
                self->lots[file->rows[row].asset].placements++;
            }
        }
    }
}

static void weigh(asset_share *self, const cellar_sheets *sheets) {
    const cellar_source_world *world = self->context->world;
    for (uint32_t layer = 0; layer < world->layer_count; layer++) {
        count_placements(self, sheets, layer);
    }
    for (uint32_t i = 0; i < self->count; i++) {
        lot *each = &self->lots[i];
        each->source = &world->assets[i];
        const char *path = each->source->file.path;
        each->bytes = path != NULL ? cellar_stamp_of(path).size_bytes : 0;
        each->is_tile = each->bytes >= LEAST_TILE_BYTES && !each->source->scene &&
                        each->placements <= MAX_TILE_PLACEMENTS;
    }
}

static gint compare_heaviest_first(gconstpointer a, gconstpointer b) {
    const lot *first = *(lot *const *)a;
    const lot *second = *(lot *const *)b;
    return (first->bytes < second->bytes) - (first->bytes > second->bytes);
}

/* Each goes to the shard that has least so far. The sort is stable, so all shards agree. */
static void deal(asset_share *self) {
    g_autoptr(GPtrArray) order = g_ptr_array_sized_new(self->count);
    for (uint32_t i = 0; i < self->count; i++) {
        g_ptr_array_add(order, &self->lots[i]);
    }
    g_ptr_array_sort(order, compare_heaviest_first);

    const cellar_shard shard = self->context->shard;
    uint64_t loads[CELLAR_MAX_SHARDS] = {0};
    for (guint i = 0; i < order->len; i++) {
        uint32_t lightest = 0;
        for (uint32_t k = 1; k < shard.count; k++) {
            lightest = loads[k] < loads[lightest] ? k : lightest;
        }
        lot *next = order->pdata[i];
        loads[lightest] += BYTES_PER_ASSET + next->bytes;
        next->is_own = lightest == shard.index;
    }
}

/* Record locks reach across NFS, and end with their process or its node. Returns false only if
 * another process has the claim: where there are no locks, everyone gets it. */
static bool lock_claim(const asset_share *self, const lot *wanted, int command, short type) {
    const uint64_t name = wanted->source->id ^ self->context->world_hash.low;
    struct flock range = {
        .l_type = type, .l_whence = SEEK_SET, .l_start = (off_t)(name % INT32_MAX), .l_len = 1};
    return fcntl(self->claims_fd, command, &range) == 0 || (errno != EAGAIN && errno != EACCES);
}

static lot *lot_of(const asset_share *self, const cellar_source_asset *source) {
    return &self->lots[source - self->context->world->assets];
}

static bool admit(void *data, const cellar_source_asset *source) {
    const asset_share *self = data;
    lot *next = lot_of(self, source);
    if (self->pass == PASS_GATHER) {
        return !next->is_tile && !next->has_failed;
    }
    if (next->is_tile || next->is_own != (self->pass == PASS_OWN)) {
        return next->is_tile && next->is_own && self->pass == PASS_OWN;
    }
    next->is_busy = !lock_claim(self, next, F_SETLK, F_WRLCK);
    return !next->is_busy;
}

static void drop_claim(void *data, const cellar_source_asset *source) {
    const asset_share *self = data;
    if (self->pass != PASS_GATHER) {
        lock_claim(self, lot_of(self, source), F_SETLK, F_UNLCK);
    }
}

static void release(void *data, const cellar_asset *asset) {
    const asset_share *self = data;
    lot *done = lot_of(self, asset->source);
    drop_claim(data, asset->source);

    done->has_failed = !asset->is_cooked;
    done->was_built |=
        asset->pages != NULL && cellar_steps_built(self->context->steps, asset->pages);
    done->branches = 0;
    for (uint32_t i = 0; i < asset->recipe.model_count; i++) {
        done->was_built |= asset->models[i]->was_built;
        done->branches += MAX(asset->models[i]->branch_count, 1) - 1;
    }
}

static cellar_assets run_pass(asset_share *self, asset_pass pass) {
    self->pass = pass;
    const cellar_asset_gate gate = {admit, release, drop_claim, self};
    cellar_context gated = *self->context;
    gated.asset_gate = &gate;
    return cellar_assets_cook(&gated);
}

/* A shard waits only while it has no claim of its own, so no two can wait for each other. */
static void wait_for_others(const asset_share *self) {
    for (uint32_t i = 0; i < self->count; i++) {
        if (self->lots[i].is_busy) {
            lock_claim(self, &self->lots[i], F_SETLKW, F_RDLCK);
            lock_claim(self, &self->lots[i], F_SETLK, F_UNLCK);
        }
    }
}

static int open_claims(const char *cache) {
    g_autofree char *path = g_build_filename(cache, "shard-claims", NULL);
    g_mkdir_with_parents(cache, 0777);
    return open(path, O_RDWR | O_CREAT | O_NOFOLLOW | O_CLOEXEC, 0666);
}

static void add_up(const asset_share *self, cellar_share_tally *tally, uint64_t *doubtful_cells) {
    for (uint32_t i = 0; i < self->count; i++) {
        const lot *each = &self->lots[i];
        tally->built_assets += each->was_built;
        if (each->is_tile) {
            const uint64_t cells = each->branches * each->placements;
            tally->cells += cells;
            tally->sure_cells += cells;
            tally->built_cells += each->was_built ? cells : 0;
            *doubtful_cells += each->placements * CELLS_OVER_A_PLACEMENT;
        }
    }
}

cellar_assets cellar_share_cook_assets(const cellar_context *context, const cellar_sheets *sheets,
                                       const char *cache, cellar_share_tally *tally,
                                       uint64_t *doubtful_cells) {
    const uint32_t count = context->world->asset_count;
    g_autofree lot *lots = g_new0(lot, count);
    asset_share self = {context, lots, count, PASS_OWN, open_claims(cache)};
    weigh(&self, sheets);
    deal(&self);

    cellar_assets assets = run_pass(&self, PASS_OWN);
    cellar_assets_clear(&assets);
    assets = run_pass(&self, PASS_LEFTOVER);
    cellar_assets_clear(&assets);
    wait_for_others(&self);
    assets = run_pass(&self, PASS_GATHER);

    add_up(&self, tally, doubtful_cells);
    if (self.claims_fd >= 0) {
        close(self.claims_fd);
    }
    return assets;
}
