#include "cook/world/asset_kind.h"

#include <stdio.h>
#include <string.h>

/* A capture's PLY header takes about 1.5 KB, and a SOG's meta.json 15 to 30 KB. */
enum { START_BYTES = 64 << 10 };

/* With formats that no importer reads, so that they get its advice instead of passing for data. */
static const char *const MODEL_EXTENSIONS[] = {
    "3d",    "3ds",    "3mf", "abc",     "ac",      "ac3d", "acc",  "amf",  "ase", "assbin", "b3d",
    "blend", "bvh",    "c4d", "cob",     "csm",     "dae",  "dxf",  "fbx",  "glb", "gltf",   "hmp",
    "ifc",   "ifczip", "iqm", "irr",     "irrmesh", "lwo",  "lws",  "lxo",  "m3d", "ma",     "max",
    "mb",    "md2",    "md3", "md5mesh", "mdc",     "mdl",  "mesh", "ms3d", "ndo", "nff",    "obj",
    "off",   "ogex",   "pk3", "ply",     "pmx",     "q3o",  "q3s",  "sib",  "skp", "smd",    "step",
    "stl",   "stp",    "ter", "usd",     "usda",    "usdc", "usdz", "vrm",  "wrl", "x",      "x3d",
    "x3db",  "xgl",    "zae", "zgl",     NULL};
static const char *const SPLAT_EXTENSIONS[] = {"ksplat", "sog", "splat", "spz", NULL};
static const char *const DATA_EXTENSIONS[] = {"bank", "bin", "dat", "flac",    "json",
                                              "lua",  "mp3", "nav", "navmesh", "ogg",
                                              "opus", "txt", "wav", NULL};

bool cellar_path_has_extension(const char *path, const char *extension) {
    const char *dot = strrchr(path, '.');
    return dot != NULL && g_ascii_strcasecmp(dot + 1, extension) == 0;
}

static bool has_any_extension(const char *path, const char *const *extensions) {
    for (; *extensions != NULL; extensions++) {
        if (cellar_path_has_extension(path, *extensions)) {
            return true;
        }
    }
    return false;
}

/* The file's first bytes as text, which is empty if it cannot be read. The caller frees it. */
static char *read_start(const char *path) {
    char *start = g_malloc0(START_BYTES + 1);
    FILE *file = g_file_test(path, G_FILE_TEST_IS_REGULAR) ? fopen(path, "rb") : NULL;
    if (file != NULL) {
        start[fread(start, 1, START_BYTES, file)] = '\0';
        fclose(file);
    }
    return start;
}

static bool has_property(const char *header, const char *name) {
    g_autofree char *pattern = g_strdup_printf("^property\\s+\\w+\\s+%s\\s", name);
    return g_regex_match_simple(pattern, header, G_REGEX_MULTILINE | G_REGEX_RAW, 0);
}

/* One that lacks some of a splat's properties still counts, to be told which. */
static bool is_splat_ply(const char *path) {
    if (!cellar_path_has_extension(path, "ply")) {
        return false;
    }
    g_autofree char *header = read_start(path);
    if (strstr(header, "f_dc_0") == NULL && strstr(header, "packed_position") == NULL) {
        return false;
    }
    const bool has_faces = has_property(header, "\\w+\\s+\\w+\\s+vertex_ind(ex|ices)") &&
                           !has_property(header, "rot_0");
    return has_property(header, "packed_position") ||
           (has_property(header, "f_dc_0") && !has_faces);
}

bool cellar_path_is_sog_meta(const char *path) {
    if (!cellar_path_has_extension(path, "json")) {
        return false;
    }
    g_autofree char *text = read_start(path);
    const bool has_means = strstr(text, "\"means\"") != NULL && strstr(text, "\"mins\"") != NULL;
    return has_means && (strstr(text, "\"quats\"") != NULL || g_str_has_suffix(path, "meta.json"));
}

bool cellar_asset_kind_guess(const char *path, cellar_source_kind *kind) {
    if (has_any_extension(path, SPLAT_EXTENSIONS) || is_splat_ply(path) ||
        cellar_path_is_sog_meta(path)) {
        *kind = CELLAR_SOURCE_SPLATS;
        return true;
    }
    if (has_any_extension(path, MODEL_EXTENSIONS)) {
        *kind = CELLAR_SOURCE_MODEL;
        return true;
    }
    *kind = CELLAR_SOURCE_DATA;
    return has_any_extension(path, DATA_EXTENSIONS);
}

cellar_source_up cellar_asset_kind_up(cellar_source_kind kind, const char *path) {
    /* Training tools keep the camera's axes, in which Y points down; SPZ alone is upright. */
    bool upside_down = kind == CELLAR_SOURCE_SPLATS && !cellar_path_has_extension(path, "spz");
    return upside_down ? CELLAR_SOURCE_UP_MINUS_Y : CELLAR_SOURCE_UP_Y;
}
