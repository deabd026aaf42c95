/* The preview's splats, judged by their pictures. One context and renderer draw them all. */
#include "preview/framing.h"
#include "preview/pick.h"
#include "preview/render/headless.h"
#include "preview/stage.h"
#include "preview/vector.h"
#include "tests/preview/captures.h"

#include <epoxy/gl.h>

enum { WIDTH_PX = 128, HEIGHT_PX = 96, BACKGROUND = 0x204060, RED = 0xff0000, GREEN = 0x00ff00 };

/* Mean differences of a channel: what quantising and blending in bytes leave, and what any of the
 * mistakes that these tests are after makes at least. */
static const double ALIKE = 1;
static const double UNLIKE = 3;

static const char ONE_PLACEMENT[] = "asset,x,y,z\ncapture,0,0,0\n";
static const double ORIGIN[3] = {0};
static const capture_shot PLAIN_SHOT = {
    {{1, 0, 0}, {0, 1, 0}, {0, 0, 1}}, {1, 0.8, 2}, WIDTH_PX, HEIGHT_PX, BACKGROUND};

static cellar_renderer *renderer;
static double clock_s;

static cellar_shot shot_from(const double eye[3], const double target[3]) {
    cellar_shot shot = {.camera = CELLAR_CAMERA_DEFAULT,
                        .width = WIDTH_PX,
                        .height = HEIGHT_PX,
                        .has_background = true,
                        .background = BACKGROUND};
    memcpy(shot.camera.position, eye, sizeof(shot.camera.position));
    cellar_camera_look_at(&shot.camera, target);
    return shot;
}

static cellar_stats update(const cellar_stage *stage, double elapsed_s) {
    clock_s += elapsed_s;
    g_assert_cmpint(cellar_world_update(stage->world, clock_s, 1000), ==, CELLAR_OK);
    cellar_stats stats = CELLAR_EMPTY(cellar_stats);
    cellar_world_stats(stage->world, &stats);
    return stats;
}

static void settle(const cellar_stage *stage) {
    while (!update(stage, 0.1).settled) {
        cellar_world_wait(stage->world, 10);
    }
}

static cellar_settings at_level(uint32_t level) {
    return CELLAR_SETTINGS(.detail = CELLAR_DETAIL_LEVEL, .level = level);
}

static void configure(const cellar_stage *stage, cellar_settings settings) {
    g_assert_cmpint(cellar_world_configure(stage->world, &settings), ==, CELLAR_OK);
}

/* Cooks it, and streams all of level 0. */
static cellar_stage *open_stage(const char *source) {
    const cellar_settings settings = at_level(0);
    const cellar_stage_desc desc = {.path = fixture_cook(source), .settings = &settings};
    cellar_stage *stage = cellar_stage_open(&desc, NULL);
    g_assert_nonnull(stage);
    const cellar_shot shot = shot_from(PLAIN_SHOT.eye, ORIGIN);
    cellar_stage_aim(stage, &shot, CELLAR_POSE_TELEPORT);
    settle(stage);
    return stage;
}

static fixture_picture *draw(const cellar_stage *stage, cellar_shot shot) {
    g_autoptr(GError) error = NULL;
    cellar_renderer_draw(renderer, stage->world, &shot, &error);
    g_assert_no_error(error);

    fixture_picture *picture = g_malloc(sizeof(*picture) + sizeof(uint32_t[HEIGHT_PX][WIDTH_PX]));
    *picture = (fixture_picture){WIDTH_PX, HEIGHT_PX};
    for (int row = 0; row < HEIGHT_PX; row++) {
        glReadPixels(0, HEIGHT_PX - 1 - row, WIDTH_PX, 1, GL_BGRA, GL_UNSIGNED_INT_8_8_8_8_REV,
                     &picture->pixels[(size_t)row * WIDTH_PX]);
    }
    for (int i = 0; i < WIDTH_PX * HEIGHT_PX; i++) {
        picture->pixels[i] &= 0xffffff;
    }
    return picture;
}

static double differ(const cellar_stage *stage, cellar_shot shot, const fixture_picture *expected) {
    g_autofree fixture_picture *picture = draw(stage, shot);
    const double difference = capture_difference(picture, expected);
    g_test_message("the pictures differ by %.3f", difference);
    return difference;
}

/* The capture stands at `place`. */
static double differ_from_reference(const cellar_stage *stage, const double place[3],
                                    const capture *source, const capture_shot *shot) {
    double eye[3] = {place[0], place[1], place[2]};
    cellar_dvec_advance(eye, shot->eye, 1);
    g_autofree fixture_picture *expected = capture_draw(source, shot);
    return differ(stage, shot_from(eye, place), expected);
}

