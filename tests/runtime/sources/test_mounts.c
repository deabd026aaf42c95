#include "tests/runtime/town.h"

#include <cellar.h>
#include <glib/gstdio.h>
#include <string.h>

#ifdef G_OS_WIN32
#define WIN32_LEAN_AND_MEAN
#define NOGDI
#include <windows.h>
#endif

enum { MAX_FRAMES = 20000 };

/* What the host holds once streaming has settled. */
typedef struct outcome {
    cellar_error error;
    cellar_world_info info;
    cellar_stats stats;
    uint64_t picture; /* A hash of the cells drawn, with their meshes and materials. */
    uint64_t play;    /* A hash of the entities that are active. */
    int held_count;
    char layers[128];
    char alert[CELLAR_MESSAGE_BYTES];
} outcome;

static uint64_t hash_bytes(const void *bytes, size_t size) {
    g_autoptr(GBytes) whole = g_bytes_new_static(bytes, size);
    return g_bytes_hash(whole);
}

static cellar_answer upload_mesh(void *user, const cellar_mesh_upload *mesh,
                                 cellar_handle *handle) {
    ((outcome *)user)->held_count++;
    const cellar_attribute *positions = cellar_mesh_attribute(mesh, CELLAR_ATTRIBUTE_POSITION);
    *handle = hash_bytes(positions->bytes, (size_t)positions->stride * mesh->vertex_count);
    return CELLAR_ANSWER_DONE;
}

static cellar_answer upload_texture(void *user, const cellar_texture_upload *texture,
                                    cellar_handle *handle) {
    ((outcome *)user)->held_count++;
    if (texture->first) {
        *handle = hash_bytes(texture->slices->bytes, texture->slices->byte_count);
    }
    return CELLAR_ANSWER_DONE;
}

/* The handle is how much of the asset has come. */
static cellar_answer upload_data(void *user, const cellar_data_upload *data,
                                 cellar_handle *handle) {
    ((outcome *)user)->held_count++;
    g_assert_cmpstr(data->asset_name, ==, "song");
    g_assert_cmpuint(data->offset, ==, data->first ? 0 : *handle);
    *handle = data->offset + data->byte_count;
    return CELLAR_ANSWER_DONE;
}

static cellar_answer release(void *user, const cellar_release *gone G_GNUC_UNUSED) {
    ((outcome *)user)->held_count--;
    return CELLAR_ANSWER_DONE;
}

static bool activate(void *user, const cellar_entity *entity) {
    g_assert_cmpuint(entity->asset_id, ==, cellar_name_id(entity->asset_name));
    ((outcome *)user)->play +=
        entity->id + hash_bytes(entity->transform, sizeof(entity->transform));
    return true;
}

static uint64_t hash_cell(const cellar_draw_cell *cell) {
    uint64_t hash = hash_bytes(cell->frame, sizeof(cell->frame));
    for (uint32_t i = 0; i < cell->batch_count; i++) {
        const cellar_draw_batch *batch =
            CELLAR_AT(cellar_draw_batch, cell->batches, cell->batch_stride, i);
        const cellar_draw_map *map = batch->material->maps[CELLAR_MAP_BASE_COLOR];
        hash = hash * 31 + batch->mesh * batch->instance_count + g_str_hash(batch->material->name);
        hash += map != NULL ? map->texture->handle : 0;
    }
    return hash;
}

static void settle(cellar_world *world, outcome *self) {
    const cellar_viewer_id viewer = cellar_viewer_add(world, &CELLAR_VIEWER_DESC(.range_m = 100));
    cellar_viewer_move(world, viewer, &CELLAR_POSE(.position = {0, 25, 0}));
    self->stats = CELLAR_EMPTY(cellar_stats);
    for (int frame = 0; !self->stats.settled; frame++) {
        g_assert_cmpint(frame, <, MAX_FRAMES);
        cellar_world_update(world, frame / 40.0, 100);
        cellar_world_work(world);
        cellar_world_wait(world, 100);
        cellar_world_stats(world, &self->stats);
    }
}

