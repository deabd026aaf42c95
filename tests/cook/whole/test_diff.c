/* `cellar diff`, and what it shows of edits: that each stays where it was made. */
#include "tests/cook/whole/worlds.h"

#include <glib/gstdio.h>

enum { TERRAIN_SIDE = 257 };

/* A world that is cooked through one cache, before an edit and after. */
typedef struct edit {
    const char *source;
    const char *before;
    const char *after;
    json_t *cook;
    json_t *diff;
} edit;

static json_t *keep(json_t *json) {
    g_test_queue_destroy((GDestroyNotify)json_decref, json);
    return json;
}

static void recook(edit *self) {
    self->before = self->after;
    self->after = test_path(test_folder(), "out");
    self->cook = keep(test_cellar_json("cook", self->source, "-o", self->after, NULL));
    if (self->before != NULL) {
        self->diff = keep(test_cellar_json("diff", self->before, self->after, NULL));
    }
}

static edit begin(const char *source) {
    edit self = {.source = source};
    recook(&self);
    return self;
}

static const json_t *list_of(const edit *self, const char *kind, const char *list) {
    const json_t *found = json_object_get(json_object_get(self->diff, kind), list);
    g_assert_true(json_is_array(found));
    return found;
}

static void assert_list(const edit *self, const char *kind, const char *list, const char *wanted) {
    char *text = json_dumps(list_of(self, kind, list), JSON_COMPACT);
    g_assert_cmpstr(text, ==, wanted);
    free(text);
}

static double entities(const edit *self, const char *key) {
    return test_number(json_object_get(self->diff, "entities"), key);
}

static bool has_file(const char *folder, const char *name) {
    return g_file_test(test_path(folder, name), G_FILE_TEST_EXISTS);
}

/* What a player does with a patch: the old world and its files must make the new one. */
static void assert_patch_is_enough(const edit *self) {
    double bytes = 0;
    const json_t *files = json_object_get(self->diff, "patch_files");
    for (size_t i = 0; i < json_array_size(files); i++) {
        const char *name = json_string_value(json_array_get(files, i));
        g_assert_true(has_file(self->before, name) == (i + 1 == json_array_size(files)));
        g_autofree char *content = NULL;
        gsize size = 0;
        g_assert_true(g_file_get_contents(test_path(self->after, name), &content, &size, NULL));
        test_write(self->before, name, content, (gssize)size);
        bytes += size;
    }
    g_assert_cmpfloat(test_number(self->diff, "patch_bytes"), ==, bytes);
    g_assert_cmpint(test_cellar("verify", self->before, NULL).status, ==, 0);
    test_assert_contains(test_cellar("diff", self->before, self->after, NULL).out, "the same");
}

static void test_entities_are_followed_by_id(void) {
    edit self = begin(test_write_world("id,asset,x,y,z,hp\nstays,box,0,0,0,1\nheals,box,5,0,0,1\n"
                                       "travels,box,9,0,0,1\n\"do\"\"or\033\",ball,1,2,3,1\n"));
    test_write(self.source, "things.csv",
               "id,asset,x,y,z,hp\nstays,box,0,0,0,1\nheals,box,5,0,0,2\ntravels,box,900,0,0,1\n"
               "new,ball,1,2,3,1\n",
               -1);
    recook(&self);
    g_assert_cmpfloat(entities(&self, "added"), ==, 1);
    g_assert_cmpfloat(entities(&self, "changed"), ==, 2);
    const json_t *vanished = list_of(&self, "entities", "vanished");
    g_assert_cmpuint(json_array_size(vanished), ==, 1);
    const json_t *name = json_object_get(json_array_get(vanished, 0), "name");
    g_assert_cmpstr(json_string_value(name), ==, "do\"or\033");
    assert_list(&self, "assets", "changed", "[]");

    const char *text = test_cellar("diff", self.before, self.after, NULL).out;
    test_assert_contains(text, "ball at 1.00,2.00,3.00");
    g_assert_null(strchr(text, '\033'));
    assert_patch_is_enough(&self);
}

