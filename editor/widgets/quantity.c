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

char *cellar_format_drawn(uint64_t triangles, uint64_t splats) {
    g_autofree char *triangle_count = cellar_format_count(triangles);
    g_autofree char *splat_count = cellar_format_count(splats);
    if (splats == 0) {
        return g_strdup_printf("%s triangles", triangle_count);
    }
    if (triangles == 0) {
        return g_strdup_printf("%s splats", splat_count);
    }
    return g_strdup_printf("%s triangles · %s splats", triangle_count, splat_count);
}

char *cellar_format_metres(double metres) {
    const double digits = floor(log10(fabs(metres))) + 1;
    const int decimals = (int)CLAMP(3 - digits, 0, 3);
    return g_strdup_printf("%.*f", decimals, metres);
}
