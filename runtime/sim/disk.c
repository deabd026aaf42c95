#include "runtime/sim/disk.h"

#include <math.h>

typedef struct pending_read {
    const cellar_read *read;
    double start_s; /* When its latency is over. */
    double bytes_done;
    bool fails;
} pending_read;

typedef struct disk_share {
    cellar_disk *disk;
    const cellar_source *files;
} disk_share;

struct cellar_disk {
    cellar_disk_model model;
    const cellar_source *files;
    double *clock_s;
    double served_s; /* The model has been run up to here. */
    GArray *reads;   /* Oldest first. */
    GRand *random;
    GPtrArray *shares;
    bool is_streaming; /* A blocking read is now a worker's, which holds up no frame. */
};

cellar_disk *cellar_disk_new(const cellar_disk_model *model, const cellar_source *files,
                             double *clock_s) {
    cellar_disk *disk = g_new0(cellar_disk, 1);
    disk->model = *model;
    disk->files = files;
    disk->clock_s = clock_s;
    disk->reads = g_array_new(FALSE, FALSE, sizeof(pending_read));
    disk->random = g_rand_new_with_seed(model->seed);
    disk->shares = g_ptr_array_new_with_free_func(g_free);
    return disk;
}

void cellar_disk_free(cellar_disk *disk) {
    if (disk != NULL) {
        g_array_unref(disk->reads);
        g_rand_free(disk->random);
        g_ptr_array_unref(disk->shares);
        g_free(disk);
    }
}

static void catch_up(cellar_disk *disk) {
    const double now_s = *disk->clock_s;
    const double rate = (double)disk->model.bytes_per_s;
    double time_s = disk->served_s;
    for (guint i = 0; i < disk->reads->len; i++) {
        pending_read *pending = &g_array_index(disk->reads, pending_read, i);
        const double total = (double)pending->read->byte_count;
        time_s = fmax(time_s, pending->start_s);
        if (time_s >= now_s) {
            break;
        }
        const double end_s = time_s + (total - pending->bytes_done) / rate;
        pending->bytes_done = end_s <= now_s ? total : total - (end_s - now_s) * rate;
        time_s = end_s;
    }
    disk->served_s = now_s;
}

static guint find_read(const cellar_disk *disk, const cellar_read *read) {
    guint index = 0;
    while (g_array_index(disk->reads, pending_read, index).read != read) {
        index++;
    }
    return index;
}

static cellar_result measure_file(void *user, const char *file, uint64_t *byte_count) {
    const disk_share *share = user;
    return share->files->measure(share->files->user, file, byte_count);
}

static cellar_result read_now(void *user, const cellar_read *read) {
    const disk_share *share = user;
    const cellar_disk *disk = share->disk;
    if (!disk->is_streaming) {
        *disk->clock_s += disk->model.latency_ms / 1000 +
                          (double)read->byte_count / (double)disk->model.bytes_per_s;
    }
    return share->files->read(share->files->user, read);
}

static void begin_read(void *user, const cellar_read *read) {
    const disk_share *share = user;
    cellar_disk *disk = share->disk;
    const pending_read pending = {
        .read = read,
        .start_s = *disk->clock_s + disk->model.latency_ms / 1000,
        .fails = g_rand_double(disk->random) < disk->model.fault_share,
    };
    g_array_append_val(disk->reads, pending);
    disk->is_streaming = true;
}

static void poll_read(void *user, const cellar_read *read, cellar_read_status *status) {
    const disk_share *share = user;
    cellar_disk *disk = share->disk;
    catch_up(disk);
    const guint index = find_read(disk, read);
    const pending_read pending = g_array_index(disk->reads, pending_read, index);
    status->bytes_done = (uint64_t)pending.bytes_done;
    /* The model is slow, never stuck: its latency is a wait like any other. */
    status->queued = pending.bytes_done == 0;
    status->ended = status->bytes_done == read->byte_count;
    if (status->ended) {
        status->result =
            pending.fails ? CELLAR_ERROR_IO : share->files->read(share->files->user, read);
        g_array_remove_index(disk->reads, index);
    }
}

static void cancel_read(void *user, const cellar_read *read) {
    const disk_share *share = user;
    cellar_disk *disk = share->disk;
    catch_up(disk);
    g_array_remove_index(disk->reads, find_read(disk, read));
}

cellar_source cellar_disk_share(cellar_disk *disk, const cellar_source *files) {
    disk_share *share = g_new(disk_share, 1);
    *share = (disk_share){disk, files};
    g_ptr_array_add(disk->shares, share);
    return CELLAR_STRUCT(cellar_source, .user = share, .measure = measure_file, .read = read_now,
                         .begin = begin_read, .poll = poll_read, .cancel = cancel_read);
}

cellar_source cellar_disk_source(cellar_disk *disk) {
    return cellar_disk_share(disk, disk->files);
}