static void test_an_edited_asset_is_named_and_its_leaf_is_only_affected(void) {
    edit self = begin(test_write_world("asset,x,y,z\nbox,0,0,0\nball,9,0,0\n"));
    test_write_ball(self.source, "ball.glb", 8, 0xff0000);
    recook(&self);
    assert_list(&self, "assets", "changed", "[\"ball\"]");
    assert_list(&self, "cells", "changed", "[]");
    g_assert_cmpuint(json_array_size(list_of(&self, "cells", "affected")), ==, 1);
    g_assert_cmpuint(json_array_size(list_of(&self, "textures", "changed")), ==, 1);
    g_assert_cmpfloat(test_number(self.diff, "cells_changed"), ==, 1);
    g_assert_cmpfloat(test_number(self.diff, "blob_bytes"), >, 0);
    g_assert_cmpfloat(entities(&self, "changed"), ==, 0);
}

/* A game may spawn it by name. */
static void test_a_repainted_asset_is_named_though_it_is_not_placed(void) {
    const char *source = test_write_world("asset,x,y,z\nbox,0,0,0\n");
    test_write(source, "world.json",
               "{\"assets\": {\"box\": \"box.obj\", \"flag\": \"flag.obj\"},"
               " \"layers\": [{\"name\": \"world\", \"placements\": [\"things.csv\"]}]}",
               -1);
    test_write(source, "box.obj", "v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n", -1);
    test_write(source, "flag.obj",
               "mtllib flag.mtl\nusemtl a\nv 0 0 0\nv 2 0 0\nv 0 1 0\nf 1 2 3\n", -1);
    test_write(source, "flag.mtl", "newmtl a\nKd 1 0 0\n", -1);
    edit self = begin(source);
    test_write(source, "flag.mtl", "newmtl a\nKd 0 0 1\n", -1);
    recook(&self);
    assert_list(&self, "assets", "changed", "[\"flag\"]");
}

static void test_a_patch_over_the_limit_fails(void) {
    edit self = begin(test_write_world("asset,x,y,z\nbox,0,0,0\n"));
    test_write(self.source, "things.csv", "asset,x,y,z\nbox,1,0,0\n", -1);
    recook(&self);
    g_autofree char *exact = g_strdup_printf("%.0f", test_number(self.diff, "patch_bytes"));
    g_autofree char *less = g_strdup_printf("%.0f", test_number(self.diff, "patch_bytes") - 1);
    test_run run = test_cellar("diff", self.before, self.after, "--max-patch", exact, NULL);
    g_assert_cmpint(run.status, ==, 0);
    run = test_cellar("diff", self.before, self.after, "--max-patch", less, "--json", NULL);
    g_assert_cmpint(run.status, ==, 1);
    g_assert_true(json_is_false(json_object_get(keep(json_loads(run.out, 0, NULL)), "ok")));

    run = test_cellar("diff", self.before, self.after, "--max-patch", "lots", NULL);
    g_assert_cmpint(run.status, ==, 2);
    run = test_cellar("diff", self.before, self.source, NULL);
    g_assert_cmpint(run.status, ==, 1);
    test_assert_contains(run.err, self.source);
}

static void test_another_cooker_is_pointed_out(void) {
    const char *source = test_write_world("asset,x,y,z\nbox,0,0,0\n");
    const char *ours = test_cook(source);
    const char *theirs = test_cook(source);
    g_autoptr(cellar_cooked) cooked = cellar_cooked_open(theirs, NULL);
    *(char *)(cooked->manifest.text + cooked->manifest.world->cooker) = 'k';
    cellar_file_header *header = cooked->manifest_file;
    header->checksum = cellar_hash_bytes(
        &header->file_bytes, cooked->manifest_bytes - offsetof(cellar_file_header, file_bytes));
    test_write(theirs, CELLAR_MANIFEST_NAME, header, (gssize)cooked->manifest_bytes);

    const json_t *same = keep(test_cellar_json("diff", ours, ours, NULL));
    g_assert_true(json_is_false(json_object_get(same, "cooker_changed")));
    const json_t *other = keep(test_cellar_json("diff", ours, theirs, NULL));
    g_assert_true(json_is_true(json_object_get(other, "cooker_changed")));
    test_assert_contains(test_cellar("diff", ours, theirs, NULL).out, "new: kellar");
}

static edit begin_town(void) {
    g_autofree char *rows = test_scatter(600, 500);
    const char *source = test_write_world(rows);
    test_write(source, "mover.csv", "id,asset,x,y,z\nmover,box,60,0,60\n", -1);
    return begin(source);
}

