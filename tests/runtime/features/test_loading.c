/* What reaches the host and when, whatever the disk does. */
#include "tests/runtime/features/rig.h"

static const cellar_disk_model FAILING_DISK = {
    .bytes_per_s = 1 << 20, .latency_ms = 30, .fault_share = 0.3, .seed = 7};

enum { ROUTE_FRAMES = 240 };

static void follow_route(rig *self, int frame) {
    rig_move(self, frame < 150 ? 2.0 * frame - 400 : 300, 30, frame < 150 ? 0 : frame, 1);
}

static bool is_due(const cellar_cell_info *cell) {
    return cell->due;
}

static void test_the_same_cells_fall_due_on_any_disk(void) {
    const char *town = town_cook();
    g_auto(rig) fast = {0};
    g_auto(rig) failing = {.disk_model = FAILING_DISK};
    rig_open(&fast, town);
    rig_open(&failing, town);
    for (int frame = 0; frame < ROUTE_FRAMES; frame++) {
        follow_route(&fast, frame);
        follow_route(&failing, frame);
        rig_frame(&fast);
        rig_frame(&failing);
        g_assert_cmpstr(rig_list(&failing, is_due), ==, rig_list(&fast, is_due));
    }
    g_assert_cmpstr(rig_list(&fast, is_due), !=, "");
    g_assert_cmpstr(failing.diary->str, !=, fast.diary->str);
}

static void play_in_lockstep(rig *self, const char *town) {
    self->settings.lockstep = true;
    rig_open(self, town);
    for (int frame = 0; frame < ROUTE_FRAMES; frame++) {
        follow_route(self, frame);
        rig_frame(self);
        for (int waited = 0; !self->stats.play_caught_up; waited++) {
            g_assert_cmpint(waited, <, 10000);
            rig_update(self);
        }
    }
}

static void test_in_lockstep_any_disk_gives_the_same_calls(void) {
    const char *town = town_cook();
    g_auto(rig) fast = {0};
    g_auto(rig) failing = {.disk_model = FAILING_DISK};
    play_in_lockstep(&fast, town);
    play_in_lockstep(&failing, town);
    g_assert_cmpuint(failing.stats.failures, >, 5);
    test_assert_contains(fast.diary->str, " -");
    g_assert_cmpstr(failing.diary->str, ==, fast.diary->str);
}

static void test_a_preloaded_teleport_is_never_late(void) {
    const double goal[3] = {400, 30, 400};
    g_auto(rig) self = {.disk_model = {.bytes_per_s = 1 << 20, .latency_ms = 30}};
    rig_open(&self, town_cook());
    rig_move(&self, -400, 30, -400, 1);
    rig_settle(&self);

    const cellar_viewer_id scout =
        cellar_viewer_add(self.world, &CELLAR_VIEWER_DESC(.preloads = true));
    cellar_viewer_move(self.world, scout, &CELLAR_POSE(.position = {goal[0], goal[1], goal[2]}));
    g_assert_cmpfloat(cellar_world_ready(self.world, goal, 200), ==, 0);
    for (int frame = 0; cellar_world_ready(self.world, goal, 200) < 1; frame++) {
        g_assert_cmpint(frame, <, 1000);
        rig_frame(&self);
    }
    cellar_viewer_remove(self.world, scout);
    rig_move(&self, goal[0], goal[1], goal[2], 1);
    rig_settle(&self);
    g_assert_cmpuint(self.alert_counts[CELLAR_ALERT_LATE], ==, 0);
}

static void test_reading_keeps_to_its_limits(void) {
    enum { RATE = 40000, LARGEST_BLOB = 16000 };
    g_auto(rig) self = {.settings = {.bytes_per_second = RATE, .bytes_in_flight = 1}};
    rig_open(&self, town_cook());
    rig_move(&self, 0, 30, 0, 1);
    do {
        const uint64_t loads = self.stats.loads;
        rig_frame(&self);
        g_assert_cmpfloat(self.stats.bytes_read, <=, RATE * (self.game_s + 0.05) + LARGEST_BLOB);
        g_assert_cmpuint(self.stats.loads - loads, <=, 1);
    } while (!self.stats.settled);
    g_assert_cmpuint(self.stats.bytes_read, >, 4 * RATE);
}