static void test_every_degree_agrees_with_the_reference(void) {
    g_autofree capture *source = capture_new(400, 0.2, CELLAR_MAX_HARMONIC_DEGREE);
    g_autoptr(cellar_stage) stage = open_stage(capture_world(source, ONE_PLACEMENT));
    for (int degree = CELLAR_MAX_HARMONIC_DEGREE; degree >= 0; degree--) {
        cellar_settings settings = at_level(0);
        settings.harmonics = CELLAR_HARMONICS_DEGREE_0 + degree;
        configure(stage, settings);
        settle(stage);
        if (source->degree != degree) {
            g_assert_cmpfloat(differ_from_reference(stage, ORIGIN, source, &PLAIN_SHOT), >, UNLIKE);
        }
        source->degree = degree;
        g_assert_cmpfloat(differ_from_reference(stage, ORIGIN, source, &PLAIN_SHOT), <, ALIKE);
    }
}

static void test_an_antialiased_capture_is_fainter_where_it_is_thin(void) {
    g_autofree capture *source = capture_new(1500, 0.04, 0);
    source->is_antialiased = true;
    g_autoptr(cellar_stage) stage = open_stage(capture_world(source, ONE_PLACEMENT));
    g_assert_cmpfloat(differ_from_reference(stage, ORIGIN, source, &PLAIN_SHOT), <, ALIKE);
    source->is_antialiased = false;
    g_assert_cmpfloat(differ_from_reference(stage, ORIGIN, source, &PLAIN_SHOT), >, UNLIKE);
}

static void test_a_placement_may_mirror_stretch_and_stand_far_off(void) {
    g_autofree capture *source = capture_new(400, 0.2, CELLAR_MAX_HARMONIC_DEGREE);
    g_autoptr(cellar_stage) stage = open_stage(capture_world(
        source, "asset,x,y,z,yaw,sx,sy,sz\ncapture,4000000,0,-3000000,90,-1.5,0.5,1\n"));
    capture_shot shot = PLAIN_SHOT;
    memcpy(shot.placement, (double[3][3]){{0, 0, 1}, {0, 0.5, 0}, {1.5, 0, 0}},
           sizeof(shot.placement));
    g_assert_cmpfloat(differ_from_reference(stage, (double[]){4e6, 0, -3e6}, source, &shot), <,
                      ALIKE);
}

static void test_turning_capture_and_camera_together_changes_nothing(void) {
    g_autofree capture *source = capture_new(400, 0.2, CELLAR_MAX_HARMONIC_DEGREE);
    g_autoptr(cellar_stage) stage = open_stage(capture_world(
        source, "asset,x,y,z,yaw,pitch\ncapture,0,0,0,0,0\ncapture,0,100,0,130,-40\n"));
    g_autofree fixture_picture *upright = draw(stage, shot_from((double[]){0, 0, 2.5}, ORIGIN));

    const double yaw = 130 * G_PI / 180;
    const double pitch = -40 * G_PI / 180;
    const double eye[3] = {2.5 * cos(pitch) * sin(yaw), 100 - 2.5 * sin(pitch),
                           2.5 * cos(pitch) * cos(yaw)};
    g_assert_cmpfloat(differ(stage, shot_from(eye, (double[]){0, 100, 0}), upright), <, 0.05);
    g_assert_cmpfloat(fixture_share(upright, BACKGROUND), <, 0.5);
}

/* The parts fill the same space, so no order of whole cells could pass. */
static void test_splats_are_sorted_across_cells(void) {
    g_autofree capture *source = capture_new(600, 0.2, 1);
    const char *folder = capture_world(source, ONE_PLACEMENT);
    g_autoptr(cellar_stage) whole = open_stage(folder);
    const cellar_shot shot = shot_from(PLAIN_SHOT.eye, ORIGIN);
    g_autofree fixture_picture *expected = draw(whole, shot);

    capture_write(source, folder, "a.ply", 0, 3);
    capture_write(source, folder, "b.ply", 1, 3);
    capture_write(source, folder, "c.ply", 2, 3);
    test_write(folder, "ab.csv", "asset,x,y,z\na,0,0,0\nb,0,0,0\n", -1);
    test_write(folder, "c.csv", "asset,x,y,z\nc,0,0,0\n", -1);
    test_write(folder, "world.json",
               "{\"assets\": {\"a\": {\"source\": \"a.ply\", \"up\": \"y\"},"
               " \"b\": {\"source\": \"b.ply\", \"up\": \"y\"},"
               " \"c\": {\"source\": \"c.ply\", \"up\": \"y\"}},"
               " \"layers\": [{\"name\": \"ab\", \"placements\": [\"ab.csv\"]},"
               " {\"name\": \"c\", \"placements\": [\"c.csv\"]}]}",
               -1);
    g_autoptr(cellar_stage) parts = open_stage(folder);
    g_assert_cmpuint(cellar_world_draws(parts->world)->cell_count, >, 1);
    g_assert_cmpfloat(differ(parts, shot, expected), <, ALIKE);
}

