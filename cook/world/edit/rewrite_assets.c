/* Writing the parsed JSON out again would lose its author's layout, so the text is added to. */
#include "cook/world/edit/rewrite.h"

#include <jansson.h>
#include <stdlib.h>
#include <string.h>

static const char SPACE[] = " \t\r\n";
static const char ASSETS_KEY[] = "\"assets\"";

static const char *skip_string(const char *at) {
    for (at++; *at != '"' && *at != '\0'; at++) {
        at += at[0] == '\\' && at[1] != '\0';
    }
    return *at == '"' ? at + 1 : at;
}

/* The brace that opens the top object's "assets", or NULL. */
static const char *find_assets(const char *at) {
    for (int depth = 0; *at != '\0';) {
        if (*at != '"') {
            depth += (*at == '{' || *at == '[') - (*at == '}' || *at == ']');
            at++;
            continue;
        }
        const bool is_key = depth == 1 && g_str_has_prefix(at, ASSETS_KEY);
        at = skip_string(at);
        at += strspn(at, SPACE);
        if (is_key && *at == ':') {
            return strchr(at, '{');
        }
    }
    return NULL;
}

static void append_string(GString *out, const char *text) {
    json_t *string = json_string(text);
    char *spelled = json_dumps(string, JSON_ENCODE_ANY);
    g_string_append(out, spelled);
    free(spelled);
    json_decref(string);
}

/* As the first member of the object whose brace is at `offset`, indented like the one after it. */
static void insert_member(GString *text, size_t offset, const char *member) {
    const char *inside = text->str + offset + 1;
    g_autofree char *space = g_strndup(inside, strspn(inside, SPACE));
    const char *comma = space[0] == '\0' ? ", " : ",";
    g_autofree char *addition =
        g_strconcat(space, member, inside[strlen(space)] == '}' ? "" : comma, NULL);
    g_string_insert(text, (gssize)offset + 1, addition);
}

GBytes *cellar_rewrite_assets(GBytes *file, const char *name, const GPtrArray *assets,
                              GError **error) {
    g_autoptr(cellar_report) report = cellar_report_new();
    cellar_text_form form;
    g_autoptr(GBytes) decoded = cellar_text_decode(g_bytes_get_data(file, NULL),
                                                   g_bytes_get_size(file), name, &form, report);
    if (decoded == NULL) {
        cellar_report_check(report, error);
        return NULL;
    }

    g_autoptr(GString) text =
        g_string_new_len(g_bytes_get_data(decoded, NULL), (gssize)g_bytes_get_size(decoded));
    if (find_assets(text->str) == NULL) {
        insert_member(text, strcspn(text->str, "{"), "\"assets\": {}");
    }
    const size_t offset = (size_t)(find_assets(text->str) - text->str);
    for (guint i = 0; i < assets->len; i += 2) {
        g_autoptr(GString) member = g_string_new(NULL);
        append_string(member, assets->pdata[i]);
        g_string_append(member, ": ");
        append_string(member, assets->pdata[i + 1]);
        insert_member(text, offset, member->str);
    }

    GBytes *bytes = cellar_text_encode(text->str, text->len, form, error);
    if (bytes == NULL) {
        g_prefix_error(error, "%s: ", name);
    }
    return bytes;
}
