#include "runtime/sim/audit/dash.h"

#include <math.h>

/* After a read has been seen to end, one frame passes before its blobs are decoded, and one more
 * if uploads leave no time to activate. Another passed before the planner saw the viewer move. */
enum { PIPELINE_FRAMES = 3 };

/* Of a frame's budget, the least that entities get while uploads wait. */
static const double PLAY_SHARE = 0.6;

void cellar_dash_point(const cellar_dash *dash, double along_m, double out[3]) {
    for (int axis = 0; axis < 3; axis++) {
        out[axis] = dash->start[axis] + dash->direction[axis] * along_m;
    }
}

static void add_key(cellar_route *route, const cellar_dash *dash, double time_s, double along_m) {
    cellar_route_key key = {.time_s = time_s, .has_target = true};
    cellar_dash_point(dash, along_m, key.position);
    cellar_dash_point(dash, along_m + 1, key.target);
    /* A camera that looks straight up or down has no horizon. */
    if (dash->direction[0] == 0 && dash->direction[2] == 0) {
        key.target[2] -= 1;
    }
    cellar_route_add(route, "", &key);
}

cellar_route *cellar_dash_route(const cellar_dash *dash, double speed_m_per_s) {
    cellar_route *route = cellar_route_new();
    const double wait_s = dash->wait_frames * CELLAR_FRAME_S;
    add_key(route, dash, 0, 0);
    if (dash->wait_frames > 0) {
        add_key(route, dash, wait_s, 0);
    }
    add_key(route, dash, wait_s + dash->length_m / speed_m_per_s, dash->length_m);
    return route;
}

double cellar_dash_spread_s(double host_s) {
    return host_s / (CELLAR_UPDATE_BUDGET_MS / 1000 * PLAY_SHARE) * CELLAR_FRAME_S;
}

double cellar_delay_total_s(const cellar_delay *delay) {
    return delay->detail_s + delay->latency_s + delay->play_s + delay->activation_s;
}

typedef struct workload {
    uint64_t stored_bytes;
    uint64_t read_count;
    double upload_s;
} workload;

/* Of a blob that is not loaded yet. */
static void add_blob(const cellar_rig *rig, uint32_t index, workload *work) {
    work->stored_bytes += rig->manifest->blobs[index].stored_bytes;
    work->read_count++;
    work->upload_s += cellar_witness_upload_s(rig->manifest->blobs[index].decoded_bytes);
}

static void add_closure(cellar_rig *rig, uint32_t cell, cellar_side side, workload *work) {
    const cellar_closure closure = cellar_catalog_closure(rig->catalog, cell, side);
    for (uint32_t i = 0; i < closure.count; i++) {
        if (cellar_rig_is_new(rig, closure.blobs[i])) {
            add_blob(rig, closure.blobs[i], work);
        }
    }
}

static double read_s(const cellar_rig *rig, uint64_t stored_bytes) {
    return (double)stored_bytes / (double)rig->flight.disk.bytes_per_s;
}

/* A place in the source's window is taken for the latency, and is given back in a frame. */
static double turn_s(const cellar_rig *rig) {
    return (floor(rig->flight.disk.latency_ms / 1000 / CELLAR_FRAME_S) + 1) * CELLAR_FRAME_S;
}

/* Keeps the longest reads, as many as the source's window holds, the shortest of them first. */
static void note_read(uint64_t *longest, uint32_t window, uint64_t bytes) {
    if (bytes <= longest[0]) {
        return;
    }
    uint32_t place = 0;
    for (; place + 1 < window && longest[place + 1] < bytes; place++) {
        longest[place] = longest[place + 1];
    }
    longest[place] = bytes;
}

/* The disk serves reads in order, so a play blob waits for a whole window of them. */
double cellar_dash_bound_detail_s(cellar_rig *rig, const double position[3]) {
    const cellar_plan *plan = cellar_rig_plan(rig, position, CELLAR_RIG_BUDGETED);
    const uint32_t window = rig->world->loader.window;
    g_autofree uint64_t *longest = g_new0(uint64_t, window);
    uint64_t merged_bytes = 0;
    uint32_t merged_pak = CELLAR_NO_INDEX;
    cellar_rig_forget_blobs(rig);
    for (uint32_t i = 0; i < plan->cell_count; i++) {
        const uint32_t cell = plan->cells[i].cell;
        const bool is_root = rig->manifest->cells[cell].parent == CELLAR_NO_INDEX;
        const cellar_closure closure = cellar_catalog_closure(rig->catalog, cell, CELLAR_SIDE_DRAW);
        for (uint32_t k = 0; k < closure.count; k++) {
            const cellar_blob_record *blob = &rig->manifest->blobs[closure.blobs[k]];
            if (!cellar_rig_is_new(rig, closure.blobs[k]) || is_root) {
                continue;
            }
            if (blob->pak != merged_pak ||
                merged_bytes + blob->stored_bytes > CELLAR_MAX_MERGED_BYTES) {
                note_read(longest, window, merged_bytes);
                merged_bytes = 0;
                merged_pak = blob->pak;
            }
            merged_bytes += blob->stored_bytes;
        }
    }
    note_read(longest, window, merged_bytes);

    uint64_t queued_bytes = 0;
    for (uint32_t i = 0; i < window; i++) {
        queued_bytes += longest[i];
    }
    return queued_bytes > 0 ? turn_s(rig) + read_s(rig, queued_bytes) : 0;
}

