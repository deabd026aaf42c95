/* What this version makes of a frozen folder. A fact follows from the files alone, never from the
 * order or the timing of loads, which later versions are free to change. */
#ifndef CELLAR_TESTS_FROZEN_FACTS_H
#define CELLAR_TESTS_FROZEN_FACTS_H

#include "tests/support/support.h"

/* Each returns a new, flat object of numbers and texts. */
json_t *test_inspect_facts(const char *folder);
json_t *test_flight_facts(const char *folder);
json_t *test_replay_facts(const char *folder);
json_t *test_export_facts(const char *folder);

/* What a game gets through cellar.h, at level 0 and at the coarsest. */
json_t *test_near_facts(const char *folder);
json_t *test_far_facts(const char *folder);

#endif