static void look(cellar_world *world, outcome *self) {
    self->info = CELLAR_EMPTY(cellar_world_info);
    cellar_world_describe(world, &self->info);
    const cellar_draws *draws = cellar_world_draws(world);
    for (uint32_t i = 0; i < draws->cell_count; i++) {
        self->picture +=
            hash_cell(CELLAR_AT(cellar_draw_cell, draws->cells, draws->cell_stride, i));
    }
    cellar_layer_info layer = CELLAR_EMPTY(cellar_layer_info);
    for (uint32_t i = 0; cellar_world_layer(world, i, &layer) == CELLAR_OK; i++) {
        g_strlcat(self->layers, layer.name, sizeof(self->layers));
        g_strlcat(self->layers, " ", sizeof(self->layers));
    }
    cellar_alert alert = CELLAR_EMPTY(cellar_alert);
    while (cellar_world_next_alert(world, &alert)) {
        if (alert.kind == CELLAR_ALERT_LOAD_FAILED) {
            g_strlcpy(self->alert, alert.message, sizeof(self->alert));
        }
    }
}

static outcome stream(cellar_world_desc desc) {
    outcome self = {.error = CELLAR_EMPTY(cellar_error)};
    const cellar_host host =
        CELLAR_HOST(.user = &self, .upload_mesh = upload_mesh, .release_mesh = release,
                    .upload_texture = upload_texture, .release_texture = release,
                    .upload_data = upload_data, .release_data = release, .activate = activate);
    desc.host = &host;
    desc.no_workers = desc.worker_count == 0;
    cellar_world *world = cellar_world_open(&desc, &self.error);
    if (world != NULL) {
        settle(world, &self);
        look(world, &self);
        cellar_world_close(world);
    }
    g_assert_cmpint(self.held_count, ==, 0);
    return self;
}

/* Either mount may be NULL. */
static outcome stream_over(const char *base, const char *first, const char *second) {
    const cellar_mount mounts[] = {CELLAR_MOUNT(.path = first), CELLAR_MOUNT(.path = second)};
    return stream(CELLAR_WORLD_DESC(.path = base, .mounts = mounts,
                                    .mount_count = (uint32_t)(first != NULL) + (second != NULL)));
}

/* Cooks other layers from the town's sources. */
static const char *cook_layers(const char *town, const char *name, const char *layers) {
    g_autofree char *folder = g_path_get_dirname(town);
    g_autofree char *world = g_strdup_printf(
        "{'cell_size': 64, 'layers': [%s],"
        " 'assets': {'hut': {'source': 'hut.obj', 'needs': ['song']}, 'box': 'box.obj',"
        "            'song': {'source': 'song.bin', 'kind': 'data'}}}",
        layers);
    test_write(folder, "world.json", g_strdelimit(world, "'", '"'), -1);
    test_write(folder, "one.csv", "asset,x,y,z,id\nhut,5,40,5,lone\n", -1);
    const char *cooked = test_path(test_folder(), name);
    json_decref(test_cellar_json("cook", folder, "-o", cooked, NULL));
    return cooked;
}

#define HUTS "{'name': 'world', 'placements': ['huts.csv']}"
#define ONE_HUT "{'name': 'world', 'placements': ['one.csv']}"
#define SKY "{'name': 'sky', 'stream': 'always', 'placements': ['sky.csv']}"
#define ADDED_HUT "{'name': 'mod', 'placements': ['one.csv']}"

static void assert_same_world(const outcome *mounted, const outcome *whole) {
    g_assert_cmpstr(mounted->error.message, ==, "");
    g_assert_cmpstr(mounted->alert, ==, "");
    g_assert_cmpstr(mounted->layers, ==, whole->layers);
    g_assert_cmpuint(mounted->info.cell_count, ==, whole->info.cell_count);
    g_assert_cmpuint(mounted->stats.active_entities, >, 0);
    g_assert_cmpuint(mounted->picture, ==, whole->picture);
    g_assert_cmpuint(mounted->play, ==, whole->play);
    g_assert_cmpuint(mounted->stats.loads, ==, whole->stats.loads);
}

