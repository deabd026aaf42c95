#include "editor/inspect/dossier.h"

#include "editor/widgets/quantity.h"

#include <string.h>

/* Each line becomes a widget. */
enum { MAX_PROPERTIES = 32 };

static const char *const STATES[] = {
    [CELLAR_CELL_UNLOADED] = "Unloaded", [CELLAR_CELL_LOADING] = "Loading",
    [CELLAR_CELL_RESIDENT] = "Resident", [CELLAR_CELL_UNLOAD_PENDING] = "Leaving",
    [CELLAR_CELL_FAILED] = "Failed",
};

static const char *const KINDS[] = {
    [CELLAR_ASSET_MODEL] = "Model",
    [CELLAR_ASSET_DATA] = "Data",
    [CELLAR_ASSET_SPLATS] = "Splats",
};

/* The form of the runtime's listing functions. */
typedef uint32_t lister(const cellar_world *world, uint64_t of, uint64_t *out, uint32_t capacity);

static void clear_line(gpointer data) {
    cellar_dossier_line *line = data;
    g_free(line->name);
    g_free(line->value);
}

static void clear_section(gpointer section) {
    g_array_unref(((cellar_dossier_section *)section)->lines);
}

static cellar_dossier *dossier_new(const char *title, const char *subtitle) {
    cellar_dossier *dossier = g_new0(cellar_dossier, 1);
    dossier->title = g_strdup(title);
    dossier->subtitle = g_strdup(subtitle);
    dossier->sections = g_array_new(FALSE, FALSE, sizeof(cellar_dossier_section));
    g_array_set_clear_func(dossier->sections, clear_section);
    return dossier;
}

void cellar_dossier_free(cellar_dossier *dossier) {
    g_array_unref(dossier->sections);
    g_free(dossier->title);
    g_free(dossier->subtitle);
    g_free(dossier->why);
    g_free(dossier);
}

/* Returns its lines. */
static GArray *add_section(cellar_dossier *dossier, const char *title, guint omitted_count) {
    const cellar_dossier_section section = {
        title, g_array_new(FALSE, FALSE, sizeof(cellar_dossier_line)), omitted_count};
    g_array_set_clear_func(section.lines, clear_line);
    g_array_append_val(dossier->sections, section);
    return section.lines;
}

/* Both take `value`. */
static void add_link(GArray *lines, const char *name, char *value, const char *action,
                     uint64_t target) {
    cellar_dossier_line line = {.name = g_strdup(name), .action = action, .target = target};
    line.value = value;
    g_array_append_val(lines, line);
}

static void add_fact(GArray *lines, const char *name, char *value) {
    add_link(lines, name, value, NULL, 0);
}

static GArray *list_ids(const cellar_world *world, lister *list, uint64_t of) {
    GArray *ids = g_array_new(FALSE, FALSE, sizeof(uint64_t));
    g_array_set_size(ids, list(world, of, NULL, 0));
    list(world, of, (uint64_t *)(void *)ids->data, ids->len);
    return ids;
}

static cellar_cell_info describe_cell(const cellar_world *world, cellar_cell_id id) {
    cellar_cell_info cell = CELLAR_EMPTY(cellar_cell_info);
    cellar_world_cell(world, id, &cell);
    return cell;
}

static const char *name_state(const cellar_cell_info *cell) {
    return cell->drawn ? "Drawn" : STATES[cell->state];
}

static void link_cell(GArray *lines, const cellar_world *world, cellar_cell_id id) {
    const cellar_cell_info cell = describe_cell(world, id);
    add_link(lines, cell.name, g_strdup(name_state(&cell)), "win.select-cell", cell.name_id);
}

static void link_asset(GArray *lines, const cellar_asset_info *asset) {
    add_link(lines, asset->name, cellar_format_size(asset->bytes), "win.inspect-asset", asset->id);
}

static int compare_heaviest_first(gconstpointer first, gconstpointer second) {
    const cellar_asset_info *a = first;
    const cellar_asset_info *b = second;
    if (a->bytes != b->bytes) {
        return a->bytes > b->bytes ? -1 : 1;
    }
    return strcmp(a->name, b->name);
}

static void add_assets(cellar_dossier *dossier, const char *title, const cellar_world *world,
                       const GArray *ids, guint limit) {
    if (ids->len == 0) {
        return;
    }
    g_autoptr(GArray) assets = g_array_sized_new(FALSE, FALSE, sizeof(cellar_asset_info), ids->len);
    for (guint i = 0; i < ids->len; i++) {
        cellar_asset_info asset = CELLAR_EMPTY(cellar_asset_info);
        cellar_world_find_asset(world, g_array_index(ids, uint64_t, i), &asset);
        g_array_append_val(assets, asset);
    }
    g_array_sort(assets, compare_heaviest_first);

    const guint count = MIN(assets->len, limit);
    GArray *lines = add_section(dossier, title, assets->len - count);
    for (guint i = 0; i < count; i++) {
        link_asset(lines, &g_array_index(assets, cellar_asset_info, i));
    }
}

