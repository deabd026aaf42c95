/* The manual's pages, as text. Paths start at the top of the source tree. */
#ifndef CELLAR_TESTS_MANUAL_PAGES_H
#define CELLAR_TESTS_MANUAL_PAGES_H

#include <glib.h>

/* README.md and every page under docs/. */
GStrv test_pages_list(void);

/* The absolute path of a file of the tree. */
char *test_page_path(const char *path);

char *test_page_read(const char *path);

/* The first group of each match in `text`. In the pattern, ^ and $ match at every line. */
GStrv test_find_all(const char *pattern, const char *text);

/* `text` with every match replaced. */
char *test_replace_all(const char *pattern, const char *text, const char *replacement);

#endif
