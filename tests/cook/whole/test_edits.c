/* After any sequence of edits, an incremental cook gives the bytes of a clean one.
 * `--seed` picks other sequences, and `-m slow` makes them longer. */
#include "cook/cooker.h"
#include "tests/cook/whole/watching.h"

#include <glib/gstdio.h>
#include <signal.h>

enum { TABLE_COUNT = 5, ROWS_AT_START = 60, SPREAD_M = 300 };

static const char *const TABLE_FOLDERS[TABLE_COUNT] = {"places", "places", "places/east",
                                                       "places/west", "sky"};
static const char *const ASSETS[] = {"box", "ball", "sign", "fin"};

typedef struct row {
    int id; /* Only an odd one is written, so that some rows go by their values. */
    int table;
    const char *asset;
    int x;
    int z;
} row;

typedef struct author {
    const char *folder;
    GArray *rows;
    int next_id;
    bool has_big_model;
    char *tables[TABLE_COUNT]; /* As they were last saved; NULL for one that has no file. */
} author;

static int pick(int count) {
    return g_test_rand_int_range(0, count);
}

static row *pick_row(const author *self) {
    return &g_array_index(self->rows, row, pick((int)self->rows->len));
}

static char *format_table(const author *self, int table) {
    g_autoptr(GString) lines = g_string_new(NULL);
    for (guint i = 0; i < self->rows->len; i++) {
        const row *one = &g_array_index(self->rows, row, i);
        if (one->table != table) {
            continue;
        }
        if (one->id % 2 == 1) {
            g_string_append_printf(lines, "t%d", one->id);
        }
        g_string_append_printf(lines, ",%s,%d,0,%d\n", one->asset, one->x, one->z);
    }
    return lines->len > 0 ? g_strconcat("id,asset,x,y,z\n", lines->str, NULL) : NULL;
}

static void save_changed_tables(author *self) {
    for (int table = 0; table < TABLE_COUNT; table++) {
        g_autofree char *name = g_strdup_printf("%s/%d.csv", TABLE_FOLDERS[table], table);
        g_autofree char *old = self->tables[table];
        self->tables[table] = format_table(self, table);
        if (self->tables[table] == NULL) {
            g_unlink(test_path(self->folder, name));
        } else if (g_strcmp0(old, self->tables[table]) != 0) {
            test_write(self->folder, name, self->tables[table], -1);
        }
    }
}

static void add_row(author *self) {
    row added = {.id = self->next_id++, .table = pick(TABLE_COUNT)};
    added.asset = ASSETS[pick(G_N_ELEMENTS(ASSETS))];
    added.x = pick(2 * SPREAD_M) - SPREAD_M;
    added.z = pick(2 * SPREAD_M) - SPREAD_M;
    g_array_append_val(self->rows, added);
}

static void add_rows(author *self) {
    for (int i = 0; i < ROWS_AT_START / 4; i++) {
        add_row(self);
    }
}

static void remove_row(author *self) {
    g_array_remove_index(self->rows, pick((int)self->rows->len));
}

static void nudge_row(author *self) {
    pick_row(self)->x += 1 + pick(5);
}

static void move_row_past_the_edge(author *self) {
    pick_row(self)->z = SPREAD_M + pick(10 * SPREAD_M);
}

static void move_row_to_another_table(author *self) {
    row *moved = pick_row(self);
    moved->table = (moved->table + 1) % TABLE_COUNT;
}

/* Rows that are alike and have no id are told apart by their count, across files. */
static void copy_row(author *self) {
    row *original = pick_row(self);
    original->id = 0;
    row copy = *original;
    copy.table = pick(TABLE_COUNT);
    g_array_append_val(self->rows, copy);
}

static void swap_asset(author *self) {
    row *changed = pick_row(self);
    changed->asset = ASSETS[pick(G_N_ELEMENTS(ASSETS))];
}

static void remove_table(author *self) {
    const int table = pick_row(self)->table;
    for (guint i = self->rows->len; i > 0; i--) {
        if (g_array_index(self->rows, row, i - 1).table == table) {
            g_array_remove_index(self->rows, i - 1);
        }
    }
}

