/* What the tests of the readers of authored files share. */
#ifndef CELLAR_TESTS_COOK_WORLD_READING_H
#define CELLAR_TESTS_COOK_WORLD_READING_H

#include "cook/world/report.h"
#include "tests/support/support.h"

/* The report's lines of one severity, joined by line ends. The caller owns them. */
char *test_report_text(cellar_report *report, cellar_severity severity);

/* That some message holds `part`, or that there is no message. */
void test_assert_error(cellar_report *report, const char *part);
void test_assert_warning(cellar_report *report, const char *part);
void test_assert_no_error(cellar_report *report);

/* A seeded copy with a few bytes changed, dropped or repeated. It is allocated at its exact size,
 * so that a sanitizer sees any read past its end. */
GBytes *test_mutate(const void *bytes, size_t size);

#endif
