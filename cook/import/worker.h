/* The process in which one model is read, from the side of the cook that starts it. */
#ifndef CELLAR_COOK_IMPORT_WORKER_H
#define CELLAR_COOK_IMPORT_WORKER_H

#include "cook/import/journal.h"

/* Does what cellar_import_read() does, in a worker, and returns once that has ended. Afterwards the
 * journal is done or has an error. */
void cellar_import_read_in_worker(const char *path, const cellar_import_options *options,
                                  int store_fd, cellar_journal *journal);

#endif
