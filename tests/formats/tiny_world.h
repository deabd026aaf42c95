/* A cooked world made by hand, with every kind of record and blob, for tests to read and to spoil.
 *
 * Layer "world" has a root over two leaves. FAR_LEAF, 447,600 m out, plants the asset "wedge" (a
 * tetrahedron with legs of 1 m) plainly, sheared and mirrored. PIECE_LEAF draws it as its own,
 * in a mirroring frame. "wedge" needs the data asset "chatter". Layer "terrain" is one flat tile.
 */
#ifndef CELLAR_TESTS_FORMATS_TINY_WORLD_H
#define CELLAR_TESTS_FORMATS_TINY_WORLD_H

#include "formats/manifest.h"

#include <glib.h>

enum { TINY_ROOT, TINY_FAR_LEAF, TINY_PIECE_LEAF, TINY_TILE, TINY_CELLS };

/* The first pak ends before TINY_DRAW_LIST. */
enum {
    TINY_FINE_MESH,
    TINY_COARSE_MESH,
    TINY_SMALL_MIPS,
    TINY_TOP_BAND,
    TINY_BOTTOM_BAND,
    TINY_FIRST_PAGE,
    TINY_SECOND_PAGE,
    TINY_DRAW_LIST,
    TINY_PLAY,
    TINY_TERRAIN,
    TINY_GROUND,
    TINY_BLOBS,
};

enum { TINY_FINE, TINY_COARSE, TINY_PIECE, TINY_HEIGHTS, TINY_GEOMETRIES };
enum { TINY_PAKS = 2, TINY_TEXTURE_SIDE = 8, TINY_MAX_INDICES = 64, TINY_MAX_TEXT = 256 };

/* `manifest` points at the arrays after it. */
typedef struct tiny_world {
    cellar_manifest manifest;
    cellar_world_record world;
    cellar_layer_record layers[2];
    cellar_cell_record cells[TINY_CELLS];
    cellar_frame_record frame;
    cellar_geometry_record geometries[TINY_GEOMETRIES];
    cellar_part_record parts[TINY_GEOMETRIES];
    cellar_material_record materials[2];
    cellar_texture_record texture;
    cellar_asset_record assets[2];
    cellar_blob_record blobs[TINY_BLOBS];
    cellar_pak_record paks[TINY_PAKS];
    uint32_t indices[TINY_MAX_INDICES];
    char text[TINY_MAX_TEXT];
    uint32_t wedge; /* In `assets`. */
    uint32_t chatter;
    GByteArray *pak_files[TINY_PAKS];
} tiny_world;

/* It is freed when the test ends. */
tiny_world *tiny_world_new(void);

cellar_text_offset tiny_world_add_text(tiny_world *tiny, const char *text);
cellar_range tiny_world_add_list(tiny_world *tiny, const uint32_t *items, size_t count);

#define TINY_LIST(tiny, ...)                                   \
    tiny_world_add_list(tiny, (const uint32_t[]){__VA_ARGS__}, \
                        sizeof((const uint32_t[]){__VA_ARGS__}) / sizeof(uint32_t))

GBytes *tiny_world_manifest_file(const tiny_world *tiny);

/* Writes it into a new test folder, which it returns. */
const char *tiny_world_save(const tiny_world *tiny);

const char *tiny_world_pak_path(const tiny_world *tiny, const char *folder, uint32_t pak);

#endif
