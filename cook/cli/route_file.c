#include "cook/cli/route_file.h"

#include "cook/cli/cli.h"
#include "cook/world/route_table.h"

cellar_route *cellar_route_file_read(const char *path, GError **error) {
    g_autoptr(cellar_route) route = cellar_route_new();
    g_auto(GStrv) warnings = NULL;
    const bool is_read =
        cellar_route_table_read(path, cellar_route_take_row, route, &warnings, error);
    for (char **warning = warnings; warning != NULL && *warning != NULL; warning++) {
        cellar_cli_print_warning(*warning);
    }
    return is_read ? g_steal_pointer(&route) : NULL;
}
