#include "cook/world/asset_kind.h"

#include <stdio.h>
#include <string.h>

/* The header of a capture with every harmonic takes about 1.5 KB. */
enum { PLY_HEADER_BYTES = 8192 };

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

static bool is_splat_ply(const char *path) {
    if (!cellar_path_has_extension(path, "ply") || !g_file_test(path, G_FILE_TEST_IS_REGULAR)) {
        return false;
    }
    FILE *file = fopen(path, "rb");
    if (file == NULL) {
        return false;
    }

    char header[PLY_HEADER_BYTES];
    size_t size = fread(header, 1, sizeof header - 1, file);
    fclose(file);
    header[size] = '\0';
    return strstr(header, " rot_0") != NULL || strstr(header, " packed_rotation") != NULL;
}

bool cellar_asset_kind_guess(const char *path, cellar_source_kind *kind) {
    if (has_any_extension(path, SPLAT_EXTENSIONS) || is_splat_ply(path)) {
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
