/* Edits of placements, and what saving them does to the files. */
#include "cook/world/edit/edits.h"
#include "cook/world/placements.h"
#include "tests/support/support.h"

#include <glib/gstdio.h>
#include <inttypes.h>
#include <math.h>
#include <unistd.h>

static const char WORLD[] =
    "{\n  \"name\": \"assets\",\n  \"assets\": {\n    \"pine\": \"pine.glb\"\n  },\n"
    "  \"layers\": [{\"name\": \"world\", \"placements\": [\"*.csv\"]}]\n}\n";

static const char *write_world(const char *csv, gssize size) {
    const char *folder = test_folder();
    test_write(folder, "world.json", WORLD, -1);
    test_write(folder, "a.csv", csv, size);
    return folder;
}

static cellar_edits *open_world(const char *folder) {
    return cellar_edits_new(cellar_authored_load(folder, NULL));
}

static uint64_t named(const char *id) {
    return cellar_hash_name(id, strlen(id));
}

static bool try_save(cellar_edits *edits, GError **error) {
    cellar_save *plan = cellar_edits_begin_save(edits, error);
    if (plan == NULL) {
        return false;
    }
    const bool is_saved = cellar_save_run(plan, error);
    cellar_edits_end_save(edits, plan);
    return is_saved;
}

static void save(cellar_edits *edits) {
    g_autoptr(GError) error = NULL;
    try_save(edits, &error);
    g_assert_no_error(error);
    g_assert_false(cellar_edits_has_unsaved(edits));
}

static void move(cellar_edits *edits, uint64_t entity, double x) {
    g_autoptr(cellar_row) row = cellar_edits_get(edits, entity);
    row->pose.position[0] = x;
    g_assert_true(cellar_edits_set(edits, row, NULL));
}

static void assert_file(const char *folder, const char *name, const char *expected) {
    g_autofree char *text = NULL;
    g_assert_true(g_file_get_contents(test_path(folder, name), &text, NULL, NULL));
    g_assert_cmpstr(text, ==, expected);
}

static void test_a_save_touches_only_the_changed_cells(void) {
    const char *folder =
        write_world("Trees;;\r\n ID ;Asset;X;Y;Z;Note\r\n\r\n"
                    "a;pine;1,50; 2 ;\"3\";\"x;\r\ny\"\r\nb;pine;4;5;6\r\nc;pine;7;8;9",
                    -1);
    g_autoptr(cellar_edits) edits = open_world(folder);
    move(edits, named("a"), 1.234);
    g_assert_true(cellar_edits_delete(edits, named("b"), NULL));
    g_assert_cmpuint(cellar_edits_duplicate(edits, named("c"), NULL), ==, named("c-2"));
    g_autoptr(cellar_row) copy = cellar_edits_get(edits, named("c-2"));
    g_assert_true(cellar_row_set_property(copy, " Owner", "say \"hi\"; go", NULL));
    g_assert_false(cellar_row_set_property(copy, "Yaw", "3", NULL));
    cellar_row_turn(copy, (const double[3]){0, 1, 0}, 30);
    g_assert_true(cellar_edits_set(edits, copy, NULL));
    save(edits);
    assert_file(folder, "a.csv",
                "Trees;;\r\n ID ;Asset;X;Y;Z;Note;yaw;owner\r\n\r\n"
                "a;pine;1,2340; 2 ;\"3\";\"x;\r\ny\"\r\nc;pine;7;8;9\r\n"
                "c-2;pine;7;8;9;;30;\"say \"\"hi\"\"; go\"\r\n");
}

