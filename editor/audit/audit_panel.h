/* Asks for an audit, and shows its progress and what it found.
 *
 * Actions: win.audit, win.cancel-audit, win.fly-audit-route, and win.go-to-finding (t: a
 * cellar_finding). flight_files.c saves the route. */
#ifndef CELLAR_EDITOR_AUDIT_AUDIT_PANEL_H
#define CELLAR_EDITOR_AUDIT_AUDIT_PANEL_H

#include "editor/widgets/panel.h"

#define CELLAR_TYPE_AUDIT_PANEL cellar_audit_panel_get_type()
G_DECLARE_FINAL_TYPE(CellarAuditPanel, cellar_audit_panel, CELLAR, AUDIT_PANEL, CellarPanel)

#endif
