/* A diff for a person to read. */
#ifndef CELLAR_COOK_CLI_DIFF_TEXT_H
#define CELLAR_COOK_CLI_DIFF_TEXT_H

#include <jansson.h>

/* Of cellar_diff()'s report, with long lists cut short. The caller frees it. */
char *cellar_diff_text(const json_t *report);

#endif
