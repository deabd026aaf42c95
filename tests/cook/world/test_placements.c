#include <math.h>
#include <string.h>

#include "cook/world/placements.h"
#include "formats/hash.h"
#include "tests/cook/world/reading.h"

static const char WORLD[] =
    "{\"assets\": {\"box\": \"b.glb\", \"door\": {\"source\": \"d.glb\", \"dynamic\": true}},"
    " \"layers\": [{\"name\": \"world\", \"placements\": []}]}";

static cellar_source_world *world;

static cellar_placements *parse(const char *name, const char *text, cellar_report *report) {
    return cellar_placements_parse(text, strlen(text), name, world, report);
}

static cellar_placements *parse_sound(const char *text) {
    g_autoptr(cellar_report) report = cellar_report_new();
    cellar_placements *file = parse("p.csv", text, report);
    test_assert_no_error(report);
    return file;
}

static void test_a_row_keeps_its_values(void) {
    g_autoptr(cellar_placements) file =
        parse_sound("id,asset,x,y,z,Team,empty,Hp,cellar_later\n\n"
                    "gate,door,84900.011,1,-447600.013,red,,1.5,x\nspawn,,0,0,0\n");
    const cellar_placement *gate = &file->rows[0];
    g_assert_cmpuint(gate->entity, ==, cellar_hash_name("gate", 4));
    g_assert_cmpstr(cellar_placement_id(file, gate), ==, "gate");
    g_assert_true(gate->asset == 1 && gate->line == 3);
    g_assert_true(gate->position[0] == 84900.011 && gate->position[2] == -447600.013);

    size_t size = 0;
    const char wanted[] = "hp\0001.5\0team\0red";
    const char *properties = cellar_placement_properties(file, gate, &size);
    g_assert_cmpmem(properties, size, wanted, sizeof wanted);

    cellar_placement_properties(file, &file->rows[1], &size);
    g_assert_cmpuint(size, ==, 0);
    g_assert_cmpuint(file->rows[1].asset, ==, CELLAR_WORLD_NO_ASSET);
}

static void test_quarter_turns_are_exact(void) {
    g_autoptr(cellar_placements) file = parse_sound("asset,x,y,z,yaw,qy,qw,sx,sy,sz\n"
                                                    "box,0,0,0,90,,,-2,3,4\n"
                                                    "box,0,0,0,-630,,,-2,3,4\n"
                                                    "box,0,0,0,,0.707,0.707,-2,3,4\n");
    const float wanted[9] = {0, 0, 4, 0, 3, 0, 2, 0, 0};
    g_assert_cmpuint(file->count, ==, 3);
    for (size_t i = 0; i < file->count; i++) {
        g_assert_cmpmem(file->rows[i].linear, sizeof wanted, wanted, sizeof wanted);
    }
}

static void turn_about(int axis, int degrees, double point[3]) {
    double radians = degrees * G_PI / 180;
    double first = point[(axis + 1) % 3];
    double second = point[(axis + 2) % 3];
    point[(axis + 1) % 3] = first * cos(radians) - second * sin(radians);
    point[(axis + 2) % 3] = first * sin(radians) + second * cos(radians);
}

static void test_angles_turn_by_roll_then_pitch_then_yaw(void) {
    for (int round = 0; round < 100; round++) {
        int yaw = g_test_rand_int_range(-720, 720);
        int pitch = g_test_rand_int_range(-720, 720);
        int roll = g_test_rand_int_range(-720, 720);
        g_autofree char *text = g_strdup_printf(
            "asset,x,y,z,yaw,pitch,roll,scale\nbox,0,0,0,%d,%d,%d,2", yaw, pitch, roll);
        g_autoptr(cellar_placements) file = parse_sound(text);

        for (int column = 0; column < 3; column++) {
            double point[3] = {0};
            point[column] = 2;
            turn_about(2, roll, point);
            turn_about(0, pitch, point);
            turn_about(1, yaw, point);
            for (int row = 0; row < 3; row++) {
                g_assert_cmpfloat_with_epsilon(file->rows[0].linear[3 * row + column], point[row],
                                               1e-6);
            }
        }
    }
}

static void test_a_quaternion_turns_as_in_gltf(void) {
    g_autoptr(cellar_placements) file = parse_sound("asset,x,y,z,qx,qy,qz,qw\nbox,0,0,0,1,1,1,1\n");
    const float x_to_y_to_z[9] = {0, 0, 1, 1, 0, 0, 0, 1, 0};
    g_assert_cmpmem(file->rows[0].linear, sizeof x_to_y_to_z, x_to_y_to_z, sizeof x_to_y_to_z);
}

static void test_identity_comes_from_values_not_spelling(void) {
    g_autoptr(cellar_placements) clean =
        parse_sound("asset,x,y,z,hp\nbox,1.5,0,2,0.5\nbox,1.5,0,2,0.6\nbox,1.5,0,3,0.5\n");
    g_autoptr(cellar_placements) saved =
        parse_sound("HP;Z;Y;X;Asset;scale;note\n0,6;2;0;1,5;box;;\n0,5;2,0;-0;15E-1;box;1;\n");
    g_assert_cmpuint(clean->rows[0].entity, ==, saved->rows[1].entity);
    g_assert_cmpuint(clean->rows[1].entity, ==, saved->rows[0].entity);
    g_assert_cmpuint(clean->rows[0].entity, !=, clean->rows[1].entity);
    g_assert_cmpuint(clean->rows[0].entity, !=, clean->rows[2].entity);

    /* Saved games hold such ids. */
    g_assert_cmphex(clean->rows[0].entity, ==, 0x8C192FDD5D23A1ACU);
}