static cellar_shot lagging(cellar_shot shot) {
    shot.may_lag = true;
    return shot;
}

static void check_turning_round_finds_no_hole(const cellar_stage *stage, cellar_shot shot,
                                              const fixture_picture *expected) {
    cellar_shot away = shot;
    away.camera.yaw_radians += G_PI;
    g_autofree fixture_picture *empty = draw(stage, away);
    g_assert_cmpfloat(fixture_share(empty, BACKGROUND), ==, 1);

    g_autofree fixture_picture *hasty = draw(stage, lagging(shot));
    g_assert_true(cellar_renderer_lags(renderer));
    g_assert_cmpfloat(capture_difference(hasty, expected), <,
                      capture_difference(empty, expected) / 4);
}

/* Returns the picture of the new cut. */
static fixture_picture *check_a_released_cut_stays(cellar_stage *stage, cellar_shot shot) {
    g_autofree fixture_picture *before = draw(stage, shot);
    cellar_world_reset(stage->world);
    configure(stage, at_level(1));
    cellar_stage_aim(stage, &shot, CELLAR_POSE_TELEPORT);
    settle(stage);
    g_assert_cmpfloat(differ(stage, lagging(shot), before), ==, 0);
    g_assert_true(cellar_renderer_lags(renderer));

    while (!cellar_renderer_has_newer_order(renderer)) {
        g_usleep(1000);
    }
    fixture_picture *after = draw(stage, lagging(shot));
    g_assert_false(cellar_renderer_lags(renderer));
    g_assert_cmpfloat(capture_difference(after, before), >, 0);
    return after;
}

static void check_a_fade_shows_one_cut_in_each_pixel(const cellar_stage *stage, cellar_shot shot,
                                                     const fixture_picture *from,
                                                     const fixture_picture *to) {
    cellar_settings settings = at_level(0);
    settings.fade_s = 100;
    configure(stage, settings);
    while (update(stage, 0.01).blobs_pending > 0 ||
           cellar_world_draws(stage->world)->fading_count == 0) {
        cellar_world_wait(stage->world, 10);
    }
    update(stage, 50);

    g_autofree fixture_picture *during = draw(stage, shot);
    double differing = 0;
    double as_before = 0;
    double as_after = 0;
    for (int i = 0; i < WIDTH_PX * HEIGHT_PX; i++) {
        if (from->pixels[i] != to->pixels[i]) {
            differing++;
            as_before += during->pixels[i] == from->pixels[i];
            as_after += during->pixels[i] == to->pixels[i];
        }
    }
    g_assert_cmpfloat_with_epsilon(as_before / differing, 0.5, 0.1);
    g_assert_cmpfloat_with_epsilon(as_after / differing, 0.5, 0.1);
}

/* One test, since a capture that needs several cells is slow to make. */
static void test_a_cut_capture_is_whole_while_its_cut_changes(void) {
    g_autofree capture *source = capture_new(CELLAR_MAX_PIECE_SPLATS + 2000, 0.02, 0);
    g_autoptr(cellar_stage) stage = open_stage(capture_world(source, ONE_PLACEMENT));
    g_assert_cmpuint(cellar_world_draws(stage->world)->cell_count, >, 1);

    capture_shot reference_shot = PLAIN_SHOT;
    memcpy(reference_shot.eye, (double[]){2, 1.5, 3}, sizeof(reference_shot.eye));
    const cellar_shot shot = shot_from(reference_shot.eye, ORIGIN);
    g_autofree fixture_picture *fine = draw(stage, shot);
    g_autofree fixture_picture *expected = capture_draw(source, &reference_shot);
    g_assert_cmpfloat(capture_difference(fine, expected), <, ALIKE);

    check_turning_round_finds_no_hole(stage, shot, fine);
    g_autofree fixture_picture *coarse = check_a_released_cut_stays(stage, shot);
    check_a_fade_shows_one_cut_in_each_pixel(stage, shot, coarse, fine);
}

/* A red square at z = 0, 2 m wide. Green balls stand before its left half, behind its right half,
 * and behind its right edge. */