static void test_a_save_keeps_encoding_links_and_permissions(void) {
    const char *folder = write_world("id,asset,x,y,z,by\na,pine,1,2,3,Zo\xEB\n", -1);
    const char *real = test_path(folder, "real.txt");
    g_assert_cmpint(g_rename(test_path(folder, "a.csv"), real), ==, 0);
    g_assert_cmpint(symlink(real, test_path(folder, "a.csv")), ==, 0);
    g_chmod(real, 0664);
    g_autoptr(cellar_edits) edits = open_world(folder);
    move(edits, named("a"), 5);
    save(edits);
    assert_file(folder, "real.txt", "id,asset,x,y,z,by\na,pine,5,2,3,Zo\xEB\n");
    GStatBuf status;
    g_stat(real, &status);
    g_assert_cmpint(status.st_mode & 0777, ==, 0664);

    g_autoptr(cellar_row) row = cellar_edits_get(edits, named("a"));
    cellar_row_set_property(row, "by", "\xE6\x9E\x97", NULL);
    cellar_edits_set(edits, row, NULL);
    g_autoptr(GError) error = NULL;
    g_assert_false(try_save(edits, &error));
    test_assert_contains(error->message, "a.csv: the text has letters that WINDOWS-1252");
    g_assert_true(cellar_edits_has_unsaved(edits));

    cellar_edits_undo(edits);
    move(edits, named("a"), 6);
    g_chmod(real, 0444);
    g_clear_error(&error);
    g_assert_false(try_save(edits, &error));
    test_assert_contains(error->message, "a.csv: it is read-only");
}

/* In the order of the rows. */
static GArray *entities_of(const char *folder) {
    g_autoptr(cellar_authored) authored = cellar_authored_load(folder, NULL);
    g_autofree char *bytes = NULL;
    gsize size = 0;
    g_file_get_contents(test_path(folder, "a.csv"), &bytes, &size, NULL);
    g_autoptr(cellar_report) report = cellar_report_new();
    g_autoptr(cellar_placements) rows =
        cellar_placements_parse(bytes, size, "a.csv", cellar_authored_world(authored), report);
    cellar_placements_identify(&rows, 1, report);
    g_assert_cmpuint(cellar_report_count(report, CELLAR_SEVERITY_ERROR), ==, 0);
    GArray *entities = g_array_new(FALSE, FALSE, sizeof(uint64_t));
    for (size_t i = 0; i < rows->count; i++) {
        g_array_append_val(entities, rows->rows[i].entity);
    }
    return entities;
}

static void test_a_moved_row_and_its_twins_keep_their_entities(void) {
    for (guint moved = 0; moved < 3; moved++) {
        const char *folder = write_world("asset,x,y,z\npine,1,2,3\npine,1,2,3\npine,1,2,3\n", -1);
        g_autoptr(GArray) before = entities_of(folder);
        g_autoptr(cellar_edits) edits = open_world(folder);
        move(edits, g_array_index(before, uint64_t, moved), 9);
        save(edits);
        g_autoptr(GArray) after = entities_of(folder);
        g_assert_cmpmem(before->data, before->len * 8, after->data, after->len * 8);
    }

    const char *folder = write_world("id,asset,x,y,z\n,pine,1,2,3\n", -1);
    g_autoptr(GArray) only = entities_of(folder);
    g_autoptr(cellar_edits) edits = open_world(folder);
    move(edits, *(uint64_t *)only->data, 9);
    save(edits);
    g_autofree char *spelled =
        g_strdup_printf("id,asset,x,y,z\n#%016" PRIx64 ",pine,9,2,3\n", *(uint64_t *)only->data);
    assert_file(folder, "a.csv", spelled);
    cellar_edits_undo(edits);
    save(edits);
    assert_file(folder, "a.csv", "id,asset,x,y,z\n,pine,1,2,3\n");
}

static void test_only_a_change_is_a_step(void) {
    g_autoptr(cellar_edits) edits = open_world(write_world("id,asset,x,y,z\na,pine,1,2,3\n", -1));
    move(edits, named("a"), 3);
    move(edits, named("a"), 3);
    g_assert_cmpstr(cellar_edits_undo_label(edits), ==, "Move");
    g_assert_cmpuint(cellar_edits_undo(edits), ==, named("a"));
    g_assert_false(cellar_edits_has_unsaved(edits));
    g_assert_cmpuint(cellar_edits_undo(edits), ==, 0);
    cellar_edits_redo(edits);
    g_autoptr(cellar_row) row = cellar_edits_get(edits, named("a"));
    g_assert_cmpfloat(row->pose.position[0], ==, 3);
    row->pose.scale[1] = 0;
    g_assert_false(cellar_edits_set(edits, row, NULL));
}

