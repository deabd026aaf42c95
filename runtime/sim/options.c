#include "runtime/sim/options.h"

#include "formats/link.h"
#include "formats/manifest.h"
#include "runtime/sim/token_file.h"

#include <math.h>
#include <string.h>

/* Doubles are exact up to here, and no budget comes near it. */
static const double MAX_QUANTITY = 9007199254740992.0;
static const double MAX_COORDINATE_M = 1e12;
static const double MIN_POSITIVE = 1e-6;
static const char UNIT_LETTERS[] = "KMGT";

static bool refuse(GError **error, const char *text, const char *wanted) {
    g_autofree char *valid = g_utf8_make_valid(text, -1);
    g_set_error(error, G_OPTION_ERROR, G_OPTION_ERROR_BAD_VALUE, "\"%s\" is not %s", valid, wanted);
    return false;
}

/* Returns what follows the number and any spaces, or NULL if there is no finite decimal number. */
static const char *take_number(const char *text, double *out) {
    char *end = NULL;
    *out = g_ascii_strtod(text, &end);
    const size_t length = (size_t)(end - text);
    if (length == 0 || !isfinite(*out) || strspn(text, " +-.0123456789eE") < length) {
        return NULL;
    }
    return end + strspn(end, " ");
}

/* The bytes in one `unit`, or 0 if it is none. */
static double unit_bytes(const char *unit) {
    if (unit[0] == '\0' || g_ascii_strcasecmp(unit, "B") == 0) {
        return 1;
    }

    const char *letter = strchr(UNIT_LETTERS, g_ascii_toupper(unit[0]));
    const char *rest = unit + 1;
    const bool ends_well = rest[0] == '\0' || g_ascii_strcasecmp(rest, "B") == 0 ||
                           g_ascii_strcasecmp(rest, "iB") == 0;
    if (letter == NULL || !ends_well) {
        return 0;
    }
    return pow(1024, (double)(letter - UNIT_LETTERS + 1));
}

bool cellar_parse_size(const char *text, uint64_t *out, GError **error) {
    double number = 0;
    const char *unit = take_number(text, &number);
    if (unit == NULL || unit_bytes(unit) == 0 || number < 0 ||
        number * unit_bytes(unit) > MAX_QUANTITY) {
        return refuse(error, text, "a size, such as 4096, 64K, 256M or 1.5G");
    }
    *out = (uint64_t)(number * unit_bytes(unit));
    return true;
}

bool cellar_parse_number(const char *text, double min, double max, double *out, GError **error) {
    double number = 0;
    const char *rest = take_number(text, &number);
    if (rest == NULL || rest[0] != '\0' || number < min || number > max) {
        char low[G_ASCII_DTOSTR_BUF_SIZE];
        char high[G_ASCII_DTOSTR_BUF_SIZE];
        const bool has_suffix = rest != NULL && rest[0] != '\0';
        g_autofree char *wanted = g_strdup_printf(
            "a number from %s to %s%s", g_ascii_formatd(low, sizeof(low), "%g", min),
            g_ascii_formatd(high, sizeof(high), "%g", max),
            has_suffix ? "; write it like 12.5, in the unit that --help names" : "");
        return refuse(error, text, wanted);
    }
    *out = number;
    return true;
}

bool cellar_parse_count(const char *text, uint64_t min, uint64_t max, uint64_t *out,
                        GError **error) {
    guint64 count = 0;
    if (!g_ascii_string_to_unsigned(text, 10, min, max, &count, NULL)) {
        const bool has_suffix =
            g_ascii_isdigit(text[0]) && text[strspn(text, "0123456789")] != '\0';
        g_autofree char *wanted =
            g_strdup_printf("a whole number from %" G_GUINT64_FORMAT " to %" G_GUINT64_FORMAT "%s",
                            min, max, has_suffix ? "; write it out in digits alone" : "");
        return refuse(error, text, wanted);
    }
    *out = count;
    return true;
}