static uint32_t chain_mips;
static uint32_t most_chain_mips;
static int64_t chain_bytes;

/* Reads every byte, so that a sanitizer sees any that has been freed. */
static uint32_t check_chain(const cellar_texture_upload *chain) {
    for (uint32_t i = 0; i < chain->slice_count; i++) {
        const cellar_texture_slice *slice =
            CELLAR_AT(cellar_texture_slice, chain->slices, chain->slice_stride, i);
        g_assert_cmpuint(slice->mip, ==, chain->mip_count - 1 - i);
        g_assert_cmpuint(slice->row_count, ==, slice->height);
        g_free(g_memdup2(slice->bytes, slice->byte_count));
    }
    return chain->slice_count;
}

static cellar_answer take_chain(G_GNUC_UNUSED void *user, const cellar_texture_upload *texture,
                                G_GNUC_UNUSED cellar_handle *handle) {
    g_assert_true(texture->first == (chain_mips == 0));
    chain_mips = check_chain(texture);
    most_chain_mips = MAX(most_chain_mips, chain_mips);
    chain_bytes += (int64_t)texture->charged_bytes;
    return CELLAR_ANSWER_DONE;
}

static cellar_answer shrink_chain(G_GNUC_UNUSED void *user, const cellar_release *release) {
    const uint32_t left = release->last ? 0 : check_chain(release->remaining);
    g_assert_true(release->last || left == chain_mips - 1);
    chain_mips = left;
    chain_bytes -= (int64_t)release->charged_bytes;
    return CELLAR_ANSWER_DONE;
}

static void test_a_host_may_take_whole_mip_chains(void) {
    g_auto(rig) self = {.host = {.whole_chains = true,
                                 .upload_texture = take_chain,
                                 .release_texture = shrink_chain}};
    rig_open(&self, town_cook());
    rig_move(&self, 0, 30, 0, 1);
    rig_settle(&self);
    g_assert_cmpuint(most_chain_mips, ==, 10);
    cellar_world_reset(self.world);
    g_assert_cmpuint(chain_mips, ==, 0);
    g_assert_cmpint(chain_bytes, ==, 0);
}

static cellar_answer never_finish(G_GNUC_UNUSED void *user,
                                  G_GNUC_UNUSED const cellar_mesh_upload *mesh,
                                  G_GNUC_UNUSED cellar_handle *handle) {
    return CELLAR_ANSWER_LATER;
}

/* Trigger layers "0", "1" and so on, each with a model of its own. */
static const char *cook_stalls(int count) {
    const char *folder = test_folder();
    g_autoptr(json_t) world = json_pack("{s:{}, s:[]}", "assets", "layers");
    for (int i = 0; i < count; i++) {
        g_autofree char *name = g_strdup_printf("%d", i);
        g_autofree char *model = g_strdup_printf("%d.obj", i);
        g_autofree char *table = g_strdup_printf("%d.csv", i);
        g_autofree char *triangle = g_strdup_printf("v 0 0 0\nv %d 0 0\nv 0 1 0\nf 1 2 3\n", i + 1);
        g_autofree char *rows = g_strdup_printf("asset,x,y,z\n%s,0,0,0\n", model);
        test_write(folder, model, triangle, -1);
        test_write(folder, table, rows, -1);
        json_object_set_new(json_object_get(world, "assets"), model, json_string(model));
        json_array_append_new(
            json_object_get(world, "layers"),
            json_pack("{s:s, s:s, s:[s]}", "name", name, "stream", "trigger", "placements", table));
    }
    char *text = json_dumps(world, 0);
    test_write(folder, "world.json", text, -1);
    free(text);
    const char *cooked = test_path(folder, "cooked");
    json_decref(test_cellar_json("cook", folder, "-o", cooked, NULL));
    return cooked;
}

