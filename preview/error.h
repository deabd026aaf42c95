/* The preview's GError domain. */
#ifndef CELLAR_PREVIEW_ERROR_H
#define CELLAR_PREVIEW_ERROR_H

#include <glib.h>

#define CELLAR_PREVIEW_ERROR g_quark_from_static_string("cellar-preview-error")

typedef enum cellar_preview_error {
    CELLAR_PREVIEW_ERROR_GL,    /* There is no usable OpenGL, or it refused the work. */
    CELLAR_PREVIEW_ERROR_WORLD, /* The world cannot be opened or streamed as asked. */
} cellar_preview_error;

#endif
