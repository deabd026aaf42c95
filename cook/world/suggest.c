#include "cook/world/suggest.h"

#include <glib.h>
#include <stdbool.h>
#include <string.h>

/* Nobody types a longer name by hand, and the comparison is quadratic. */
enum { MAX_WORD_BYTES = 96 };

static bool same_letter(char a, char b) {
    return g_ascii_tolower(a) == g_ascii_tolower(b);
}

/* Insertions, deletions, replacements and swaps of neighbours (optimal string alignment). */
static int count_edits(const char *a, int a_length, const char *b, int b_length) {
    guint8 edits[MAX_WORD_BYTES + 1][MAX_WORD_BYTES + 1];
    for (int j = 0; j <= b_length; j++) {
        edits[0][j] = (guint8)j;
    }

    for (int i = 1; i <= a_length; i++) {
        edits[i][0] = (guint8)i;
        for (int j = 1; j <= b_length; j++) {
            int replaced = edits[i - 1][j - 1] + (same_letter(a[i - 1], b[j - 1]) ? 0 : 1);
            int best = MIN(replaced, MIN(edits[i - 1][j], edits[i][j - 1]) + 1);
            if (i > 1 && j > 1 && same_letter(a[i - 1], b[j - 2]) &&
                same_letter(a[i - 2], b[j - 1])) {
                best = MIN(best, edits[i - 2][j - 2] + 1);
            }
            edits[i][j] = (guint8)best;
        }
    }
    return edits[a_length][b_length];
}

const char *cellar_suggest_nearest(const char *word, const char *const *names) {
    int length = (int)strnlen(word, MAX_WORD_BYTES + 1);
    if (length > MAX_WORD_BYTES) {
        return NULL;
    }

    const char *nearest = NULL;
    int allowed_edits = (length + 1) / 3;
    for (const char *const *name = names; *name != NULL; name++) {
        int name_length = (int)strnlen(*name, MAX_WORD_BYTES + 1);
        if (name_length > MAX_WORD_BYTES || ABS(name_length - length) > allowed_edits) {
            continue;
        }

        int edits = count_edits(word, length, *name, name_length);
        if (edits <= allowed_edits) {
            nearest = *name;
            allowed_edits = edits - 1;
        }
    }
    return nearest;
}

char *cellar_suggest_phrase(const char *word, const char *const *names) {
    const char *nearest = cellar_suggest_nearest(word, names);
    return nearest != NULL ? g_strdup_printf(" (did you mean \"%s\"?)", nearest) : g_strdup("");
}
