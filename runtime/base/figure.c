#include "runtime/base/figure.h"

#include <inttypes.h>
#include <stdio.h>

cellar_figure cellar_figure_of_count(uint64_t count) {
    cellar_figure digits;
    const int digit_count = snprintf(digits.text, sizeof(digits.text), "%" PRIu64, count);

    cellar_figure figure = {{0}};
    int length = 0;
    for (int i = 0; i < digit_count; i++) {
        if (i > 0 && (digit_count - i) % 3 == 0) {
            figure.text[length++] = ',';
        }
        figure.text[length++] = digits.text[i];
    }
    return figure;
}

cellar_figure cellar_figure_of_bytes(uint64_t bytes) {
    const uint64_t tenths = (uint64_t)((double)bytes / (1 << 20) * 10 + 0.5);
    cellar_figure figure;
    snprintf(figure.text, sizeof(figure.text), "%" PRIu64 ".%" PRIu64 " MiB", tenths / 10,
             tenths % 10);
    return figure;
}
