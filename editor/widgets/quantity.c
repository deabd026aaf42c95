#include "editor/widgets/quantity.h"

#include <glib.h>
#include <math.h>

char *cellar_format_count(uint64_t count) {
    static const char PREFIXES[] = "kMGTPE";
    if (count < 1000) {
        return g_strdup_printf("%u", (unsigned)count);
    }

    const char *prefix = PREFIXES;
    double value = (double)count / 1000;
    while (round(value) >= 1000) {
        value /= 1000;
        prefix++;
    }
    return g_strdup_printf("%.3g %c", value, *prefix);
}

char *cellar_format_counted(uint64_t count, const char *one, const char *many) {
    g_autofree char *figure = cellar_format_count(count);
    return g_strdup_printf("%s %s", figure, count == 1 ? one : many);
}

char *cellar_format_drawn(uint64_t triangles, uint64_t splats) {
    g_autofree char *triangle_text = cellar_format_counted(triangles, "triangle", "triangles");
    g_autofree char *splat_text = cellar_format_counted(splats, "splat", "splats");
    if (splats == 0) {
        return g_steal_pointer(&triangle_text);
    }
    if (triangles == 0) {
        return g_steal_pointer(&splat_text);
    }
    return g_strdup_printf("%s · %s", triangle_text, splat_text);
}

char *cellar_format_metres(double metres) {
    const double digits = floor(log10(fabs(metres))) + 1;
    const int decimals = (int)CLAMP(3 - digits, 0, 3);
    return g_strdup_printf("%.*f", decimals, metres);
}
