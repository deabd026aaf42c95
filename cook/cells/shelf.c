#include "cook/cells/shelf.h"

struct cellar_shelf {
    GMutex lock;
    GHashTable *cells;
};

cellar_shelf *cellar_shelf_new(void) {
    cellar_shelf *shelf = g_new0(cellar_shelf, 1);
    g_mutex_init(&shelf->lock);
    shelf->cells = g_hash_table_new_full(cellar_hash_table_hash, cellar_hash_table_equal, g_free,
                                         (GDestroyNotify)cellar_cell_unref);
    return shelf;
}

void cellar_shelf_free(cellar_shelf *shelf) {
    g_hash_table_unref(shelf->cells);
    g_mutex_clear(&shelf->lock);
    g_free(shelf);
}

cellar_cell *cellar_shelf_take(cellar_shelf *shelf, cellar_hash made_from) {
    g_mutex_lock(&shelf->lock);
    cellar_cell *cell = g_hash_table_lookup(shelf->cells, &made_from);
    g_mutex_unlock(&shelf->lock);
    return cell != NULL ? cellar_cell_ref(cell) : NULL;
}

void cellar_shelf_put(cellar_shelf *shelf, cellar_hash made_from, cellar_cell *cell) {
    if (cell == NULL || cell->is_provisional) {
        return;
    }
    g_mutex_lock(&shelf->lock);
    g_hash_table_insert(shelf->cells, g_memdup2(&made_from, sizeof(made_from)),
                        cellar_cell_ref(cell));
    g_mutex_unlock(&shelf->lock);
}

static gboolean is_outdated(gpointer made_from, gpointer cell, gpointer current_mark) {
    (void)made_from;
    return ((const cellar_cell *)cell)->mark != *(const uint32_t *)current_mark;
}

void cellar_shelf_sweep(cellar_shelf *shelf, uint32_t current_mark) {
    g_hash_table_foreach_remove(shelf->cells, is_outdated, &current_mark);
}

static gboolean is_parent(gpointer made_from, gpointer cell, gpointer unused) {
    (void)made_from;
    (void)unused;
    return ((const cellar_cell *)cell)->level > 0;
}

void cellar_shelf_drop_parents(cellar_shelf *shelf) {
    g_hash_table_foreach_remove(shelf->cells, is_parent, NULL);
}

void cellar_shelf_empty(cellar_shelf *shelf) {
    g_hash_table_remove_all(shelf->cells);
}
