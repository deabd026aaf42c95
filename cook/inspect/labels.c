#include "cook/inspect/labels.h"

#include <glib.h>

enum { DIGITS_IN_A_GROUP = 3, REPLACEMENT_CHARACTER = 0xFFFD };

const char *cellar_label_strategy(const cellar_layer_record *layer) {
    static const char *const NAMES[] = {
        [CELLAR_LAYER_RECORD_GRID] = "grid",
        [CELLAR_LAYER_RECORD_ALWAYS] = "always",
        [CELLAR_LAYER_RECORD_ZONE] = "zone",
        [CELLAR_LAYER_RECORD_TRIGGER] = "trigger",
    };
    return NAMES[layer->strategy];
}

const char *cellar_label_asset_kind(const cellar_asset_record *asset) {
    static const char *const NAMES[] = {
        [CELLAR_ASSET_RECORD_MODEL] = "model",
        [CELLAR_ASSET_RECORD_DATA] = "data",
        [CELLAR_ASSET_RECORD_SPLATS] = "splats",
    };
    return asset->kind < G_N_ELEMENTS(NAMES) ? NAMES[asset->kind] : "unknown";
}

char *cellar_label_number(uint64_t number) {
    GString *text = g_string_new(NULL);
    g_string_printf(text, "%" G_GUINT64_FORMAT, number);
    for (gssize at = (gssize)text->len - DIGITS_IN_A_GROUP; at > 0; at -= DIGITS_IN_A_GROUP) {
        g_string_insert_c(text, at, ',');
    }
    return g_string_free(text, FALSE);
}

char *cellar_label_count(uint64_t count, const char *noun) {
    g_autofree char *number = cellar_label_number(count);
    return g_strconcat(number, " ", noun, count == 1 ? "" : "s", NULL);
}

char *cellar_label_printable(const char *text) {
    g_autofree char *valid = g_utf8_make_valid(text, -1);
    GString *line = g_string_new(NULL);
    for (const char *next = valid; *next != '\0'; next = g_utf8_next_char(next)) {
        const gunichar character = g_utf8_get_char(next);
        g_string_append_unichar(line,
                                g_unichar_iscntrl(character) ? REPLACEMENT_CHARACTER : character);
    }
    return g_string_free(line, FALSE);
}

json_t *cellar_label_json(const char *text) {
    g_autofree char *valid = g_utf8_make_valid(text, -1);
    return json_string(valid);
}
