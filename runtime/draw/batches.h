/* Materials and cells in the form in which the host draws them. */
#ifndef CELLAR_RUNTIME_DRAW_BATCHES_H
#define CELLAR_RUNTIME_DRAW_BATCHES_H

#include "runtime/generation/generation.h"
#include "runtime/host/scheduler.h"

/* Fills generation->materials. Fails only for want of memory. */
bool cellar_materials_make(cellar_generation *generation);

/* Makes the waiting cells that have arrived ready to be drawn, as far as there is room, until the
 * scheduler's deadline; with NULL there is none. Returns whether it made any. */
bool cellar_batches_make_arrived(cellar_generation *generation, const cellar_scheduler *scheduler);
void cellar_batches_free(cellar_generation *generation, uint32_t cell);

/* Each writes a batch for each of a geometry's meshes, or pieces of splats, and returns how many.
 * Those must be resident, the splats with `band_count`. */
uint32_t cellar_batches_write(const cellar_generation *generation, uint32_t geometry,
                              const cellar_draw_instance *instance, bool mirrored,
                              cellar_draw_batch *out);
uint32_t cellar_batches_write_splats(const cellar_generation *generation, uint32_t geometry,
                                     const cellar_draw_instance *instance, uint32_t band_count,
                                     cellar_splat_batch *out);

/* Of a ready cell of the world's generation. It first leaves out what has been overridden. */
cellar_draw_cell cellar_batches_describe(const cellar_generation *generation, uint32_t cell);

#endif
