/* A PLY file as tables of numbers, whether it is text or binary of either byte order. */
#ifndef CELLAR_COOK_IMPORT_SPLATS_PLY_FILE_H
#define CELLAR_COOK_IMPORT_SPLATS_PLY_FILE_H

#include "cook/import/splats/reading.h"

typedef enum cellar_ply_type {
    CELLAR_PLY_CHAR,
    CELLAR_PLY_UCHAR,
    CELLAR_PLY_SHORT,
    CELLAR_PLY_USHORT,
    CELLAR_PLY_INT,
    CELLAR_PLY_UINT,
    CELLAR_PLY_FLOAT,
    CELLAR_PLY_DOUBLE,
    CELLAR_PLY_TYPE_COUNT,
} cellar_ply_type;

typedef enum cellar_ply_encoding {
    CELLAR_PLY_LITTLE_ENDIAN,
    CELLAR_PLY_BIG_ENDIAN,
    CELLAR_PLY_TEXT,
} cellar_ply_encoding;

typedef struct cellar_ply_property {
    const char *name;
    cellar_ply_type type;
    bool is_list;
    cellar_ply_type length_type;
    uint32_t offset; /* In a row. Lists have no place there. */
} cellar_ply_property;

typedef struct cellar_ply_element {
    const char *name;
    uint64_t count;
    GArray *properties;
    uint32_t row_bytes;
    bool has_lists;
    /* Rows of one size are read from the file when they are wanted; others are parsed at once. */
    uint64_t file_offset;
    uint8_t *parsed_rows;
} cellar_ply_element;

typedef struct cellar_ply_file {
    const cellar_capture_reading *reading;
    cellar_ply_encoding encoding;
    bool antialiased;
    uint64_t header_bytes;
    GArray *elements;
    GStringChunk *names;
} cellar_ply_file;

/* ply_header.c */

cellar_ply_file *cellar_ply_read_header(const cellar_capture_reading *reading, GError **error);
void cellar_ply_file_free(cellar_ply_file *file);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(cellar_ply_file, cellar_ply_file_free)

uint32_t cellar_ply_type_bytes(cellar_ply_type type);

/* NULL if there is none. Lists are not found. */
const cellar_ply_element *cellar_ply_find_element(const cellar_ply_file *file, const char *name);
const cellar_ply_property *cellar_ply_find_property(const cellar_ply_element *element,
                                                    const char *name);

/* Finds each of `count` names, or says which is missing. */
bool cellar_ply_require(const cellar_ply_file *file, const cellar_ply_element *element,
                        const char *const *names, size_t count, const cellar_ply_property **found,
                        GError **error);

/* The properties f_rest_N that are kept, with channel c of coefficient k at 3k + c. */
bool cellar_ply_find_harmonics(const cellar_ply_file *file, const cellar_ply_element *element,
                               const cellar_ply_property *found[CELLAR_HARMONICS_MAX_VALUES],
                               uint32_t *degree, GError **error);

/* ply_rows.c */

/* Finds every element's rows, and checks that the file holds them all. */
bool cellar_ply_locate_rows(cellar_ply_file *file, GError **error);

/* Rows in this machine's byte order, which the caller frees. */
uint8_t *cellar_ply_read_rows(const cellar_ply_file *file, const cellar_ply_element *element,
                              uint64_t first, uint32_t count, GError **error);

double cellar_ply_number(cellar_ply_type type, const uint8_t *bytes);

/* The properties of some rows, as floats, one row after another. It goes by columns, so pass few
 * enough to stay in the processor's cache. */
void cellar_ply_gather_rows(const uint8_t *rows, size_t row_bytes, size_t row_count,
                            const cellar_ply_property *const *properties, size_t count,
                            float *values);

/* ply_compressed.c */

bool cellar_ply_read_compressed(cellar_ply_file *file, const cellar_ply_element *vertices,
                                GError **error);

#endif
