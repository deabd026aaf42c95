#include "cook/world/number.h"

#include <glib.h>
#include <stdint.h>
#include <string.h>

enum {
    MAX_NUMBER_BYTES = 128,
    GROUP_DIGITS = 3,
    /* Such an integer and its power of ten are both exact doubles, so their quotient is correctly
     * rounded (Clinger, "How to Read Floating Point Numbers Accurately", 1990). */
    MAX_EXACT_DIGITS = 15,
};

static const double POWERS_OF_TEN[MAX_EXACT_DIGITS + 1] = {
    1e0, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8, 1e9, 1e10, 1e11, 1e12, 1e13, 1e14, 1e15};

static const char UNICODE_MINUS[] = "\u2212";
static const char *const GROUP_SPACES[] = {" ", "'", "\u00A0", "\u2009", "\u202F", "\u2019"};

/* Takes a number from `in` and writes it to `out` as C spells it, which is never longer. */
typedef struct speller {
    const char *in;
    char *out;
} speller;

static bool is_digit(char character) {
    return character >= '0' && character <= '9';
}

/* Nearly every cell is like "-12.345", and strtod() would take most of a file's time. */
static bool parse_plain(const char *text, char decimal_mark, double *value) {
    bool negative = *text == '-';
    uint64_t integer = 0;
    int digits = 0;
    int digits_before_mark = -1;
    for (const char *next = text + negative; *next != '\0'; next++) {
        if (is_digit(*next) && digits < MAX_EXACT_DIGITS) {
            integer = integer * 10 + (uint64_t)(*next - '0');
            digits++;
        } else if (*next == decimal_mark && digits_before_mark < 0) {
            digits_before_mark = digits;
        } else {
            return false;
        }
    }
    if (digits == 0) {
        return false;
    }

    int decimals = digits_before_mark < 0 ? 0 : digits - digits_before_mark;
    double magnitude = (double)integer / POWERS_OF_TEN[decimals];
    *value = negative ? -magnitude : magnitude;
    return true;
}

static int copy_digits(speller *number) {
    int count = 0;
    for (; is_digit(*number->in); count++) {
        *number->out++ = *number->in++;
    }
    return count;
}

static void copy_sign(speller *number) {
    if (*number->in == '-' || *number->in == '+') {
        *number->out++ = *number->in++;
    } else if (g_str_has_prefix(number->in, UNICODE_MINUS)) {
        *number->out++ = '-';
        number->in += strlen(UNICODE_MINUS);
    }
}

/* The bytes of the group mark that `text` starts with, or 0. */
static size_t measure_group_mark(const char *text, char decimal_mark) {
    if (*text == (decimal_mark == '.' ? ',' : '.')) {
        return 1;
    }
    for (size_t i = 0; i < G_N_ELEMENTS(GROUP_SPACES); i++) {
        if (g_str_has_prefix(text, GROUP_SPACES[i])) {
            return strlen(GROUP_SPACES[i]);
        }
    }
    return 0;
}

/* Returns the digits before the first group mark, or -1 if the groups are not thousands. */
static int copy_whole_part(speller *number, char decimal_mark) {
    bool leading_zero = *number->in == '0';
    int digits = copy_digits(number);
    const char *first_mark = number->in;
    size_t mark_bytes = measure_group_mark(first_mark, decimal_mark);
    if (mark_bytes == 0) {
        return digits;
    }
    if (digits == 0 || digits > GROUP_DIGITS || leading_zero) {
        return -1;
    }

    while (strncmp(number->in, first_mark, mark_bytes) == 0) {
        number->in += mark_bytes;
        if (copy_digits(number) != GROUP_DIGITS) {
            return -1;
        }
    }
    return digits;
}

static bool respell(speller *number, char decimal_mark) {
    copy_sign(number);
    int digits = copy_whole_part(number, decimal_mark);
    if (digits < 0) {
        return false;
    }

    if (*number->in == decimal_mark) {
        number->in++;
        *number->out++ = '.';
        digits += copy_digits(number);
    }
    if (*number->in == 'e' || *number->in == 'E') {
        *number->out++ = *number->in++;
        copy_sign(number);
        if (copy_digits(number) == 0) {
            return false;
        }
    }
    *number->out = '\0';
    return digits > 0 && *number->in == '\0';
}

bool cellar_number_parse(const char *text, char decimal_mark, double *value) {
    if (parse_plain(text, decimal_mark, value)) {
        return true;
    }

    char spelled[MAX_NUMBER_BYTES];
    speller number = {.in = text, .out = spelled};
    if (strnlen(text, sizeof spelled) == sizeof spelled || !respell(&number, decimal_mark)) {
        return false;
    }
    *value = g_ascii_strtod(spelled, NULL);
    return true;
}
