/* A cooked world that streams into GL around one camera. */
#ifndef CELLAR_PREVIEW_STAGE_H
#define CELLAR_PREVIEW_STAGE_H

#include "preview/renderer.h"

typedef struct cellar_stage_desc {
    const char *path;
    const cellar_settings *settings;
    double range_m;
    const char *const *layers; /* Trigger layers to switch on; NULL, or ended by NULL. */
    const char *const *mounts; /* Cooked folders to mount, likewise. */
    cellar_follow follow;
    cellar_link_desc link; /* Optional. */
    bool collides;         /* Collision streams too, and is charged, as for a game with physics. */
} cellar_stage_desc;

typedef struct cellar_stage {
    cellar_world *world;
    cellar_colliders *colliders; /* Empty unless it collides. */
    cellar_viewer_id viewer;
    cellar_viewer_desc viewer_desc; /* Of both viewers. */
    cellar_pose pose;               /* The camera's, as last aimed. */
    cellar_viewer_id second_viewer; /* 0: there is none. */
    cellar_pose second_pose;
    /* All streams and is charged as ever, but nothing is uploaded, and it cannot be drawn. Set it
     * before the first update, or after a reset. */
    bool without_gl;
} cellar_stage;

/* Reads the manifest. It uses no GL, so any thread may call it. */
cellar_stage *cellar_stage_open(const cellar_stage_desc *desc, GError **error);

/* Once the world has been updated, closing it needs the GL context that the updates had. */
void cellar_stage_close(cellar_stage *stage);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(cellar_stage, cellar_stage_close)

/* Makes the world stream for this shot. `pose_flags` are those of a cellar_pose. */
void cellar_stage_aim(cellar_stage *stage, const cellar_shot *shot, uint32_t pose_flags);

/* How far from each viewer entities are active. False, with no change, if the runtime refuses. */
bool cellar_stage_set_range(cellar_stage *stage, double range_m);

/* Adds a viewer that sees as the camera does, or teleports it; NULL removes it. False, with no
 * change, if the runtime refuses. */
bool cellar_stage_place_second_viewer(cellar_stage *stage, const double position[3]);

#endif