static void test_mounted_layers_stream_as_if_cooked_together(void) {
    const char *town = town_cook();
    const char *base = cook_layers(town, "base", HUTS "," SKY);

    const outcome added = stream_over(base, cook_layers(town, "mod", ADDED_HUT), NULL);
    const outcome all =
        stream_over(cook_layers(town, "all", HUTS "," SKY "," ADDED_HUT), NULL, NULL);
    assert_same_world(&added, &all);

    const char *patch = cook_layers(town, "patch", ONE_HUT);
    const outcome patched = stream_over(base, patch, NULL);
    const outcome small = stream_over(cook_layers(town, "small", ONE_HUT "," SKY), NULL, NULL);
    assert_same_world(&patched, &small);

    const outcome restored = stream_over(base, patch, base);
    const outcome plain = stream_over(base, NULL, NULL);
    assert_same_world(&restored, &plain);
    g_assert_cmpuint(plain.picture, !=, patched.picture);

    const outcome doubled = stream_over(town, town, NULL);
    const outcome single = stream_over(town, NULL, NULL);
    assert_same_world(&doubled, &single);
}

static void test_a_data_asset_that_differs_in_one_page_arrives_whole(void) {
    const char *town = town_cook();
    const outcome same = stream_over(town, cook_layers(town, "same", ADDED_HUT), NULL);
    g_autofree char *folder = g_path_get_dirname(town);
    g_autofree char *song = g_malloc0(TOWN_DATA_BYTES);
    song[TOWN_DATA_BYTES - 1] = 1;
    test_write(folder, "song.bin", song, TOWN_DATA_BYTES);

    const outcome other = stream_over(town, cook_layers(town, "other", ADDED_HUT), NULL);
    g_assert_cmpstr(other.alert, ==, "");
    g_assert_cmpuint(other.play, ==, same.play);
    g_assert_cmpuint(other.stats.data_bytes, >=, same.stats.data_bytes + TOWN_DATA_BYTES);
}

static void test_an_empty_layer_removes_the_content(void) {
    const char *town = town_cook();
    g_autofree char *folder = g_path_get_dirname(town);
    test_write(folder, "none.csv", "asset,x,y,z\n", -1);
    const char *patch =
        cook_layers(town, "patch", "{'name': 'world', 'placements': ['none.csv']}," SKY);
    const outcome emptied = stream_over(town, patch, NULL);
    g_assert_true(emptied.stats.has_picture);
    g_assert_cmpuint(emptied.stats.active_entities, ==, 2);
}

static void test_min_memory_counts_the_mounts(void) {
    const char *town = town_cook();
    const char *base = cook_layers(town, "base", SKY);
    const uint64_t alone_bytes = stream_over(base, NULL, NULL).info.min_memory_bytes;
    const uint64_t min_bytes = stream_over(base, town, NULL).info.min_memory_bytes;
    g_assert_cmpuint(min_bytes, >, alone_bytes);

    cellar_world_desc desc = CELLAR_WORLD_DESC(.path = base, .mounts = &CELLAR_MOUNT(.path = town),
                                               .mount_count = 1, .memory_bytes = min_bytes);
    const outcome least = stream(desc);
    g_assert_true(least.stats.has_picture);
    g_assert_cmpuint(least.stats.memory_peak_bytes, <=, min_bytes);
    desc.memory_bytes--;
    g_assert_cmpint(stream(desc).error.code, ==, CELLAR_ERROR_BUDGET);
}

static cellar_result measure_through(void *user, const char *file, uint64_t *byte_count) {
    const cellar_source *folder = user;
    return folder->measure(folder->user, file, byte_count);
}

