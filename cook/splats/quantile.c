#include "cook/splats/quantile.h"

/* Hoare's selection. */
float cellar_quantile(float *values, uint32_t count, double share) {
    const int64_t rank = (int64_t)(share * (count - 1) + 0.5);
    int64_t first = 0;
    int64_t last = (int64_t)count - 1;
    while (first < last) {
        const float pivot = values[rank];
        int64_t low = first;
        int64_t high = last;
        while (low <= high) {
            while (values[low] < pivot) {
                low++;
            }
            while (values[high] > pivot) {
                high--;
            }
            if (low <= high) {
                const float swapped = values[low];
                values[low++] = values[high];
                values[high--] = swapped;
            }
        }
        first = high < rank ? low : first;
        last = rank < low ? high : last;
    }
    return values[rank];
}
