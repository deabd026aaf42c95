/* world.schema.json and the reader of world.json agree: on every key, and on its values. */
#include "cook/world/world.h"
#include "tests/cook/world/reading.h"

#include <math.h>
#include <string.h>

/* It has every key of the schema. */
static const char FULL_WORLD[] =
    "{'$schema': 'world.schema.json', 'version': 1, 'name': 'full', 'cell_size': 64,"
    " 'keep_materials': ['water'],"
    " 'terrain': {'heightmap': 'h.r16', 'size': [8, 8], 'height': [0, 9], 'origin': [0, 0],"
    "             'samples': [3, 3], 'colormap': 'c.png'},"
    " 'assets': {'full': {'source': 'a.spz', 'kind': 'splats', 'scale': 2, 'up': 'z',"
    "                     'collision': 'none', 'needs': [], 'dynamic': false, 'scene': false,"
    "                     'crop': {'min': [0, 0, 0], 'max': [1, 1, 1], 'keep': 'inside'}}},"
    " 'layers': [{'name': 'zone', 'placements': ['p.csv'], 'stream': 'zone', 'entities': true,"
    "             'volume': {'min': [0, 0, 0], 'max': [1, 1, 1]}, 'range': 5,"
    "             'draw_distance': 50}]}";

/* Other keys decide whether these are required, which the schema only says in words. */
static const char *const SOMETIMES_REQUIRED[] = {"height", "volume", NULL};

typedef struct trial {
    const char *path;
    json_t *world;
    GHashTable *key_lists; /* The keys of each object met, as join_sorted() gives them. */
} trial;

typedef struct slot {
    json_t *object; /* A part of the trial's world. */
    const char *key;
    const json_t *rule;
} slot;

static char *read_messages(const trial *self, cellar_severity severity) {
    g_autofree char *text = json_dumps(self->world, 0);
    g_autoptr(cellar_report) report = cellar_report_new();
    cellar_source_world_free(cellar_source_world_parse(text, strlen(text), self->path, report));
    return test_report_text(report, severity);
}

/* Whether an error holds `part` when the key has this value, which it takes; NULL removes it. */
static bool complains(const trial *self, slot at, json_t *value, const char *part) {
    json_t *before = json_incref(json_object_get(at.object, at.key));
    if (value != NULL) {
        json_object_set_new(at.object, at.key, value);
    } else {
        json_object_del(at.object, at.key);
    }
    g_autofree char *errors = read_messages(self, CELLAR_SEVERITY_ERROR);
    json_object_set_new(at.object, at.key, before);
    return errors[0] != '\0' && strstr(errors, part) != NULL;
}

static void expect(bool agree, slot at, const char *about) {
    if (!agree) {
        g_test_fail_printf("the schema and the reader differ on \"%s\": %s", at.key, about);
    }
}

/* `words` is one text or a list of them. */
static bool has_word(const json_t *words, const char *word) {
    bool found = g_strcmp0(json_string_value(words), word) == 0;
    for (size_t i = 0; i < json_array_size(words); i++) {
        found |= g_strcmp0(json_string_value(json_array_get(words, i)), word) == 0;
    }
    return found;
}

static void check_types(const trial *self, slot at) {
    g_autoptr(json_t) samples = json_pack("{s:b, s:i, s:s, s:[], s:{}}", "boolean", 1, "number", 1,
                                          "string", "text", "array", "object");
    const json_t *types = json_object_get(at.rule, "type");
    const json_t *given = json_object_get(at.object, at.key);
    const char *type = NULL;
    json_t *sample = NULL;
    json_object_foreach(samples, type, sample) {
        const json_t *value = json_typeof(sample) == json_typeof(given) ? given : sample;
        const bool is_allowed = types == NULL || has_word(types, type);
        expect(complains(self, at, json_deep_copy(value), "must be") != is_allowed, at, type);
    }
}

static void check_presence(const trial *self, slot at, bool is_required) {
    const bool is_needed = is_required || g_strv_contains(SOMETIMES_REQUIRED, at.key);
    expect(complains(self, at, NULL, "") == is_needed, at, "left out");
    expect(complains(self, at, json_null(), "") == is_needed, at, "null");
    const json_t *types = json_object_get(at.rule, "type");
    expect(types == NULL || has_word(types, "null") != is_required, at, "null's type");
}

static void check_choices(const trial *self, slot at) {
    if (!has_word(json_object_get(at.rule, "type"), "string")) {
        return;
    }
    const json_t *choices = json_object_get(at.rule, "enum");
    g_autoptr(GString) listed = g_string_new("is not one of");
    for (size_t i = 0; json_is_string(json_array_get(choices, i)); i++) {
        g_string_append_printf(listed, "%s \"%s\"", i > 0 ? "," : "",
                               json_string_value(json_array_get(choices, i)));
    }
    const bool lists = complains(self, at, json_string("0123456789"), listed->str);
    expect(lists == (choices != NULL), at, "its choices");
    g_string_append_c(listed, ',');
    expect(!complains(self, at, json_string("0123456789"), listed->str), at, "a further choice");
}

/* The number itself, or a list of as many as the key takes. */
static json_t *fill(slot at, double number) {
    if (!json_is_array(json_object_get(at.object, at.key))) {
        return json_real(number);
    }
    json_t *list = json_array();
    for (int i = 0; i < test_number(at.rule, "maxItems"); i++) {
        json_array_append_new(list, json_real(number));
    }
    return list;
}

