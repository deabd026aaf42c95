#include "editor/view/place.h"

#include "runtime/sim/options.h"

#include <string.h>

/* Farther than any world reaches, and near enough for a double to hold millimetres. */
static const double FARTHEST_M = 1e9;

/* With a comma anywhere, spaces do not separate: "1,5 2" is refused, and not taken for three. */
static GStrv split_numbers(const char *text) {
    g_autofree char *bare = g_strstrip(g_strdelimit(g_strdup(text), "()[]", ' '));
    const char *separator = strchr(bare, ',') != NULL ? "\\s*,\\s*" : "\\s+";
    return g_regex_split_simple(separator, bare, 0, 0);
}

bool cellar_place_parse(const char *text, cellar_place *out, GError **error) {
    g_auto(GStrv) words = split_numbers(text);
    const guint count = g_strv_length(words);
    if (count != 2 && count != 3) {
        g_set_error_literal(error, G_OPTION_ERROR, G_OPTION_ERROR_BAD_VALUE,
                            "Give two or three numbers, such as 120, 35.5, -40");
        return false;
    }

    cellar_place place = {.has_height = count == 3};
    for (guint i = 0; i < count; i++) {
        const guint axis = place.has_height ? i : 2 * i;
        if (!cellar_parse_number(words[i], -FARTHEST_M, FARTHEST_M, &place.position[axis], NULL)) {
            g_set_error(error, G_OPTION_ERROR, G_OPTION_ERROR_BAD_VALUE,
                        "\"%s\" is not a number of metres in a world, such as -35.5", words[i]);
            return false;
        }
    }
    *out = place;
    return true;
}

char *cellar_place_format(const double position[3]) {
    char numbers[3][G_ASCII_DTOSTR_BUF_SIZE];
    for (int axis = 0; axis < 3; axis++) {
        g_ascii_formatd(numbers[axis], sizeof(numbers[axis]), "%.1f", position[axis]);
    }
    return g_strjoin(", ", numbers[0], numbers[1], numbers[2], NULL);
}