/* What a viewer who rests at the start of a dash has. */
typedef struct outset {
    GHashTable *active;  /* Of cells, each plus 1. */
    bool *wanted_layers; /* By layer. */
} outset;

static outset take_outset(cellar_rig *rig, const double position[3]) {
    const cellar_plan *plan = cellar_rig_plan(rig, position, CELLAR_RIG_PLAY);
    const outset had = {g_hash_table_new(NULL, NULL), g_new(bool, rig->manifest->layer_count)};
    workload loaded = {0};
    cellar_rig_forget_blobs(rig);
    for (uint32_t i = 0; i < plan->play_count && plan->plays[i].fits; i++) {
        add_closure(rig, plan->plays[i].cell, CELLAR_SIDE_PLAY, &loaded);
        if (cellar_plan_activates(&plan->plays[i])) {
            g_hash_table_add(had.active, GUINT_TO_POINTER(plan->plays[i].cell + 1));
        }
    }
    for (uint32_t layer = 0; layer < rig->manifest->layer_count; layer++) {
        had.wanted_layers[layer] = plan->layers[layer].wanted;
    }
    return had;
}

/* The roots of a zone are read before any play blob. */
static double bound_new_roots_s(cellar_rig *rig, const cellar_plan *plan, const outset *had) {
    workload work = {0};
    for (uint32_t layer = 0; layer < rig->manifest->layer_count; layer++) {
        const cellar_range roots = cellar_catalog_roots(rig->catalog, layer);
        const bool is_new = plan->layers[layer].wanted && !had->wanted_layers[layer];
        for (uint32_t i = 0; is_new && i < roots.count; i++) {
            add_closure(rig, roots.first + i, CELLAR_SIDE_DRAW, &work);
        }
    }
    return read_s(rig, work.stored_bytes) +
           ceil((double)work.read_count / rig->world->loader.window) * turn_s(rig);
}

void cellar_dash_bound(cellar_rig *rig, cellar_dash *dash, double detail_s) {
    const outset had = take_outset(rig, dash->start);
    double end[3];
    cellar_dash_point(dash, dash->length_m, end);
    const cellar_plan *plan = cellar_rig_plan(rig, end, CELLAR_RIG_PLAY);

    workload work = {0};
    bool is_any_due = false;
    uint64_t entities = 0;
    dash->zone_entities = 0;
    for (uint32_t i = 0; i < plan->play_count && plan->plays[i].need <= CELLAR_PLAY_REQUIRED; i++) {
        const uint32_t cell = plan->plays[i].cell;
        if (!g_hash_table_contains(had.active, GUINT_TO_POINTER(cell + 1))) {
            is_any_due = true;
            add_closure(rig, cell, CELLAR_SIDE_PLAY, &work);
            const cellar_cell_record *record = &rig->manifest->cells[cell];
            entities += record->entities;
            dash->zone_entities += had.wanted_layers[record->layer] ? 0 : record->entities;
        }
    }

    const double turns = ceil((double)work.read_count / rig->world->loader.window);
    dash->delay = (cellar_delay){
        .detail_s = detail_s + bound_new_roots_s(rig, plan, &had),
        .latency_s = turns * turn_s(rig) + PIPELINE_FRAMES * CELLAR_FRAME_S,
        .play_s = read_s(rig, work.stored_bytes) + cellar_dash_spread_s(work.upload_s),
        .activation_s = cellar_dash_spread_s(cellar_witness_activation_s(entities)),
    };
    dash->speed_m_per_s =
        is_any_due ? dash->length_m / cellar_delay_total_s(&dash->delay) : INFINITY;
    g_hash_table_unref(had.active);
    g_free(had.wanted_layers);
}

int cellar_dash_compare(const void *a, const void *b) {
    const double first = ((const cellar_dash *)a)->speed_m_per_s;
    const double second = ((const cellar_dash *)b)->speed_m_per_s;
    return (first > second) - (first < second);
}
