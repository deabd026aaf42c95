#include "runtime/sim/audit/audit.h"

#include "runtime/sim/audit/blame.h"
#include "runtime/sim/audit/crowding.h"
#include "runtime/sim/audit/demand.h"
#include "runtime/sim/audit/speed.h"

#include <string.h>

G_DEFINE_QUARK(cellar_audit_error, cellar_audit_error)

static void note_conditions(const cellar_rig *rig, cellar_audit *audit) {
    const cellar_settings *settings = &rig->world->settings;
    audit->budgets[CELLAR_AUDIT_MEMORY] = settings->memory_bytes;
    audit->budgets[CELLAR_AUDIT_TRIANGLES] = settings->triangles;
    audit->budgets[CELLAR_AUDIT_SPLATS] = settings->splats;
    audit->range_m = rig->planned_viewer.range_m;

    g_autoptr(GStrvBuilder) names = g_strv_builder_new();
    for (uint32_t i = 0; i < rig->manifest->layer_count; i++) {
        const cellar_layer_record *layer = &rig->manifest->layers[i];
        if (layer->strategy == CELLAR_LAYER_RECORD_TRIGGER && !cellar_rig_layer_streams(rig, i)) {
            g_strv_builder_add(names, rig->manifest->text + layer->name);
        }
    }
    audit->layers_off = g_strv_builder_end(names);
}

static void check_range(cellar_rig *rig, cellar_audit *audit) {
    double position[3];
    memcpy(position, audit->fullest.position, sizeof(position));
    if (cellar_crowding_find(rig, 0, 0, position)) {
        cellar_demand_visit(rig, audit, position);
    }
    audit->holds_range = audit->fullest.range_bytes <= audit->budgets[CELLAR_AUDIT_MEMORY];
}

static bool examine(cellar_rig *rig, cellar_audit *audit, GError **error) {
    note_conditions(rig, audit);
    cellar_rig_begin_stage(rig, "mapping", 0.4);
    g_autoptr(GArray) spots = cellar_demand_survey(rig, audit);
    cellar_rig_begin_stage(rig, "checking the range", 0.45);
    if (!rig->is_cancelled) {
        check_range(rig, audit);
        cellar_blame_assets(rig, audit);
    }
    if (!rig->is_cancelled && !cellar_speed_find(rig, audit, spots, error)) {
        return false;
    }
    if (!cellar_rig_goes_on(rig, 1)) {
        g_set_error(error, CELLAR_AUDIT_ERROR, CELLAR_AUDIT_ERROR_CANCELLED,
                    "%s: the audit was cancelled", rig->desc->path);
        return false;
    }

    const bool is_safe = audit->cause == CELLAR_AUDIT_CAUSE_NONE ||
                         rig->desc->speed_m_per_s <= audit->safe_speed_m_per_s;
    audit->ok = audit->holds_range && is_safe;
    return true;
}

cellar_audit *cellar_audit_run(const cellar_audit_desc *desc, GError **error) {
    g_autoptr(cellar_audit) audit = g_new0(cellar_audit, 1);
    cellar_rig rig = {0};
    const bool is_done = cellar_rig_open(&rig, desc, error) && examine(&rig, audit, error);
    cellar_rig_close(&rig);
    return is_done ? g_steal_pointer(&audit) : NULL;
}

void cellar_audit_free(cellar_audit *audit) {
    if (audit == NULL) {
        return;
    }
    for (uint32_t i = 0; i < audit->asset_count; i++) {
        g_free(audit->assets[i].name);
    }
    g_strfreev(audit->layers_off);
    g_free(audit->map.tiles);
    cellar_route_free(audit->route);
    g_free(audit->late_cell);
    g_free(audit);
}
