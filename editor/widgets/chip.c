#include "editor/widgets/chip.h"

#define NO_BREAK_SPACE "\u00a0"

char *cellar_chip_markup(uint32_t color, const char *text) {
    g_auto(GStrv) words = g_strsplit(text, " ", -1);
    g_autofree char *unbroken = g_strjoinv(NO_BREAK_SPACE, words);
    return g_markup_printf_escaped(
        "<span background='#%06x' bgalpha='100%%' foreground='#000000'>" NO_BREAK_SPACE
            NO_BREAK_SPACE "%s" NO_BREAK_SPACE NO_BREAK_SPACE "</span>",
        color, unbroken);
}