static char *describe_error(const cellar_cell_info *cell) {
    g_autofree char *metres = cellar_format_metres(cell->error_m);
    if (cell->viewer == 0) {
        return g_strdup_printf("%s m", metres);
    }
    return g_strdup_printf("%s m, seen as %.1f px", metres, cell->error_px);
}

static void add_drawn(GArray *facts, uint64_t triangles, uint64_t splats) {
    if (triangles > 0 || splats == 0) {
        add_fact(facts, "Triangles", cellar_format_count(triangles));
    }
    if (splats > 0) {
        add_fact(facts, "Splats", cellar_format_count(splats));
    }
}

static void add_cell_facts(cellar_dossier *dossier, const cellar_world *world,
                           const cellar_cell_info *cell) {
    cellar_layer_info layer = CELLAR_EMPTY(cellar_layer_info);
    cellar_world_layer(world, cell->layer, &layer);
    const char *form = cell->child_count == 0 ? ", a leaf" : "";

    GArray *facts = add_section(dossier, "Cell", 0);
    add_fact(facts, "Layer", g_strdup(layer.name));
    add_fact(facts, "Level",
             g_strdup_printf("%u%s", cell->level, cell->proxy ? ", a proxy" : form));
    add_fact(facts, "State",
             g_strconcat(STATES[cell->state], cell->drawn ? ", drawn" : ", not drawn", NULL));
    add_fact(facts, "Memory", cellar_format_size(cell->bytes));
    add_fact(facts, "Of that, not shared", cellar_format_size(cell->sole_bytes));
    add_drawn(facts, cell->triangles, cell->splats);
    if (cell->child_count > 0) {
        add_fact(facts, "Error", describe_error(cell));
    }
    if (cell->entity_count > 0) {
        add_fact(facts, "Entities",
                 g_strdup_printf("%u, %u active", cell->entity_count, cell->active_entity_count));
    }
}

static void add_family(cellar_dossier *dossier, const cellar_world *world,
                       const cellar_cell_info *cell, guint limit) {
    if (cell->parent != 0) {
        link_cell(add_section(dossier, "Parent", 0), world, cell->parent);
    }
    if (cell->child_count == 0) {
        return;
    }
    g_autoptr(GArray) children = list_ids(world, cellar_cell_children, cell->id);
    const guint count = MIN(children->len, limit);
    GArray *lines = add_section(dossier, "Children", children->len - count);
    for (guint i = 0; i < count; i++) {
        link_cell(lines, world, g_array_index(children, uint64_t, i));
    }
}

static uint64_t find_asset_drawn_as(const cellar_world *world, cellar_cell_id cell,
                                    const GArray *assets, uint64_t entity) {
    for (guint i = 0; i < assets->len; i++) {
        const uint64_t asset_id = g_array_index(assets, uint64_t, i);
        const uint32_t count = cellar_cell_entities(world, cell, asset_id, NULL, 0);
        g_autofree uint64_t *entities = g_new(uint64_t, count);
        cellar_cell_entities(world, cell, asset_id, entities, count);
        for (uint32_t k = 0; k < count; k++) {
            if (entities[k] == entity) {
                return asset_id;
            }
        }
    }
    return 0;
}

static void add_properties(cellar_dossier *dossier, const cellar_entity *entity) {
    if (entity->property_count == 0) {
        return;
    }
    const guint count = MIN(entity->property_count, MAX_PROPERTIES);
    GArray *facts = add_section(dossier, "What the game is told", 0);
    const char *key = entity->properties;
    for (guint i = 0; i < count; i++) {
        const char *value = key + strlen(key) + 1;
        add_fact(facts, key, g_strdup(value));
        key = value + strlen(value) + 1;
    }
    if (count < entity->property_count) {
        add_fact(facts, "Further properties", cellar_format_count(entity->property_count - count));
    }
}

static const char *name_presence(bool is_active, bool is_drawn) {
    if (is_active) {
        return "Placement, active";
    }
    return is_drawn ? "Placement, not active" : "Placement, not in memory";
}

static cellar_dossier *begin_placement(const cellar_world *world, cellar_cell_id cell,
                                       const GArray *assets, uint64_t id) {
    cellar_entity entity = CELLAR_STRUCT(cellar_entity, .name = "");
    const bool is_active = cellar_world_find_entity(world, id, &entity) == CELLAR_OK;
    const uint64_t asset_id =
        is_active ? entity.asset_id : find_asset_drawn_as(world, cell, assets, id);
    cellar_asset_info asset = CELLAR_STRUCT(cellar_asset_info, .name = "Placement");
    const bool has_asset = cellar_world_find_asset(world, asset_id, &asset) == CELLAR_OK;

    cellar_dossier *dossier = dossier_new(entity.name[0] != '\0' ? entity.name : asset.name,
                                          name_presence(is_active, has_asset));
    GArray *lines = has_asset || cell != 0 ? add_section(dossier, "Asset and cell", 0) : NULL;
    if (has_asset) {
        link_asset(lines, &asset);
    }
    if (cell != 0) {
        link_cell(lines, world, cell);
    }
    return dossier;
}

