#include "editor/session/venue.h"

cellar_venue cellar_venue_copy(const cellar_venue *venue) {
    cellar_venue copy = *venue;
    copy.cooked_path = g_strdup(venue->cooked_path);
    copy.options.layers = g_strdupv(venue->options.layers);
    copy.options.mounts = g_strdupv(venue->options.mounts);
    cellar_stream_options_copy_link(&venue->options, &copy.options);
    return copy;
}

void cellar_venue_clear(cellar_venue *venue) {
    g_clear_pointer(&venue->cooked_path, g_free);
    cellar_stream_options_clear(&venue->options);
}
