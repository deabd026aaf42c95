#include "preview/view.h"

#include "preview/vector.h"

#include <epoxy/gl.h>
#include <string.h>

/* Fine enough to leave a float sub-micron steps around the eye, and coarse enough that a cell's
 * corner less the origin is exact for thousands of kilometres. */
static const double ORIGIN_LATTICE_M = 1;
/* Covers the rounding of the test below, as a share of the distance. */
static const float CULLING_SLACK = 1e-5f;

void cellar_view_init(cellar_view *view, const double eye[3], mat4 clip_from_eye) {
    *view = (cellar_view){0};
    glm_mat4_copy(clip_from_eye, view->clip_from_eye);
    for (int axis = 0; axis < 3; axis++) {
        view->eye[axis] = eye[axis];
        view->origin[axis] = round(eye[axis] / ORIGIN_LATTICE_M) * ORIGIN_LATTICE_M;
    }

    /* cglm lists left, right, bottom and top first. */
    vec4 planes[6];
    glm_frustum_planes(clip_from_eye, planes);
    memcpy(view->sides, planes, sizeof(view->sides));
}

void cellar_view_init_camera(cellar_view *view, const cellar_camera *camera, double aspect,
                             float near_m) {
    const cellar_camera_axes axes = cellar_camera_get_axes(camera);
    const double half_height = cellar_camera_half_height(camera);

    mat4 clip_from_eye = GLM_MAT4_ZERO_INIT;
    for (int axis = 0; axis < 3; axis++) {
        clip_from_eye[axis][0] = (float)(axes.right[axis] / (half_height * aspect));
        clip_from_eye[axis][1] = (float)(axes.up[axis] / half_height);
        clip_from_eye[axis][3] = (float)axes.forward[axis];
    }
    clip_from_eye[3][2] = near_m;
    cellar_view_init(view, camera->position, clip_from_eye);
}

void cellar_view_send(const cellar_view *view, cellar_view_uniforms *uniforms) {
    memcpy(uniforms->clip_from_eye, view->clip_from_eye, sizeof(mat4));
    cellar_dvec_offset(view->eye, view->origin, uniforms->eye_from_origin);
    glBufferData(GL_UNIFORM_BUFFER, sizeof(*uniforms), uniforms, GL_STREAM_DRAW);
}

bool cellar_view_sees_box(const cellar_view *view, vec3 center, vec3 half_edges[3]) {
    const float slack_m = CULLING_SLACK * glm_vec3_norm_one(center);
    for (int side = 0; side < CELLAR_VIEW_SIDES; side++) {
        const float *plane = view->sides[side];
        vec3 normal = {plane[0], plane[1], plane[2]};
        float inside_m = glm_vec3_dot(normal, center) + plane[3] + slack_m;
        for (int edge = 0; edge < 3; edge++) {
            inside_m += fabsf(glm_vec3_dot(normal, half_edges[edge]));
        }
        if (inside_m < 0) {
            return false;
        }
    }
    return true;
}