bool cellar_parse_point(const char *text, double out[3], GError **error) {
    double point[3];
    const char *rest = text;
    for (int axis = 0; axis < 3; axis++) {
        rest = take_number(rest, &point[axis]);
        const char separator = axis < 2 ? ',' : '\0';
        if (rest == NULL || rest[0] != separator || fabs(point[axis]) > MAX_COORDINATE_M) {
            return refuse(error, text, "a point X,Y,Z, such as 120,35.5,-40");
        }
        rest++;
    }
    memcpy(out, point, sizeof(point));
    return true;
}

static bool folder_holds(const char *folder, const char *name) {
    g_autofree char *path = g_build_filename(folder, name, NULL);
    return g_file_test(path, G_FILE_TEST_EXISTS);
}

bool cellar_check_cooked_argument(const char *path, GError **error) {
    const bool is_file = g_file_test(path, G_FILE_TEST_IS_REGULAR);
    const bool is_source_folder =
        folder_holds(path, "world.json") && !folder_holds(path, CELLAR_MANIFEST_NAME);
    if (!is_file && !is_source_folder) {
        return true;
    }

    g_autofree char *name = g_path_get_basename(path);
    if (strcmp(name, CELLAR_MANIFEST_NAME) == 0) {
        g_set_error(error, G_FILE_ERROR, G_FILE_ERROR_NOTDIR,
                    "%s: it is one file of a cooked world; give its folder", path);
    } else {
        g_set_error(
            error, G_FILE_ERROR, G_FILE_ERROR_NOENT,
            "%s: it is not a cooked folder; cook it with `cellar cook`, and give the folder "
            "that is written",
            path);
    }
    return false;
}

char *cellar_format_size(uint64_t bytes) {
    if (bytes < 1024) {
        return g_strdup_printf("%u B", (unsigned)bytes);
    }

    const char *letter = UNIT_LETTERS;
    double value = (double)bytes / 1024;
    while (value >= 1024 && letter[1] != '\0') {
        value /= 1024;
        letter++;
    }
    char number[G_ASCII_DTOSTR_BUF_SIZE];
    return g_strdup_printf("%s %ciB", g_ascii_formatd(number, sizeof(number), "%.1f", value),
                           *letter);
}

static bool parse_memory(const char *text, uint64_t *out, GError **error) {
    if (!cellar_parse_size(text, out, error)) {
        return false;
    }
    /* To libcellar zero means the default; one byte gets the answer that zero deserves. */
    *out = MAX(*out, 1);
    return true;
}

static bool parse_limit(const char *text, uint64_t *out, GError **error) {
    uint64_t bytes = 0;
    if (!cellar_parse_size(text, &bytes, error)) {
        return false;
    }
    if (bytes == 0) {
        return refuse(error, text, "a size above zero");
    }
    *out = bytes;
    return true;
}

static bool choose_detail(cellar_settings *settings, cellar_detail detail, GError **error) {
    if (settings->detail != CELLAR_DETAIL_PIXEL_ERROR && settings->detail != detail) {
        g_set_error_literal(error, G_OPTION_ERROR, G_OPTION_ERROR_BAD_VALUE,
                            "give --level or --rings, not both");
        return false;
    }
    settings->detail = detail;
    return true;
}

static bool parse_harmonics(const char *text, cellar_settings *settings, GError **error) {
    uint64_t degree = 0;
    if (!cellar_parse_count(text, 0, CELLAR_MAX_HARMONIC_DEGREE, &degree, error)) {
        return false;
    }
    settings->harmonics = CELLAR_HARMONICS_DEGREE_0 + (uint32_t)degree;
    return true;
}

static bool parse_rings(const char *text, cellar_settings *settings, GError **error) {
    return cellar_parse_number(text, MIN_POSITIVE, MAX_COORDINATE_M, &settings->lod_distance_m,
                               error) &&
           choose_detail(settings, CELLAR_DETAIL_RINGS, error);
}

