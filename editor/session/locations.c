#include "editor/session/locations.h"

#include "cook/world/cooked_folders.h"
#include "cook/world/unsaved.h"

#include <cellar.h>
#include <unistd.h>

static const char MANIFEST_NAME[] = "world.cellar";
static const char WORLD_NAME[] = "world.json";

static bool holds(const char *folder, const char *name) {
    g_autofree char *path = g_build_filename(folder, name, NULL);
    return g_file_test(path, G_FILE_TEST_EXISTS);
}

/* The cooked folder that `path` is, or whose manifest it is; NULL for anything else. */
static char *find_cooked_folder(const char *path) {
    g_autofree char *name = g_path_get_basename(path);
    if (g_str_equal(name, MANIFEST_NAME)) {
        return g_path_get_dirname(path);
    }

    /* A folder that is named as cooked but lacks its manifest gets the runtime's error for that. */
    const bool looks_cooked = holds(path, MANIFEST_NAME) || g_str_has_suffix(name, ".cooked");
    return looks_cooked && !holds(path, WORLD_NAME) ? g_strdup(path) : NULL;
}

char *cellar_location_cache(void) {
    return g_build_filename(g_get_user_cache_dir(), "cellar-editor", NULL);
}

static bool claim_output(const char *source, cellar_location *out, GError **error) {
    g_autofree char *cache = cellar_location_cache();
    out->cooked_path = cellar_claim_cooked_folder(cache, source, &out->claim_fd, error);
    if (out->cooked_path == NULL) {
        return false;
    }

    /* An earlier editor left these by discarding or by being killed, and no edits match them. */
    g_autofree char *unsaved = cellar_unsaved_folder_beside(out->cooked_path);
    cellar_unsaved_publish(unsaved, NULL, NULL);
    return true;
}

cellar_location *cellar_location_find(const char *path, GError **error) {
    g_autofree cellar_location *location = g_new0(cellar_location, 1);
    location->cooked_path = cellar_path_is_link(path) ? g_strdup(path) : find_cooked_folder(path);
    location->needs_cook = location->cooked_path == NULL;
    if (location->needs_cook && !claim_output(path, location, error)) {
        return NULL;
    }
    return g_steal_pointer(&location);
}

void cellar_location_free(cellar_location *location) {
    if (location->needs_cook) {
        close(location->claim_fd);
    }
    g_free(location->cooked_path);
    g_free(location);
}
