/* Early generations that are stored as amendments, from the cook to each kind of reader. */
#include "cook/cooker.h"
#include "cook/pack/amender.h"
#include "tests/cook/whole/worlds.h"
#include "tests/support/support.h"

#include <cellar.h>
#include <glib/gstdio.h>

enum { THINGS = 20000 };

static GBytes *write_whole(const cellar_manifest *manifest) {
    const size_t size = cellar_manifest_size(manifest);
    void *bytes = g_malloc(size);
    cellar_manifest_write(manifest, bytes);
    return g_bytes_new_take(bytes, size);
}

static bool read_base(void *base, uint64_t offset, size_t size, void *out) {
    g_assert_cmpuint(offset + size, <=, g_bytes_get_size(base));
    memcpy(out, (const uint8_t *)g_bytes_get_data(base, NULL) + offset, size);
    return true;
}

static void assert_spells(GBytes *file, GBytes *base, const cellar_manifest *manifest) {
    const size_t size = g_bytes_get_size(file);
    g_autofree void *copy = g_memdup2(g_bytes_get_data(file, NULL), size);
    cellar_amendment amendment;
    g_assert_cmpint(cellar_amendment_read(copy, size, &amendment), ==, CELLAR_FORMAT_OK);
    g_autofree void *whole = g_malloc(amendment.record->whole.file_bytes);
    g_assert_true(cellar_amendment_apply(&amendment, read_base, base, whole));
    g_autoptr(GBytes) wanted = write_whole(manifest);
    g_assert_cmpmem(whole, amendment.record->whole.file_bytes, g_bytes_get_data(wanted, NULL),
                    g_bytes_get_size(wanted));
}

static void test_any_amendment_spells_its_manifest(void) {
    enum { COUNT = 40000, SLACK = 1000 };
    g_autofree uint32_t *words = g_new(uint32_t, COUNT + SLACK);
    for (int i = 0; i < COUNT + SLACK; i++) {
        words[i] = (uint32_t)g_test_rand_int();
    }
    const cellar_world_record world = {0};
    cellar_manifest manifest = {.world = &world, .indices = words, .text = (const char *)words};
    for (int round = 0; round < 40; round++) {
        manifest.index_count = COUNT;
        manifest.text_bytes = COUNT;
        g_autoptr(GBytes) base_file = write_whole(&manifest);
        cellar_manifest base;
        g_assert_cmpint(cellar_manifest_view((void *)g_bytes_get_data(base_file, NULL),
                                             g_bytes_get_size(base_file), &base),
                        ==, CELLAR_FORMAT_OK);

        for (int i = 0; i < round % 4; i++) {
            words[g_test_rand_int_range(0, COUNT)]++;
        }
        manifest.index_count += g_test_rand_int_range(-SLACK, SLACK);
        manifest.text_bytes += g_test_rand_int_range(-SLACK, SLACK);
        g_autoptr(GBytes) file = cellar_amend(base_file, &base, &manifest);
        g_assert_cmpuint(g_bytes_get_size(file), <, g_bytes_get_size(base_file) / 4);
        assert_spells(file, base_file, &manifest);

        cellar_manifest unlike = manifest;
        unlike.indices++;
        g_assert_null(cellar_amend(base_file, &base, &unlike));
    }
}

/* A watch whose every cook is overtaken as soon as its early generation is out. */
typedef struct studio {
    cellar_cooker_desc desc;
    cellar_cooker *cooker;
    GCancellable *newer_save;
} studio;

static void stop_at_once(void *cancellable, G_GNUC_UNUSED const cellar_cook_outcome *outcome) {
    g_cancellable_cancel(cancellable);
}

/* One box of the world is at this height. Returns whether the final generation was reached. */
static bool save(const studio *self, int height) {
    g_autofree char *rows = g_strdup_printf("asset,x,y,z\nbox,3,%d,5\n", height);
    test_write(self->desc.source, "more.csv", rows, -1);
    g_cancellable_reset(self->newer_save);
    cellar_progress progress = {.cancellable = self->newer_save};
    g_auto(cellar_cook_outcome) outcome = cellar_cooker_run(self->cooker, &progress);
    return outcome.is_written;
}

/* NULL if the manifest is stored whole. */
static const char *find_base(const studio *self) {
    g_autoptr(cellar_cooked) cooked = cellar_cooked_open_whole(self->desc.output, NULL);
    g_assert_true(cooked->manifest.world->flags & CELLAR_WORLD_RECORD_PROVISIONAL);
    return cooked->base_name[0] != '\0' ? test_path(self->desc.output, cooked->base_name) : NULL;
}

static cellar_world *open_game(const studio *self, cellar_error *error) {
    *error = CELLAR_EMPTY(cellar_error);
    return cellar_world_open(&CELLAR_WORLD_DESC(.path = self->desc.output), error);
}