static void test_a_change_from_outside_is_never_overwritten(void) {
    const char *folder = write_world("id,asset,x,y,z\na,pine,1,0,0\nb,pine,2,0,0\n", -1);
    g_autoptr(cellar_edits) edits = open_world(folder);
    move(edits, named("a"), 5);
    const char *theirs = "id,asset,x,y,z\nb,pine,7,0,0\na,pine,1,0,0\n";
    test_write(folder, "a.csv", theirs, -1);
    g_autoptr(GError) error = NULL;
    g_assert_false(try_save(edits, &error));
    g_assert_error(error, CELLAR_SAVE_ERROR, CELLAR_SAVE_ERROR_CHANGED_OUTSIDE);
    assert_file(folder, "a.csv", theirs);
    save(edits);
    assert_file(folder, "a.csv", "id,asset,x,y,z\nb,pine,7,0,0\na,pine,5,0,0\n");

    move(edits, named("a"), 6);
    test_write(folder, "a.csv", "id,asset,x,y,z\na,pine,8,0,0\n", -1);
    cellar_edits_rebase(edits, cellar_authored_load(folder, NULL));
    g_clear_error(&error);
    g_assert_false(try_save(edits, &error));
    g_assert_error(error, CELLAR_SAVE_ERROR, CELLAR_SAVE_ERROR_CLASH);
    cellar_edits_resolve_clashes(edits, false);
    g_assert_false(cellar_edits_has_unsaved(edits));
    cellar_edits_undo(edits);
    save(edits);
    assert_file(folder, "a.csv", "id,asset,x,y,z\na,pine,6,0,0\n");
}

static void test_nothing_is_written_while_world_json_is_broken(void) {
    const char *rows = "id,asset,x,y,z\na,pine,1,0,0\n";
    const char *folder = write_world(rows, -1);
    g_autoptr(cellar_edits) edits = open_world(folder);
    move(edits, named("a"), 5);
    test_write(folder, "world.json", "{\"assets\"", -1);
    g_autoptr(GError) error = NULL;
    g_assert_false(try_save(edits, &error));
    test_assert_contains(error->message, "world.json:1");
    assert_file(folder, "a.csv", rows);

    test_write(folder, "world.json", WORLD, -1);
    save(edits);
    assert_file(folder, "a.csv", "id,asset,x,y,z\na,pine,5,0,0\n");
}

static void change_outside(cellar_edits *edits, const char *folder, const char *rows) {
    test_write(folder, "a.csv", rows, -1);
    cellar_edits_rebase(edits, cellar_authored_load(folder, NULL));
}

static void test_edits_outlast_a_file_that_is_broken_for_a_while(void) {
    static const char ROWS[] = "id,asset,x,y,z\na,pine,1,0,0\nb,pine,2,0,0\n";
    static const char *const BROKEN[] = {
        "id,asset,ex,y,z\na,pine,1,0,0\nb,pine,2,0,0\n",
        "id,asset,x,y,z\na,pine,one,0,0\nb,pine,two,0,0\n",
    };
    for (size_t i = 0; i < G_N_ELEMENTS(BROKEN); i++) {
        const char *folder = write_world(ROWS, -1);
        g_autoptr(cellar_edits) edits = open_world(folder);
        g_assert_true(cellar_edits_delete(edits, named("a"), NULL));
        move(edits, named("b"), 5);
        change_outside(edits, folder, BROKEN[i]);
        g_autoptr(GError) error = NULL;
        g_assert_false(try_save(edits, &error));
        test_assert_contains(error->message, "a.csv: its errors hide");
        assert_file(folder, "a.csv", BROKEN[i]);

        change_outside(edits, folder, ROWS);
        save(edits);
        assert_file(folder, "a.csv", "id,asset,x,y,z\nb,pine,5,0,0\n");
    }
}

static void test_undo_and_redo_clash_with_a_later_change_from_outside(void) {
    const char *folder = write_world("id,asset,x,y,z,team\na,pine,1,0,0,red\n", -1);
    g_autoptr(cellar_edits) edits = open_world(folder);
    move(edits, named("a"), 5);
    save(edits);
    change_outside(edits, folder, "id,asset,x,y,z,team\na,pine,5,0,0,blue\n");
    cellar_edits_undo(edits);
    g_assert_cmpuint(cellar_edits_count_clashes(edits), ==, 1);
    cellar_edits_resolve_clashes(edits, true);
    save(edits);

    change_outside(edits, folder, "id,asset,x,y,z,team\na,pine,1,0,0,green\n");
    cellar_edits_redo(edits);
    g_assert_cmpuint(cellar_edits_count_clashes(edits), ==, 1);
}

