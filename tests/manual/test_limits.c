/* docs/limits.md gives the values of the constants that the code's headers declare. */
#include "cook/image/image.h"
#include "cook/import/import_limits.h"
#include "cook/import/splats/reading.h"
#include "cook/steps/shard.h"
#include "cook/steps/sources.h"
#include "cook/terrain/heightmap.h"
#include "cook/world/report.h"
#include "cook/world/table.h"
#include "cook/world/text.h"
#include "cook/world/world.h"
#include "formats/blob.h"
#include "formats/manifest.h"
#include "runtime/os/os.h"
#include "runtime/sim/route.h"
#include "tests/manual/pages.h"
#include "tests/support/support.h"

#include <cellar.h>

#define KM 1e3
#define MIB 0x1p20
#define GIB 0x1p30

typedef struct limit {
    const char *row; /* How its first cell begins. */
    double value;    /* The first number in its second cell, in that cell's unit. */
} limit;

static const limit LIMITS[] = {
    {"A coordinate", CELLAR_WORLD_MAX_COORDINATE_M / KM},
    {"`cell_size`", CELLAR_WORLD_MIN_CELL_SIZE_M},
    {"Assets", CELLAR_WORLD_MAX_ASSETS},
    {"Layers", CELLAR_WORLD_MAX_LAYERS},
    {"The name of", CELLAR_WORLD_MAX_NAME_BYTES},
    {"Cells", CELLAR_MANIFEST_MAX_CELLS},
    {"The manifest", CELLAR_MANIFEST_MAX_BYTES / MIB},
    {"`world.json`", CELLAR_WORLD_MAX_JSON_BYTES / MIB},
    {"A CSV file", CELLAR_TEXT_MAX_BYTES / GIB},
    {"Its columns", CELLAR_TABLE_MAX_COLUMNS},
    {"One of its rows", CELLAR_TABLE_MAX_ROW_BYTES / MIB},
    {"An image, heightmap", (CELLAR_SOURCE_MAX_BYTES + 1) / GIB},
    {"An image's side", CELLAR_IMAGE_MAX_SIDE},
    {"A heightmap's side", CELLAR_WORLD_MAX_TERRAIN_SAMPLES},
    {"A PNG heightmap's side", CELLAR_HEIGHTMAP_MAX_PNG_SIDE},
    {"Errors shown for one file", CELLAR_REPORT_MAX_PER_FILE},
    {"Errors shown in all", CELLAR_REPORT_MAX_LINES},
    {"A model file", CELLAR_IMPORT_MAX_FILE_BYTES / GIB},
    {"Vertices or indices", CELLAR_IMPORT_MAX_ELEMENTS},
    {"Elements of a glTF accessor", CELLAR_IMPORT_MAX_IMPLIED_ELEMENTS},
    {"Nodes and GPU instances", CELLAR_IMPORT_MAX_NODES},
    {"Depth of nodes", CELLAR_IMPORT_MAX_NODE_DEPTH},
    {"Time to read", CELLAR_IMPORT_BASE_SECONDS},
    {"Memory to read", CELLAR_IMPORT_BASE_MEMORY_BYTES / GIB},
    {"A capture's splats", CELLAR_CAPTURE_MAX_SPLATS},
    {"Viewers", CELLAR_MAX_VIEWERS},
    {"Mounts", CELLAR_MAX_MOUNTS},
    {"A path", CELLAR_MAX_PATH_BYTES},
    {"A blob", CELLAR_BLOB_MAX_BYTES / MIB},
    {"A route", CELLAR_ROUTE_MAX_HOURS},
    {"Shards", CELLAR_MAX_SHARDS},
};

static double read_limit(const char *page, const char *row) {
    g_autofree char *pattern = g_strdup_printf("^\\| \\Q%s\\E[^|]*\\|[^\\d|]*([\\d,.]+)", row);
    g_auto(GStrv) found = test_find_all(pattern, page);
    if (g_strv_length(found) != 1) {
        g_error("docs/limits.md has %u rows that begin with \"%s\"", g_strv_length(found), row);
    }
    g_autofree char *digits = test_replace_all(",", found[0], "");
    return g_ascii_strtod(digits, NULL);
}

static void test_the_limits_are_the_codes(void) {
    g_autofree char *page = test_page_read("docs/limits.md");
    for (size_t i = 0; i < G_N_ELEMENTS(LIMITS); i++) {
        g_test_message("%s", LIMITS[i].row);
        g_assert_cmpfloat(read_limit(page, LIMITS[i].row), ==, LIMITS[i].value);
    }
}

int main(int argc, char **argv) {
    test_init(&argc, &argv);
    g_test_add_func("/manual/the-limits-are-the-codes", test_the_limits_are_the_codes);
    return g_test_run();
}
