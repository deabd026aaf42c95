/* The processes in which models are read, from the side of the cook that starts them. */
#ifndef CELLAR_COOK_IMPORT_WORKERS_H
#define CELLAR_COOK_IMPORT_WORKERS_H

#include "cook/import/journal.h"

/* Does what cellar_import_read() does, in one of the options' workers. Afterwards the journal is
 * done or has an error. */
void cellar_import_read_in_worker(const char *path, const cellar_import_options *options,
                                  int store_fd, cellar_journal *journal);

#endif
