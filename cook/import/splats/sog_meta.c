#include "cook/import/splats/sog_meta.h"

#include <jansson.h>
#include <math.h>

enum { VERSION = 2, MAX_PALETTE_COUNT = 1 << 16 };

typedef struct meta_parser {
    const cellar_capture_reading *reading;
    const json_t *root;
    GError **error;
} meta_parser;

static const json_t *find(const meta_parser *parser, const char *group, const char *key) {
    return json_object_get(group != NULL ? json_object_get(parser->root, group) : parser->root,
                           key);
}

static bool refuse(const meta_parser *parser, const char *group, const char *key,
                   const char *wanted) {
    return cellar_capture_fail_damaged(parser->reading, parser->error, "its \"%s%s%s\" must be %s",
                                       group != NULL ? group : "", group != NULL ? "." : "", key,
                                       wanted);
}

static bool read_whole(const meta_parser *parser, const char *group, const char *key,
                       uint32_t greatest, uint32_t *whole) {
    const json_t *value = find(parser, group, key);
    const double number = json_number_value(value);
    if (!json_is_number(value) || number < 0 || number > greatest || number != floor(number)) {
        g_autofree char *wanted = g_strdup_printf("a whole number up to %u", greatest);
        return refuse(parser, group, key, wanted);
    }
    *whole = (uint32_t)number;
    return true;
}

static bool read_corner(const meta_parser *parser, const char *key, double corner[3]) {
    for (size_t axis = 0; axis < 3; axis++) {
        const json_t *value = json_array_get(find(parser, "means", key), axis);
        if (!json_is_number(value)) {
            return refuse(parser, "means", key, "three numbers");
        }
        corner[axis] = json_number_value(value);
    }
    return true;
}

/* JavaScript writes an infinity as null, which a flat splat's logarithm of 0 then becomes. */
static bool read_codebook(const meta_parser *parser, const char *group, float of_null,
                          float codebook[CELLAR_SOG_CODES]) {
    const json_t *list = find(parser, group, "codebook");
    if (json_array_size(list) == 0 || json_array_size(list) > CELLAR_SOG_CODES) {
        return refuse(parser, group, "codebook", "256 numbers");
    }
    for (size_t i = 0; i < CELLAR_SOG_CODES; i++) {
        const json_t *value = json_array_get(list, i);
        if (json_is_number(value)) {
            codebook[i] = (float)json_number_value(value);
        } else {
            codebook[i] = json_is_null(value) ? of_null : NAN;
        }
    }
    return true;
}

static bool read_names(const meta_parser *parser, const char *group, size_t count,
                       cellar_sog_meta *meta) {
    for (size_t i = 0; i < count; i++) {
        const char *name = json_string_value(json_array_get(find(parser, group, "files"), i));
        if (name == NULL || *name == '\0') {
            return refuse(parser, group, "files", count > 1 ? "two names" : "a list of one name");
        }
        meta->image_names[meta->image_count++] = g_strdup(name);
    }
    return true;
}

static bool read_harmonics(const meta_parser *parser, cellar_sog_meta *meta) {
    if (!json_is_object(find(parser, NULL, "shN"))) {
        return true;
    }
    if (!read_whole(parser, "shN", "bands", CELLAR_SPLATS_MAX_DEGREE, &meta->degree)) {
        return false;
    }
    return meta->degree == 0 ||
           (read_whole(parser, "shN", "count", MAX_PALETTE_COUNT, &meta->palette_count) &&
            read_codebook(parser, "shN", NAN, meta->harmonics) &&
            read_names(parser, "shN", 2, meta));
}

static bool read_meta(const meta_parser *parser, cellar_sog_meta *meta) {
    const json_t *version = find(parser, NULL, "version");
    if (find(parser, NULL, "means") == NULL) {
        return cellar_capture_fail(parser->reading, CELLAR_COOK_ERROR_UNSUPPORTED, parser->error,
                                   "it has no \"means\", so it is not a SOG; name the capture's "
                                   "meta.json or .sog");
    }
    if (json_number_value(version) != VERSION) {
        return cellar_capture_fail(parser->reading, CELLAR_COOK_ERROR_UNSUPPORTED, parser->error,
                                   "it is SOG version %g, but Cellar reads version %d; convert it "
                                   "with splat-transform",
                                   version != NULL ? json_number_value(version) : 1, VERSION);
    }

    meta->antialiased = json_is_true(find(parser, NULL, "antialias"));
    return read_whole(parser, NULL, "count", UINT32_MAX, &meta->count) &&
           read_corner(parser, "mins", meta->least) &&
           read_corner(parser, "maxs", meta->greatest) && read_names(parser, "means", 2, meta) &&
           read_codebook(parser, "scales", -INFINITY, meta->log_scales) &&
           read_names(parser, "scales", 1, meta) && read_names(parser, "quats", 1, meta) &&
           read_codebook(parser, "sh0", NAN, meta->constants) &&
           read_names(parser, "sh0", 1, meta) && read_harmonics(parser, meta);
}

bool cellar_sog_meta_parse(const cellar_capture_reading *reading, GBytes *text,
                           cellar_sog_meta *meta, GError **error) {
    json_error_t fault;
    json_t *root = json_loadb(g_bytes_get_data(text, NULL), g_bytes_get_size(text),
                              JSON_DECODE_INT_AS_REAL, &fault);
    if (root == NULL) {
        return cellar_capture_fail_damaged(reading, error,
                                           "its JSON is cut short or damaged at line %d: %s",
                                           fault.line, fault.text);
    }
    const meta_parser parser = {reading, root, error};
    const bool read = read_meta(&parser, meta);
    json_decref(root);
    return read;
}

void cellar_sog_meta_clear(cellar_sog_meta *meta) {
    for (uint32_t i = 0; i < meta->image_count; i++) {
        g_free(meta->image_names[i]);
    }
}

char *cellar_sog_image_path(const char *meta_path, const char *image_name) {
    g_autofree char *absolute = g_canonicalize_filename(meta_path, NULL);
    g_autofree char *folder = g_path_get_dirname(absolute);
    return g_canonicalize_filename(image_name, folder);
}