static bool lists_cell(const edit *self, const char *name) {
    static const char *const LISTS[] = {"added", "changed", "affected"};
    for (size_t i = 0; i < G_N_ELEMENTS(LISTS); i++) {
        const json_t *list = list_of(self, "cells", LISTS[i]);
        for (size_t k = 0; k < json_array_size(list); k++) {
            if (strcmp(json_string_value(json_array_get(list, k)), name) == 0) {
                return true;
            }
        }
    }
    return false;
}

/* So many leaves are new or differ in any way, and no level has more such cells, or built more. */
static void assert_leaves_touched(const edit *self, guint wanted) {
    g_autoptr(cellar_cooked) cooked = cellar_cooked_open(self->after, NULL);
    const cellar_manifest *manifest = &cooked->manifest;
    const guint level_count = (guint)test_number(self->cook, "levels");
    g_autofree guint *touched = g_new0(guint, level_count);
    for (uint32_t i = 0; i < manifest->cell_count; i++) {
        const cellar_cell_record *cell = &manifest->cells[i];
        touched[cell->level] += lists_cell(self, manifest->text + cell->name);
    }
    g_assert_cmpuint(touched[0], ==, wanted);
    for (guint level = 1; level < level_count; level++) {
        g_assert_cmpuint(touched[level], <=, wanted);
    }
    g_assert_cmpfloat(test_number(self->cook, "built"), <=, wanted * level_count);
    assert_list(self, "cells", "removed", "[]");
}

static void test_moving_a_placement_touches_the_cells_that_it_leaves_and_enters(void) {
    edit self = begin_town();
    g_assert_cmpfloat(test_number(self.cook, "levels"), >=, 3);
    test_write(self.source, "mover.csv", "id,asset,x,y,z\nmover,box,63,0,60\n", -1);
    recook(&self);
    assert_leaves_touched(&self, 1);

    test_write(self.source, "mover.csv", "id,asset,x,y,z\nmover,box,-300,0,-200\n", -1);
    recook(&self);
    assert_leaves_touched(&self, 2);
    g_assert_cmpfloat(entities(&self, "changed"), ==, 1);
    assert_patch_is_enough(&self);
}

static void test_rows_in_another_order_or_file_change_nothing(void) {
    edit self = begin_town();
    g_autofree char *text = NULL;
    g_assert_true(g_file_get_contents(test_path(self.source, "things.csv"), &text, NULL, NULL));
    g_auto(GStrv) rows = g_strsplit(g_strchomp(text), "\n", -1);
    g_autoptr(GString) reversed = g_string_new(rows[0]);
    for (guint i = g_strv_length(rows) - 1; i > 0; i--) {
        g_string_append_printf(reversed, "\n%s", rows[i]);
    }
    g_unlink(test_path(self.source, "things.csv"));
    test_write(self.source, "a.csv", reversed->str, -1);
    recook(&self);
    g_assert_cmpfloat(test_number(self.cook, "built"), ==, 0);
    g_assert_cmpfloat(test_number(self.diff, "patch_bytes"), ==, 0);
}

static void test_growing_at_the_edge_changes_no_other_leaf(void) {
    edit self = begin_town();
    test_write(self.source, "edge.csv", "asset,x,y,z\nball,9000,0,100\n", -1);
    recook(&self);
    assert_leaves_touched(&self, 1);
    assert_list(&self, "cells", "changed", "[]");
}

/* Each asset is data that does not compress, so together they fill several paks. */
static void write_library(const char *folder, int count) {
    enum { ASSET_WORDS = 100000 };
    g_autoptr(GString) assets = g_string_new("{\"assets\": {");
    g_autoptr(GString) rows = g_string_new("asset,x,y,z\n");
    g_autofree guint32 *words = g_new(guint32, ASSET_WORDS);
    for (int i = 0; i < count; i++) {
        g_autoptr(GRand) random = g_rand_new_with_seed(i);
        for (int k = 0; k < ASSET_WORDS; k++) {
            words[k] = g_rand_int(random);
        }
        g_autofree char *name = g_strdup_printf("sound%d.bin", i);
        test_write(folder, name, words, ASSET_WORDS * sizeof(*words));
        g_string_append_printf(assets, "%s\"s%d\": \"%s\"", i > 0 ? ", " : "", i, name);
        g_string_append_printf(rows, "s%d,%d,0,0\n", i, 100 * i);
    }
    g_string_append(assets, "}, \"layers\": [{\"name\": \"a\", \"placements\": [\"a.csv\"]}]}");
    test_write(folder, "world.json", assets->str, -1);
    test_write(folder, "a.csv", rows->str, -1);
}

