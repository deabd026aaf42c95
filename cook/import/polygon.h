/* Cuts faces of any shape into triangles that keep their outline and their winding. */
#ifndef CELLAR_COOK_IMPORT_POLYGON_H
#define CELLAR_COOK_IMPORT_POLYGON_H

#include <stdint.h>

/* Writes the 3 (count - 2) indices of a face with `count` corners, at least 3, each an index into
 * `positions`. A face may reach a hole through an edge that it runs both ways. One that crosses
 * itself still gets its triangles. */
void cellar_polygon_triangulate(const double *positions, const uint32_t *corners, uint32_t count,
                                uint32_t *triangles);

#endif