static const char *make_balls_and_square(void) {
    g_autofree capture *ball = capture_new(1, 1, 0);
    ball->splats[0] = (capture_splat){
        .scale = {0.15, 0.15, 0.15}, .rotation = {1}, .color = {0, 1, 0}, .opacity = 0.999};
    const char *folder = capture_world(ball, "asset,id,x,y,z\nsquare,square,0,0,0\n"
                                             "ball,before,-0.5,0,0.2\nball,behind,0.5,0,-0.2\n"
                                             "ball,beside,1.2,0.6,-0.2\n");
    g_autofree char *world = g_strdup_printf(
        "{\"assets\": {\"ball\": {\"source\": \"capture.ply\", \"dynamic\": true}, \"square\": "
        "\"%s\"},"
        " \"layers\": [{\"name\": \"all\", \"placements\": [\"placed.csv\"]}]}",
        fixture_squares("[{'extensions': {'KHR_materials_unlit': {}},"
                        " 'pbrMetallicRoughness': {'baseColorFactor': [1, 0, 0, 1]}}]",
                        "[{'mesh': 0}]"));
    test_write(folder, "world.json", world, -1);
    return folder;
}

static const double FRONT[3] = {0, 0, 2.5};
static const double BEFORE[3] = {-0.5, 0, 0.2};
static const double BEHIND[3] = {0.5, 0, -0.2};
static const double BESIDE[3] = {1.2, 0.6, -0.2};

static uint32_t color_at(const cellar_stage *stage, cellar_shot shot, const double point[3]) {
    g_autofree fixture_picture *picture = draw(stage, shot);
    double place[2];
    cellar_camera_project(&shot.camera, (double)WIDTH_PX / HEIGHT_PX, point, place);
    return fixture_pixel(picture, place[0], place[1]);
}

static bool is_green(uint32_t color) {
    return (color & GREEN) > 0xf000 && (color & RED) < 0x100000;
}

static void test_a_mesh_hides_only_the_splats_behind_it(void) {
    g_autoptr(cellar_stage) stage = open_stage(make_balls_and_square());
    const cellar_shot shot = shot_from(FRONT, ORIGIN);
    g_assert_true(is_green(color_at(stage, shot, BEFORE)));
    g_assert_cmphex(color_at(stage, shot, BEHIND), ==, RED);
    g_assert_true(is_green(color_at(stage, shot, BESIDE)));
    g_assert_cmphex(color_at(stage, shot, (double[]){0.9, 0.55, 0}), ==, RED);
}

static void test_splats_are_moved_dragged_tinted_and_fogged(void) {
    g_autoptr(cellar_stage) stage = open_stage(make_balls_and_square());
    cellar_shot shot = shot_from(FRONT, ORIGIN);
    const double forward[12] = {1, 0, 0, 0.5, 0, 1, 0, 0, 0, 0, 1, 0.2};
    g_assert_cmpint(cellar_entity_move(stage->world, cellar_name_id("behind"), forward), ==,
                    CELLAR_OK);
    settle(stage);
    g_assert_true(is_green(color_at(stage, shot, (double[]){0.5, 0, 0.2})));

    shot.look.displaced_entity = cellar_name_id("before");
    memcpy(shot.look.displacement, (double[12]){1, 0, 0, 0, 0, 1, 0, 0.7, 0, 0, 1, 0},
           sizeof(shot.look.displacement));
    g_assert_true(is_green(color_at(stage, lagging(shot), (double[]){-0.5, 0.7, 0.2})));
    g_assert_cmphex(color_at(stage, shot, BEFORE), ==, RED);

    shot.look = (cellar_look){.overlay = CELLAR_OVERLAY_LEVELS};
    g_assert_cmphex(color_at(stage, shot, BEFORE) & 0x808080, ==, 0x808080);

    shot.look = (cellar_look){0};
    shot.has_background = false;
    g_assert_true(is_green(color_at(stage, shot, BEFORE)));
    shot.look.fog = (cellar_fog){.start_m = 1, .strength = 1};
    g_assert_cmphex(color_at(stage, shot, BEFORE) & 0x808080, ==, 0x808080);
}

static uint64_t pick(const cellar_stage *stage, const double target[3], double *depth_m) {
    cellar_picker *picker = cellar_picker_new();
    double direction[3] = {target[0], target[1], target[2]};
    cellar_dvec_advance(direction, FRONT, -1);
    cellar_hit hit = {0};
    cellar_picker_cast(picker, stage->world, FRONT, direction, &hit);
    cellar_picker_free(picker);
    *depth_m = hit.position[2];
    return hit.entity;
}

