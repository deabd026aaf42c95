/* The default source: local files, of which a limited number are kept open. Safe on any thread. */
#ifndef CELLAR_RUNTIME_LOAD_FOLDER_H
#define CELLAR_RUNTIME_LOAD_FOLDER_H

#include "runtime/base/memory.h"
#include "runtime/os/os.h"

enum {
    CELLAR_FILES_MAX_BYTES = 16 << 10, /* What cellar_files_open() allocates, whatever the limit. */
};

/* The open files, which several folders may share. */
typedef struct cellar_files {
    const cellar_allocator *allocator;
    cellar_os_monitor *monitor; /* Guards the slots and the count of uses. */
    struct cellar_file_slot *slots;
    uint32_t slot_count;
    uint64_t use_count;
} cellar_files;

typedef struct cellar_folder {
    const char *path;
    cellar_files *files;
} cellar_folder;

/* A limit of 0 is the default. Returns false when out of memory; close them even then. */
bool cellar_files_open(cellar_files *files, uint32_t limit, cellar_arena *arena);
void cellar_files_close(cellar_files *files);

/* Borrows `folder`. */
cellar_source cellar_folder_source(cellar_folder *folder);

#endif
