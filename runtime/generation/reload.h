/* The policy of succession for cooked folders: a new manifest is a new generation.
 *
 * No memory is set aside for it. When the lookout has news, the old generation is planned in less,
 * and the heir is built once that much is free. Whatever goes wrong, the old one stays. */
#ifndef CELLAR_RUNTIME_GENERATION_RELOAD_H
#define CELLAR_RUNTIME_GENERATION_RELOAD_H

#include "runtime/load/origins.h"

typedef struct cellar_reload cellar_reload;

/* Before the first generation is read. False when out of memory. */
bool cellar_reload_open(cellar_world *world, cellar_follow mode);

/* Of the first generation; a cellar_manifest_tap whose user is the world. */
void cellar_reload_note_manifest(void *user, const cellar_origin *origin, const void *bytes,
                                 size_t size);

/* As the public functions of these names. They are for a world that has a reload. */
void cellar_reload_refresh(cellar_world *world);
bool cellar_reload_poll(cellar_world *world);
const char *cellar_reload_refusal(const cellar_world *world);

#endif
