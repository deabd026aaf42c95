/* Shows one section of a dossier. Its rows are used again, so that it can be refreshed often, and
 * by a click on one of them. Its button for omitted links fires win.inspect-more. */
#ifndef CELLAR_EDITOR_INSPECT_DOSSIER_SECTION_H
#define CELLAR_EDITOR_INSPECT_DOSSIER_SECTION_H

#include "editor/inspect/dossier.h"

#define CELLAR_TYPE_DOSSIER_SECTION cellar_dossier_section_get_type()
G_DECLARE_FINAL_TYPE(CellarDossierSection, cellar_dossier_section, CELLAR, DOSSIER_SECTION, GtkBox)

void cellar_dossier_section_show(CellarDossierSection *self, const cellar_dossier_section *section);

#endif
