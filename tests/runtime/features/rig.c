#include "tests/runtime/features/rig.h"

#include <string.h>

static const double FRAME_S = 1.0 / 60;

static double read_clock(void *user) {
    return ((rig *)user)->clock_s;
}

static bool activate(void *user, const cellar_entity *entity) {
    rig *self = user;
    self->clock_s += 1e-5;
    g_string_append_printf(self->diary, "%.3f +%" G_GINT64_MODIFIER "x\n", self->game_s,
                           entity->id);
    if (strcmp(entity->name, "inn") == 0) {
        memcpy(self->inn_transform, entity->transform, sizeof(self->inn_transform));
    }
    return true;
}

static void deactivate(void *user, const cellar_entity *entity) {
    rig *self = user;
    self->clock_s += 1e-5;
    g_string_append_printf(self->diary, "%.3f -%" G_GINT64_MODIFIER "x\n", self->game_s,
                           entity->id);
}

void rig_open(rig *self, const char *path) {
    if (self->disk_model.bytes_per_s == 0) {
        self->disk_model.bytes_per_s = CELLAR_DISK_DEFAULT_BYTES_PER_S;
    }
    self->settings.size = sizeof(self->settings);
    self->host.size = sizeof(self->host);
    self->host.user = self;
    self->host.activate = activate;
    self->host.deactivate = deactivate;
    self->diary = g_string_new(NULL);
    self->folder = cellar_folder_open(path, NULL);
    self->disk = cellar_disk_new(&self->disk_model, self->folder, &self->clock_s);

    const cellar_source source = cellar_disk_source(self->disk);
    const cellar_clock clock = CELLAR_STRUCT(cellar_clock, .user = self, .now_s = read_clock);
    const cellar_mount mount = CELLAR_MOUNT(.path = self->mount);
    self->world = cellar_world_open(&CELLAR_WORLD_DESC(.path = path, .settings = &self->settings,
                                                       .host = &self->host, .source = &source,
                                                       .clock = &clock, .no_workers = true,
                                                       .trace = self->trace, .mounts = &mount,
                                                       .mount_count = self->mount != NULL),
                                    NULL);
    g_assert_nonnull(self->world);
    self->viewer = cellar_viewer_add(self->world, NULL);
}

void rig_close(rig *self) {
    cellar_world_close(self->world);
    cellar_disk_free(self->disk);
    cellar_folder_close(self->folder);
    g_string_free(self->diary, TRUE);
}

void rig_move(rig *self, double x, double y, double z, double facing) {
    const cellar_pose pose = CELLAR_POSE(.position = {x, y, z}, .direction = {facing, 0, 0});
    g_assert_cmpint(cellar_viewer_move(self->world, self->viewer, &pose), ==, CELLAR_OK);
}

void rig_update(rig *self) {
    self->clock_s += FRAME_S;
    g_assert_cmpint(cellar_world_update(self->world, self->game_s, 1), ==, CELLAR_OK);
    cellar_world_work(self->world);
    self->stats.size = sizeof(self->stats);
    cellar_world_stats(self->world, &self->stats);

    cellar_alert alert = CELLAR_EMPTY(cellar_alert);
    while (cellar_world_next_alert(self->world, &alert)) {
        self->alert_counts[alert.kind]++;
    }
}

void rig_frame(rig *self) {
    self->game_s += FRAME_S;
    rig_update(self);
}

void rig_settle(rig *self) {
    int frames = 0;
    do {
        g_assert_cmpint(frames++, <, 20000);
        rig_frame(self);
    } while (!self->stats.settled);
}

typedef struct listing {
    bool (*pick)(const cellar_cell_info *cell);
    GString *names;
} listing;

static bool list_cell(void *user, const cellar_cell_info *cell) {
    listing *list = user;
    if (list->pick(cell)) {
        g_string_append_printf(list->names, "%s\n", cell->name);
    }
    return true;
}

const char *rig_list(const rig *self, bool (*pick)(const cellar_cell_info *cell)) {
    listing list = {pick, g_string_new(NULL)};
    cellar_world_visit(self->world, list_cell, &list);
    char *names = g_string_free(list.names, FALSE);
    g_test_queue_free(names);
    return names;
}
