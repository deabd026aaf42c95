#include "cook/export/export_glb.h"
#include "cook/inspect/cut.h"
#include "cook/inspect/deps.h"
#include "cook/inspect/describe.h"
#include "cook/inspect/verify.h"
#include "tests/formats/damage.h"
#include "tests/formats/tiny_world.h"
#include "tests/support/support.h"

#include <glib/gstdio.h>

static void test_a_sound_world_passes(void) {
    g_autoptr(json_t) report = test_cellar_json("verify", tiny_world_save(tiny_world_new()), NULL);
    g_assert_true(json_is_true(json_object_get(report, "ok")));
    g_assert_cmpfloat(test_number(report, "blobs"), ==, TINY_BLOBS);
}

static void test_each_damaged_pak_is_named(void) {
    tiny_world *tiny = tiny_world_new();
    tiny->pak_files[0]->data[tiny->pak_files[0]->len - 1] ^= 1;
    const char *cooked = tiny_world_save(tiny);
    const test_run one = test_cellar("verify", cooked, NULL);
    g_assert_cmpint(one.status, ==, 1);
    test_assert_contains(one.err, tiny_world_pak_path(tiny, cooked, 0));
    g_assert_null(strstr(one.err, tiny_world_pak_path(tiny, cooked, 1)));

    g_assert_cmpint(g_unlink(tiny_world_pak_path(tiny, cooked, 1)), ==, 0);
    const test_run both = test_cellar("verify", cooked, NULL);
    test_assert_contains(both.err, tiny_world_pak_path(tiny, cooked, 0));
    test_assert_contains(both.err, tiny_world_pak_path(tiny, cooked, 1));
}

static void assert_every_command_refuses(const char *cooked, const char *file, const char *cause) {
    const test_run runs[] = {
        test_cellar("inspect", cooked, NULL),
        test_cellar("verify", cooked, NULL),
        test_cellar("deps", cooked, NULL),
        test_cellar("export", cooked, "-o", test_path(test_folder(), "out.glb"), NULL),
    };
    for (size_t i = 0; i < G_N_ELEMENTS(runs); i++) {
        g_assert_cmpint(runs[i].status, ==, 1);
        test_assert_contains(runs[i].err, file);
        test_assert_contains(runs[i].err, cause);
    }
}

static void test_every_command_names_a_bad_file_and_the_cause(void) {
    const tiny_world *tiny = tiny_world_new();
    const char *cooked = tiny_world_save(tiny);
    const char *pak = tiny_world_pak_path(tiny, cooked, 1);
    assert_every_command_refuses(pak, pak, "not a cooked folder");
    assert_every_command_refuses(test_path(cooked, "absent"), "absent", "no such folder");
    g_assert_true(g_file_set_contents(pak, "CLRP", -1, NULL));
    assert_every_command_refuses(cooked, pak, "cut short");

    const char *manifest = test_write(cooked, CELLAR_MANIFEST_NAME, "", 0);
    assert_every_command_refuses(cooked, manifest, "empty");
    test_write(cooked, CELLAR_MANIFEST_NAME, "a shopping list", -1);
    assert_every_command_refuses(cooked, manifest, "another kind of file");
    g_assert_cmpint(g_unlink(manifest), ==, 0);
    assert_every_command_refuses(cooked, manifest, "missing");
}

static void assert_first_problem(const tiny_world *tiny, const char *words) {
    g_autoptr(cellar_cooked) cooked = cellar_cooked_open(tiny_world_save(tiny), NULL);
    g_assert_nonnull(cooked);
    g_autoptr(GPtrArray) problems = cellar_verify(cooked);
    g_assert_cmpuint(problems->len, >, 0);
    test_assert_contains(problems->pdata[0], words);
}

/* Spoils one field of a new world, in a way that reading the manifest alone lets through. */
#define ASSERT_FOUND(field, value, words)    \
    do {                                     \
        tiny_world *tiny = tiny_world_new(); \
        tiny->field = (value);               \
        assert_first_problem(tiny, words);   \
    } while (0)

