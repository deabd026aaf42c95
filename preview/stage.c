#include "preview/stage.h"

#include "preview/error.h"
#include "preview/gpu_mesh.h"
#include "preview/gpu_texture.h"
#include "runtime/sim/options.h"

#include <string.h>

static char *list_trigger_layers(const cellar_world *world) {
    GString *names = g_string_new(NULL);
    cellar_layer_info layer = CELLAR_EMPTY(cellar_layer_info);
    for (uint32_t i = 0; cellar_world_layer(world, i, &layer) == CELLAR_OK; i++) {
        if (layer.strategy == CELLAR_STRATEGY_TRIGGER) {
            g_string_append_printf(names, "%s\"%s\"", names->len > 0 ? ", " : "", layer.name);
        }
    }
    if (names->len == 0) {
        g_string_append(names, "none");
    }
    return g_string_free(names, FALSE);
}

static bool trigger_layers(cellar_world *world, const cellar_stage_desc *desc, GError **error) {
    for (const char *const *name = desc->layers; name != NULL && *name != NULL; name++) {
        if (cellar_layer_trigger(world, *name, true) != CELLAR_OK) {
            g_autofree char *known = list_trigger_layers(world);
            g_set_error(error, CELLAR_PREVIEW_ERROR, CELLAR_PREVIEW_ERROR_WORLD,
                        "%s: there is no trigger layer named \"%s\"; it has %s", desc->path, *name,
                        known);
            return false;
        }
    }
    return true;
}

cellar_stage *cellar_stage_open(const cellar_stage_desc *desc, GError **error) {
    const cellar_host host =
        CELLAR_HOST(.upload_mesh = cellar_gpu_mesh_upload, .release_mesh = cellar_gpu_mesh_release,
                    .upload_texture = cellar_gpu_texture_upload,
                    .release_texture = cellar_gpu_texture_release);
    uint32_t mount_count = 0;
    g_autofree cellar_mount *mounts = cellar_mounts_new(desc->mounts, &mount_count);
    const cellar_world_desc world_desc =
        CELLAR_WORLD_DESC(.path = desc->path, .settings = desc->settings, .host = &host,
                          .mounts = mounts, .mount_count = mount_count, .follow = desc->follow);
    cellar_error failure = CELLAR_EMPTY(cellar_error);

    g_autoptr(cellar_stage) stage = g_new0(cellar_stage, 1);
    stage->world = cellar_world_open(&world_desc, &failure);
    if (stage->world == NULL) {
        g_set_error_literal(error, CELLAR_PREVIEW_ERROR, CELLAR_PREVIEW_ERROR_WORLD,
                            failure.message);
        return NULL;
    }
    if (!trigger_layers(stage->world, desc, error)) {
        return NULL;
    }

    stage->viewer_desc = CELLAR_VIEWER_DESC(.range_m = desc->range_m);
    stage->viewer = cellar_viewer_add(stage->world, &stage->viewer_desc);
    if (stage->viewer == 0) {
        g_set_error(error, CELLAR_PREVIEW_ERROR, CELLAR_PREVIEW_ERROR_WORLD,
                    "%s: there is no memory left for a viewer", desc->path);
        return NULL;
    }
    return g_steal_pointer(&stage);
}

void cellar_stage_close(cellar_stage *stage) {
    cellar_world_close(stage->world);
    g_free(stage);
}

void cellar_stage_aim(cellar_stage *stage, const cellar_shot *shot, uint32_t pose_flags) {
    cellar_viewer_desc *desc = &stage->viewer_desc;
    if (desc->fov_degrees != shot->camera.fov_degrees ||
        desc->picture_height_px != (uint32_t)shot->height) {
        desc->fov_degrees = shot->camera.fov_degrees;
        desc->picture_height_px = (uint32_t)shot->height;
        cellar_viewer_configure(stage->world, stage->viewer, desc);
    }

    const cellar_camera_axes axes = cellar_camera_get_axes(&shot->camera);
    cellar_pose pose = CELLAR_POSE(.flags = pose_flags);
    memcpy(pose.position, shot->camera.position, sizeof(pose.position));
    memcpy(pose.direction, axes.forward, sizeof(pose.direction));
    cellar_viewer_move(stage->world, stage->viewer, &pose);
}