static void check_range(const trial *self, slot at) {
    const json_t *items = json_object_get(at.rule, "items");
    const json_t *limits = items != NULL ? items : at.rule;
    if (json_object_get(limits, "minimum") == NULL) {
        expect(!complains(self, at, json_real(1e300), "out of range"), at, "having a range");
        return;
    }

    const double min = test_number(limits, "minimum");
    const double max = test_number(limits, "maximum");
    expect(!complains(self, at, fill(at, min), "must be"), at, "the count");
    expect(!complains(self, at, fill(at, min), "out of range"), at, "the minimum");
    expect(!complains(self, at, fill(at, max), "out of range"), at, "the maximum");
    expect(complains(self, at, fill(at, nextafter(min, -INFINITY)), "out of range"), at, "below");
    expect(complains(self, at, fill(at, nextafter(max, INFINITY)), "out of range"), at, "above");
}

static int compare_texts(gconstpointer a, gconstpointer b) {
    return strcmp(*(const char *const *)a, *(const char *const *)b);
}

static char *join_sorted(GPtrArray *keys) {
    g_ptr_array_sort(keys, compare_texts);
    g_ptr_array_add(keys, NULL);
    return g_strjoinv(" ", (char **)keys->pdata);
}

static void check_value(const trial *self, json_t *value, const json_t *rule) {
    const json_t *member_rule = json_object_get(rule, "additionalProperties");
    json_t *properties = json_object_get(rule, "properties");
    if (json_is_array(value)) {
        check_value(self, json_array_get(value, 0), json_object_get(rule, "items"));
    } else if (json_is_object(member_rule)) {
        check_value(self, json_object_get(value, "full"), member_rule);
    }
    if (properties == NULL) {
        return;
    }

    g_autoptr(GPtrArray) keys = g_ptr_array_new();
    const char *key = NULL;
    json_t *key_rule = NULL;
    json_object_foreach(properties, key, key_rule) {
        if (json_object_get(value, key) == NULL) {
            g_error("FULL_WORLD lacks the key \"%s\"", key);
        }
        const slot at = {value, key, key_rule};
        check_types(self, at);
        check_presence(self, at, has_word(json_object_get(rule, "required"), key));
        check_choices(self, at);
        check_range(self, at);
        check_value(self, json_object_get(value, key), key_rule);
        g_ptr_array_add(keys, (gpointer)key);
    }
    g_hash_table_add(self->key_lists, join_sorted(keys));
}

/* No input makes the reader say which keys it knows, so its lists are read from its source. */
static guint check_key_lists(const trial *self, const char *file_name) {
    g_autofree char *source = NULL;
    g_assert_true(g_file_get_contents(test_path(TEST_READER, file_name), &source, NULL, NULL));
    g_autoptr(GRegex) pattern =
        g_regex_new("_KEYS\\[\\] = \\{\\s*\"([^}]*)\",\\s*NULL", 0, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    guint count = 0;
    for (g_regex_match(pattern, source, 0, &match); g_match_info_matches(match);
         g_match_info_next(match, NULL)) {
        g_autofree char *list = g_match_info_fetch(match, 1);
        g_auto(GStrv) names = g_regex_split_simple("\",\\s*\"", list, 0, 0);
        g_autoptr(GPtrArray) keys = g_ptr_array_new();
        for (char **name = names; *name != NULL; name++) {
            g_ptr_array_add(keys, *name);
        }
        g_autofree char *joined = join_sorted(keys);
        if (!g_hash_table_contains(self->key_lists, joined)) {
            g_test_fail_printf("%s: no object of the schema has the keys %s", file_name, joined);
        }
        count++;
    }
    return count;
}

static void test_agrees_with_the_reader(void) {
    const char *folder = test_folder();
    test_write(folder, "p.csv", "asset,x,y,z\n", -1);
    g_autofree char *text = g_strdelimit(g_strdup(FULL_WORLD), "'", '"');
    g_autoptr(json_t) world = json_loads(text, 0, NULL);
    g_autoptr(GHashTable) key_lists = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    const trial self = {test_path(folder, "world.json"), world, key_lists};

    g_autofree char *errors = read_messages(&self, CELLAR_SEVERITY_ERROR);
    g_autofree char *warnings = read_messages(&self, CELLAR_SEVERITY_WARNING);
    g_assert_cmpstr(errors, ==, "");
    g_assert_cmpstr(warnings, ==, "");

    g_autoptr(json_t) schema =
        json_load_file(test_path(TEST_READER, "world.schema.json"), JSON_REJECT_DUPLICATES, NULL);
    g_assert_nonnull(schema);
    check_value(&self, world, schema);

    guint list_count = 0;
    g_autoptr(GDir) listing = g_dir_open(TEST_READER, 0, NULL);
    for (const char *name = g_dir_read_name(listing); name != NULL;
         name = g_dir_read_name(listing)) {
        list_count += g_str_has_suffix(name, ".c") ? check_key_lists(&self, name) : 0;
    }
    g_assert_cmpuint(list_count, ==, g_hash_table_size(key_lists));
}

int main(int argc, char **argv) {
    test_init(&argc, &argv);
    g_test_add_func("/world/schema/agrees-with-the-reader", test_agrees_with_the_reader);
    return g_test_run();
}
