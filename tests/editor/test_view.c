/* The viewport's gaits, overlays and effects, in the real window. */
#include "editor/view/footing.h"
#include "preview/vector.h"
#include "tests/editor/cards.h"
#include "tests/editor/driver.h"
#include "tests/editor/suites.h"

static cellar_stats stats_of(CellarWindow *window) {
    cellar_stats stats = CELLAR_EMPTY(cellar_stats);
    cellar_world_stats(driver_world(window), &stats);
    return stats;
}

static void act_and_settle(CellarWindow *window, const char *name, GVariant *value) {
    driver_act(window, name, value);
    driver_settle(window);
}

static void press(CellarWindow *window, guint key) {
    gboolean handled = FALSE;
    g_signal_emit_by_name(driver_controller_named(window, "camera-keys"), "key-pressed", key, 0, 0,
                          &handled);
    g_assert_true(handled);
}

static void walk_to_z(CellarWindow *window, double z) {
    driver_hold_key(window, GDK_KEY_w);
    driver_wait_until(driver_status(window).camera.position[2] < z);
    driver_release_key(window, GDK_KEY_w);
    driver_settle(window);
}

static void test_a_walker_follows_floors_and_an_orbit_the_selection(void) {
    /* A floor, and on its north half a step. */
    CellarWindow *window = driver_open_plain(
        cards_new(RED, "asset,x,y,z,pitch,scale\ncard,0,5,0,-90,40\ncard,0,5.5,-20,-90,20\n"));
    driver_act(window, "gait", g_variant_new_string("walk"));
    act_and_settle(window, "go-to", g_variant_new_string("0, 0.5"));
    g_assert_cmpfloat_with_epsilon(driver_status(window).camera.position[1],
                                   5 + CELLAR_EYE_HEIGHT_M, 0.02);
    walk_to_z(window, -0.1);
    g_assert_cmpfloat_with_epsilon(driver_status(window).camera.position[1],
                                   5.5 + CELLAR_EYE_HEIGHT_M, 0.02);

    press(window, GDK_KEY_f);
    driver_wait_until(driver_shows(window, "Nothing is selected"));
    const cellar_selected box = {.entity = 1, .bounds_min = {9, 5, 9}, .bounds_max = {11, 7, 11}};
    const double center[3] = {10, 6, 10};
    cellar_selection_set(cellar_workspace_get_selection(cellar_window_get_workspace(window)), &box);
    press(window, GDK_KEY_f);
    driver_wait_until(driver_shows(window, "to fly"));
    const cellar_camera framing = driver_status(window).camera;
    g_assert_cmpfloat(cellar_dvec_distance(framing.position, center), <, 10);

    driver_act(window, "gait", g_variant_new_string("orbit"));
    gpointer drag = driver_controller_named(window, "camera-drag");
    g_signal_emit_by_name(drag, "drag-begin", 0.0, 0.0);
    g_signal_emit_by_name(drag, "drag-update", 400.0, 0.0);
    driver_settle(window);
    const cellar_camera circled = driver_status(window).camera;
    double seen[2];
    g_assert_true(cellar_camera_project(&circled, 1, center, seen));
    g_assert_cmpfloat_with_epsilon(seen[0], 0.5, 1e-6);
    g_assert_cmpfloat(cellar_dvec_distance(framing.position, circled.position), >, 3);

    driver_act(window, "go-to", g_variant_new_string("1, north"));
    driver_wait_until(driver_shows(window, "\"north\""));
    driver_close(window);
}

/* The .glb that the editor writes must be the one that the command writes for that level. */
static void assert_exports_level(CellarWindow *window, const char *level) {
    const char *drawn_path = test_path(test_folder(), "drawn.glb");
    driver_act(window, "export-drawn-to", g_variant_new_bytestring(drawn_path));
    driver_wait_until(driver_shows(window, "Exported drawn.glb"));

    const char *level_path = test_path(test_folder(), "level.glb");
    const char *cooked = cellar_session_get_cooked_path(driver_session(window));
    g_assert_cmpint(test_cellar("export", cooked, "--level", level, "-o", level_path, NULL).status,
                    ==, 0);
    g_autoptr(GMappedFile) drawn = g_mapped_file_new(drawn_path, FALSE, NULL);
    g_autoptr(GMappedFile) expected = g_mapped_file_new(level_path, FALSE, NULL);
    g_assert_cmpmem(g_mapped_file_get_contents(drawn), g_mapped_file_get_length(drawn),
                    g_mapped_file_get_contents(expected), g_mapped_file_get_length(expected));
}

static void test_a_cut_is_frozen_forced_and_exported(void) {
    CellarWindow *window = driver_open(fixture_cook(fixture_bowl(0)));
    driver_settle(window);
    driver_act(window, "go-to", g_variant_new_string("100, 50"));
    act_and_settle(window, "gait", g_variant_new_string("walk"));
    double ground = 0;
    g_assert_cmpint(cellar_world_ground(driver_world(window), 100, 50, &ground), ==,
                    CELLAR_GROUND_EXACT);
    g_assert_cmpfloat_with_epsilon(driver_status(window).camera.position[1],
                                   ground + CELLAR_EYE_HEIGHT_M, 0.01);

    g_assert_cmpfloat(driver_share(window, CELLAR_HEIGHTS_SHAPE_COLOR), ==, 0);
    act_and_settle(window, "show-collision", NULL);
    g_assert_cmpfloat(driver_share(window, CELLAR_HEIGHTS_SHAPE_COLOR), >, 0.001);
    driver_act(window, "show-collision", NULL);

    const uint64_t near_triangles = stats_of(window).triangles;
    driver_act(window, "freeze", NULL);
    driver_act(window, "show-ranges", NULL);
    act_and_settle(window, "go-to", g_variant_new_string("1100, 1700, 1800"));
    act_and_settle(window, "frame-world", NULL);
    g_assert_cmpuint(stats_of(window).triangles, ==, near_triangles);
    g_assert_cmpfloat(driver_share(window, CELLAR_RANGE_COLOR), >, 0.0005);
    driver_wait_until(driver_shows(window, "Streaming is frozen"));
    act_and_settle(window, "freeze", NULL);
    const uint64_t far_triangles = stats_of(window).triangles;
    g_assert_cmpuint(far_triangles, <, near_triangles);

    act_and_settle(window, "force-level", g_variant_new_int32(0));
    g_assert_cmpuint(stats_of(window).triangles, >, far_triangles);
    driver_wait_until(driver_shows(window, "Level 0 is forced"));
    assert_exports_level(window, "0");
    driver_act(window, "export-drawn-to",
               g_variant_new_bytestring(test_path(test_folder(), "absent/view.glb")));
    driver_wait_until(driver_shows(window, "Not exported"));

    act_and_settle(window, "force-level", g_variant_new_int32(-1));
    g_assert_cmpuint(stats_of(window).triangles, ==, far_triangles);
    driver_close(window);
}

