/* Runs a program of the machine that builds the tests, also from a test under Wine. */
#ifndef CELLAR_TESTS_SPAWN_H
#define CELLAR_TESTS_SPAWN_H

#include <glib.h>

/* Returns its exit status, or more than 128 if a signal ended it. The caller frees the texts. */
int test_spawn(const char *const *arguments, const char *cache_folder, char **out, char **err);

#endif
