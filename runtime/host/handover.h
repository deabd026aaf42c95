/* One resource's upload or release, in the host's terms. */
#ifndef CELLAR_RUNTIME_HOST_HANDOVER_H
#define CELLAR_RUNTIME_HOST_HANDOVER_H

#include "formats/manifest.h"
#include "runtime/load/residency.h"

/* Whether a decoded resource carries on exactly where the one before it in its chain ends. */
bool cellar_handover_follows(const cellar_resource *resource);

/* These call the host; for what only the runtime reads, they answer DONE. */
cellar_answer cellar_handover_upload(const cellar_host *host, const cellar_manifest *manifest,
                                     cellar_resource *resource);
cellar_answer cellar_handover_release(const cellar_host *host, cellar_resource *resource);

/* Lets draws use the mip that a finished upload has completed, if any. */
void cellar_handover_publish(cellar_resource *resource);

#endif
