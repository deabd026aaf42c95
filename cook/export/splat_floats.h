/* A decoded piece of splats as KHR_gaussian_splatting wants it. */
#ifndef CELLAR_COOK_EXPORT_SPLAT_FLOATS_H
#define CELLAR_COOK_EXPORT_SPLAT_FLOATS_H

#include "cook/export/gltf_writer.h"
#include "formats/manifest.h"
#include "formats/splats.h"

/* `bands` has the splats, then `degree` bands of the same count. `is_flipped` mirrors them along X.
 * *bounds holds all that they cover. */
GBytes *cellar_splat_floats(const cellar_splats_view *bands, uint32_t degree, bool is_flipped,
                            cellar_gltf_layout *layout, cellar_bounds *bounds);

#endif
