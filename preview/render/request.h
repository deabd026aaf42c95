/* The command line of `cellar render`. */
#ifndef CELLAR_PREVIEW_RENDER_REQUEST_H
#define CELLAR_PREVIEW_RENDER_REQUEST_H

#include "preview/renderer.h"
#include "runtime/sim/options.h"

/* Start from zero. */
typedef struct cellar_render_request {
    cellar_stream_options streaming;
    const char *cooked; /* Borrowed from argv. */
    char *output;
    cellar_shot shot; /* Its camera stands at --eye, but is not yet aimed. */
    bool has_eye;
    bool has_target;
    double target[3];
} cellar_render_request;

/* Fails with a G_OPTION_ERROR. `--help` prints and exits. */
bool cellar_render_request_parse(cellar_render_request *request, int argc, char **argv,
                                 GError **error);

void cellar_render_request_clear(cellar_render_request *request);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(cellar_render_request, cellar_render_request_clear)

#endif
