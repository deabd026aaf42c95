#include "tests/cook/whole/watching.h"

#include <gio/gunixinputstream.h>
#include <signal.h>
#include <sys/prctl.h>

enum { PATIENCE_MS = 60000 };

/* A test that fails must not leave its watch behind. */
static void die_with_parent(G_GNUC_UNUSED gpointer user) {
    prctl(PR_SET_PDEATHSIG, SIGKILL);
}

test_watch test_watch_start(const char *folder, const char *source, const char *output,
                            const char *cache) {
    g_autoptr(GSubprocessLauncher) launcher =
        g_subprocess_launcher_new(G_SUBPROCESS_FLAGS_STDOUT_PIPE);
    g_subprocess_launcher_set_cwd(launcher, folder);
    g_subprocess_launcher_set_child_setup(launcher, die_with_parent, NULL, NULL);
    g_autoptr(GError) error = NULL;
    GSubprocess *process =
        g_subprocess_launcher_spawn(launcher, &error, TEST_CELLAR_PROGRAM, "cook", source, "-o",
                                    output, "--cache", cache, "--watch", "--json", NULL);
    g_assert_no_error(error);
    return (test_watch){process, g_data_input_stream_new(g_subprocess_get_stdout_pipe(process))};
}

void test_watch_stop(test_watch *watch, int signal_number) {
    if (signal_number != 0) {
        g_subprocess_send_signal(watch->process, signal_number);
    }
    g_autoptr(GError) error = NULL;
    g_subprocess_wait_check(watch->process, NULL, &error);
    g_assert_no_error(error);
    g_clear_object(&watch->lines);
    g_clear_object(&watch->process);
}

static bool has_more(const test_watch *watch, int wait_ms) {
    if (g_buffered_input_stream_get_available(G_BUFFERED_INPUT_STREAM(watch->lines)) > 0) {
        return true;
    }
    GInputStream *pipe = g_subprocess_get_stdout_pipe(watch->process);
    GPollFD wanted = {.fd = g_unix_input_stream_get_fd(G_UNIX_INPUT_STREAM(pipe)),
                      .events = G_IO_IN};
    const gint64 deadline_us = g_get_monotonic_time() + wait_ms * G_TIME_SPAN_MILLISECOND;
    int ready = g_poll(&wanted, 1, wait_ms);
    while (ready < 0 && g_get_monotonic_time() < deadline_us) {
        ready = g_poll(&wanted, 1, wait_ms);
    }
    return ready > 0;
}

static void release_json(gpointer object) {
    json_decref(object);
}

const json_t *test_watch_poll(test_watch *watch, int wait_ms) {
    if (!has_more(watch, wait_ms)) {
        return NULL;
    }
    g_autofree char *line = g_data_input_stream_read_line(watch->lines, NULL, NULL, NULL);
    g_assert_nonnull(line);
    g_test_message("%s", line);
    json_t *object = json_loads(line, 0, NULL);
    g_assert_true(json_is_object(object));
    g_test_queue_destroy(release_json, object);
    return object;
}

const json_t *test_watch_next(test_watch *watch) {
    const json_t *line = NULL;
    do {
        line = test_watch_poll(watch, PATIENCE_MS);
        g_assert_nonnull(line);
    } while (!test_is_true(line, "final"));
    return line;
}

bool test_is_true(const json_t *object, const char *key) {
    const json_t *value = json_object_get(object, key);
    g_assert_true(json_is_boolean(value));
    return json_is_true(value);
}

void test_write_estate_json(const char *folder, int cell_size_m, double ball_scale) {
    g_autofree char *text = g_strdup_printf(
        "{'cell_size': %d,"
        " 'terrain': {'heightmap': 'ground.r16', 'size': [512, 512], 'height': [-40, 0]},"
        " 'assets': {'box': {'source': 'box.glb', 'collision': 'mesh', 'needs': ['song']},"
        "            'ball': {'source': 'ball.glb', 'scale': %.2f}, 'song': 'song.ogg',"
        "            'sign': 'models/sign.obj', 'fin': 'models/fin.gltf'},"
        " 'layers': [{'name': 'world', 'placements': ['places/**/*.csv']},"
        "            {'name': 'sky', 'stream': 'always', 'placements': ['sky/*.csv']}]}",
        cell_size_m, ball_scale);
    test_write(folder, "world.json", g_strdelimit(text, "'", '"'), -1);
}