static bool are_alike(uint32_t first, uint32_t second, int tolerance) {
    for (int shift = 0; shift < 24; shift += 8) {
        if (ABS((int)(first >> shift & 0xff) - (int)(second >> shift & 0xff)) > tolerance) {
            return false;
        }
    }
    return true;
}

static void assert_half_of_each(const fixture_picture *before, const fixture_picture *during,
                                const fixture_picture *after) {
    double differing = 0;
    double as_before = 0;
    double as_after = 0;
    for (int i = 0; i < before->width * before->height; i++) {
        if (!are_alike(before->pixels[i], after->pixels[i], 50)) {
            differing++;
            as_before += are_alike(during->pixels[i], before->pixels[i], 20);
            as_after += are_alike(during->pixels[i], after->pixels[i], 20);
        }
    }
    g_assert_cmpfloat(differing, >, 10000);
    g_assert_cmpfloat_with_epsilon(as_before / differing, 0.5, 0.1);
    g_assert_cmpfloat_with_epsilon(as_after / differing, 0.5, 0.1);
    g_assert_cmpfloat((as_before + as_after) / differing, >, 0.95);
}

static void set_fade_s(CellarWindow *window, double fade_s) {
    cellar_settings settings = cellar_session_get_settings(driver_session(window));
    settings.fade_s = fade_s;
    g_assert_true(cellar_session_configure(driver_session(window), &settings, NULL));
}

static void pass_time(CellarWindow *window, double elapsed_s) {
    CellarViewport *viewport = driver_viewport(window);
    const cellar_shot shot = {.camera = driver_status(window).camera,
                              .height = gtk_widget_get_height(GTK_WIDGET(viewport))};
    gtk_gl_area_make_current(GTK_GL_AREA(viewport));
    cellar_session_advance(driver_session(window), &shot, 0, elapsed_s, 1);

    const uint64_t frames = driver_status(window).frames_drawn;
    cellar_viewport_redraw(viewport);
    driver_wait_until(driver_status(window).frames_drawn > frames);
}

static void test_levels_fade_into_each_other_without_holes(void) {
    static const double SLOW_FADE_S = 100000;
    CellarWindow *window = driver_open(fixture_cook(fixture_bowl(0)));
    driver_act(window, "overlay", g_variant_new_string("levels"));
    driver_settle(window);
    act_and_settle(window, "force-level", g_variant_new_int32(0));
    g_autofree fixture_picture *fine = driver_screenshot(window);

    driver_act(window, "fade", NULL);
    g_assert_cmpfloat(cellar_session_get_settings(driver_session(window)).fade_s, >, 0);
    set_fade_s(window, SLOW_FADE_S);
    driver_act(window, "force-level", g_variant_new_int32(1));
    driver_wait_until(cellar_world_draws(driver_world(window))->fading_count > 0);
    pass_time(window, SLOW_FADE_S / 2);
    g_autofree fixture_picture *halfway = driver_screenshot(window);

    act_and_settle(window, "fade", NULL);
    g_autofree fixture_picture *coarse = driver_screenshot(window);
    assert_half_of_each(fine, halfway, coarse);
    driver_close(window);
}

static void test_changed_cells_flash_and_then_rest(void) {
    const char *folder = cards_new(BLUE, ONE_CARD);
    CellarWindow *window = driver_open_plain(folder);
    driver_act(window, "flash", NULL);
    const double blue_share = driver_share(window, BLUE);
    g_assert_cmpfloat(blue_share, >, 0.05);

    cards_place(folder, "asset,x,y,z\ncard,0,0,0.01\n");
    driver_wait_until(driver_status(window).is_flashing);
    const uint64_t frames = driver_status(window).frames_drawn;
    driver_wait_until(driver_status(window).frames_drawn > frames);
    g_assert_cmpfloat(driver_share(window, BLUE), ==, 0);

    driver_assert_rests(window);
    g_assert_cmpfloat(driver_share(window, BLUE), >, blue_share / 2);
    driver_close(window);
}

void add_view_tests(void) {
    driver_add_test("/editor/view/a-walker-follows-floors-and-an-orbit-the-selection",
                    test_a_walker_follows_floors_and_an_orbit_the_selection);
    driver_add_test("/editor/view/a-cut-is-frozen-forced-and-exported",
                    test_a_cut_is_frozen_forced_and_exported);
    driver_add_test("/editor/view/levels-fade-into-each-other-without-holes",
                    test_levels_fade_into_each_other_without_holes);
    driver_add_test("/editor/view/changed-cells-flash-and-then-rest",
                    test_changed_cells_flash_and_then_rest);
}
