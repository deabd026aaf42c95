#include "cook/steps/stamp.h"

#include <glib.h>
#include <string.h>
#include <sys/stat.h>

enum { NS_PER_US = 1000 };

/* A damaged archive can leave any time on a file. */
static const int64_t MAX_SECONDS = INT64_MAX / G_USEC_PER_SEC - 1;

static int64_t to_us(struct timespec time) {
    const int64_t seconds = CLAMP(time.tv_sec, -MAX_SECONDS, MAX_SECONDS);
    return seconds * G_USEC_PER_SEC + time.tv_nsec / NS_PER_US;
}

cellar_stamp cellar_stamp_of(const char *path) {
    struct stat status;
    if (stat(path, &status) != 0) {
        return (cellar_stamp){0};
    }

    cellar_stamp stamp = {.mode = status.st_mode, .device = status.st_dev, .inode = status.st_ino};
    if (S_ISREG(status.st_mode)) {
        stamp.size_bytes = (uint64_t)status.st_size;
        stamp.modified_us = to_us(status.st_mtim);
        stamp.changed_us = to_us(status.st_ctim);
    }
    return stamp;
}

bool cellar_stamp_exists(const cellar_stamp *stamp) {
    return stamp->mode != 0;
}

bool cellar_stamp_equal(const cellar_stamp *a, const cellar_stamp *b) {
    return memcmp(a, b, sizeof(*a)) == 0;
}

bool cellar_stamp_is_settled(const cellar_stamp *stamp, int64_t real_time_us) {
    const int64_t long_ago_us = real_time_us - CELLAR_STAMP_SETTLE_US;
    /* An mtime far ahead was set by hand, and the next edit will bring it back to the present. */
    const bool is_ahead = stamp->modified_us > real_time_us + CELLAR_STAMP_SETTLE_US;
    return stamp->changed_us < long_ago_us && (stamp->modified_us < long_ago_us || is_ahead);
}

bool cellar_stamp_is_coarse(const cellar_stamp *stamp) {
    return stamp->changed_us != 0 && stamp->changed_us % G_USEC_PER_SEC == 0;
}
