#include "cook/world/source_path.h"

#include "cook/world/world.h"

#include <string.h>

char *cellar_source_find_file(const char *source) {
    return g_file_test(source, G_FILE_TEST_IS_DIR)
               ? g_build_filename(source, CELLAR_WORLD_FILE_NAME, NULL)
               : g_strdup(source);
}

cellar_hash cellar_source_hash_place(const char *source) {
    g_autofree char *file = cellar_source_find_file(source);
    g_autofree char *absolute = g_canonicalize_filename(file, NULL);
    return cellar_hash_bytes(absolute, strlen(absolute));
}