static void test_a_row_that_reads_back_in_another_form_is_no_clash(void) {
    const char *folder = write_world("id,asset,x,y,z,qx,qy,qz,qw\na,pine,1,0,0,0,0,0,1\n", -1);
    g_autoptr(cellar_edits) edits = open_world(folder);
    for (int i = 0; i < 2; i++) {
        g_autoptr(cellar_row) row = cellar_edits_get(edits, named("a"));
        cellar_row_turn(row, (const double[3]){0, 1, 0}, 30);
        g_assert_true(cellar_edits_set(edits, row, NULL));
    }
    save(edits);
    for (int i = 0; i < 4; i++) {
        const uint64_t entity = i < 2 ? cellar_edits_undo(edits) : cellar_edits_redo(edits);
        g_assert_cmpuint(entity, ==, named("a"));
        save(edits);
    }
}

static void test_an_edit_during_a_save_stays_unsaved(void) {
    const char *folder = write_world("id,asset,x,y,z\na,pine,1,0,0\n", -1);
    g_autoptr(cellar_edits) edits = open_world(folder);
    move(edits, named("a"), 5);
    cellar_save *plan = cellar_edits_begin_save(edits, NULL);
    cellar_edits_undo(edits);
    g_assert_true(cellar_save_run(plan, NULL));
    cellar_edits_end_save(edits, plan);
    g_assert_true(cellar_edits_has_unsaved(edits));
    save(edits);
    assert_file(folder, "a.csv", "id,asset,x,y,z\na,pine,1,0,0\n");
}

static void test_a_dropped_model_becomes_an_asset(void) {
    const char *folder = write_world("id,asset,x,y,z\na,pine,1,0,0\n", -1);
    test_write(folder, "far.csv", "asset,x,y,z\npine,900,0,0\n", -1);
    g_autoptr(cellar_edits) edits = open_world(folder);
    g_assert_null(cellar_edits_adopt_model(edits, test_write(folder, "x.txt", "", 0), NULL));
    g_assert_cmpstr(cellar_edits_adopt_model(edits, test_path(folder, "pine.glb"), NULL), ==,
                    "pine");
    const char *name =
        cellar_edits_adopt_model(edits, test_write(folder, "n\"ew/pine.glb", "", 0), NULL);
    g_assert_cmpuint(cellar_edits_place(edits, name, (const double[3]){800, 1, 2}, NULL), !=, 0);
    save(edits);
    assert_file(folder, "far.csv", "asset,x,y,z,id\npine,900,0,0\npine-2,800,1,2,pine-2-1\n");
    g_autoptr(GString) json = g_string_new(WORLD);
    g_string_replace(json, "    \"pine\"", "    \"pine-2\": \"n\\\"ew/pine.glb\",\n    \"pine\"",
                     1);
    assert_file(folder, "world.json", json->str);
}

static void edit_at_random(cellar_edits *edits, GArray *entities) {
    const uint64_t entity =
        g_array_index(entities, uint64_t, g_test_rand_int_range(0, (gint32)entities->len));
    g_autoptr(cellar_row) row = cellar_edits_get(edits, entity);
    const int axis = g_test_rand_int_range(0, 3);
    const double direction[3] = {axis == 0, axis == 1, axis == 2};
    const int choice = g_test_rand_int_range(0, 8);
    if (row == NULL || choice == 0) {
        cellar_edits_undo(edits);
    } else if (choice == 1) {
        cellar_edits_delete(edits, entity, NULL);
    } else if (choice == 2) {
        const uint64_t copy = cellar_edits_duplicate(edits, entity, NULL);
        g_array_append_val(entities, copy);
    } else {
        row->pose.position[axis] = g_test_rand_int_range(-9999, 9999) / 1000.0;
        row->pose.scale[axis] = choice == 3 ? -1.125 : row->pose.scale[axis];
        if (choice > 5) {
            cellar_row_turn(row, direction, choice == 6 ? 90 : g_test_rand_double_range(0, 360));
        }
        cellar_row_set_property(row, "note", choice == 4 ? "a,b;\t\"c\"\nd" : "", NULL);
        g_assert_true(cellar_edits_set(edits, row, NULL));
    }
}

