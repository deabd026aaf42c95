/* "Did you mean": the known name that a mistyped one is nearest to. */
#ifndef CELLAR_COOK_WORLD_SUGGEST_H
#define CELLAR_COOK_WORLD_SUGGEST_H

/* One of `names`, which ends with NULL, or NULL when none is near. Letter case is ignored. */
const char *cellar_suggest_nearest(const char *word, const char *const *names);

/* ` (did you mean "tree"?)`, or an empty text, to put into a message. The caller owns it. */
char *cellar_suggest_phrase(const char *word, const char *const *names);

#endif
