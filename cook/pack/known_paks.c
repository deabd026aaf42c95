#include "cook/pack/known_paks.h"

struct cellar_known_paks {
    GMutex lock;
    GHashTable *status_by_name;
};

cellar_known_paks *cellar_known_paks_new(void) {
    cellar_known_paks *known = g_new0(cellar_known_paks, 1);
    g_mutex_init(&known->lock);
    known->status_by_name = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
    return known;
}

void cellar_known_paks_free(cellar_known_paks *known) {
    g_hash_table_unref(known->status_by_name);
    g_mutex_clear(&known->lock);
    g_free(known);
}

void cellar_known_paks_add(cellar_known_paks *known, const char *name, const struct stat *status) {
    g_mutex_lock(&known->lock);
    g_hash_table_insert(known->status_by_name, g_strdup(name), g_memdup2(status, sizeof(*status)));
    g_mutex_unlock(&known->lock);
}

static bool is_same_file(const struct stat *first, const struct stat *second) {
    return first->st_dev == second->st_dev && first->st_ino == second->st_ino &&
           first->st_size == second->st_size && first->st_ctim.tv_sec == second->st_ctim.tv_sec &&
           first->st_ctim.tv_nsec == second->st_ctim.tv_nsec;
}

bool cellar_known_paks_has(cellar_known_paks *known, const char *name, const struct stat *status) {
    g_mutex_lock(&known->lock);
    const struct stat *seen = g_hash_table_lookup(known->status_by_name, name);
    const bool is_same = seen != NULL && is_same_file(seen, status);
    g_mutex_unlock(&known->lock);
    return is_same;
}

static gboolean is_missing_from(gpointer name, G_GNUC_UNUSED gpointer status, gpointer names) {
    return !g_hash_table_contains(names, name);
}

void cellar_known_paks_keep_only(cellar_known_paks *known, GHashTable *names) {
    g_mutex_lock(&known->lock);
    g_hash_table_foreach_remove(known->status_by_name, is_missing_from, names);
    g_mutex_unlock(&known->lock);
}