static void edit_model(author *self) {
    /* The widest is more than a cell can hold, and gets a tree of its own. */
    static const float WIDTHS_M[] = {1, 5, 40, 400};
    test_write_box(self->folder, "box.glb", WIDTHS_M[pick(G_N_ELEMENTS(WIDTHS_M))], 2, 4);
    self->has_big_model = false;
}

static void make_model_big(author *self) {
    test_write_hills(self->folder, "box.glb", 130 + pick(2));
    self->has_big_model = true;
}

static void edit_buffer(author *self) {
    test_write_fin_buffer(self->folder, (float)(1 + pick(4)));
}

static void edit_material(author *self) {
    test_write_sign_material(self->folder, pick(4) / 4.0);
}

static void edit_texture(author *self) {
    test_write_paint(self->folder, "models/paint.tga", (uint8_t)(60 * pick(4)));
}

static void lose_texture(author *self) {
    g_unlink(test_path(self->folder, "models/paint.tga"));
}

static void edit_ground(author *self) {
    const int x = pick(TEST_HEIGHTMAP_SIDE);
    test_write_ground(self->folder, x, pick(TEST_HEIGHTMAP_SIDE));
}

static void edit_data(author *self) {
    const guint32 noise = g_test_rand_int();
    test_write(self->folder, "song.ogg", &noise, sizeof(noise));
}

static void edit_settings(author *self) {
    const int cell_size_m = 64 << pick(3);
    test_write_estate_json(self->folder, cell_size_m, 1 + pick(3));
}

static void (*const EDITS[])(author *self) = {
    add_row,
    add_rows,
    remove_row,
    nudge_row,
    move_row_past_the_edge,
    move_row_to_another_table,
    copy_row,
    swap_asset,
    remove_table,
    edit_model,
    make_model_big,
    edit_buffer,
    edit_material,
    edit_texture,
    lose_texture,
    edit_ground,
    edit_data,
    edit_settings,
};

static void edit(author *self, size_t kind) {
    g_test_message("edit %zu", kind);
    EDITS[kind](self);
    if (self->rows->len == 0) {
        add_rows(self);
    }
    save_changed_tables(self);
}

static author start_authoring(void) {
    author self = {.folder = test_write_estate(), .rows = g_array_new(FALSE, FALSE, sizeof(row))};
    for (int i = 0; i < ROWS_AT_START; i++) {
        add_row(&self);
    }
    save_changed_tables(&self);
    return self;
}