cellar_dossier *cellar_dossier_of_selection(const cellar_world *world, cellar_cell_id cell_id,
                                            uint64_t entity, guint limit) {
    cellar_entity active = CELLAR_EMPTY(cellar_entity);
    if (cellar_world_find_entity(world, entity, &active) == CELLAR_OK && cell_id == 0) {
        cell_id = active.cell;
    }
    const cellar_cell_info cell = describe_cell(world, cell_id);
    g_autoptr(GArray) assets = list_ids(world, cellar_cell_assets, cell_id);
    cellar_dossier *dossier = entity != 0 ? begin_placement(world, cell_id, assets, entity)
                                          : dossier_new(cell.id != 0 ? cell.name : "Gone", "Cell");
    char why[CELLAR_MESSAGE_BYTES];
    if (cellar_world_why(world, cell_id, why, sizeof(why)) != CELLAR_OK) {
        dossier->why = g_strdup(entity != 0 ? "No cell draws it at present."
                                            : "The latest cook has no such cell.");
        return dossier;
    }

    g_autofree char *valid_why = g_utf8_make_valid(why, -1);
    dossier->why = g_strconcat(valid_why, ".", NULL);
    add_cell_facts(dossier, world, &cell);
    add_family(dossier, world, &cell, limit);
    add_assets(dossier, "The cell needs", world, assets, limit);
    add_properties(dossier, &active);
    return dossier;
}

static char *describe_extent(const cellar_asset_info *asset) {
    g_autofree char *x = cellar_format_metres(asset->bounds_max[0] - asset->bounds_min[0]);
    g_autofree char *y = cellar_format_metres(asset->bounds_max[1] - asset->bounds_min[1]);
    g_autofree char *z = cellar_format_metres(asset->bounds_max[2] - asset->bounds_min[2]);
    return g_strdup_printf("%s × %s × %s m", x, y, z);
}

static void add_asset_facts(cellar_dossier *dossier, const cellar_asset_info *asset,
                            const cellar_uses *uses) {
    GArray *facts = add_section(dossier, "At full detail", 0);
    add_fact(facts, "Memory", cellar_format_size(asset->bytes));
    if (asset->kind == CELLAR_ASSET_MODEL) {
        add_fact(facts, "Of that, textures", cellar_format_size(asset->texture_bytes));
    }
    add_fact(facts, "Of that, resident", cellar_format_size(asset->resident_bytes));
    if (asset->kind != CELLAR_ASSET_DATA) {
        add_drawn(facts, asset->triangles, asset->splats);
        add_fact(facts, "Size", describe_extent(asset));
    }
    if (asset->kind == CELLAR_ASSET_SPLATS) {
        add_fact(facts, "Harmonics", g_strdup_printf("Degree %u", asset->harmonic_degree));
    }

    facts = add_section(dossier, "Use", 0);
    add_fact(facts, "Placements", cellar_format_count(asset->placement_count));
    add_fact(facts, "Cells", uses != NULL ? cellar_format_count(uses->total) : g_strdup("…"));
}

cellar_dossier *cellar_dossier_of_asset(const cellar_world *world, uint64_t asset_id,
                                        const cellar_uses *uses, guint limit) {
    cellar_asset_info asset = CELLAR_EMPTY(cellar_asset_info);
    if (cellar_world_find_asset(world, asset_id, &asset) != CELLAR_OK) {
        cellar_dossier *gone = dossier_new("Gone", "Asset");
        gone->why = g_strdup("The latest cook has no such asset.");
        return gone;
    }
    g_autofree char *kind = g_strconcat(KINDS[asset.kind], asset.dynamic ? ", dynamic" : "", NULL);
    cellar_dossier *dossier = dossier_new(asset.name, kind);
    add_asset_facts(dossier, &asset, uses);

    g_autoptr(GArray) needs = list_ids(world, cellar_asset_needs, asset_id);
    g_autoptr(GArray) users = list_ids(world, cellar_asset_users, asset_id);
    add_assets(dossier, "It needs", world, needs, limit);
    add_assets(dossier, "Assets that need it", world, users, limit);
    if (uses != NULL && uses->total > 0) {
        const guint count = MIN(uses->best->len, limit);
        GArray *lines = add_section(dossier, "Nearest cells that need it", uses->total - count);
        for (guint i = 0; i < count; i++) {
            link_cell(lines, world, g_array_index(uses->best, cellar_use, i).cell);
        }
    }
    return dossier;
}