static void test_uploads_that_never_end_are_growth(void) {
    enum { STALLS = 12 };
    g_auto(rig) self = {.host = {.upload_mesh = never_finish}};
    rig_open(&self, cook_stalls(STALLS));
    rig_move(&self, 0, 0, 0, 1);
    for (int i = 0; i < STALLS; i++) {
        g_autofree char *name = g_strdup_printf("%d", i);
        cellar_layer_trigger(self.world, name, true);
        for (int frame = 0; frame < 70; frame++) {
            rig_frame(&self);
        }
        cellar_layer_trigger(self.world, name, false);
        g_assert_true(i > 5 || self.alert_counts[CELLAR_ALERT_GROWTH] == 0);
    }
    g_assert_cmpuint(self.alert_counts[CELLAR_ALERT_GROWTH], ==, 1);
}

typedef struct sticky_source {
    cellar_source *folder;
    gint pak_reads;
    gint is_freed;
} sticky_source;

static cellar_result measure_through(void *user, const char *file, uint64_t *byte_count) {
    const cellar_source *folder = ((sticky_source *)user)->folder;
    return folder->measure(folder->user, file, byte_count);
}

static cellar_result hang_once(void *user, const cellar_read *read) {
    sticky_source *sticky = user;
    if (g_str_has_suffix(read->file, ".pak") && g_atomic_int_add(&sticky->pak_reads, 1) == 0) {
        while (!g_atomic_int_get(&sticky->is_freed)) {
            g_usleep(200);
        }
    }
    return sticky->folder->read(sticky->folder->user, read);
}

static double read_seconds(void *seconds) {
    return *(double *)seconds;
}

static void test_a_blocking_read_that_hangs_is_issued_again(void) {
    const char *town = town_cook();
    sticky_source sticky = {.folder = cellar_folder_open(town, NULL)};
    double now_s = 0;
    const cellar_source source = CELLAR_STRUCT(cellar_source, .user = &sticky,
                                               .measure = measure_through, .read = hang_once);
    const cellar_clock clock = CELLAR_STRUCT(cellar_clock, .user = &now_s, .now_s = read_seconds);
    cellar_world *world = cellar_world_open(
        &CELLAR_WORLD_DESC(.path = town, .source = &source, .clock = &clock, .worker_count = 2),
        NULL);
    cellar_viewer_move(world, cellar_viewer_add(world, NULL), &CELLAR_POSE(.position = {0, 30, 0}));

    cellar_stats stats = CELLAR_EMPTY(cellar_stats);
    for (int frame = 0; !stats.has_picture; frame++) {
        g_assert_cmpint(frame, <, 20000);
        now_s += 0.02;
        cellar_world_update(world, now_s, 100);
        cellar_world_wait(world, 1);
        cellar_world_stats(world, &stats);
    }
    g_assert_cmpuint(stats.failures, >, 0);

    g_atomic_int_set(&sticky.is_freed, TRUE);
    cellar_world_close(world);
    cellar_folder_close(sticky.folder);
}

int main(int argc, char **argv) {
    test_init(&argc, &argv);
    g_test_add_func("/loading/due", test_the_same_cells_fall_due_on_any_disk);
    g_test_add_func("/loading/lockstep", test_in_lockstep_any_disk_gives_the_same_calls);
    g_test_add_func("/loading/preload", test_a_preloaded_teleport_is_never_late);
    g_test_add_func("/loading/limits", test_reading_keeps_to_its_limits);
    g_test_add_func("/loading/whole-chains", test_a_host_may_take_whole_mip_chains);
    g_test_add_func("/loading/growth", test_uploads_that_never_end_are_growth);
    g_test_add_func("/loading/hang", test_a_blocking_read_that_hangs_is_issued_again);
    return g_test_run();
}
