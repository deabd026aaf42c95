/* Every version must read the worlds and traces of those before it as they did. Each folder here
 * with a version for its name was written by freeze.sh. */
#include "cook/inspect/cooked.h"
#include "cook/pack/amender.h"
#include "tests/frozen/facts.h"

#include <math.h>

/* Sums of floats differ a little with their order, and with the compiler. */
static const double TOLERANCE = 1e-6;
enum { PRINTED_DIGITS = 10 };

static const struct {
    const char *name;
    json_t *(*gather)(const char *folder);
} READINGS[] = {
    {"inspect", test_inspect_facts}, {"fly", test_flight_facts}, {"replay", test_replay_facts},
    {"export", test_export_facts},   {"near", test_near_facts},  {"far", test_far_facts},
};

static GPtrArray *list_folders(void) {
    GPtrArray *folders = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GDir) listing = g_dir_open(TEST_FROZEN, 0, NULL);
    for (const char *name = g_dir_read_name(listing); name != NULL;
         name = g_dir_read_name(listing)) {
        if (g_ascii_isdigit(name[0])) {
            g_ptr_array_add(folders, g_build_filename(TEST_FROZEN, name, NULL));
        }
    }
    g_assert_cmpuint(folders->len, >, 0);
    return folders;
}

static bool is_same_fact(const json_t *pinned, const json_t *found) {
    if (!json_is_number(pinned) || !json_is_number(found)) {
        return json_equal(pinned, found);
    }
    const double value = json_number_value(pinned);
    return fabs(json_number_value(found) - value) <= TOLERANCE * fmax(1, fabs(value));
}

/* A later version may gather facts that an earlier one did not pin. */
static void compare_facts(const char *folder, const char *reading, json_t *pinned, json_t *found) {
    const char *name = NULL;
    json_t *fact = NULL;
    json_object_foreach(pinned, name, fact) {
        if (!is_same_fact(fact, json_object_get(found, name))) {
            g_autofree char *was = json_dumps(fact, JSON_ENCODE_ANY);
            g_autofree char *is = json_dumps(json_object_get(found, name), JSON_ENCODE_ANY);
            g_test_message("%s: %s: %s was %s and is %s", folder, reading, name, was,
                           is != NULL ? is : "gone");
            g_test_fail();
        }
    }
}

static void copy_files(const char *from, const char *to) {
    g_autoptr(GDir) listing = g_dir_open(from, 0, NULL);
    g_assert_nonnull(listing);
    for (const char *name = g_dir_read_name(listing); name != NULL;
         name = g_dir_read_name(listing)) {
        g_autofree char *bytes = NULL;
        gsize size = 0;
        g_assert_true(g_file_get_contents(test_path(from, name), &bytes, &size, NULL));
        test_write(to, name, bytes, (gssize)size);
    }
}

/* As a watch leaves it when it is stopped after an early generation. */
static void test_an_amended_world_opens(void) {
    g_autoptr(GPtrArray) folders = list_folders();
    for (guint i = 0; i < folders->len; i++) {
        const char *frozen = folders->pdata[i];
        const char *folder = test_folder();
        copy_files(test_path(frozen, "cooked"), test_path(folder, "cooked"));
        copy_files(test_path(frozen, "early"), test_path(folder, "cooked"));
        g_autoptr(cellar_cooked) cooked = cellar_cooked_open(test_path(folder, "cooked"), NULL);
        g_assert_nonnull(cooked);
        g_assert_cmpstr(cooked->base_name, !=, "");
        g_assert_true(cooked->manifest.world->flags & CELLAR_WORLD_RECORD_PROVISIONAL);

        g_autoptr(json_t) pinned = json_load_file(test_path(frozen, "facts.json"), 0, NULL);
        g_autoptr(json_t) found = test_near_facts(folder);
        compare_facts(frozen, "near, amended", json_object_get(pinned, "near"), found);
    }
}

static void test_facts_hold(void) {
    g_autoptr(GPtrArray) folders = list_folders();
    for (guint i = 0; i < folders->len; i++) {
        const char *folder = folders->pdata[i];
        g_autoptr(json_t) pinned = json_load_file(test_path(folder, "facts.json"), 0, NULL);
        size_t readings = 0;
        for (size_t j = 0; j < G_N_ELEMENTS(READINGS); j++) {
            json_t *facts = json_object_get(pinned, READINGS[j].name);
            g_autoptr(json_t) found = READINGS[j].gather(folder);
            compare_facts(folder, READINGS[j].name, facts, found);
            readings += json_object_size(facts) > 0;
        }
        g_assert_cmpuint(readings, >, 0);
        g_assert_cmpuint(readings, ==, json_object_size(pinned));
    }
}

