/* All the blobs that a cell needs, so that the runtime knows every cost before it reads. */
#ifndef CELLAR_COOK_PACK_CLOSURE_H
#define CELLAR_COOK_PACK_CLOSURE_H

#include "cook/pack/layout.h"

/* Both fill arrays of uint32_t with rising indices of the layout's blobs. */

/* `drawing` ends at the mips that the cell's error calls for. What its assets need is in it too if
 * that is a model, and in `playing` if it is data. */
void cellar_closure_of_cell(const cellar_pak_layout *layout, const cellar_assets *assets,
                            const cellar_cell *cell, GArray *drawing, GArray *playing);

/* An asset's pages, or all that its level 0 draws and collides with. Pages stay in order. */
void cellar_closure_of_asset(const cellar_pak_layout *layout, const cellar_asset *asset,
                             GArray *blobs);

#endif
