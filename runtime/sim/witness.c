#include "runtime/sim/witness.h"

#include <math.h>
#include <string.h>

/* What a desktop engine spends: a driver call, a copy to the GPU, and making a game object. */
static const double CALL_S = 5e-6;
static const double COPY_BYTES_PER_S = 4e9;
static const double ENTITY_S = 1e-6;

typedef struct known_cell {
    cellar_cell_id id;
    uint64_t name_id;
    double min[3];
    double max[3];
    struct known_cell *first_child;
    struct known_cell *next_sibling;
    uint64_t listed_check; /* The last check for holes that found it in the draw list. */
    uint32_t entity_count;
    uint32_t active_count;
    bool has_play;
} known_cell;

struct cellar_witness {
    double *clock_s;
    const cellar_world *world;
    GHashTable *cells;  /* known_cell by id. */
    known_cell **roots; /* By layer: the first. */
    uint32_t layer_count;
    uint32_t generation; /* Of those cells. */

    GByteArray *held_meshes; /* By handle. Splats and their bands count as meshes here. */
    GArray *free_handles;
    uint64_t held_bytes;
    uint64_t active_entities;
    uint64_t entities_hash;

    uint64_t check_count;
    uint64_t sound_revision; /* A draw list whose meshes were all held, and still are. */
};

cellar_witness *cellar_witness_new(double *clock_s) {
    cellar_witness *witness = g_new0(cellar_witness, 1);
    witness->clock_s = clock_s;
    witness->cells = g_hash_table_new_full(g_int64_hash, g_int64_equal, NULL, g_free);
    witness->held_meshes = g_byte_array_append(g_byte_array_new(), (const guint8[]){false}, 1);
    witness->free_handles = g_array_new(FALSE, FALSE, sizeof(cellar_handle));
    return witness;
}

void cellar_witness_free(cellar_witness *witness) {
    if (witness != NULL) {
        g_hash_table_unref(witness->cells);
        g_byte_array_unref(witness->held_meshes);
        g_array_unref(witness->free_handles);
        g_free(witness->roots);
        g_free(witness);
    }
}

static known_cell *find_cell(const cellar_witness *witness, cellar_cell_id id) {
    return g_hash_table_lookup(witness->cells, &id);
}

static void spend(const cellar_witness *witness, double seconds) {
    if (witness->clock_s != NULL) {
        *witness->clock_s += seconds;
    }
}

/* The finaliser of SplitMix64 (Steele, Lea and Flood, 2014). Sums of it do not depend on order. */
static uint64_t mix(uint64_t value) {
    value = (value ^ value >> 30) * UINT64_C(0xbf58476d1ce4e5b9);
    value = (value ^ value >> 27) * UINT64_C(0x94d049bb133111eb);
    return value ^ value >> 31;
}

double cellar_witness_upload_s(uint64_t bytes) {
    return CALL_S + (double)bytes / COPY_BYTES_PER_S;
}

double cellar_witness_activation_s(uint64_t entity_count) {
    return (double)entity_count * ENTITY_S;
}

static cellar_answer take(cellar_witness *witness, uint64_t bytes) {
    witness->held_bytes += bytes;
    spend(witness, cellar_witness_upload_s(bytes));
    return CELLAR_ANSWER_DONE;
}

static cellar_answer take_and_name(cellar_witness *witness, uint64_t bytes, cellar_handle *handle) {
    GArray *spare = witness->free_handles;
    if (spare->len > 0) {
        *handle = g_array_index(spare, cellar_handle, spare->len - 1);
        g_array_set_size(spare, spare->len - 1);
    } else {
        *handle = witness->held_meshes->len;
        g_byte_array_set_size(witness->held_meshes, witness->held_meshes->len + 1);
    }
    witness->held_meshes->data[*handle] = true;
    return take(witness, bytes);
}

