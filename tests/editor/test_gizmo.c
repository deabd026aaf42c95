/* What dragging a handle does to a row. No window is needed. */
#include "editor/edit/gizmo.h"
#include "tests/editor/suites.h"

#include <math.h>

static const double PLACE[3] = {5000, 20, -3000};

static cellar_row *new_row(void) {
    cellar_row *row = cellar_row_new("props.csv", "crate", "card");
    memcpy(row->pose.position, PLACE, sizeof(PLACE));
    return row;
}

static cellar_gizmo gizmo_seen_from(const double offset[3], cellar_gizmo_mode mode,
                                    const cellar_row *row) {
    cellar_screen screen = {.camera = CELLAR_CAMERA_DEFAULT, .width = 800, .height = 500};
    for (int axis = 0; axis < 3; axis++) {
        screen.camera.position[axis] = PLACE[axis] + offset[axis];
    }
    cellar_camera_look_at(&screen.camera, PLACE);
    cellar_gizmo gizmo;
    g_assert_true(cellar_gizmo_init(&gizmo, &screen, mode, row));
    return gizmo;
}

static const double ABOVE[3] = {6, 7, 9};
static const double LEVEL[3] = {0, 0, 10};

static void find_pixel(const cellar_gizmo *gizmo, const double radii[3], double out_px[2]) {
    double point[3];
    for (int axis = 0; axis < 3; axis++) {
        point[axis] = PLACE[axis] + radii[axis] * gizmo->radius_m;
    }
    g_assert_true(cellar_screen_project(&gizmo->screen, point, out_px));
}

/* From one point to another, both in the gizmo's radii from its origin. */
static cellar_row *dragged(const cellar_gizmo *gizmo, const cellar_row *row, const double from[3],
                           const double to[3], bool snaps) {
    cellar_gizmo_drag drag = {.snaps = snaps};
    find_pixel(gizmo, from, drag.from_px);
    find_pixel(gizmo, to, drag.to_px);
    drag.handle = cellar_gizmo_hit(gizmo, drag.from_px);
    g_assert_cmpint(drag.handle, !=, CELLAR_HANDLE_NONE);
    cellar_row *result = cellar_row_copy(row);
    g_assert_true(cellar_gizmo_apply(gizmo, &drag, result));
    return result;
}

static void test_an_arrow_moves_along_its_axis_alone(void) {
    g_autoptr(cellar_row) row = new_row();
    const cellar_gizmo gizmo = gizmo_seen_from(ABOVE, CELLAR_GIZMO_MOVE, row);
    for (int axis = 0; axis < 3; axis++) {
        double from[3] = {0};
        double to[3] = {0};
        from[axis] = 1;
        to[axis] = 1.7;
        g_autoptr(cellar_row) moved = dragged(&gizmo, row, from, to, false);
        g_autoptr(cellar_row) snapped = dragged(&gizmo, row, from, to, true);
        for (int other = 0; other < 3; other++) {
            const double expected = PLACE[other] + (other == axis ? 0.7 * gizmo.radius_m : 0);
            g_assert_cmpfloat_with_epsilon(moved->pose.position[other], expected, 1e-3);
            g_assert_cmpfloat(snapped->pose.position[other], ==, round(expected * 2) / 2);
        }
    }

    g_autoptr(cellar_row) slid = dragged(&gizmo, row, (double[3]){0}, (double[3]){1, 0, -2}, false);
    g_assert_cmpfloat_with_epsilon(slid->pose.position[0], PLACE[0] + gizmo.radius_m, 1e-3);
    g_assert_cmpfloat(slid->pose.position[1], ==, PLACE[1]);
    g_assert_cmpfloat_with_epsilon(slid->pose.position[2], PLACE[2] - 2 * gizmo.radius_m, 1e-3);
    g_assert_cmpint(cellar_gizmo_hit(&gizmo, (double[2]){10, 10}), ==, CELLAR_HANDLE_NONE);
}

