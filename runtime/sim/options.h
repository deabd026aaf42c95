/* The streaming options and their values, as every command and the editor read them. */
#ifndef CELLAR_RUNTIME_SIM_OPTIONS_H
#define CELLAR_RUNTIME_SIM_OPTIONS_H

#include <cellar.h>
#include <glib.h>

/* The parsers take the whole text or fail with a G_OPTION_ERROR that quotes it, leaving *out as it
 * was. They work the same in every locale. */

/* "256M", "1.5GiB", "4096": K, M and G are powers of 1024. */
bool cellar_parse_size(const char *text, uint64_t *out, GError **error);

/* A finite decimal number from `min` to `max`. */
bool cellar_parse_number(const char *text, double min, double max, double *out, GError **error);

/* A whole number from `min` to `max`. */
bool cellar_parse_count(const char *text, uint64_t min, uint64_t max, uint64_t *out,
                        GError **error);

/* "X,Y,Z" */
bool cellar_parse_point(const char *text, double out[3], GError **error);

/* Fails, saying what to give instead, where COOKED is a source or a file. Whatever else is wrong
 * with it is for the open to report. */
bool cellar_check_cooked_argument(const char *path, GError **error);

/* "512 B", "1.5 MiB". The caller frees it. */
char *cellar_format_size(uint64_t bytes);

/* Start from zero. What was not given stays zero, which libcellar takes as its default. */
typedef struct cellar_stream_options {
    cellar_settings settings;
    double range_m;
    char **layers; /* Trigger layers to switch on; NULL, or ended by NULL. */
    char **mounts; /* Cooked folders to mount, likewise. */
    char *token;   /* These three are for links. */
    char *link_cache;
    uint64_t link_cache_bytes;
} cellar_stream_options;

/* A group that fills `options`, which must outlive the parse. Use it as the context's main group,
 * or add it. Callbacks of entries added to it later are given `options` as their data. */
GOptionGroup *cellar_stream_options_group(cellar_stream_options *options);

/* For cellar_world_desc. It borrows `paths`, which may be NULL. The caller frees it. */
cellar_mount *cellar_mounts_new(const char *const *paths, uint32_t *count);

/* For cellar_world_desc too. The link borrows from `options`. */
cellar_settings cellar_stream_options_settings(const cellar_stream_options *options);
cellar_link_desc cellar_stream_options_link(const cellar_stream_options *options);

/* Gives `to` its own copies of the options for links. */
void cellar_stream_options_copy_link(const cellar_stream_options *from, cellar_stream_options *to);

/* Whether the world at `path`, or one of its mounts, comes from a server. */
bool cellar_stream_options_use_link(const cellar_stream_options *options, const char *path);

void cellar_stream_options_clear(cellar_stream_options *options);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(cellar_stream_options, cellar_stream_options_clear)

#endif