static cellar_result read_no_pak(void *user, const cellar_read *read) {
    const cellar_source *folder = user;
    return g_str_has_suffix(read->file, ".pak") ? CELLAR_ERROR_IO
                                                : folder->read(folder->user, read);
}

static void test_errors_name_the_folder_at_fault(void) {
    const char *town = town_cook();
    const char *mod = cook_layers(town, "mod", ADDED_HUT);
    const outcome missing = stream_over(town, mod, test_path(test_folder(), "absent"));
    g_assert_cmpint(missing.error.code, ==, CELLAR_ERROR_NOT_FOUND);
    test_assert_contains(missing.error.message, "absent/world.cellar");
    g_assert_cmpint(stream_over(town, "", NULL).error.code, ==, CELLAR_ERROR_ARGUMENT);

    cellar_source *folder = cellar_folder_open(mod, NULL);
    const cellar_source source = CELLAR_STRUCT(cellar_source, .user = folder,
                                               .measure = measure_through, .read = read_no_pak);
    const outcome failing =
        stream(CELLAR_WORLD_DESC(.path = town,
                                 .mounts = &CELLAR_MOUNT(.path = "archive", .source = &source),
                                 .mount_count = 1));
    cellar_folder_close(folder);
    g_assert_true(g_str_has_prefix(failing.alert, "archive/"));
    g_assert_cmpuint(failing.picture, ==, stream_over(town, NULL, NULL).picture);

    test_write(mod, "world.cellar", "rubbish", -1);
    const outcome damaged = stream_over(town, mod, NULL);
    g_assert_cmpint(damaged.error.code, ==, CELLAR_ERROR_DAMAGED);
    test_assert_contains(damaged.error.message, "mod/world.cellar");
}

typedef struct allocations {
    int until_failure;
    size_t bytes;
} allocations;

static void *allocate(void *user, size_t bytes) {
    allocations *self = user;
    if (self->until_failure-- == 0) {
        return NULL;
    }
    self->bytes += bytes;
    return g_malloc(bytes);
}

static void deallocate(void *user, void *memory, size_t bytes) {
    ((allocations *)user)->bytes -= bytes;
    g_free(memory);
}

static void test_each_allocation_of_mounting_may_fail(void) {
    const char *mod = cook_layers(town_cook(), "mod", ADDED_HUT);
    cellar_error error = CELLAR_STRUCT(cellar_error, .code = CELLAR_ERROR_OUT_OF_MEMORY);
    int failing = 0;
    for (; error.code == CELLAR_ERROR_OUT_OF_MEMORY; failing++) {
        allocations count = {.until_failure = failing};
        const cellar_allocator allocator = CELLAR_STRUCT(
            cellar_allocator, .user = &count, .allocate = allocate, .release = deallocate);
        cellar_world_close(cellar_world_open(
            &CELLAR_WORLD_DESC(.path = mod, .mounts = &CELLAR_MOUNT(.path = mod), .mount_count = 1,
                               .allocator = &allocator, .no_workers = true),
            &error));
        g_assert_cmpuint(count.bytes, ==, 0);
    }
    g_assert_cmpint(error.code, ==, CELLAR_OK);
    g_assert_cmpint(failing, >, 30);
}

#ifdef G_OS_WIN32
/* Wine cannot count handles, but they are small multiples of 4. */
static int count_open_files(void) {
    int count = 0;
    for (uintptr_t handle = 4; handle < 4096; handle += 4) {
        count += GetFileType((HANDLE)handle) == FILE_TYPE_DISK;
    }
    return count;
}
#else
static int count_open_files(void) {
    g_autoptr(GDir) folder = g_dir_open("/dev/fd", 0, NULL);
    int count = 0;
    while (g_dir_read_name(folder) != NULL) {
        count++;
    }
    return count;
}
#endif

