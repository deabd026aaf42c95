/* A small world of things that move. */
#ifndef CELLAR_TESTS_RUNTIME_FEATURES_YARD_H
#define CELLAR_TESTS_RUNTIME_FEATURES_YARD_H

#include "tests/support/support.h"

/* The dynamic "crate0", "crate1"... stand YARD_STEP_M apart along X, each beside a static box, of
 * which the first is "post". The model "ghost" is placed nowhere and needs the data "song". */
enum { YARD_CRATES = 300, YARD_STEP_M = 8, YARD_SONG_BYTES = 2 << 20 };

/* Writes it into the folder and cooks it; returns the cooked folder. A later edition lacks
 * "crate1", and its models have a fourth face. */
const char *yard_cook(const char *folder, int edition);

#endif
