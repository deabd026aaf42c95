/* Text for buffers of a fixed size. */
#ifndef CELLAR_RUNTIME_BASE_TEXT_H
#define CELLAR_RUNTIME_BASE_TEXT_H

#include "runtime/base/error.h"

#include <stdarg.h>

/* As snprintf(), but what is too long is cut between UTF-8 characters. Returns whether all of it
 * fitted. The capacity is above 0. */
bool cellar_text_print(char *out, size_t capacity, const char *format, ...) CELLAR_PRINTF(3, 4);
bool cellar_text_print_list(char *out, size_t capacity, const char *format, va_list arguments)
    CELLAR_PRINTF(3, 0);

#endif
