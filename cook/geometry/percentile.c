#include "cook/geometry/percentile.h"

#include <glib.h>

/* Hoare, "Algorithm 65: Find", 1961. */
float cellar_percentile(float *values, size_t count, double share) {
    if (count == 0) {
        return 0;
    }
    const ptrdiff_t wanted = (ptrdiff_t)MIN((size_t)(share * (double)count), count - 1);
    ptrdiff_t first = 0;
    ptrdiff_t last = (ptrdiff_t)count - 1;
    while (first < last) {
        const float pivot = values[first + (last - first) / 2];
        ptrdiff_t low = first;
        ptrdiff_t high = last;
        while (low <= high) {
            while (values[low] < pivot) {
                low++;
            }
            while (values[high] > pivot) {
                high--;
            }
            if (low <= high) {
                const float value = values[low];
                values[low++] = values[high];
                values[high--] = value;
            }
        }
        first = high < wanted ? low : first;
        last = wanted < low ? high : last;
    }
    return values[wanted];
}