static void test_a_new_asset_replaces_only_its_bucket_and_its_cells_pak(void) {
    enum { FIRST_COUNT = 50, LAST_COUNT = 53 };
    const char *source = test_folder();
    write_library(source, FIRST_COUNT);
    edit self = begin(source);
    for (int count = FIRST_COUNT + 1; count <= LAST_COUNT; count++) {
        write_library(source, count);
        recook(&self);
        g_assert_cmpuint(json_array_size(list_of(&self, "assets", "added")), ==, 1);
        assert_list(&self, "assets", "changed", "[]");

        g_autoptr(cellar_cooked) old = cellar_cooked_open(self.before, NULL);
        g_assert_cmpuint(old->manifest.pak_count, >=, 6);
        guint replaced = 0;
        for (uint32_t i = 0; i < old->manifest.pak_count; i++) {
            char name[CELLAR_PAK_NAME_BYTES];
            cellar_pak_name(&old->manifest.paks[i], name);
            replaced += !has_file(self.after, name);
        }
        g_assert_cmpuint(replaced, <=, 2);
    }
}

/* Rolling ground, with a mound of 5 by 5 samples around (x, z), unless that is off the map. */
static void write_heights(const char *folder, int mound_x, int mound_z) {
    g_autofree uint16_t *samples = g_new(uint16_t, TERRAIN_SIDE * TERRAIN_SIDE);
    for (int i = 0; i < TERRAIN_SIDE * TERRAIN_SIDE; i++) {
        const int x = i % TERRAIN_SIDE;
        const int z = i / TERRAIN_SIDE;
        const bool is_mound = abs(x - mound_x) <= 2 && abs(z - mound_z) <= 2;
        samples[i] = is_mound ? 60000 : (uint16_t)(20000 + 9000 * sin(x / 19.0) * cos(z / 31.0));
    }
    test_write(folder, "height.r16", samples, sizeof(*samples) * TERRAIN_SIDE * TERRAIN_SIDE);
}

static void test_painting_a_heightmap_touches_the_cells_over_the_patch(void) {
    const char *source = test_folder();
    test_write(source, "world.json",
               "{\"terrain\": {\"heightmap\": \"height.r16\", \"size\": [512, 512],"
               " \"height\": [0, 100]}}",
               -1);
    write_heights(source, -9, -9);
    edit self = begin(source);
    const char *unpainted = self.after;
    g_assert_cmpfloat(test_number(self.cook, "cells"), ==, 16 + 4 + 1);

    write_heights(source, 96, 32);
    recook(&self);
    assert_leaves_touched(&self, 1);

    /* On the edge that two tiles share. */
    write_heights(source, 128, 160);
    self.after = unpainted;
    recook(&self);
    assert_leaves_touched(&self, 2);
}

int main(int argc, char **argv) {
    test_init(&argc, &argv);
    g_test_add_func("/diff/entities", test_entities_are_followed_by_id);
    g_test_add_func("/diff/asset", test_an_edited_asset_is_named_and_its_leaf_is_only_affected);
    g_test_add_func("/diff/unplaced", test_a_repainted_asset_is_named_though_it_is_not_placed);
    g_test_add_func("/diff/limit", test_a_patch_over_the_limit_fails);
    g_test_add_func("/diff/cooker", test_another_cooker_is_pointed_out);
    g_test_add_func("/locality/move",
                    test_moving_a_placement_touches_the_cells_that_it_leaves_and_enters);
    g_test_add_func("/locality/order", test_rows_in_another_order_or_file_change_nothing);
    g_test_add_func("/locality/edge", test_growing_at_the_edge_changes_no_other_leaf);
    g_test_add_func("/locality/asset", test_a_new_asset_replaces_only_its_bucket_and_its_cells_pak);
    g_test_add_func("/locality/heightmap",
                    test_painting_a_heightmap_touches_the_cells_over_the_patch);
    return g_test_run();
}
