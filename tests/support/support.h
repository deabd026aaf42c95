/* Scratch folders, files and runs of `cellar`, for every test. */
#ifndef CELLAR_TESTS_SUPPORT_H
#define CELLAR_TESTS_SUPPORT_H

#include <glib.h>
#include <jansson.h>

G_DEFINE_AUTOPTR_CLEANUP_FUNC(json_t, json_decref)

/* g_test_init() with a fixed seed, unless --seed gives another. */
void test_init(int *argc, char ***argv);

/* A new, empty folder that is removed when the test ends; in $CELLAR_TEST_SCRATCH, if set. */
const char *test_folder(void);

/* FOLDER/NAME. Like the other strings here, it is freed when the test ends. */
const char *test_path(const char *folder, const char *name);

/* Writes FOLDER/NAME, making its folders, and returns its path. A size of -1 means text. */
const char *test_write(const char *folder, const char *name, const void *bytes, gssize size);

/* A file of the sample data. Without that data it marks the test skipped and returns NULL. */
const char *test_sample_data(const char *name);

typedef struct test_run {
    int status;
    const char *out;
    const char *err;
} test_run;

/* Runs the built `cellar` with the arguments up to NULL. Dying of a signal fails the test. */
test_run test_cellar(const char *first, ...) G_GNUC_NULL_TERMINATED;

/* The same with --json, for a run that must succeed. The caller owns the result. */
json_t *test_cellar_json(const char *first, ...) G_GNUC_NULL_TERMINATED;

/* The number under `key`, which must be there. */
double test_number(const json_t *object, const char *key);

#define test_assert_contains(text, part)                                       \
    do {                                                                       \
        const char *whole_text = (text);                                       \
        if (strstr(whole_text, (part)) == NULL) {                              \
            g_error("%s: \"%s\" is not in: %s", G_STRLOC, (part), whole_text); \
        }                                                                      \
    } while (0)

#endif
