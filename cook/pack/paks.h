/* The step that makes one pak of its blobs. */
#ifndef CELLAR_COOK_PACK_PAKS_H
#define CELLAR_COOK_PACK_PAKS_H

#include "cook/pack/layout.h"
#include "cook/pack/output.h"

/* Adds those of the layout's paks, from `first` on, that the output lacks, and fills a record for
 * each of them. False with the reason in the report, unless the cook was cancelled. */
bool cellar_paks_write(const cellar_context *context, const cellar_pak_layout *layout,
                       uint32_t first, cellar_output *output, cellar_pak_record *records);

#endif
