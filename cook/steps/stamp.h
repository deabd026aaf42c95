/* What the file system says of a file without its being read. */
#ifndef CELLAR_COOK_STEPS_STAMP_H
#define CELLAR_COOK_STEPS_STAMP_H

#include <stdbool.h>
#include <stdint.h>

/* A file that changed within this time may change again and keep its stamp: FAT counts in steps of
 * two seconds, and elsewhere a long write() sets the times before it has copied its bytes. */
enum { CELLAR_STAMP_SETTLE_US = 2100000 };

/* All zero where nothing is. A folder's size and times are zero, since they follow its entries. */
typedef struct cellar_stamp {
    uint64_t mode;
    uint64_t device;
    uint64_t inode;
    uint64_t size_bytes;
    int64_t modified_us;
    int64_t changed_us; /* The ctime, which no program can set back. */
} cellar_stamp;

/* Follows links. */
cellar_stamp cellar_stamp_of(const char *path);

bool cellar_stamp_exists(const cellar_stamp *stamp);
bool cellar_stamp_equal(const cellar_stamp *a, const cellar_stamp *b);

/* Whether every edit after `real_time_us` must give another stamp. Git calls the others racy. */
bool cellar_stamp_is_settled(const cellar_stamp *stamp, int64_t real_time_us);

/* Whether its file system seems to count in whole seconds. */
bool cellar_stamp_is_coarse(const cellar_stamp *stamp);

#endif