static void assert_alike(const cellar_row *shown, const cellar_row *read) {
    g_assert_true((shown == NULL) == (read == NULL));
    if (shown == NULL || read == NULL) {
        return;
    }
    double transforms[2][12];
    cellar_row_get_transform(shown, transforms[0]);
    cellar_row_get_transform(read, transforms[1]);
    for (int i = 0; i < 12; i++) {
        g_assert_cmpfloat_with_epsilon(transforms[0][i], transforms[1][i], 1e-4);
    }
    g_assert_cmpstr(cellar_row_property(shown, "note"), ==, cellar_row_property(read, "note"));
}

static void test_any_edits_read_back_as_they_were_shown(void) {
    static const char *const FILES[] = {
        "asset,x,y,z\npine,1,2,3\npine,4,5,6\n",
        "asset;x;y;z;yaw;scale\npine;1,5;2;3;90;2\npine;4;5;6;;\n",
        "asset\tx\ty\tz\tqx\tqy\tqz\tqw\tsx\rpine\t1\t2\t3\t0\t0.707\t0\t0.707\t2\rpine\t4\t5\t6\r",
        "\xEF\xBB\xBFid,asset,x,y,z,yaw,qx,qy,qz,qw,\na,pine,1,2,3,,1,0,0,0,\n,pine,4,5,6,10,,,,,"
        "\n",
    };
    for (guint round = 0; round < 10 * G_N_ELEMENTS(FILES); round++) {
        const char *folder = write_world(FILES[round % G_N_ELEMENTS(FILES)], -1);
        g_autoptr(GArray) entities = entities_of(folder);
        g_autoptr(cellar_edits) edits = open_world(folder);
        for (int step = 0; step < 12; step++) {
            edit_at_random(edits, entities);
            if (step % 4 != 3) {
                continue;
            }
            g_autoptr(GPtrArray) shown =
                g_ptr_array_new_with_free_func((GDestroyNotify)cellar_row_free);
            for (guint i = 0; i < entities->len; i++) {
                g_ptr_array_add(shown,
                                cellar_edits_get(edits, g_array_index(entities, uint64_t, i)));
            }
            save(edits);
            g_autoptr(cellar_authored) fresh = cellar_authored_load(folder, NULL);
            for (guint i = 0; i < entities->len; i++) {
                g_autoptr(cellar_row) read =
                    cellar_authored_find(fresh, g_array_index(entities, uint64_t, i));
                assert_alike(shown->pdata[i], read);
            }
        }
    }
}

static void test_a_turn_is_about_the_worlds_axis(void) {
    g_autoptr(cellar_row) row = cellar_row_new("", "", "pine");
    cellar_row_turn(row, (const double[3]){0, 1, 0}, 90);
    cellar_row_turn(row, (const double[3]){1, 0, 0}, 90);
    double transform[12];
    cellar_row_get_transform(row, transform);
    /* +X goes to -Z, and from there to +Y. */
    g_assert_cmpfloat(transform[4], ==, 1);
    g_assert_cmpfloat(transform[2], ==, 1);
}

int main(int argc, char **argv) {
    test_init(&argc, &argv);
    g_test_add_func("/editing/changed-cells", test_a_save_touches_only_the_changed_cells);
    g_test_add_func("/editing/file-kept", test_a_save_keeps_encoding_links_and_permissions);
    g_test_add_func("/editing/identity", test_a_moved_row_and_its_twins_keep_their_entities);
    g_test_add_func("/editing/steps", test_only_a_change_is_a_step);
    g_test_add_func("/editing/outside", test_a_change_from_outside_is_never_overwritten);
    g_test_add_func("/editing/broken-world", test_nothing_is_written_while_world_json_is_broken);
    g_test_add_func("/editing/broken-file", test_edits_outlast_a_file_that_is_broken_for_a_while);
    g_test_add_func("/editing/undo-clash",
                    test_undo_and_redo_clash_with_a_later_change_from_outside);
    g_test_add_func("/editing/other-form", test_a_row_that_reads_back_in_another_form_is_no_clash);
    g_test_add_func("/editing/during-save", test_an_edit_during_a_save_stays_unsaved);
    g_test_add_func("/editing/dropped-model", test_a_dropped_model_becomes_an_asset);
    g_test_add_func("/editing/read-back", test_any_edits_read_back_as_they_were_shown);
    g_test_add_func("/editing/turn", test_a_turn_is_about_the_worlds_axis);
    return g_test_run();
}
