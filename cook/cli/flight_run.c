#include "cook/cli/flight_run.h"

#include "cook/cli/route_file.h"

#include <errno.h>
#include <stdio.h>

/* Written in place and as it comes, so that a flight that is killed leaves what it had. */
typedef struct trace_output {
    const char *path; /* May be NULL. */
    FILE *file;
    int failure; /* An errno. */
    GString *copy;
} trace_output;

static bool write_trace(void *user, const void *bytes, size_t byte_count) {
    trace_output *output = user;
    if (output->copy != NULL) {
        g_string_append_len(output->copy, bytes, (gssize)byte_count);
    }
    if (output->path == NULL) {
        return true;
    }

    if (output->file == NULL) {
        output->file = fopen(output->path, "wb");
    }
    const bool is_written = output->file != NULL &&
                            fwrite(bytes, 1, byte_count, output->file) == byte_count &&
                            fflush(output->file) == 0;
    output->failure = is_written ? 0 : errno;
    return is_written;
}

static bool close_trace(trace_output *output, GError **error) {
    if (output->file != NULL && fclose(output->file) != 0 && output->failure == 0) {
        output->failure = errno;
    }
    if (output->failure != 0) {
        g_set_error(error, G_FILE_ERROR, (int)g_file_error_from_errno(output->failure),
                    "%s: the trace cannot be written: %s; name another place", output->path,
                    g_strerror(output->failure));
    }
    return output->failure == 0;
}

static void say_address(const char *address) {
    fprintf(stderr, "Listening at %s\n", address);
}

bool cellar_flight_run_as_asked(const cellar_flight_desc *base,
                                const cellar_flight_options *options, GString *copy,
                                cellar_flight_log *log, GError **error) {
    g_autoptr(cellar_route) route = NULL;
    if (options->route != NULL) {
        route = cellar_route_file_read(options->route, error);
        if (route == NULL) {
            return false;
        }
    }

    trace_output output = {.path = options->trace, .copy = copy};
    const cellar_trace_sink sink =
        CELLAR_STRUCT(cellar_trace_sink, .user = &output, .write = write_trace);
    cellar_flight_desc desc = *base;
    desc.options = &options->streaming;
    desc.route = route;
    desc.realtime = options->realtime;
    desc.disk = cellar_flight_options_disk(options, base->disk);
    desc.trace = options->trace != NULL || copy != NULL ? &sink : NULL;
    const cellar_port_desc port =
        CELLAR_PORT_DESC(.address = options->listen, .token = options->streaming.token);
    desc.port = options->listen != NULL ? &port : NULL;
    desc.is_listening = say_address;

    g_autoptr(GError) failure = NULL;
    const bool has_flown = cellar_flight_run(&desc, log, &failure);
    if (!close_trace(&output, error)) {
        return false;
    }
    if (!has_flown) {
        g_propagate_error(error, g_steal_pointer(&failure));
    }
    return has_flown;
}