static void test_a_manifest_that_disagrees_with_its_blobs_is_found_out(void) {
    ASSERT_FOUND(parts[TINY_FINE].triangles, 5, "which holds 4");
    ASSERT_FOUND(parts[TINY_HEIGHTS].triangles, 16, "which holds 8");
    ASSERT_FOUND(geometries[TINY_COARSE].triangles, 2, "its parts' sum");
    ASSERT_FOUND(geometries[TINY_COARSE].model_id, 8, "cell root: its draw list names a model");
    ASSERT_FOUND(cells[TINY_FAR_LEAF].triangles, 11, "cell far: it does not draw");
    ASSERT_FOUND(cells[TINY_FAR_LEAF].entities, 2, "entities");
    ASSERT_FOUND(cells[TINY_FAR_LEAF].bounds.max[1], 5, "parent's bounds");
    ASSERT_FOUND(cells[TINY_ROOT].flags, 0, "parent is not marked");
    ASSERT_FOUND(blobs[TINY_TERRAIN].decoded_bytes, 2000, "the terrain blob");
    ASSERT_FOUND(blobs[TINY_FINE_MESH].decoded_bytes, 2000, "the mesh blob");
    ASSERT_FOUND(blobs[TINY_COARSE_MESH], tiny->blobs[TINY_FINE_MESH], "listed twice");
    ASSERT_FOUND(texture.blobs.count, 2, "grain.png");
    ASSERT_FOUND(assets[tiny->chatter].blobs.count, 1, "chatter");
}

static void test_an_incomplete_closure_or_a_cycle_is_found_out(void) {
    ASSERT_FOUND(cells[TINY_PIECE_LEAF].closure.count, 1, "lacks mips");
    ASSERT_FOUND(cells[TINY_PIECE_LEAF].closure,
                 TINY_LIST(tiny, TINY_FINE_MESH, TINY_SMALL_MIPS, TINY_TOP_BAND), "lacks mips");
    ASSERT_FOUND(cells[TINY_FAR_LEAF].play_closure, TINY_LIST(tiny, TINY_FIRST_PAGE, TINY_PLAY),
                 "lacks data");
    ASSERT_FOUND(assets[tiny->chatter].needs, TINY_LIST(tiny, tiny->wedge), "wedge -> chatter");
}

static cellar_cooked *real_folder;

static cellar_format_status run_every_tool(void *bytes, size_t size) {
    cellar_cooked cooked = *real_folder;
    const cellar_format_status status = cellar_manifest_read(bytes, size, &cooked.manifest);
    if (status != CELLAR_FORMAT_OK) {
        return status;
    }
    g_autoptr(json_t) world = cellar_describe_world(&cooked);
    g_autoptr(json_t) cells = cellar_describe_cells(&cooked.manifest);
    g_autoptr(GPtrArray) graph = cellar_deps_new(&cooked.manifest, CELLAR_DEPS_BY_LEVEL);
    g_free(cellar_deps_to_dot(graph));

    g_autoptr(GPtrArray) problems = cellar_verify(&cooked);
    g_autoptr(GArray) cut = cellar_cut_at_level(&cooked.manifest, 0);
    const bool is_exported =
        cellar_export_glb(&cooked, cut, test_path(cooked.folder, "a.glb"), NULL);
    g_assert_true(is_exported || problems->len > 0);
    return status;
}

static void test_whatever_verifies_can_be_exported(void) {
    const tiny_world *tiny = tiny_world_new();
    g_autoptr(GBytes) file = tiny_world_manifest_file(tiny);
    real_folder = cellar_cooked_open(tiny_world_save(tiny), NULL);
    test_mutate_file(run_every_tool, file, 2000);
    g_clear_pointer(&real_folder, cellar_cooked_free);
}

int main(int argc, char **argv) {
    test_init(&argc, &argv);
    g_test_add_func("/verify/a-sound-world-passes", test_a_sound_world_passes);
    g_test_add_func("/verify/each-damaged-pak-is-named", test_each_damaged_pak_is_named);
    g_test_add_func("/verify/every-command-names-a-bad-file-and-the-cause",
                    test_every_command_names_a_bad_file_and_the_cause);
    g_test_add_func("/verify/a-manifest-that-disagrees-with-its-blobs-is-found-out",
                    test_a_manifest_that_disagrees_with_its_blobs_is_found_out);
    g_test_add_func("/verify/an-incomplete-closure-or-a-cycle-is-found-out",
                    test_an_incomplete_closure_or_a_cycle_is_found_out);
    g_test_add_func("/verify/whatever-verifies-can-be-exported",
                    test_whatever_verifies_can_be_exported);
    return g_test_run();
}