static void test_a_ray_meets_splats_where_they_are_dense(void) {
    g_autoptr(cellar_stage) stage = open_stage(make_balls_and_square());
    double depth_m = 0;
    g_assert_cmphex(pick(stage, BEFORE, &depth_m), ==, cellar_name_id("before"));
    g_assert_cmpfloat_with_epsilon(depth_m, BEFORE[2], 0.001);
    g_assert_cmphex(pick(stage, BEHIND, &depth_m), ==, cellar_name_id("square"));
    g_assert_cmphex(pick(stage, BESIDE, &depth_m), ==, cellar_name_id("beside"));
    g_assert_cmphex(pick(stage, (double[]){-0.5, 0.3, 0.2}, &depth_m), ==,
                    cellar_name_id("square"));
    g_assert_cmphex(pick(stage, (double[]){1.5, 0.6, -0.2}, &depth_m), ==, 0);
}

static void test_the_first_view_passes_over_floaters(void) {
    g_autofree capture *source = capture_new(CELLAR_MAX_PIECE_SPLATS + 2000, 0.02, 0);
    for (uint32_t i = 0; i < source->count; i += 200) {
        cellar_dvec_advance(source->splats[i].position, source->splats[i].position, 500);
    }
    g_autoptr(cellar_stage) stage = open_stage(capture_world(source, ONE_PLACEMENT));
    cellar_shot shot = shot_from(FRONT, ORIGIN);
    cellar_camera_frame(&shot.camera, stage->world, NULL, (double)WIDTH_PX / HEIGHT_PX);
    const double distance_m = cellar_dvec_distance(shot.camera.position, ORIGIN);
    g_assert_cmpfloat(distance_m, >, 2);
    g_assert_cmpfloat(distance_m, <, 10);
}

static void test_render_waits_for_the_order(void) {
    g_autofree capture *source = capture_new(400, 0.2, 1);
    const char *path = test_path(test_folder(), "picture.png");
    const test_run run = test_cellar("render", fixture_cook(capture_world(source, ONE_PLACEMENT)),
                                     "-o", path, "--size", "128x96", "--eye", "1,0.8,2", "--target",
                                     "0,0,0", "--level", "0", "--background", "204060", NULL);
    g_assert_cmpint(run.status, ==, 0);

    g_autoptr(GMappedFile) file = g_mapped_file_new(path, FALSE, NULL);
    g_autofree fixture_picture *picture =
        fixture_read_png(g_mapped_file_get_contents(file), g_mapped_file_get_length(file));
    g_autofree fixture_picture *expected = capture_draw(source, &PLAIN_SHOT);
    /* It blends in floats. */
    g_assert_cmpfloat(capture_difference(picture, expected), <, ALIKE / 2);
}

int main(int argc, char **argv) {
    test_init(&argc, &argv);
    g_test_add_func("/splats/every-degree-agrees-with-the-reference",
                    test_every_degree_agrees_with_the_reference);
    g_test_add_func("/splats/an-antialiased-capture-is-fainter-where-it-is-thin",
                    test_an_antialiased_capture_is_fainter_where_it_is_thin);
    g_test_add_func("/splats/a-placement-may-mirror-stretch-and-stand-far-off",
                    test_a_placement_may_mirror_stretch_and_stand_far_off);
    g_test_add_func("/splats/turning-capture-and-camera-together-changes-nothing",
                    test_turning_capture_and_camera_together_changes_nothing);
    g_test_add_func("/splats/they-are-sorted-across-cells", test_splats_are_sorted_across_cells);
    g_test_add_func("/splats/a-cut-capture-is-whole-while-its-cut-changes",
                    test_a_cut_capture_is_whole_while_its_cut_changes);
    g_test_add_func("/splats/a-mesh-hides-only-those-behind-it",
                    test_a_mesh_hides_only_the_splats_behind_it);
    g_test_add_func("/splats/they-are-moved-dragged-tinted-and-fogged",
                    test_splats_are_moved_dragged_tinted_and_fogged);
    g_test_add_func("/splats/a-ray-meets-them-where-they-are-dense",
                    test_a_ray_meets_splats_where_they_are_dense);
    g_test_add_func("/splats/the-first-view-passes-over-floaters",
                    test_the_first_view_passes_over_floaters);
    g_test_add_func("/splats/render-waits-for-the-order", test_render_waits_for_the_order);

    g_autoptr(GError) error = NULL;
    g_autoptr(cellar_headless) headless = cellar_headless_open(&error);
    g_assert_no_error(error);
    renderer = cellar_renderer_new(CELLAR_QUALITY_FAST, &error);
    g_assert_no_error(error);
    const int status = g_test_run();
    cellar_renderer_free(renderer);
    return status;
}