/* So a new kind of blob, or a new section, needs a new frozen world. */
static void test_every_layout_is_frozen(void) {
    bool has_records[CELLAR_MANIFEST_SECTION_COUNT] = {0};
    bool is_frozen[UINT8_MAX + 1] = {0};
    g_autoptr(GPtrArray) folders = list_folders();
    for (guint i = 0; i < folders->len; i++) {
        g_autoptr(cellar_cooked) cooked =
            cellar_cooked_open(test_path(folders->pdata[i], "cooked"), NULL);
        g_assert_nonnull(cooked);
        for (uint32_t blob = 0; blob < cooked->manifest.blob_count; blob++) {
            is_frozen[cooked->manifest.blobs[blob].kind] = true;
        }
        cellar_section sections[CELLAR_MANIFEST_SECTION_COUNT];
        cellar_manifest_list_sections(&cooked->manifest, sections);
        for (int section = 0; section < CELLAR_MANIFEST_SECTION_COUNT; section++) {
            has_records[section] |= sections[section].count > 0;
        }
    }

    for (int section = 0; section < CELLAR_MANIFEST_SECTION_COUNT; section++) {
        if (!has_records[section]) {
            g_test_fail_printf("no frozen world has a record in section %d", section);
        }
    }
    for (int kind = 0; kind <= UINT8_MAX; kind++) {
        const char *name = cellar_blob_kind_name(kind);
        if (!is_frozen[kind] && !g_str_equal(name, cellar_blob_kind_name(0))) {
            g_test_fail_printf("no frozen world has a blob of kind %d, %s", kind, name);
        }
    }
}

/* A test, since the helpers free what they make when one ends. */
static void write_facts(const void *folder) {
    g_autoptr(json_t) facts = json_object();
    for (size_t i = 0; i < G_N_ELEMENTS(READINGS); i++) {
        json_object_set_new(facts, READINGS[i].name, READINGS[i].gather(folder));
    }
    const size_t flags = JSON_INDENT(2) | JSON_SORT_KEYS | JSON_REAL_PRECISION(PRINTED_DIGITS);
    g_assert_cmpint(json_dump_file(facts, test_path(folder, "facts.json"), flags), ==, 0);
}

/* The same world marked provisional: an amendment, and its base. */
static void write_early(const void *folder) {
    g_autoptr(cellar_cooked) cooked = cellar_cooked_open(test_path(folder, "cooked"), NULL);
    g_autoptr(GBytes) base = g_bytes_new_static(cooked->manifest_file, cooked->manifest_bytes);
    cellar_world_record world = *cooked->manifest.world;
    world.flags |= CELLAR_WORLD_RECORD_PROVISIONAL;
    cellar_manifest manifest = cooked->manifest;
    manifest.world = &world;
    g_autoptr(GBytes) amendment = cellar_amend(base, &cooked->manifest, &manifest);
    g_assert_nonnull(amendment);

    const char *early = test_path(folder, "early");
    char base_name[CELLAR_BASE_NAME_BYTES];
    cellar_base_name(cooked->manifest.checksum, base_name);
    test_write(early, base_name, cooked->manifest_file, (gssize)cooked->manifest_bytes);
    test_write(early, CELLAR_MANIFEST_NAME, g_bytes_get_data(amendment, NULL),
               (gssize)g_bytes_get_size(amendment));
}

int main(int argc, char **argv) {
    test_init(&argc, &argv);
    if (argc == 3 && g_str_equal(argv[1], "--freeze")) {
        g_test_add_data_func("/frozen/write-facts", argv[2], write_facts);
        g_test_add_data_func("/frozen/write-early", argv[2], write_early);
    } else {
        g_test_add_func("/frozen/facts-hold", test_facts_hold);
        g_test_add_func("/frozen/amended", test_an_amended_world_opens);
        g_test_add_func("/frozen/every-layout-is-frozen", test_every_layout_is_frozen);
    }
    return g_test_run();
}