static cellar_world_info follow(cellar_world *game, double *now_s) {
    cellar_world_refresh(game);
    cellar_stats stats = CELLAR_EMPTY(cellar_stats);
    do {
        *now_s += 0.1;
        cellar_world_update(game, *now_s, 10);
        cellar_world_wait(game, 10);
        cellar_world_stats(game, &stats);
    } while (!stats.settled);
    g_assert_cmpuint(stats.failures, ==, 0);
    cellar_world_info info = CELLAR_EMPTY(cellar_world_info);
    cellar_world_describe(game, &info);
    return info;
}

static void check_a_game_follows(const studio *self) {
    cellar_error error;
    cellar_world *game = open_game(self, &error);
    double now_s = 0;
    for (int height = 1; height <= 2; height++) {
        g_assert_false(save(self, height));
        g_assert_nonnull(find_base(self));
        const cellar_world_info info = follow(game, &now_s);
        g_assert_true(info.provisional);
        g_assert_cmpuint(info.generation, ==, 1 + height);
        /* The box's leaf, and at most the cells above it. */
        g_assert_cmpuint(info.changed_cell_count, >=, 1);
        g_assert_cmpuint(info.changed_cell_count, <=, 8);
        g_assert_cmpuint(follow(game, &now_s).generation, ==, info.generation);
    }
    cellar_world_close(game);
}

static void assert_is_refused(const studio *self, const char *by_tools, const char *by_games) {
    const test_run run = test_cellar("inspect", self->desc.output, NULL);
    g_assert_cmpint(run.status, !=, 0);
    test_assert_contains(run.err, by_tools);
    cellar_error error;
    g_assert_null(open_game(self, &error));
    g_assert_cmpint(error.code, ==, CELLAR_ERROR_DAMAGED);
    test_assert_contains(error.message, by_games);
}

static void check_cold_readers(const studio *self) {
    cellar_error error;
    cellar_world *game = open_game(self, &error);
    g_assert_nonnull(game);
    cellar_world_close(game);

    const char *base = find_base(self);
    g_autofree char *name = g_path_get_basename(base);
    const char *small = test_cook(test_write_world("asset,x,y,z\nbox,0,0,0\n"));
    test_assert_contains(test_cellar("diff", small, self->desc.output, "--json", NULL).out, name);

    g_autofree char *bytes = NULL;
    gsize size = 0;
    g_assert_true(g_file_get_contents(base, &bytes, &size, NULL));
    for (gsize i = size / 2; i < size; i++) {
        bytes[i] ^= 1;
    }
    test_write(self->desc.output, name, bytes, (gssize)size);
    assert_is_refused(self, name, "checksum");
    test_write(self->desc.output, name, bytes, (gssize)size - 1);
    assert_is_refused(self, "it is not the manifest that world.cellar amends", ".base file");
    g_unlink(base);
    assert_is_refused(self, ".base: it is missing", ".base file");
}

static void check_only_a_sound_base_is_amended(const studio *self) {
    g_assert_false(save(self, 3));
    g_assert_null(find_base(self));
    test_write(self->desc.output, CELLAR_MANIFEST_NAME, "another cook's", -1);
    g_assert_false(save(self, 4));
    g_assert_null(find_base(self));
}

static void check_the_next_cook_clears_the_base(const studio *self) {
    g_assert_false(save(self, 5));
    const char *base = find_base(self);
    g_assert_true(g_file_test(base, G_FILE_TEST_EXISTS));
    const test_run run =
        test_cellar("cook", self->desc.source, "-o", self->desc.output, "--no-cache", NULL);
    g_assert_cmpint(run.status, ==, 0);
    g_assert_false(g_file_test(base, G_FILE_TEST_EXISTS));
}

/* One world serves all the checks, since one that has proxies takes a while to cook. */
static void test_an_amended_world_is_whole_to_every_reader(void) {
    g_autofree char *things = test_scatter(THINGS, 900);
    g_autoptr(GCancellable) newer_save = g_cancellable_new();
    studio self = {
        .desc = {.source = test_write_world(things),
                 .output = test_path(test_folder(), "out"),
                 .on_early = stop_at_once,
                 .user = newer_save},
        .newer_save = newer_save,
    };
    g_autoptr(cellar_cooker) cooker = cellar_cooker_new(&self.desc);
    self.cooker = cooker;
    g_assert_true(save(&self, 0));

    check_a_game_follows(&self);
    check_cold_readers(&self);
    check_only_a_sound_base_is_amended(&self);
    check_the_next_cook_clears_the_base(&self);
}

int main(int argc, char **argv) {
    test_init(&argc, &argv);
    g_test_add_func("/amendments/any-spells-its-manifest", test_any_amendment_spells_its_manifest);
    g_test_add_func("/amendments/an-amended-world-is-whole-to-every-reader",
                    test_an_amended_world_is_whole_to_every_reader);
    return g_test_run();
}
