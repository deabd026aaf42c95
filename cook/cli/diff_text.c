#include "cook/cli/diff_text.h"

#include "cook/diff/inventory.h"
#include "cook/inspect/labels.h"
#include "runtime/sim/options.h"

/* Enough for one cell on each level of a large world. */
enum { MAX_LISTED = 12 };

static char *printable(const json_t *object, const char *key) {
    return cellar_label_printable(json_string_value(json_object_get(object, key)));
}

static uint64_t count_of(const json_t *object, const char *key) {
    return (uint64_t)json_integer_value(json_object_get(object, key));
}

static void add_rest(GString *text, const json_t *list) {
    if (json_array_size(list) > MAX_LISTED) {
        g_autofree char *rest = cellar_label_number(json_array_size(list) - MAX_LISTED);
        g_string_append_printf(text, "    and %s more, which --json lists\n", rest);
    }
}

static void add_count(GString *text, uint64_t count, const char *what) {
    if (count > 0) {
        g_autofree char *number = cellar_label_number(count);
        g_string_append_printf(text, "  %s %s\n", number, what);
    }
}

static void add_names(GString *text, const json_t *lists, const char *key) {
    const json_t *list = json_object_get(lists, key);
    add_count(text, json_array_size(list), key);
    for (size_t i = 0; i < MIN(json_array_size(list), MAX_LISTED); i++) {
        g_autofree char *name = cellar_label_printable(json_string_value(json_array_get(list, i)));
        g_string_append_printf(text, "    %s\n", name[0] != '\0' ? name : "(no name)");
    }
    add_rest(text, list);
}

static void add_section(GString *text, const char *title, const GString *body) {
    if (body->len > 0) {
        g_string_append_printf(text, "%c%s\n%s\n", g_ascii_toupper(title[0]), title + 1, body->str);
    }
}

static void add_kind(GString *text, const json_t *report, const char *kind) {
    const json_t *lists = json_object_get(report, kind);
    g_autoptr(GString) body = g_string_new(NULL);
    add_names(body, lists, "added");
    add_names(body, lists, "removed");
    add_names(body, lists, "changed");
    add_count(body, json_array_size(json_object_get(lists, "affected")),
              "affected only through their assets or children");
    add_section(text, kind, body);
}

static void add_vanished(GString *text, const json_t *entity) {
    g_autofree char *name = printable(entity, "name");
    g_autofree char *asset = printable(entity, "asset");
    const json_t *position = json_object_get(entity, "position");
    g_string_append_printf(
        text, "    %s  %s: %s at %.2f,%.2f,%.2f\n",
        json_string_value(json_object_get(entity, "id")), name[0] != '\0' ? name : "(no name)",
        asset[0] != '\0' ? asset : "a marker", json_number_value(json_array_get(position, 0)),
        json_number_value(json_array_get(position, 1)),
        json_number_value(json_array_get(position, 2)));
}

static void add_entities(GString *text, const json_t *entities) {
    const json_t *vanished = json_object_get(entities, "vanished");
    g_autoptr(GString) body = g_string_new(NULL);
    add_count(body, count_of(entities, "added"), "added");
    add_count(body, count_of(entities, "changed"), "moved or changed");
    add_count(body, json_array_size(vanished), "vanished, which saved games may still name");
    for (size_t i = 0; i < MIN(json_array_size(vanished), MAX_LISTED); i++) {
        add_vanished(body, json_array_get(vanished, i));
    }
    add_rest(body, vanished);
    add_section(text, "entities", body);
}

static char *format_setting(const json_t *value) {
    if (json_is_string(value)) {
        return cellar_label_printable(json_string_value(value));
    }
    if (json_is_boolean(value)) {
        return g_strdup(json_is_true(value) ? "yes" : "no");
    }
    return g_strdup_printf("%g", json_number_value(value));
}

static void add_settings(GString *text, const json_t *report) {
    g_autoptr(GString) body = g_string_new(NULL);
    const char *key = NULL;
    const json_t *before = NULL;
    json_object_foreach(json_object_get(report, "old"), key, before) {
        const json_t *after = json_object_get(json_object_get(report, "new"), key);
        if (!json_equal(before, after)) {
            g_autofree char *was = format_setting(before);
            g_autofree char *is = format_setting(after);
            g_string_append_printf(body, "  %s\n    old: %s\n    new: %s\n", key, was, is);
        }
    }
    add_section(text, "world", body);
}

static void add_patch(GString *text, const json_t *report) {
    const size_t file_count = json_array_size(json_object_get(report, "patch_files"));
    g_autofree char *patch = cellar_format_size(count_of(report, "patch_bytes"));
    g_autofree char *files = cellar_label_count(file_count, "file");
    g_autofree char *whole = cellar_format_size(count_of(report, "bytes"));
    g_autofree char *blobs = cellar_label_count(count_of(report, "blobs_changed"), "new blob");
    g_autofree char *blob_size = cellar_format_size(count_of(report, "blob_bytes"));
    g_string_append_printf(text, "Patch: %s in %s, of a world of %s. It carries %s, %s.\n", patch,
                           files, whole, blobs, blob_size);

    if (json_is_true(json_object_get(report, "cooker_changed"))) {
        g_string_append(text, "The cooker or a library has another version, which may explain "
                              "changes that nobody made.\n"
                              "Cook both worlds with one cooker to see the edits alone.\n");
    } else {
        g_string_append(text, "Both were cooked with the same versions of Cellar and its "
                              "libraries.\n");
    }
}

char *cellar_diff_text(const json_t *report) {
    if (count_of(report, "patch_bytes") == 0) {
        return g_strdup("The two worlds are the same.\n");
    }
    GString *text = g_string_new(NULL);
    add_settings(text, report);
    for (cellar_inventory_kind kind = 0; kind < CELLAR_INVENTORY_KIND_COUNT; kind++) {
        add_kind(text, report, cellar_inventory_kind_name(kind));
    }
    add_entities(text, json_object_get(report, "entities"));
    add_patch(text, report);
    return g_string_free(text, FALSE);
}
