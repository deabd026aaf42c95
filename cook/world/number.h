/* Numbers as spreadsheets of any country write them, read the same in every locale. */
#ifndef CELLAR_COOK_WORLD_NUMBER_H
#define CELLAR_COOK_WORLD_NUMBER_H

#include <stdbool.h>

/* Reads `text` with `decimal_mark`, '.' or ','. The other of the two, a space or an apostrophe may
 * group thousands. So "1,234" is a number under both marks, and "1,5" only under the comma.
 * "nan" and "inf" are no numbers, but an exponent can overflow to infinity. */
bool cellar_number_parse(const char *text, char decimal_mark, double *value);

#endif
