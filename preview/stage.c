#include "preview/stage.h"

#include "preview/error.h"
#include "preview/gpu_mesh.h"
#include "preview/gpu_splats.h"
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

static cellar_answer upload_mesh(void *user, const cellar_mesh_upload *mesh,
                                 cellar_handle *handle) {
    const cellar_stage *stage = user;
    return stage->without_gl ? CELLAR_ANSWER_DONE : cellar_gpu_mesh_upload(NULL, mesh, handle);
}

static cellar_answer release_mesh(void *user, const cellar_release *release) {
    const cellar_stage *stage = user;
    return stage->without_gl ? CELLAR_ANSWER_DONE : cellar_gpu_mesh_release(NULL, release);
}

static cellar_answer upload_texture(void *user, const cellar_texture_upload *texture,
                                    cellar_handle *handle) {
    const cellar_stage *stage = user;
    return stage->without_gl ? CELLAR_ANSWER_DONE
                             : cellar_gpu_texture_upload(NULL, texture, handle);
}

static cellar_answer release_texture(void *user, const cellar_release *release) {
    const cellar_stage *stage = user;
    return stage->without_gl ? CELLAR_ANSWER_DONE : cellar_gpu_texture_release(NULL, release);
}

static cellar_answer upload_splats(void *user, const cellar_splat_upload *splats,
                                   cellar_handle *handle) {
    const cellar_stage *stage = user;
    return stage->without_gl ? CELLAR_ANSWER_DONE : cellar_gpu_splats_upload(NULL, splats, handle);
}

static cellar_answer release_splats(void *user, const cellar_release *release) {
    const cellar_stage *stage = user;
    return stage->without_gl ? CELLAR_ANSWER_DONE : cellar_gpu_splats_release(NULL, release);
}

static void add_collider(void *user, const cellar_collider *collider, cellar_handle *handle) {
    const cellar_stage *stage = user;
    *handle = cellar_colliders_add(stage->colliders, collider);
}

static void remove_collider(void *user, cellar_handle handle) {
    const cellar_stage *stage = user;
    cellar_colliders_remove(stage->colliders, handle);
}

cellar_stage *cellar_stage_open(const cellar_stage_desc *desc, GError **error) {
    g_autoptr(cellar_stage) stage = g_new0(cellar_stage, 1);
    stage->colliders = cellar_colliders_new();
    cellar_host host =
        CELLAR_HOST(.user = stage, .upload_mesh = upload_mesh, .release_mesh = release_mesh,
                    .upload_texture = upload_texture, .release_texture = release_texture,
                    .upload_splats = upload_splats, .release_splats = release_splats);
    if (desc->collides) {
        cellar_colliders_take_shapes(&host);
        host.add_collider = add_collider;
        host.remove_collider = remove_collider;
    }
    uint32_t mount_count = 0;
    g_autofree cellar_mount *mounts = cellar_mounts_new(desc->mounts, &mount_count);
    const cellar_world_desc world_desc =
        CELLAR_WORLD_DESC(.path = desc->path, .settings = desc->settings, .host = &host,
                          .mounts = mounts, .mount_count = mount_count, .follow = desc->follow,
                          .link = desc->link.size != 0 ? &desc->link : NULL);
    cellar_error failure = CELLAR_EMPTY(cellar_error);

    stage->world = cellar_world_open(&world_desc, &failure);
    if (stage->world == NULL) {
        g_set_error_literal(error, CELLAR_PREVIEW_ERROR, CELLAR_PREVIEW_ERROR_WORLD,
                            failure.message);
        return NULL;
    }
    if (!trigger_layers(stage->world, desc, error)) {
        return NULL;
    }

    stage->viewer_desc =
        CELLAR_VIEWER_DESC(.range_m = desc->range_m > 0 ? desc->range_m : CELLAR_DEFAULT_RANGE_M);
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
    cellar_colliders_free(stage->colliders);
    g_free(stage);
}

static bool configure_viewers(cellar_stage *stage, const cellar_viewer_desc *desc) {
    if (cellar_viewer_configure(stage->world, stage->viewer, desc) != CELLAR_OK) {
        return false;
    }
    if (stage->second_viewer != 0) {
        cellar_viewer_configure(stage->world, stage->second_viewer, desc);
    }
    stage->viewer_desc = *desc;
    return true;
}

void cellar_stage_aim(cellar_stage *stage, const cellar_shot *shot, uint32_t pose_flags) {
    cellar_viewer_desc desc = stage->viewer_desc;
    if (desc.fov_degrees != shot->camera.fov_degrees ||
        desc.picture_height_px != (uint32_t)shot->height) {
        desc.fov_degrees = shot->camera.fov_degrees;
        desc.picture_height_px = (uint32_t)shot->height;
        configure_viewers(stage, &desc);
    }

    const cellar_camera_axes axes = cellar_camera_get_axes(&shot->camera);
    stage->pose = CELLAR_POSE(.flags = pose_flags);
    memcpy(stage->pose.position, shot->camera.position, sizeof(stage->pose.position));
    memcpy(stage->pose.direction, axes.forward, sizeof(stage->pose.direction));
    cellar_viewer_move(stage->world, stage->viewer, &stage->pose);
}

bool cellar_stage_set_range(cellar_stage *stage, double range_m) {
    cellar_viewer_desc desc = stage->viewer_desc;
    desc.range_m = range_m;
    return range_m > 0 && configure_viewers(stage, &desc);
}

static void remove_second_viewer(cellar_stage *stage) {
    if (stage->second_viewer != 0) {
        cellar_viewer_remove(stage->world, stage->second_viewer);
        stage->second_viewer = 0;
    }
}

bool cellar_stage_place_second_viewer(cellar_stage *stage, const double position[3]) {
    if (position == NULL) {
        remove_second_viewer(stage);
        return true;
    }

    const bool is_new = stage->second_viewer == 0;
    if (is_new) {
        stage->second_viewer = cellar_viewer_add(stage->world, &stage->viewer_desc);
    }
    cellar_pose pose = CELLAR_POSE(.flags = CELLAR_POSE_TELEPORT);
    memcpy(pose.position, position, sizeof(pose.position));
    if (cellar_viewer_move(stage->world, stage->second_viewer, &pose) != CELLAR_OK) {
        if (is_new) {
            remove_second_viewer(stage);
        }
        return false;
    }
    stage->second_pose = pose;
    return true;
}
