/* What an audit found, in words and links. Its buttons fire the actions of audit_panel.h. */
#ifndef CELLAR_EDITOR_AUDIT_FINDINGS_VIEW_H
#define CELLAR_EDITOR_AUDIT_FINDINGS_VIEW_H

#include "editor/audit/auditor.h"

#include <gtk/gtk.h>

/* The targets of win.go-to-finding. */
typedef enum cellar_finding {
    CELLAR_FINDING_WORST,
    CELLAR_FINDING_FULLEST,
    CELLAR_FINDING_LATE,
} cellar_finding;

#define CELLAR_TYPE_FINDINGS_VIEW cellar_findings_view_get_type()
G_DECLARE_FINAL_TYPE(CellarFindingsView, cellar_findings_view, CELLAR, FINDINGS_VIEW, GtkBox)

/* It keeps neither. Only the assets that `world` has become links. */
void cellar_findings_view_show(CellarFindingsView *self, const cellar_findings *findings,
                               const cellar_world *world);

#endif
