#include "runtime/sim/supply.h"

/* One cooked folder, from its files up. */
typedef struct volume {
    const char *path;
    cellar_source *folder; /* NULL if a trace stands in for it. */
    cellar_logbook *logbook;
    bool skips_paks;
    gpointer recorded; /* Then the cellar_recorded_mount that is in place. Workers read it. */
    cellar_source files;
    cellar_source watched; /* The files, with their failures noted in the logbook. */
    cellar_source modelled;
    const cellar_source *source; /* What the world is given. NULL: it opens the folder itself. */
} volume;

struct cellar_supply {
    const cellar_flight_desc *flight;
    cellar_logbook *logbook;
    cellar_disk *disk;
    cellar_dry_run dry_run;
    GPtrArray *volumes;   /* The base first. */
    cellar_mount *mounts; /* The others, as the world takes them. */
    guint recook_count;   /* Of the trace's later manifests: those that have been put in place. */
};

static cellar_result measure_file(void *user, const char *file, uint64_t *byte_count) {
    const volume *self = user;
    return self->files.measure(self->files.user, file, byte_count);
}

static cellar_result read_file(void *user, const cellar_read *read) {
    const volume *self = user;
    if (self->skips_paks && g_str_has_suffix(read->file, ".pak")) {
        return CELLAR_OK;
    }
    const cellar_result result = self->files.read(self->files.user, read);
    if (result != CELLAR_OK && self->logbook != NULL) {
        cellar_logbook_add_bad_read(self->logbook, read, result);
    }
    return result;
}

static cellar_result measure_recorded(void *user, const char *file, uint64_t *byte_count) {
    volume *self = user;
    const cellar_source source =
        cellar_recorded_mount_source(g_atomic_pointer_get(&self->recorded));
    return source.measure(source.user, file, byte_count);
}

static cellar_result read_recorded(void *user, const cellar_read *read) {
    volume *self = user;
    const cellar_source source =
        cellar_recorded_mount_source(g_atomic_pointer_get(&self->recorded));
    return source.read(source.user, read);
}

/* `recorded` is NULL for a real folder. */
static void add_volume(cellar_supply *supply, const char *path, cellar_recorded_mount *recorded) {
    volume *self = g_new0(volume, 1);
    g_ptr_array_add(supply->volumes, self);
    self->path = path;
    if (recorded != NULL) {
        self->recorded = recorded;
        self->files = CELLAR_STRUCT(cellar_source, .user = self, .measure = measure_recorded,
                                    .read = read_recorded);
        self->source = &self->files;
    }
    if (supply->disk == NULL) {
        return;
    }

    if (recorded == NULL) {
        self->folder = cellar_folder_open(path, NULL);
        self->files = *self->folder;
    }
    self->logbook = supply->logbook;
    self->skips_paks = supply->flight->sizes_only;
    self->watched =
        CELLAR_STRUCT(cellar_source, .user = self, .measure = measure_file, .read = read_file);
    self->modelled = cellar_disk_share(supply->disk, &self->watched);
    self->source = &self->modelled;
}

static void free_volume(void *data) {
    cellar_folder_close(((volume *)data)->folder);
    g_free(data);
}

static void add_recorded_volumes(cellar_supply *supply, const cellar_recording *recording) {
    supply->dry_run = cellar_recording_dry_run(recording);
    for (guint i = 0; i < recording->mounts->len; i++) {
        cellar_recorded_mount *mount = &g_array_index(recording->mounts, cellar_recorded_mount, i);
        add_volume(supply, mount->path, mount);
    }
}

static cellar_mount *list_mounts(const GPtrArray *volumes) {
    cellar_mount *mounts = g_new(cellar_mount, volumes->len - 1);
    for (guint i = 1; i < volumes->len; i++) {
        const volume *mounted = g_ptr_array_index(volumes, i);
        mounts[i - 1] = CELLAR_MOUNT(.path = mounted->path, .source = mounted->source);
    }
    return mounts;
}

cellar_supply *cellar_supply_new(const cellar_flight_desc *flight, cellar_logbook *logbook,
                                 double *clock_s) {
    cellar_supply *supply = g_new0(cellar_supply, 1);
    supply->flight = flight;
    supply->logbook = logbook;
    supply->dry_run = CELLAR_EMPTY(cellar_dry_run);
    supply->volumes = g_ptr_array_new_with_free_func(free_volume);
    if (!flight->realtime) {
        supply->disk = cellar_disk_new(&flight->disk, NULL, clock_s);
    }

    if (flight->recording != NULL) {
        add_recorded_volumes(supply, flight->recording);
    } else {
        add_volume(supply, flight->path, NULL);
    }
    for (char **path = flight->options->mounts; path != NULL && *path != NULL; path++) {
        add_volume(supply, *path, NULL);
    }
    supply->mounts = list_mounts(supply->volumes);
    return supply;
}

void cellar_supply_free(cellar_supply *supply) {
    cellar_disk_free(supply->disk);
    g_ptr_array_unref(supply->volumes);
    g_free(supply->mounts);
    g_free(supply);
}

void cellar_supply_connect(const cellar_supply *supply, cellar_world_desc *world) {
    const volume *base = g_ptr_array_index(supply->volumes, 0);
    world->path = base->path;
    world->source = base->source;
    world->mounts = supply->mounts;
    world->mount_count = supply->volumes->len - 1;
    world->no_workers = supply->disk != NULL;
    const bool is_dry = supply->flight->recording != NULL || supply->flight->sizes_only;
    world->dry_run = is_dry ? &supply->dry_run : NULL;
    if (supply->flight->sizes_only) {
        world->follow = CELLAR_FOLLOW_NEVER;
    }
}

const cellar_recorded_mount *cellar_supply_next_recook(const cellar_supply *supply) {
    const cellar_recording *recording = supply->flight->recording;
    if (recording == NULL || supply->recook_count == recording->recooks->len) {
        return NULL;
    }
    return &g_array_index(recording->recooks, cellar_recorded_mount, supply->recook_count);
}

void cellar_supply_recook(cellar_supply *supply) {
    const cellar_recorded_mount *next = cellar_supply_next_recook(supply);
    const uint64_t frame = next->frame;
    while (next != NULL && next->frame == frame) {
        volume *changed = g_ptr_array_index(supply->volumes, next->number);
        g_atomic_pointer_set(&changed->recorded, (gpointer)next);
        supply->recook_count++;
        next = cellar_supply_next_recook(supply);
    }
}