static cellar_answer upload_mesh(void *user, const cellar_mesh_upload *mesh,
                                 cellar_handle *handle) {
    return take_and_name(user, mesh->charged_bytes, handle);
}

static cellar_answer upload_splats(void *user, const cellar_splat_upload *splats,
                                   cellar_handle *handle) {
    return take_and_name(user, splats->charged_bytes, handle);
}

static cellar_answer upload_texture(void *user, const cellar_texture_upload *texture,
                                    cellar_handle *handle) {
    (void)handle;
    return take(user, texture->charged_bytes);
}

static cellar_answer upload_data(void *user, const cellar_data_upload *data,
                                 cellar_handle *handle) {
    (void)handle;
    return take(user, data->charged_bytes);
}

static cellar_answer release_bytes(void *user, const cellar_release *release) {
    cellar_witness *witness = user;
    witness->held_bytes -= release->charged_bytes;
    spend(witness, CALL_S);
    return CELLAR_ANSWER_DONE;
}

static cellar_answer release_mesh(void *user, const cellar_release *release) {
    cellar_witness *witness = user;
    witness->held_meshes->data[release->handle] = false;
    witness->sound_revision = 0;
    g_array_append_vals(witness->free_handles, &release->handle, 1);
    return release_bytes(user, release);
}

/* An entity is known by its cell and its turn there: a dry run has those too, and no ids. */
static uint64_t hash_last_entity(const known_cell *cell) {
    return mix(cell->name_id + cell->active_count);
}

/* Here and below, a cell that is not known is of the generation that is coming, or going. */
static bool activate(void *user, const cellar_entity *entity) {
    cellar_witness *witness = user;
    known_cell *cell = find_cell(witness, entity->cell);
    if (cell != NULL) {
        cell->active_count++;
        witness->entities_hash += hash_last_entity(cell);
    }
    witness->active_entities++;
    spend(witness, ENTITY_S);
    return true;
}

static void deactivate(void *user, const cellar_entity *entity) {
    cellar_witness *witness = user;
    known_cell *cell = find_cell(witness, entity->cell);
    if (cell != NULL) {
        witness->entities_hash -= hash_last_entity(cell);
        cell->active_count--;
    }
    witness->active_entities--;
    spend(witness, ENTITY_S);
}

/* It keeps the bytes as a game would keep its copy, so that real memory shows the true cost. */
cellar_host cellar_witness_host(cellar_witness *witness) {
    return CELLAR_HOST(.keep_bytes = true, .user = witness, .upload_mesh = upload_mesh,
                       .release_mesh = release_mesh, .upload_splats = upload_splats,
                       .release_splats = release_mesh, .upload_texture = upload_texture,
                       .release_texture = release_bytes, .upload_data = upload_data,
                       .release_data = release_bytes, .activate = activate,
                       .deactivate = deactivate);
}

static bool upload_shape(void *user, const cellar_collision_shape *shape, cellar_host_shape *out) {
    out->bytes = shape->allowed_bytes;
    spend(user, CALL_S);
    return true;
}

static void add_collider(void *user, const cellar_collider *collider, cellar_handle *handle) {
    *handle = collider->entity;
    spend(user, ENTITY_S);
}

void cellar_witness_take_collision(cellar_host *host, const cellar_shape_allowance *allowance) {
    host->upload_shape = upload_shape;
    host->add_collider = add_collider;
    host->shape_allowance = allowance;
}

static bool learn_cell(void *user, const cellar_cell_info *info) {
    cellar_witness *witness = user;
    known_cell **siblings = info->parent != 0 ? &find_cell(witness, info->parent)->first_child
                                              : &witness->roots[info->layer];
    known_cell *cell = g_new(known_cell, 1);
    *cell = (known_cell){.id = info->id,
                         .name_id = info->name_id,
                         .next_sibling = *siblings,
                         .entity_count = info->entity_count,
                         .has_play = info->has_play};
    memcpy(cell->min, info->bounds_min, sizeof(cell->min));
    memcpy(cell->max, info->bounds_max, sizeof(cell->max));
    while (cell->active_count < info->active_entity_count) {
        cell->active_count++;
        witness->entities_hash += hash_last_entity(cell);
    }
    *siblings = cell;
    g_hash_table_replace(witness->cells, &cell->id, cell);
    return true;
}