static void test_open_files_stay_under_the_cap(void) {
    const char *town = town_cook();
    const char *mod = cook_layers(town, "mod", ADDED_HUT);
    const int before = count_open_files();
    for (uint32_t cap = 1; cap <= 3; cap++) {
        cellar_world *world = cellar_world_open(
            &CELLAR_WORLD_DESC(.path = town, .mounts = &CELLAR_MOUNT(.path = mod), .mount_count = 1,
                               .worker_count = 4, .max_open_files = cap),
            NULL);
        outcome self = {0};
        settle(world, &self);
        g_assert_cmpuint(self.stats.failures, ==, 0);
#ifdef G_OS_WIN32
        /* Only the manifest, if it is being looked at just now. */
        g_assert_cmpint(count_open_files(), <=, before + 1);
#else
        g_assert_cmpint(count_open_files(), ==, before + (int)cap);
#endif
        cellar_world_close(world);
        g_assert_cmpint(count_open_files(), ==, before);
    }
}

static void test_an_open_file_is_never_stale(void) {
    const char *folder = test_folder();
    cellar_source *source = cellar_folder_open(folder, NULL);
    char text[4] = "";
    const cellar_read read =
        CELLAR_STRUCT(cellar_read, .file = "a", .byte_count = 3, .destination = text);

    const char *path = test_write(folder, "a", "old", -1);
    g_assert_cmpint(source->read(source->user, &read), ==, CELLAR_OK);
    g_assert_cmpstr(text, ==, "old");
    g_assert_cmpint(g_rename(test_write(folder, "b", "new", -1), path), ==, 0);
    g_assert_cmpint(source->read(source->user, &read), ==, CELLAR_OK);
    g_assert_cmpstr(text, ==, "new");
    g_assert_cmpint(g_remove(path), ==, 0);
    g_assert_cmpint(source->read(source->user, &read), ==, CELLAR_ERROR_NOT_FOUND);
    cellar_folder_close(source);
}

static void test_fly_mounts_in_the_order_given(void) {
    const char *town = town_cook();
    const char *patch = cook_layers(town, "patch", ONE_HUT);
    const char *route = test_write(test_folder(), "still.csv", "t,x,y,z\n0,0,25,0\n", -1);
    g_autoptr(json_t) plain = test_cellar_json("fly", town, "--route", route, NULL);
    g_autoptr(json_t) patched =
        test_cellar_json("fly", town, "--route", route, "--mount", patch, NULL);
    g_autoptr(json_t) restored =
        test_cellar_json("fly", town, "--route", route, "--mount", patch, "--mount", town, NULL);
    g_assert_cmpfloat(test_number(patched, "active_end"), ==, 3);
    g_assert_cmpfloat(test_number(patched, "hole_frames"), ==, 0);
    g_assert_true(
        json_equal(json_object_get(restored, "state_hash"), json_object_get(plain, "state_hash")));
}

int main(int argc, char **argv) {
    test_init(&argc, &argv);
    g_test_add_func("/mounts/mounted-layers-stream-as-if-cooked-together",
                    test_mounted_layers_stream_as_if_cooked_together);
    g_test_add_func("/mounts/a-data-asset-that-differs-in-one-page-arrives-whole",
                    test_a_data_asset_that_differs_in_one_page_arrives_whole);
    g_test_add_func("/mounts/an-empty-layer-removes-the-content",
                    test_an_empty_layer_removes_the_content);
    g_test_add_func("/mounts/min-memory-counts-the-mounts", test_min_memory_counts_the_mounts);
    g_test_add_func("/mounts/errors-name-the-folder-at-fault",
                    test_errors_name_the_folder_at_fault);
    g_test_add_func("/mounts/each-allocation-of-mounting-may-fail",
                    test_each_allocation_of_mounting_may_fail);
    g_test_add_func("/mounts/open-files-stay-under-the-cap", test_open_files_stay_under_the_cap);
    g_test_add_func("/mounts/an-open-file-is-never-stale", test_an_open_file_is_never_stale);
    g_test_add_func("/mounts/fly-mounts-in-the-order-given", test_fly_mounts_in_the_order_given);
    return g_test_run();
}
