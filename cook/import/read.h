/* One import from start to end, in whichever process calls it. */
#ifndef CELLAR_COOK_IMPORT_READ_H
#define CELLAR_COOK_IMPORT_READ_H

#include "cook/import/journal.h"

/* Fills the empty file `store_fd`. The last entry that `sink` gets tells how it went. */
void cellar_import_read(const char *path, int store_fd, uint32_t thread_count,
                        cellar_journal_sink *sink, void *user);

#endif
