/* The viewport's rules, which need no window. */
#include "editor/view/place.h"
#include "editor/view/steering.h"
#include "preview/fog.h"
#include "preview/vector.h"
#include "tests/editor/suites.h"

#include <string.h>

static const double EXACT = 1e-9;

static cellar_camera some_camera(void) {
    return (cellar_camera){
        .position = {10, 20, 30}, .yaw_radians = 0.7, .pitch_radians = -0.4, .fov_degrees = 60};
}

static void assert_seen_at(const cellar_camera *camera, const double point[3], double x, double y) {
    double seen[2];
    g_assert_true(cellar_camera_project(camera, 2, point, seen));
    g_assert_cmpfloat_with_epsilon(seen[0], x, EXACT);
    g_assert_cmpfloat_with_epsilon(seen[1], y, EXACT);
}

static void point_along(const cellar_camera *camera, double x, double y, double distance_m,
                        double out[3]) {
    double ray[3];
    cellar_camera_ray(camera, 2, x, y, ray);
    memcpy(out, camera->position, sizeof(camera->position));
    cellar_dvec_advance(out, ray, distance_m);
}

static void test_a_ray_projects_back_to_its_pixel(void) {
    const cellar_camera camera = some_camera();
    double point[3];
    point_along(&camera, 0.1, 0.8, 50, point);
    assert_seen_at(&camera, point, 0.1, 0.8);

    double seen[2];
    point_along(&camera, 0.1, 0.8, -50, point);
    g_assert_false(cellar_camera_project(&camera, 2, point, seen));
}

static void test_an_orbit_keeps_its_focus_and_a_pan_drags_it(void) {
    cellar_camera camera = some_camera();
    double focus_m = 50;
    double focus[3];
    point_along(&camera, 0.5, 0.5, focus_m, focus);

    const cellar_steering circling = {.turn_px = {300, 40}, .zoom_notches = -3};
    g_assert_true(cellar_steer(&circling, CELLAR_GAIT_ORBIT, &camera, &focus_m));
    assert_seen_at(&camera, focus, 0.5, 0.5);
    g_assert_cmpfloat(camera.yaw_radians, <, 0);
    g_assert_cmpfloat(focus_m, <, 40);
    g_assert_cmpfloat_with_epsilon(cellar_dvec_distance(camera.position, focus), focus_m, EXACT);

    cellar_steer(&(cellar_steering){.pan = {0.5, 0.25}}, CELLAR_GAIT_ORBIT, &camera, &focus_m);
    assert_seen_at(&camera, focus, 0.75, 0.75);
    g_assert_false(cellar_steer(&(cellar_steering){0}, CELLAR_GAIT_ORBIT, &camera, &focus_m));
}

static void test_a_walk_stays_level_and_a_flight_follows_the_gaze(void) {
    const cellar_camera start = some_camera();
    double focus_m = 1;
    cellar_camera walker = start;
    cellar_steer(&(cellar_steering){.forward = 1, .right = 1, .up = 1, .travel_m = 3},
                 CELLAR_GAIT_WALK, &walker, &focus_m);
    g_assert_cmpfloat(walker.position[1], ==, start.position[1]);
    g_assert_cmpfloat_with_epsilon(cellar_dvec_distance(walker.position, start.position), 3, EXACT);

    cellar_camera flier = start;
    cellar_steer(&(cellar_steering){.forward = 1, .travel_m = 3}, CELLAR_GAIT_FLY, &flier,
                 &focus_m);
    assert_seen_at(&start, flier.position, 0.5, 0.5);
}

static void test_a_place_is_read_or_refused(void) {
    static const char *const WHOLE[] = {"1.5,-2,3", " (1.5, -2, 3) ", "1.5 -2\t3", "[1.5 , -2,3]"};
    cellar_place place;
    for (size_t i = 0; i < G_N_ELEMENTS(WHOLE); i++) {
        g_assert_true(cellar_place_parse(WHOLE[i], &place, NULL));
        g_autofree char *text = cellar_place_format(place.position);
        g_assert_cmpstr(text, ==, "1.5, -2.0, 3.0");
        g_assert_true(place.has_height);
    }
    g_assert_true(cellar_place_parse("4 5", &place, NULL));
    g_assert_false(place.has_height);
    g_assert_cmpfloat(place.position[2], ==, 5);

    static const char *const BAD[] = {"",     "1",     "1,5 2",  "1,2,3,4",
                                      "1,,3", "nan 1", "1e30 1", "a b"};
    for (size_t i = 0; i < G_N_ELEMENTS(BAD); i++) {
        g_autoptr(GError) error = NULL;
        g_assert_false(cellar_place_parse(BAD[i], &place, &error));
        g_assert_nonnull(error);
    }
}

static void settle_fog(cellar_fog *fog, double clear_distance_m, double clearance_m) {
    for (int frame = 0; cellar_fog_advance(fog, clear_distance_m, clearance_m, 0.02); frame++) {
        g_assert_cmpint(frame, <, 500);
    }
}

static void test_fog_closes_in_gradually_never_blinds_and_lifts(void) {
    cellar_fog fog = {0};
    g_assert_false(cellar_fog_advance(&fog, INFINITY, 2, 0.02));
    g_assert_true(cellar_fog_advance(&fog, 800, 2, 0.02));
    g_assert_cmpfloat(fog.strength, <, 0.1);
    settle_fog(&fog, 800, 2);
    g_assert_cmpfloat(fog.strength, ==, 1);
    g_assert_cmpfloat(fog.start_m, ==, 800);

    settle_fog(&fog, 0, 2);
    g_assert_cmpfloat_with_epsilon(fog.start_m, 120, 2);
    settle_fog(&fog, 0, 1000);
    g_assert_cmpfloat(fog.start_m, >, 2000);
    settle_fog(&fog, INFINITY, 2);
    g_assert_cmpfloat(fog.strength, ==, 0);
}

void add_steering_tests(void) {
    g_test_add_func("/editor/steering/a-ray-projects-back-to-its-pixel",
                    test_a_ray_projects_back_to_its_pixel);
    g_test_add_func("/editor/steering/an-orbit-keeps-its-focus-and-a-pan-drags-it",
                    test_an_orbit_keeps_its_focus_and_a_pan_drags_it);
    g_test_add_func("/editor/steering/a-walk-stays-level-and-a-flight-follows-the-gaze",
                    test_a_walk_stays_level_and_a_flight_follows_the_gaze);
    g_test_add_func("/editor/steering/a-place-is-read-or-refused", test_a_place_is_read_or_refused);
    g_test_add_func("/editor/steering/fog-closes-in-gradually-never-blinds-and-lifts",
                    test_fog_closes_in_gradually_never_blinds_and_lifts);
}