static void clear_author(author *self) {
    g_array_unref(self->rows);
    for (int table = 0; table < TABLE_COUNT; table++) {
        g_free(self->tables[table]);
    }
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(author, clear_author)

/* The three ways to cook incrementally, each with its own output. */
typedef struct cooks {
    cellar_cooker *kept;
    const char *kept_output;
    const char *fresh_cache;
    const char *fresh_output;
    test_watch watch;
    const char *watch_output;
} cooks;

static bool run(cellar_cooker *cooker, GCancellable *cancellable) {
    cellar_progress progress = {.cancellable = cancellable};
    g_auto(cellar_cook_outcome) outcome = cellar_cooker_run(cooker, &progress);
    return outcome.is_written;
}

static void count_early(void *count, G_GNUC_UNUSED const cellar_cook_outcome *outcome) {
    (*(int *)count)++;
}

static bool run_fresh(const author *writer, const cooks *all) {
    const test_run result = test_cellar("cook", writer->folder, "-o", all->fresh_output, "--cache",
                                        all->fresh_cache, NULL);
    return result.status == 0;
}

static const char *clean_digest(const author *writer) {
    const cellar_cooker_desc desc = {.source = writer->folder, .output = test_folder()};
    g_autoptr(cellar_cooker) cooker = cellar_cooker_new(&desc);
    g_assert_true(run(cooker, NULL));
    return test_digest(desc.output);
}

static GBytes *read_manifest(const char *output) {
    g_autoptr(GFile) file = g_file_new_for_path(test_path(output, CELLAR_MANIFEST_NAME));
    return g_file_load_bytes(file, NULL, NULL, NULL);
}

/* The watch's folder is read only through its manifest, which names every pak by its hash: the
 * watch may be at work in it. */
static void await_watch(cooks *all) {
    g_autoptr(GBytes) wanted = read_manifest(all->kept_output);
    while (true) {
        g_autoptr(GBytes) found = read_manifest(all->watch_output);
        if (found != NULL && g_bytes_equal(found, wanted)) {
            return;
        }
        test_watch_next(&all->watch);
    }
}

static void expect_clean_bytes(const author *writer, cooks *all) {
    const char *clean = clean_digest(writer);
    g_assert_true(run(all->kept, NULL));
    g_assert_cmpstr(test_digest(all->kept_output), ==, clean);
    g_assert_true(run_fresh(writer, all));
    g_assert_cmpstr(test_digest(all->fresh_output), ==, clean);
    await_watch(all);
}

static void break_a_file_and_mend_it(const author *writer, const cooks *all) {
    static const char *const NAMES[] = {"world.json",      "box.glb",    "models/fin.bin",
                                        "models/fin.gltf", "ground.r16", "places/a.csv"};
    const char *name = NAMES[pick(G_N_ELEMENTS(NAMES))];
    g_test_message("breaking %s", name);
    g_autofree char *bytes = NULL;
    gsize size = 0;
    g_assert_true(g_file_get_contents(test_path(writer->folder, name), &bytes, &size, NULL));

    const char *before = test_digest(all->kept_output);
    test_write(writer->folder, name, bytes, 7);
    g_assert_false(run(all->kept, NULL));
    g_assert_false(run_fresh(writer, all));
    g_assert_cmpstr(test_digest(all->kept_output), ==, before);
    g_assert_cmpstr(test_digest(all->fresh_output), ==, before);
    test_write(writer->folder, name, bytes, (gssize)size);
}

typedef struct canceller {
    GCancellable *cancellable;
    gulong delay_us;
} canceller;

static gpointer cancel_soon(gpointer data) {
    const canceller *self = data;
    g_usleep(self->delay_us);
    g_cancellable_cancel(self->cancellable);
    return NULL;
}

static void cancel_a_run(const cooks *all) {
    enum { LONGEST_DELAY_US = 5000 };
    g_autoptr(GCancellable) cancellable = g_cancellable_new();
    canceller plan = {cancellable, pick(LONGEST_DELAY_US)};
    GThread *thread = g_thread_new("cancel", cancel_soon, &plan);
    run(all->kept, cancellable);
    g_thread_join(thread);
}

static void test_incremental_cooks_equal_clean_ones(void) {
    g_auto(author) writer = start_authoring();
    cooks all = {
        .kept_output = test_folder(),
        .fresh_cache = test_folder(),
        .fresh_output = test_folder(),
        .watch_output = test_folder(),
    };
    int early_count = 0;
    const cellar_cooker_desc desc = {
        .source = writer.folder,
        .output = all.kept_output,
        .on_early = count_early,
        .user = &early_count,
    };
    all.kept = cellar_cooker_new(&desc);
    all.watch = test_watch_start("/", writer.folder, all.watch_output, test_folder());
    expect_clean_bytes(&writer, &all);

    /* Every kind of edit has its turn, and half the time a random one comes with it. */
    const size_t kind_count = G_N_ELEMENTS(EDITS);
    const size_t round_count = kind_count * (g_test_slow() ? 10 : 1);
    const size_t first_kind = pick((int)kind_count);
    for (size_t i = 0; i < round_count; i++) {
        edit(&writer, (first_kind + i) % kind_count);
        if (pick(4) == 0) {
            break_a_file_and_mend_it(&writer, &all);
        }
        if (pick(3) == 0) {
            cancel_a_run(&all);
        }
        if (pick(2) == 0) {
            edit(&writer, pick((int)kind_count));
        }
        expect_clean_bytes(&writer, &all);
        /* It would be most of every later clean cook. */
        if (writer.has_big_model && i + 1 < round_count) {
            edit_model(&writer);
        }
    }

    test_watch_stop(&all.watch, SIGTERM);
    g_assert_cmpstr(test_digest(all.watch_output), ==, test_digest(all.kept_output));
    g_assert_cmpint(early_count, >, 0);
    cellar_cooker_free(all.kept);
}

int main(int argc, char **argv) {
    test_init(&argc, &argv);
    g_test_add_func("/edits/clean-bytes", test_incremental_cooks_equal_clean_ones);
    return g_test_run();
}
