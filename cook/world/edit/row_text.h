/* A changed row as a line of its file. Cells whose values stay keep their spelling. */
#ifndef CELLAR_COOK_WORLD_EDIT_ROW_TEXT_H
#define CELLAR_COOK_WORLD_EDIT_ROW_TEXT_H

#include "cook/world/edit/row.h"

typedef struct cellar_row_writer {
    cellar_table_dialect dialect;
    GPtrArray *columns; /* Names, which it owns. A row that needs another adds it at the end. */
} cellar_row_writer;

/* `old_text` is the line of `saved`; for a new row it is empty, and `saved` NULL. With `needs_id`
 * the row has one even if its values would give it its entity. */
char *cellar_row_text(cellar_row_writer *writer, const char *old_text, const cellar_row *saved,
                      const cellar_row *edited, bool needs_id);

/* The header's line, with the columns from `first_new` on added. */
char *cellar_row_header_text(const cellar_row_writer *writer, const char *old_text,
                             guint first_new);

#endif