static bool parse_level(const char *text, cellar_settings *settings, GError **error) {
    uint64_t level = 0;
    if (!cellar_parse_count(text, 0, G_MAXINT32, &level, error)) {
        return false;
    }
    settings->level = (uint32_t)level;
    return choose_detail(settings, CELLAR_DETAIL_LEVEL, error);
}

static bool parse_value(const char *name, const char *text, cellar_stream_options *options,
                        GError **error) {
    cellar_settings *settings = &options->settings;
    if (g_str_has_suffix(name, "memory")) {
        return parse_memory(text, &settings->memory_bytes, error);
    }
    if (g_str_has_suffix(name, "token-file")) {
        g_free(options->token);
        options->token = cellar_token_file_read(text, error);
        return options->token != NULL;
    }
    if (g_str_has_suffix(name, "link-cache-size")) {
        return parse_limit(text, &options->link_cache_bytes, error);
    }
    if (g_str_has_suffix(name, "triangles")) {
        return cellar_parse_count(text, 1, (uint64_t)MAX_QUANTITY, &settings->triangles, error);
    }
    if (g_str_has_suffix(name, "splats")) {
        return cellar_parse_count(text, 1, (uint64_t)MAX_QUANTITY, &settings->splats, error);
    }
    if (g_str_has_suffix(name, "harmonics")) {
        return parse_harmonics(text, settings, error);
    }
    if (g_str_has_suffix(name, "pixel-error")) {
        return cellar_parse_number(text, MIN_POSITIVE, 1e9, &settings->pixel_error, error);
    }
    if (g_str_has_suffix(name, "range")) {
        return cellar_parse_number(text, MIN_POSITIVE, MAX_COORDINATE_M, &options->range_m, error);
    }
    if (g_str_has_suffix(name, "behind-penalty")) {
        return cellar_parse_number(text, 1, 1e9, &settings->behind_penalty, error);
    }
    if (g_str_has_suffix(name, "max-read-rate")) {
        return parse_limit(text, &settings->bytes_per_second, error);
    }
    if (g_str_has_suffix(name, "max-in-flight")) {
        return parse_limit(text, &settings->bytes_in_flight, error);
    }
    if (g_str_has_suffix(name, "rings")) {
        return parse_rings(text, settings, error);
    }
    return parse_level(text, settings, error);
}

static gboolean on_value(const char *name, const char *text, gpointer options, GError **error) {
    if (!parse_value(name, text, options, error)) {
        g_prefix_error(error, "%s: ", name);
        return FALSE;
    }
    return TRUE;
}

static gboolean on_fill_budgets(const char *name G_GNUC_UNUSED, const char *text G_GNUC_UNUSED,
                                gpointer data, GError **error G_GNUC_UNUSED) {
    cellar_stream_options *options = data;
    options->settings.fill_budgets = true;
    return TRUE;
}

