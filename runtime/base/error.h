/* Errors as values. */
#ifndef CELLAR_RUNTIME_BASE_ERROR_H
#define CELLAR_RUNTIME_BASE_ERROR_H

#include "formats/format.h"

#include <cellar.h>

#if defined(__MINGW32__) && !defined(__clang__)
#define CELLAR_PRINTF(text, first) __attribute__((format(gnu_printf, text, first)))
#elif defined(__GNUC__)
#define CELLAR_PRINTF(text, first) __attribute__((format(printf, text, first)))
#else
#define CELLAR_PRINTF(text, first)
#endif

/* Fills `error`, which is the library's own and whole, and returns `code`. Messages hold whole
 * numbers only: printf's decimal point follows the game's locale. */
cellar_result cellar_fail(cellar_error *error, cellar_result code, const char *format, ...)
    CELLAR_PRINTF(3, 4);

cellar_result cellar_result_of_format(cellar_format_status status);

cellar_result cellar_fail_for_memory(cellar_error *error, const char *path);

#endif
