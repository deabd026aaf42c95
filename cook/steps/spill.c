#include "cook/steps/spill.h"

#include <fcntl.h>
#include <glib/gstdio.h>
#include <unistd.h>

/* Room comes in powers of two, so a product's next version most often fits where its last was. The
 * unwritten end of a slot is a hole in the file, and takes no disk. */
enum { SLOT_SIZE_COUNT = 64 };

struct cellar_spill {
    GMutex lock;
    int fd;
    uint64_t end;
    GArray *vacant[SLOT_SIZE_COUNT]; /* Offsets, by the exponent of their size. */
};

cellar_spill *cellar_spill_new(void) {
    cellar_spill *spill = g_new0(cellar_spill, 1);
    g_mutex_init(&spill->lock);
    spill->fd = -1;
    for (int i = 0; i < SLOT_SIZE_COUNT; i++) {
        spill->vacant[i] = g_array_new(FALSE, FALSE, sizeof(uint64_t));
    }
    return spill;
}

void cellar_spill_free(cellar_spill *spill) {
    if (spill->fd >= 0) {
        close(spill->fd);
    }
    for (int i = 0; i < SLOT_SIZE_COUNT; i++) {
        g_array_unref(spill->vacant[i]);
    }
    g_mutex_clear(&spill->lock);
    g_free(spill);
}

static int exponent_for(uint64_t size) {
    int exponent = 0;
    while (UINT64_C(1) << exponent < size) {
        exponent++;
    }
    return exponent;
}

static int create_nameless_file(void) {
    g_autofree char *path = g_build_filename(g_get_tmp_dir(), "cellar-XXXXXX", NULL);
    const int fd = g_mkstemp_full(path, O_RDWR | O_CLOEXEC, 0600);
    if (fd >= 0) {
        g_unlink(path);
    }
    return fd;
}

int cellar_spill_take(cellar_spill *spill, uint64_t size, uint64_t *offset) {
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&spill->lock);
    if (spill->fd < 0) {
        spill->fd = create_nameless_file();
    }
    if (spill->fd < 0) {
        return -1;
    }

    const int exponent = exponent_for(size);
    GArray *vacant = spill->vacant[exponent];
    if (vacant->len > 0) {
        *offset = g_array_index(vacant, uint64_t, vacant->len - 1);
        g_array_set_size(vacant, vacant->len - 1);
    } else {
        *offset = spill->end;
        spill->end += UINT64_C(1) << exponent;
    }
    return spill->fd;
}

void cellar_spill_give_back(cellar_spill *spill, uint64_t size, uint64_t offset) {
    g_mutex_lock(&spill->lock);
    g_array_append_val(spill->vacant[exponent_for(size)], offset);
    g_mutex_unlock(&spill->lock);
}