GOptionGroup *cellar_stream_options_group(cellar_stream_options *options) {
    options->settings.size = sizeof(options->settings);
    const GOptionEntry entries[] = {
        {"memory", 0, 0, G_OPTION_ARG_CALLBACK, on_value, "The memory budget (default: 512M)",
         "SIZE"},
        {"triangles", 0, 0, G_OPTION_ARG_CALLBACK, on_value,
         "The triangle budget (default: 5000000)", "N"},
        {"splats", 0, 0, G_OPTION_ARG_CALLBACK, on_value, "The splat budget (default: 3000000)",
         "N"},
        {"harmonics", 0, 0, G_OPTION_ARG_CALLBACK, on_value,
         "The highest degree of a capture's harmonics to read, 0 to 3 (default: 3)", "N"},
        {"pixel-error", 0, 0, G_OPTION_ARG_CALLBACK, on_value,
         "Refine until no error looks bigger than this (default: 4)", "PX"},
        {"range", 0, 0, G_OPTION_ARG_CALLBACK, on_value,
         "Entities are active within this many metres (default: 200)", "M"},
        {"level", 0, 0, G_OPTION_ARG_CALLBACK, on_value,
         "Draw the coarsest cells of this level or below", "N"},
        {"rings", 0, 0, G_OPTION_ARG_CALLBACK, on_value,
         "Choose detail by distance: level 0 reaches this far", "M"},
        {"fill-budgets", 0, G_OPTION_FLAG_NO_ARG, G_OPTION_ARG_CALLBACK, on_fill_budgets,
         "Refine until a budget is full", NULL},
        {"behind-penalty", 0, 0, G_OPTION_ARG_CALLBACK, on_value,
         "What is behind a viewer may be this many times coarser (default: 1)", "F"},
        {"max-read-rate", 0, 0, G_OPTION_ARG_CALLBACK, on_value, "Read at most this much a second",
         "SIZE"},
        {"max-in-flight", 0, 0, G_OPTION_ARG_CALLBACK, on_value,
         "Start no read while this much is under way (default: 16M)", "SIZE"},
        {"layer", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &options->layers,
         "Switch a trigger layer on; may be repeated", "NAME"},
        {"mount", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &options->mounts,
         "Mount a patch or a mod over the world; may be repeated", "COOKED"},
        {"token-file", 0, G_OPTION_FLAG_FILENAME, G_OPTION_ARG_CALLBACK, on_value,
         "The file with the token of a server or a debug port", "FILE"},
        {"link-cache", 0, 0, G_OPTION_ARG_FILENAME, &options->link_cache,
         "Keep what a server sends here, for later runs", "DIR"},
        {"link-cache-size", 0, 0, G_OPTION_ARG_CALLBACK, on_value,
         "The most that --link-cache may hold (default: 4G)", "SIZE"},
        G_OPTION_ENTRY_NULL,
    };
    GOptionGroup *group = g_option_group_new(
        "streaming", "Streaming options:", "Show the streaming options", options, NULL);
    g_option_group_add_entries(group, entries);
    return group;
}

cellar_mount *cellar_mounts_new(const char *const *paths, uint32_t *count) {
    *count = paths != NULL ? g_strv_length((char **)paths) : 0;
    cellar_mount *mounts = g_new(cellar_mount, *count);
    for (uint32_t i = 0; i < *count; i++) {
        mounts[i] = CELLAR_MOUNT(.path = paths[i]);
    }
    return mounts;
}

cellar_settings cellar_stream_options_settings(const cellar_stream_options *options) {
    cellar_settings settings = options->settings;
    settings.size = sizeof(settings);
    return settings;
}

cellar_link_desc cellar_stream_options_link(const cellar_stream_options *options) {
    return CELLAR_LINK_DESC(.token = options->token, .cache_path = options->link_cache,
                            .cache_bytes = options->link_cache_bytes);
}

void cellar_stream_options_copy_link(const cellar_stream_options *from, cellar_stream_options *to) {
    to->token = g_strdup(from->token);
    to->link_cache = g_strdup(from->link_cache);
    to->link_cache_bytes = from->link_cache_bytes;
}

bool cellar_stream_options_use_link(const cellar_stream_options *options, const char *path) {
    bool uses_link = g_str_has_prefix(path, CELLAR_LINK_SCHEME);
    for (char **mount = options->mounts; mount != NULL && *mount != NULL; mount++) {
        uses_link = uses_link || g_str_has_prefix(*mount, CELLAR_LINK_SCHEME);
    }
    return uses_link;
}

void cellar_stream_options_clear(cellar_stream_options *options) {
    g_clear_pointer(&options->token, g_free);
    g_clear_pointer(&options->link_cache, g_free);
    g_clear_pointer(&options->layers, g_strfreev);
    g_clear_pointer(&options->mounts, g_strfreev);
}