void test_write_paint(const char *folder, const char *name, uint8_t red) {
    enum { HEADER_BYTES = 18, SIDE = 8, PIXEL_BYTES = 3, TRUE_COLOUR = 2 };
    uint8_t tga[HEADER_BYTES + SIDE * SIDE * PIXEL_BYTES] = {
        [2] = TRUE_COLOUR, [12] = SIDE, [14] = SIDE, [16] = 8 * PIXEL_BYTES};
    for (int i = 0; i < SIDE * SIDE; i++) {
        tga[HEADER_BYTES + i * PIXEL_BYTES + 2] = red;
    }
    test_write(folder, name, tga, sizeof(tga));
}

void test_write_sign_material(const char *folder, double shade) {
    g_autofree char *text = g_strdup_printf(
        "newmtl paint\nKd 1 1 1\nmap_Kd paint.tga\nnewmtl post\nKd %.2f 0.5 0.5\n", shade);
    test_write(folder, "models/sign.mtl", text, -1);
}

void test_write_fin_buffer(const char *folder, float height_m) {
    const float corners[] = {0, 0, 0, 3, 0, 0, 0, height_m, 0};
    test_write(folder, "models/fin.bin", corners, sizeof(corners));
}

void test_write_ground(const char *folder, int bump_x, int bump_z) {
    enum { SIDE = TEST_HEIGHTMAP_SIDE };
    g_autofree uint16_t *heights = g_new(uint16_t, SIDE * SIDE);
    for (int i = 0; i < SIDE * SIDE; i++) {
        const bool is_bump = ABS(i % SIDE - bump_x) < 3 && ABS(i / SIDE - bump_z) < 3;
        heights[i] = GUINT16_TO_LE(100 * (i % SIDE) + (is_bump ? 20000 : 0));
    }
    test_write(folder, "ground.r16", heights, sizeof(*heights) * SIDE * SIDE);
}

static void write_models(const char *folder) {
    test_write(folder, "models/sign.obj",
               "mtllib sign.mtl\nv 0 0 0\nv 2 0 0\nv 0 2 0\nv 0 0 2\nvt 0 0\nvt 1 0\nvt 0 1\n"
               "usemtl paint\nf 1/1 2/2 3/3\nusemtl post\nf 1/1 3/2 4/3\n",
               -1);
    test_write_sign_material(folder, 0.5);
    test_write_paint(folder, "models/paint.tga", 200);

    g_autofree char *fin = g_strdup(
        "{'asset': {'version': '2.0'}, 'scenes': [{'nodes': [0]}], 'nodes': [{'mesh': 0}],"
        " 'meshes': [{'primitives': [{'attributes': {'POSITION': 0}}]}],"
        " 'accessors': [{'bufferView': 0, 'componentType': 5126, 'count': 3, 'type': 'VEC3'}],"
        " 'bufferViews': [{'buffer': 0, 'byteLength': 36}],"
        " 'buffers': [{'uri': 'fin.bin', 'byteLength': 36}]}");
    test_write(folder, "models/fin.gltf", g_strdelimit(fin, "'", '"'), -1);
    test_write_fin_buffer(folder, 2);

    test_write_box(folder, "box.glb", 1, 2, 4);
    test_write_ball(folder, "ball.glb", 4, 0x20c040);
}

const char *test_write_estate(void) {
    const char *folder = test_path(test_folder(), "estate");
    test_write_estate_json(folder, 128, 1);
    write_models(folder);
    test_write_ground(folder, 10, 10);
    test_write(folder, "sky/empty.csv", "asset,x,y,z\n", -1);
    test_write(folder, "song.ogg", "la la", -1);
    test_write(folder, "places/a.csv",
               "asset,x,y,z\nbox,1,0,1\nball,9,0,1\nsign,200,0,1\nfin,1,0,200\n", -1);
    return folder;
}
