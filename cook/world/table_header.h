/* Finds a table's header, below any title, and with it the separator. */
#ifndef CELLAR_COOK_WORLD_TABLE_HEADER_H
#define CELLAR_COOK_WORLD_TABLE_HEADER_H

#include "cook/world/records.h"
#include "cook/world/table.h"

typedef struct cellar_table_header {
    cellar_text_place place;
    char separator;
    GStrv columns; /* Owned by the caller. */
} cellar_table_header;

/* On failure it reports why, and leaves nothing to free. */
bool cellar_table_header_find(GBytes *text, const cellar_table_desc *desc,
                              cellar_table_header *header, cellar_report *report);

/* The column name that a header cell stands for. The caller owns it. */
char *cellar_table_header_name(const char *cell);

#endif
