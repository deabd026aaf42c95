#include "libintl.h"

char *ngettext(const char *one, const char *many, unsigned long count) {
    return gettext(count == 1 ? one : many);
}