static void test_identical_rows_are_numbered_across_files(void) {
    g_autoptr(cellar_report) report = cellar_report_new();
    g_autoptr(cellar_placements) one = parse_sound("asset,x,y,z\nbox,0,0,0\n");
    g_autoptr(cellar_placements) two = parse_sound("asset,x,y,z\nbox,0,0,0\nbox,0,0,0\n");
    cellar_placements *files[] = {one, two};
    cellar_placements_identify(files, 2, report);
    const uint64_t ids[] = {one->rows[0].entity, two->rows[0].entity, two->rows[1].entity};
    g_assert_true(ids[0] != ids[1] && ids[1] != ids[2] && ids[0] != ids[2]);

    cellar_placements_identify(&files[1], 1, report);
    g_assert_cmpuint(two->rows[0].entity, ==, ids[0]);
    g_assert_cmpuint(two->rows[1].entity, ==, ids[1]);
    test_assert_no_error(report);
}

static void test_every_faulty_row_is_named(void) {
    g_autoptr(cellar_report) report = cellar_report_new();
    g_autoptr(cellar_placements) first = parse("a.csv", "id,asset,x,y,z\ntwin,box,0,0,0", report);
    g_autoptr(cellar_placements) second = parse("b.csv",
                                                "id,asset,x,y,z,yaw,qy,qw,scale,sx,rot_y\n"
                                                ",bxo,0,0,0\n"
                                                ",box,1e300,0,0\n"
                                                ",door,0,0,0\n"
                                                ",,0,0,0\n"
                                                ",box,0,0,0,90,1,1\n"
                                                ",box,0,0,0,,0,0\n"
                                                ",box,0,0,0,,1\n"
                                                ",box,0,0,0,,,,0\n"
                                                ",box,0,0,0,,,,2,3\n"
                                                "twin,box,1,0,0\n"
                                                "Total,,1,0,0\n",
                                                report);
    cellar_placements_identify((cellar_placements *[]){first, second}, 2, report);

    g_assert_cmpuint(second->count, ==, 2);
    test_assert_warning(report, "b.csv:12: \"Total\" becomes a marker");
    test_assert_warning(report, "\"rot_y\" is only a property");
    test_assert_error(report, "b.csv:2: no asset named \"bxo\" (did you mean \"box\"?)");
    test_assert_error(report, "b.csv:3: x is 1e300, past the limit");
    test_assert_error(report, "b.csv:4: \"door\" is dynamic");
    test_assert_error(report, "b.csv:5: the row has no asset");
    test_assert_error(report, "b.csv:6: the row has both yaw");
    test_assert_error(report, "b.csv:7: qx, qy, qz and qw are no rotation");
    test_assert_error(report, "b.csv:8: the quaternion has no qw");
    test_assert_error(report, "b.csv:9: scale is 0");
    test_assert_error(report, "b.csv:10: the row has both scale");
    test_assert_error(report, "b.csv:11: the id \"twin\" is already used at a.csv:2");
}

static void assert_row_is_usable(const cellar_placements *file, const cellar_placement *row) {
    g_assert_true(row->entity != 0 && (row->asset < 2 || row->asset == CELLAR_WORLD_NO_ASSET));
    g_assert_true(g_utf8_validate(cellar_placement_id(file, row), -1, NULL));
    for (int i = 0; i < 9; i++) {
        g_assert_true(isfinite(row->linear[i]));
        g_assert_cmpfloat(fabs(row->position[i % 3]), <=, CELLAR_WORLD_MAX_COORDINATE_M);
    }
}

static void test_a_damaged_file_gives_only_usable_rows(void) {
    const char text[] = "Title\r\nid;asset;x;y;z;yaw;qx;qw;sx;note\r\n"
                        "a;box;1.234,5;1e3;\u22122;90;;;2;\"Zoë \"\"Z\"\"\nB\"\r\n"
                        ";box;1 000;0;0;;1e-3;1;;0,5\n;box;0;0;0\n;box;0;0;0\n";
    size_t rows = 0;
    for (int round = 0; round < 5000; round++) {
        g_autoptr(GBytes) bytes = test_mutate(text, strlen(text));
        g_autoptr(cellar_report) report = cellar_report_new();
        g_autoptr(cellar_placements) file = cellar_placements_parse(
            g_bytes_get_data(bytes, NULL), g_bytes_get_size(bytes), "p.csv", world, report);
        cellar_placements_identify(&file, 1, report);
        for (size_t i = 0; i < file->count; i++, rows++) {
            assert_row_is_usable(file, &file->rows[i]);
        }
    }
    g_assert_cmpuint(rows, >, 1000);
}

int main(int argc, char **argv) {
    test_init(&argc, &argv);
    g_autoptr(cellar_report) report = cellar_report_new();
    world = cellar_source_world_parse(WORLD, strlen(WORLD), "world.json", report);

    g_test_add_func("/placements/values", test_a_row_keeps_its_values);
    g_test_add_func("/placements/quarter-turns", test_quarter_turns_are_exact);
    g_test_add_func("/placements/angles", test_angles_turn_by_roll_then_pitch_then_yaw);
    g_test_add_func("/placements/quaternion", test_a_quaternion_turns_as_in_gltf);
    g_test_add_func("/placements/identity", test_identity_comes_from_values_not_spelling);
    g_test_add_func("/placements/twins", test_identical_rows_are_numbered_across_files);
    g_test_add_func("/placements/faults", test_every_faulty_row_is_named);
    g_test_add_func("/placements/damaged", test_a_damaged_file_gives_only_usable_rows);
    int status = g_test_run();
    cellar_source_world_free(world);
    return status;
}
