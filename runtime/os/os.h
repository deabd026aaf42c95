/* What libcellar asks of the operating system, but for socket.h. A port implements both. */
#ifndef CELLAR_RUNTIME_OS_OS_H
#define CELLAR_RUNTIME_OS_OS_H

#include <cellar.h>

#ifdef _MSC_VER
#define CELLAR_THREAD_LOCAL __declspec(thread)
#else
#define CELLAR_THREAD_LOCAL _Thread_local
#endif

/* Monotonic. */
double cellar_os_now_s(void);
uint32_t cellar_os_core_count(void);

/* Whole pages of zeros, which go back to the system when freed. NULL on failure. */
void *cellar_os_map(size_t bytes);
void cellar_os_unmap(void *memory, size_t bytes);

/* Brings mapped pages in with one call, where the system can, and not with a fault for each. */
void cellar_os_populate(void *memory, size_t bytes);

/* A lock with one condition. Opening returns NULL on failure; closing takes NULL. */
typedef struct cellar_os_monitor cellar_os_monitor;
cellar_os_monitor *cellar_os_monitor_open(const cellar_allocator *allocator);
void cellar_os_monitor_close(cellar_os_monitor *monitor, const cellar_allocator *allocator);
void cellar_os_lock(cellar_os_monitor *monitor);
bool cellar_os_try_lock(cellar_os_monitor *monitor); /* False if another thread has it. */
void cellar_os_unlock(cellar_os_monitor *monitor);

/* These three need the lock. A wait may end early. */
void cellar_os_wait(cellar_os_monitor *monitor);
void cellar_os_wait_for(cellar_os_monitor *monitor, double seconds);
void cellar_os_wake_all(cellar_os_monitor *monitor);

/* Starting returns NULL on failure. Joining frees the thread. */
typedef struct cellar_os_thread cellar_os_thread;
cellar_os_thread *cellar_os_thread_start(void (*run)(void *user), void *user,
                                         const cellar_allocator *allocator);
void cellar_os_thread_join(cellar_os_thread *thread, const cellar_allocator *allocator);

typedef struct cellar_os_file_facts {
    uint64_t device; /* With `node` it tells the file from all others, for as long as it is open. */
    uint64_t node;
    uint64_t byte_count;
} cellar_os_file_facts;

/* Paths are UTF-8, and shorter than this. */
enum { CELLAR_MAX_PATH_BYTES = 4096 };

/* Of the regular file that has this path now. */
cellar_result cellar_os_file_examine(const char *path, cellar_os_file_facts *facts);

/* A regular file, open for reading. Several threads may read it at once. */
typedef intptr_t cellar_os_file;
cellar_result cellar_os_file_open(const char *path, cellar_os_file *file,
                                  cellar_os_file_facts *facts);
void cellar_os_file_close(cellar_os_file file);

/* Whether a file may stay open between reads: not where that keeps others from replacing it. */
bool cellar_os_file_may_idle(void);

/* A file that ends too soon is CELLAR_ERROR_DAMAGED. */
cellar_result cellar_os_file_read(cellar_os_file file, uint64_t offset, uint64_t byte_count,
                                  void *destination);

/* The rest is for a link's disk cache. */
uint64_t cellar_os_process_id(void);

/* Fails if the name is taken. Any other failure may leave a part of the file. */
bool cellar_os_file_create(const char *path, const void *bytes, size_t size);

/* In one step, and in place of any file of that name. */
bool cellar_os_file_rename(const char *from, const char *to);
bool cellar_os_file_remove(const char *path);

/* If it can, and it is not there. */
void cellar_os_folder_make(const char *path);

typedef struct cellar_os_folder_entry {
    const char *name;
    uint64_t byte_count;
    double written_s; /* From any fixed time. */
} cellar_os_folder_entry;

/* Visits the regular files. The visitor may remove the one that it is given. */
typedef void (*cellar_os_folder_visitor)(void *user, const cellar_os_folder_entry *entry);
void cellar_os_folder_list(const char *path, cellar_os_folder_visitor visit, void *user);

#endif
