/* One blob of any kind, unpacked and decoded. */
#ifndef CELLAR_COOK_INSPECT_CONTENT_H
#define CELLAR_COOK_INSPECT_CONTENT_H

#include "formats/blob.h"
#include "formats/collision.h"
#include "formats/data_page.h"
#include "formats/draw_list.h"
#include "formats/play.h"
#include "formats/splats.h"
#include "formats/terrain.h"
#include "formats/texture.h"

#include <glib.h>

/* The views point into the two buffers. Those that the blob's kind lacks stay zero. */
typedef struct cellar_decoded {
    void *payload;
    void *decoded;
    cellar_mesh_view mesh;     /* MESH and TERRAIN */
    cellar_terrain_grid grid;  /* TERRAIN and GROUND */
    cellar_splats_view splats; /* And their bands. */
    cellar_draw_list_view draw_list;
    cellar_play_view play;
    cellar_collision_view collision;
    cellar_mips_view mips;
    cellar_page_view page;
} cellar_decoded;

/* `out` starts from zero, and is to be cleared whatever the result. A kind that this version does
 * not know is unpacked and no more. */
cellar_format_status cellar_decoded_decode(const cellar_blob_record *blob, const void *stored,
                                           cellar_decoded *out);

void cellar_decoded_clear(cellar_decoded *content);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(cellar_decoded, cellar_decoded_clear)

#endif