static void test_nothing_leaps_to_the_horizon(void) {
    g_autoptr(cellar_row) row = new_row();
    const cellar_gizmo level = gizmo_seen_from(LEVEL, CELLAR_GIZMO_MOVE, row);
    double line[CELLAR_GIZMO_MAX_POINTS][2];
    g_assert_cmpint(cellar_gizmo_trace(&level, CELLAR_HANDLE_Z, line), ==, 0);

    const cellar_gizmo low = gizmo_seen_from((double[3]){0, 3, 10}, CELLAR_GIZMO_MOVE, row);
    cellar_gizmo_drag to_the_sky = {.from_px = {400, 250}, .to_px = {400, 0}};
    to_the_sky.handle = CELLAR_HANDLE_CENTER;
    g_assert_false(cellar_gizmo_apply(&low, &to_the_sky, row));
    to_the_sky.handle = CELLAR_HANDLE_Z;
    g_assert_false(cellar_gizmo_apply(&low, &to_the_sky, row));
    g_assert_cmpmem(row->pose.position, sizeof(PLACE), PLACE, sizeof(PLACE));
}

static void test_a_ring_turns_with_the_pointer(void) {
    g_autoptr(cellar_row) row = new_row();
    const double from[3] = {sin(0.4), 0, cos(0.4)};
    const double to[3] = {sin(0.9), 0, cos(0.9)};
    const cellar_gizmo gizmo = gizmo_seen_from(ABOVE, CELLAR_GIZMO_TURN, row);
    g_autoptr(cellar_row) turned = dragged(&gizmo, row, from, to, false);
    g_autoptr(cellar_row) snapped = dragged(&gizmo, row, from, to, true);
    g_assert_cmpfloat_with_epsilon(turned->pose.degrees[0], 28.6, 1e-6);
    g_assert_cmpfloat(snapped->pose.degrees[0], ==, 30);

    const cellar_gizmo edge_on = gizmo_seen_from(LEVEL, CELLAR_GIZMO_TURN, row);
    g_autoptr(cellar_row) rolled =
        dragged(&edge_on, row, (double[3]){0.3, 0, 0}, (double[3]){0.8, 0, 0}, false);
    g_assert_cmpfloat_with_epsilon(rolled->pose.degrees[0], 28.6, 1e-6);
}

static void test_scaling_follows_the_rows_own_axes(void) {
    g_autoptr(cellar_row) row = new_row();
    cellar_row_set_degrees(row, (double[3]){-90, 0, 0});
    row->pose.scale[0] = -2;
    const cellar_gizmo gizmo = gizmo_seen_from(ABOVE, CELLAR_GIZMO_SCALE, row);
    g_autoptr(cellar_row) stretched =
        dragged(&gizmo, row, (double[3]){0, 0, 1}, (double[3]){0, 0, 1.5}, false);
    g_assert_cmpfloat(stretched->pose.scale[0], ==, -3);
    g_assert_cmpfloat(stretched->pose.scale[2], ==, 1);

    g_autoptr(cellar_row) crushed =
        dragged(&gizmo, row, (double[3]){0, 1, 0}, (double[3]){0, -1, 0}, true);
    g_assert_cmpfloat(crushed->pose.scale[1], ==, 0.1);
}

static void test_the_change_between_rows_carries_one_onto_the_other(void) {
    g_autoptr(cellar_row) from = new_row();
    g_autoptr(cellar_row) to = new_row();
    from->pose = (cellar_row_pose){{1, 2, 3}, {10, 20, 30}, {0}, {2, -1, 0.5}};
    to->pose = (cellar_row_pose){{-4, 5, 9}, {100, -5, 0}, {0}, {1, 3, 4}};
    double change[12];
    double before[12];
    double after[12];
    cellar_gizmo_change_between(from, to, change);
    cellar_row_get_transform(from, before);
    cellar_row_get_transform(to, after);
    for (int row = 0; row < 3; row++) {
        for (int column = 0; column < 4; column++) {
            double sum = column == 3 ? change[row * 4 + 3] : 0;
            for (int inner = 0; inner < 3; inner++) {
                sum += change[row * 4 + inner] * before[inner * 4 + column];
            }
            g_assert_cmpfloat_with_epsilon(sum, after[row * 4 + column], 1e-4);
        }
    }
}

void add_gizmo_tests(void) {
    g_test_add_func("/editor/gizmo/arrows", test_an_arrow_moves_along_its_axis_alone);
    g_test_add_func("/editor/gizmo/horizon", test_nothing_leaps_to_the_horizon);
    g_test_add_func("/editor/gizmo/rings", test_a_ring_turns_with_the_pointer);
    g_test_add_func("/editor/gizmo/scale", test_scaling_follows_the_rows_own_axes);
    g_test_add_func("/editor/gizmo/change",
                    test_the_change_between_rows_carries_one_onto_the_other);
}
