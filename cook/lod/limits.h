/* How much a cell may hold, and how far a parent may stray from its children. */
#ifndef CELLAR_COOK_LOD_LIMITS_H
#define CELLAR_COOK_LOD_LIMITS_H

enum {
    /* A cell is read, decoded and shown in one go, and these keep that to a few milliseconds. */
    CELLAR_CELL_MAX_TRIANGLES = 32768,
    CELLAR_CELL_MAX_PLACEMENTS = 4096,
    CELLAR_CELL_MAX_SPLATS = 65536,

    /* A parent covers four times a child's ground, so at a quarter of its children's triangles
     * every level costs the same for each cell drawn. */
    CELLAR_PARENT_REDUCTION = 4,

    /* A parent stops short of that at an error of its width over this, unless it is too full. */
    CELLAR_WIDTHS_PER_ERROR_LIMIT = 256,

    /* No parent states less than its width over this. Its textures are as coarse as its error
     * allows, so one that claimed to be exact would need every mip from any distance. */
    CELLAR_WIDTHS_PER_ERROR_FLOOR = 2048,
};

#endif