void cellar_witness_survey(cellar_witness *witness, const cellar_world *world) {
    cellar_world_info info = CELLAR_EMPTY(cellar_world_info);
    cellar_world_describe(world, &info);
    witness->world = world;
    witness->layer_count = info.layer_count;
    witness->generation = info.generation;
    witness->entities_hash = 0;
    g_hash_table_remove_all(witness->cells);
    g_free(witness->roots);
    witness->roots = g_new0(known_cell *, info.layer_count);
    cellar_world_visit(world, learn_cell, witness);
}

void cellar_witness_keep_up(cellar_witness *witness) {
    cellar_world_info info = CELLAR_EMPTY(cellar_world_info);
    cellar_world_describe(witness->world, &info);
    if (info.generation != witness->generation) {
        cellar_witness_survey(witness, witness->world);
    }
}

static double distance_to(const double min[3], const double max[3], const double point[3]) {
    double squared = 0;
    for (int axis = 0; axis < 3; axis++) {
        const double gap = point[axis] - CLAMP(point[axis], min[axis], max[axis]);
        squared += gap * gap;
    }
    return sqrt(squared);
}

static const cellar_draw_cell *drawn_cell(const cellar_draws *draws, uint32_t index) {
    return CELLAR_AT(cellar_draw_cell, draws->cells, draws->cell_stride, index);
}

static bool holds(const cellar_witness *witness, cellar_handle handle) {
    return handle < witness->held_meshes->len && witness->held_meshes->data[handle];
}

/* And whether the cell counts them all. A dry run draws no instances, so it may count more. */
static bool holds_splats(const cellar_witness *witness, const cellar_draw_cell *cell) {
    bool holds_all = true;
    uint64_t splats = 0;
    for (uint32_t i = 0; i < cell->splat_batch_count; i++) {
        const cellar_splat_batch *batch =
            CELLAR_AT(cellar_splat_batch, cell->splat_batches, cell->splat_batch_stride, i);
        holds_all &= holds(witness, batch->splats);
        for (uint32_t band = 0; band < batch->degree; band++) {
            holds_all &= holds(witness, batch->bands[band]);
        }
        splats += (uint64_t)batch->splat_count * batch->instance_count;
    }
    return holds_all && splats <= cell->splats;
}

static bool holds_meshes(cellar_witness *witness, const cellar_draws *draws) {
    for (uint32_t i = 0; i < draws->cell_count && witness->sound_revision != draws->revision; i++) {
        const cellar_draw_cell *cell = drawn_cell(draws, i);
        for (uint32_t k = 0; k < cell->batch_count; k++) {
            const cellar_handle mesh =
                CELLAR_AT(cellar_draw_batch, cell->batches, cell->batch_stride, k)->mesh;
            if (!holds(witness, mesh)) {
                return false;
            }
        }
        if (!holds_splats(witness, cell)) {
            return false;
        }
    }
    witness->sound_revision = draws->revision;
    return true;
}

typedef struct cover_check {
    uint64_t number;
    const cellar_pose *poses;
    uint32_t pose_count;
    double draw_distance_m;
    uint32_t reached_count; /* Listed cells with no listed ancestor. */
} cover_check;

static bool is_too_far_to_draw(const cover_check *check, const known_cell *cell) {
    bool is_far = check->draw_distance_m > 0;
    for (uint32_t i = 0; is_far && i < check->pose_count; i++) {
        is_far =
            distance_to(cell->min, cell->max, check->poses[i].position) > check->draw_distance_m;
    }
    return is_far;
}

