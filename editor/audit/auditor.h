/* Runs the audit of the session's world on a worker, and keeps what the last one found until the
 * world closes. Main thread only.
 *
 * Signals:
 *   changed: anything but the progress has.
 *   progressed
 *   found: there are other findings, or none. It comes before "changed". */
#ifndef CELLAR_EDITOR_AUDIT_AUDITOR_H
#define CELLAR_EDITOR_AUDIT_AUDITOR_H

#include "editor/session/venue.h"
#include "runtime/sim/audit/audit.h"

#include <gio/gio.h>

/* An audit, and what it was made of. */
typedef struct cellar_findings {
    cellar_venue venue;
    double speed_m_per_s;
    uint32_t generation; /* The session's. */
    cellar_audit *audit;
} cellar_findings;

typedef enum cellar_staleness {
    CELLAR_FRESH,
    CELLAR_STALE_WORLD,
    CELLAR_STALE_BUDGETS,
    CELLAR_STALE_LAYERS,
    CELLAR_STALE_QUESTION, /* The disk or the speed, on which the heat map does not depend. */
} cellar_staleness;

#define CELLAR_TYPE_AUDITOR cellar_auditor_get_type()
G_DECLARE_FINAL_TYPE(CellarAuditor, cellar_auditor, CELLAR, AUDITOR, GObject)

/* `workspace` is the CellarWorkspace that owns it. */
CellarAuditor *cellar_auditor_new(gpointer workspace);

/* For the next audit. The rest comes from the session. */
void cellar_auditor_set_question(CellarAuditor *self, cellar_disk_model disk, double speed_m_per_s);

/* For a session that is streaming. The last findings stay until the next are in. */
void cellar_auditor_start(CellarAuditor *self);
void cellar_auditor_cancel(CellarAuditor *self);
bool cellar_auditor_is_running(CellarAuditor *self);

/* While it runs: a share from 0 to 1, and a static text. */
double cellar_auditor_get_progress(CellarAuditor *self, const char **stage);

/* Why the last audit or save failed, or NULL. Valid until "changed". */
const char *cellar_auditor_get_error(CellarAuditor *self);

/* NULL if there are none. Valid until "found". */
const cellar_findings *cellar_auditor_get_findings(CellarAuditor *self);
cellar_staleness cellar_auditor_get_staleness(CellarAuditor *self);

/* Whether the findings have a route that is late. The next two need one. */
bool cellar_auditor_has_route(CellarAuditor *self);

/* With the budgets and the disk that were audited, whatever they are now. */
void cellar_auditor_fly_route(CellarAuditor *self);
void cellar_auditor_save_route(CellarAuditor *self, const char *path);

#endif
