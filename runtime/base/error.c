#include "runtime/base/error.h"

#include "runtime/base/text.h"

cellar_result cellar_fail(cellar_error *error, cellar_result code, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    cellar_text_print_list(error->message, sizeof(error->message), format, arguments);
    va_end(arguments);
    error->code = code;
    return code;
}

const char *cellar_result_text(cellar_result result) {
    switch (result) {
    case CELLAR_OK:
        return "no error";
    case CELLAR_ERROR_ARGUMENT:
        return "an argument is missing, stale or out of range";
    case CELLAR_ERROR_MISUSE:
        return "the world cannot be changed from inside its own callback";
    case CELLAR_ERROR_NOT_FOUND:
        return "there is no such file";
    case CELLAR_ERROR_IO:
        return "it cannot be read";
    case CELLAR_ERROR_DAMAGED:
        return "it is cut short or damaged";
    case CELLAR_ERROR_BUDGET:
        return "the memory budget is too small";
    case CELLAR_ERROR_OUT_OF_MEMORY:
        return "there is not enough memory";
    case CELLAR_ERROR_TOO_NEW:
        return cellar_format_status_text(CELLAR_FORMAT_TOO_NEW);
    }
    return "unknown error";
}

cellar_result cellar_result_of_format(cellar_format_status status) {
    if (status == CELLAR_FORMAT_OK) {
        return CELLAR_OK;
    }
    return status == CELLAR_FORMAT_TOO_NEW ? CELLAR_ERROR_TOO_NEW : CELLAR_ERROR_DAMAGED;
}

cellar_result cellar_fail_for_memory(cellar_error *error, const char *path) {
    return cellar_fail(error, CELLAR_ERROR_OUT_OF_MEMORY, "%s: %s", path,
                       cellar_result_text(CELLAR_ERROR_OUT_OF_MEMORY));
}