static bool are_covered(cover_check *check, const known_cell *first) {
    bool covered = true;
    for (const known_cell *cell = first; cell != NULL; cell = cell->next_sibling) {
        if (cell->listed_check == check->number) {
            check->reached_count++;
        } else if (!is_too_far_to_draw(check, cell)) {
            covered &= cell->first_child != NULL && are_covered(check, cell->first_child);
        }
    }
    return covered;
}

bool cellar_witness_sees_hole(cellar_witness *witness, const cellar_pose *poses, uint32_t count) {
    const cellar_draws *draws = cellar_world_draws(witness->world);
    cover_check check = {.number = ++witness->check_count, .poses = poses, .pose_count = count};
    for (uint32_t i = 0; i < draws->cell_count; i++) {
        find_cell(witness, drawn_cell(draws, i)->id)->listed_check = check.number;
    }

    for (uint32_t index = 0; index < witness->layer_count; index++) {
        cellar_layer_info layer = CELLAR_EMPTY(cellar_layer_info);
        cellar_world_layer(witness->world, index, &layer);
        check.draw_distance_m = layer.draw_distance_m;
        const uint32_t reached_before = check.reached_count;
        const bool covered = are_covered(&check, witness->roots[index]);
        const bool may_be_absent = layer.hidden || layer.strategy == CELLAR_STRATEGY_ZONE ||
                                   layer.strategy == CELLAR_STRATEGY_TRIGGER;
        if (!covered && (!may_be_absent || layer.drawn || check.reached_count > reached_before)) {
            return true;
        }
    }
    return check.reached_count != draws->cell_count || !holds_meshes(witness, draws);
}

/* Ground is not handed to the host, so for that the runtime's word is taken. */
static bool is_active(const cellar_witness *witness, const known_cell *cell) {
    if (cell->entity_count > 0) {
        return cell->active_count == cell->entity_count;
    }
    cellar_cell_info info = CELLAR_EMPTY(cellar_cell_info);
    return cellar_world_cell(witness->world, cell->id, &info) == CELLAR_OK && info.active;
}

static bool any_is_late(const cellar_witness *witness, const known_cell *first,
                        const double position[3], double range_m) {
    for (const known_cell *cell = first; cell != NULL; cell = cell->next_sibling) {
        if (distance_to(cell->min, cell->max, position) <= range_m &&
            ((cell->has_play && !is_active(witness, cell)) ||
             any_is_late(witness, cell->first_child, position, range_m))) {
            return true;
        }
    }
    return false;
}

bool cellar_witness_sees_late(const cellar_witness *witness, const cellar_pose *pose,
                              double range_m) {
    for (uint32_t index = 0; index < witness->layer_count; index++) {
        cellar_layer_info layer = CELLAR_EMPTY(cellar_layer_info);
        cellar_world_layer(witness->world, index, &layer);
        const bool is_off = layer.strategy == CELLAR_STRATEGY_TRIGGER && !layer.triggered;
        const bool is_outside = layer.strategy == CELLAR_STRATEGY_ZONE &&
                                distance_to(layer.volume_min, layer.volume_max, pose->position) > 0;
        if (!is_off && !is_outside &&
            any_is_late(witness, witness->roots[index], pose->position,
                        layer.range_m > 0 ? layer.range_m : range_m)) {
            return true;
        }
    }
    return false;
}

cellar_testimony cellar_witness_testify(const cellar_witness *witness) {
    cellar_testimony testimony = {
        .held_bytes = witness->held_bytes,
        .active_entities = witness->active_entities,
        .state_hash = mix(witness->entities_hash),
    };
    const cellar_draws *draws = cellar_world_draws(witness->world);
    for (uint32_t i = 0; i < draws->cell_count; i++) {
        const cellar_draw_cell *cell = drawn_cell(draws, i);
        testimony.triangles += cell->triangles;
        testimony.splats += cell->splats;
        testimony.state_hash += mix(find_cell(witness, cell->id)->name_id);
    }
    return testimony;
}
