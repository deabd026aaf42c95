#include "editor/edit/gizmo.h"

#include "preview/vector.h"

#include <string.h>

static const double GRAB_PX = 9;
static const double CENTER_GRAB_PX = 13;
/* An arrow shorter than this would turn the least drag into a leap. */
static const double MIN_ARROW_PX = 18;
/* Sines of angles below which a ray gives no steady point on a line, a plane and a ring. */
static const double MIN_LINE_SINE = 0.02;
static const double MIN_PLANE_SINE = 0.01;
static const double MIN_RING_SINE = 0.25;
static const double DOUBLING_PX = 100;
static const double MIN_FACTOR = 0.01;

static const double SNAPS_PER_M = 2;
static const double SNAP_DEGREES = 15;
static const double SNAPS_PER_FACTOR = 10;
static const double FREE_STEPS_PER_M = 1000;
static const double FREE_STEPS_PER_DEGREE = 10;
static const double DEGREES_PER_RADIAN = 180 / G_PI;

static double round_to(double value, double steps_per_unit) {
    return round(value * steps_per_unit) / steps_per_unit + 0.0; /* Turns -0 into 0. */
}

double cellar_gizmo_round_m(double metres) {
    return round_to(metres, FREE_STEPS_PER_M);
}

/* A scale may be of any magnitude, so digits are kept and not decimals. */
static double round_scale(double scale) {
    char text[G_ASCII_DTOSTR_BUF_SIZE];
    return g_ascii_strtod(g_ascii_formatd(text, sizeof(text), "%.4g", scale), NULL);
}

static void subtract(const double a[3], const double b[3], double out[3]) {
    for (int axis = 0; axis < 3; axis++) {
        out[axis] = a[axis] - b[axis];
    }
}

static void cross(const double a[3], const double b[3], double out[3]) {
    for (int axis = 0; axis < 3; axis++) {
        const int next = (axis + 1) % 3;
        const int last = (axis + 2) % 3;
        out[axis] = a[next] * b[last] - a[last] * b[next];
    }
}

bool cellar_screen_project(const cellar_screen *screen, const double point[3], double out_px[2]) {
    if (screen->height <= 0 ||
        !cellar_camera_project(&screen->camera, screen->width / screen->height, point, out_px)) {
        return false;
    }
    out_px[0] *= screen->width;
    out_px[1] *= screen->height;
    return true;
}

void cellar_screen_ray(const cellar_screen *screen, const double at_px[2], double direction[3]) {
    cellar_camera_ray(&screen->camera, screen->width / screen->height, at_px[0] / screen->width,
                      at_px[1] / screen->height, direction);
}

bool cellar_screen_meet_plane(const cellar_screen *screen, const double at_px[2],
                              const double point[3], const double normal[3], double out[3]) {
    double ray[3];
    double to_point[3];
    cellar_screen_ray(screen, at_px, ray);
    subtract(point, screen->camera.position, to_point);
    const double sine = cellar_dvec_dot(ray, normal);
    const double height_m = cellar_dvec_dot(to_point, normal);
    if (fabs(sine) < MIN_PLANE_SINE || height_m / sine <= 0) {
        return false;
    }
    memcpy(out, screen->camera.position, sizeof(screen->camera.position));
    cellar_dvec_advance(out, ray, height_m / sine);
    return true;
}

static void find_own_axes(const cellar_row *row, double axes[3][3]) {
    double transform[12];
    cellar_row_get_transform(row, transform);
    for (int axis = 0; axis < 3; axis++) {
        for (int i = 0; i < 3; i++) {
            axes[axis][i] = transform[i * 4 + axis] / row->pose.scale[axis];
        }
    }
}

bool cellar_gizmo_init(cellar_gizmo *gizmo, const cellar_screen *screen, cellar_gizmo_mode mode,
                       const cellar_row *row) {
    *gizmo =
        (cellar_gizmo){.screen = *screen, .mode = mode, .axes = {{1, 0, 0}, {0, 1, 0}, {0, 0, 1}}};
    memcpy(gizmo->origin, row->pose.position, sizeof(gizmo->origin));
    if (!cellar_screen_project(screen, gizmo->origin, gizmo->origin_px)) {
        return false;
    }
    if (mode == CELLAR_GIZMO_SCALE) {
        /* Given the field itself, GCC's sanitizer build takes its first row for all of it. */
        double axes[3][3];
        find_own_axes(row, axes);
        memcpy(gizmo->axes, axes, sizeof(axes));
    }

    double from_eye[3];
    subtract(gizmo->origin, screen->camera.position, from_eye);
    const cellar_camera_axes view = cellar_camera_get_axes(&screen->camera);
    const double height_m =
        2 * cellar_dvec_dot(from_eye, view.forward) * cellar_camera_half_height(&screen->camera);
    gizmo->radius_m = height_m * CELLAR_GIZMO_RADIUS_PX / screen->height;
    return true;
}

static int trace_ring(const cellar_gizmo *gizmo, cellar_gizmo_handle axis,
                      double out_px[CELLAR_GIZMO_MAX_POINTS][2]) {
    for (int i = 0; i < CELLAR_GIZMO_MAX_POINTS; i++) {
        const double angle = 2 * G_PI * i / (CELLAR_GIZMO_MAX_POINTS - 1);
        double point[3];
        memcpy(point, gizmo->origin, sizeof(point));
        cellar_dvec_advance(point, gizmo->axes[(axis + 1) % 3], gizmo->radius_m * cos(angle));
        cellar_dvec_advance(point, gizmo->axes[(axis + 2) % 3], gizmo->radius_m * sin(angle));
        if (!cellar_screen_project(&gizmo->screen, point, out_px[i])) {
            return 0;
        }
    }
    return CELLAR_GIZMO_MAX_POINTS;
}

static double distance_px(const double a[2], const double b[2]) {
    return hypot(a[0] - b[0], a[1] - b[1]);
}

int cellar_gizmo_trace(const cellar_gizmo *gizmo, cellar_gizmo_handle axis,
                       double out_px[CELLAR_GIZMO_MAX_POINTS][2]) {
    if (gizmo->mode == CELLAR_GIZMO_TURN) {
        return trace_ring(gizmo, axis, out_px);
    }
    double tip[3];
    memcpy(tip, gizmo->origin, sizeof(tip));
    cellar_dvec_advance(tip, gizmo->axes[axis], gizmo->radius_m);
    memcpy(out_px[0], gizmo->origin_px, sizeof(gizmo->origin_px));
    const bool is_usable = cellar_screen_project(&gizmo->screen, tip, out_px[1]) &&
                           distance_px(out_px[0], out_px[1]) >= MIN_ARROW_PX;
    return is_usable ? 2 : 0;
}

static double distance_to_segment_px(const double at[2], const double from[2], const double to[2]) {
    const double run[2] = {to[0] - from[0], to[1] - from[1]};
    const double squared = run[0] * run[0] + run[1] * run[1];
    const double along = (at[0] - from[0]) * run[0] + (at[1] - from[1]) * run[1];
    const double share = squared > 0 ? CLAMP(along / squared, 0, 1) : 0;
    const double nearest[2] = {from[0] + run[0] * share, from[1] + run[1] * share};
    return distance_px(at, nearest);
}

cellar_gizmo_handle cellar_gizmo_hit(const cellar_gizmo *gizmo, const double at_px[2]) {
    if (gizmo->mode != CELLAR_GIZMO_TURN &&
        distance_px(at_px, gizmo->origin_px) <= CENTER_GRAB_PX) {
        return CELLAR_HANDLE_CENTER;
    }

    cellar_gizmo_handle nearest = CELLAR_HANDLE_NONE;
    double nearest_px = GRAB_PX;
    for (cellar_gizmo_handle axis = CELLAR_HANDLE_X; axis <= CELLAR_HANDLE_Z; axis++) {
        double line[CELLAR_GIZMO_MAX_POINTS][2];
        const int count = cellar_gizmo_trace(gizmo, axis, line);
        for (int i = 1; i < count; i++) {
            const double away_px = distance_to_segment_px(at_px, line[i - 1], line[i]);
            if (away_px < nearest_px) {
                nearest_px = away_px;
                nearest = axis;
            }
        }
    }
    return nearest;
}

/* How far along a line through the origin the ray through a pixel passes it most closely. */
static bool measure_along(const cellar_gizmo *gizmo, const double line[3], const double at_px[2],
                          double *metres) {
    double ray[3];
    double to_eye[3];
    cellar_screen_ray(&gizmo->screen, at_px, ray);
    subtract(gizmo->screen.camera.position, gizmo->origin, to_eye);
    const double cosine = cellar_dvec_dot(ray, line);
    const double squared_sine = 1 - cosine * cosine;
    if (squared_sine < MIN_LINE_SINE * MIN_LINE_SINE) {
        return false;
    }
    const double eye_along_ray = cellar_dvec_dot(to_eye, ray);
    *metres = (cellar_dvec_dot(to_eye, line) - cosine * eye_along_ray) / squared_sine;

    /* Past the line's vanishing point, the closest point lies behind the eye. */
    return *metres * cosine > eye_along_ray;
}

static bool measure_drag(const cellar_gizmo *gizmo, const cellar_gizmo_drag *drag,
                         const double line[3], double *from_m, double *to_m) {
    return measure_along(gizmo, line, drag->from_px, from_m) &&
           measure_along(gizmo, line, drag->to_px, to_m);
}

static bool meet_plane(const cellar_gizmo *gizmo, const cellar_gizmo_drag *drag,
                       const double normal[3], double from[3], double to[3]) {
    return cellar_screen_meet_plane(&gizmo->screen, drag->from_px, gizmo->origin, normal, from) &&
           cellar_screen_meet_plane(&gizmo->screen, drag->to_px, gizmo->origin, normal, to);
}

static void shift(cellar_row *row, int axis, double metres, bool snaps) {
    const double steps_per_m = snaps ? SNAPS_PER_M : FREE_STEPS_PER_M;
    row->pose.position[axis] = round_to(row->pose.position[axis] + metres, steps_per_m);
}

static bool move(const cellar_gizmo *gizmo, const cellar_gizmo_drag *drag, cellar_row *row) {
    if (drag->handle == CELLAR_HANDLE_CENTER) {
        double from[3];
        double to[3];
        if (!meet_plane(gizmo, drag, gizmo->axes[CELLAR_HANDLE_Y], from, to)) {
            return false;
        }
        shift(row, 0, to[0] - from[0], drag->snaps);
        shift(row, 2, to[2] - from[2], drag->snaps);
        return true;
    }

    double from_m = 0;
    double to_m = 0;
    if (!measure_drag(gizmo, drag, gizmo->axes[drag->handle], &from_m, &to_m)) {
        return false;
    }
    shift(row, (int)drag->handle, to_m - from_m, drag->snaps);
    return true;
}

static bool measure_turn_in_plane(const cellar_gizmo *gizmo, const cellar_gizmo_drag *drag,
                                  double *radians) {
    const double *axis = gizmo->axes[drag->handle];
    double from[3];
    double to[3];
    double normal[3];
    if (!meet_plane(gizmo, drag, axis, from, to)) {
        return false;
    }
    subtract(from, gizmo->origin, from);
    subtract(to, gizmo->origin, to);
    cross(from, to, normal);
    *radians = atan2(cellar_dvec_dot(normal, axis), cellar_dvec_dot(from, to));
    return true;
}

static bool measure_turn(const cellar_gizmo *gizmo, const cellar_gizmo_drag *drag,
                         double *radians) {
    const double *axis = gizmo->axes[drag->handle];
    double ray[3];
    cellar_screen_ray(&gizmo->screen, gizmo->origin_px, ray);
    if (fabs(cellar_dvec_dot(ray, axis)) >= MIN_RING_SINE) {
        return measure_turn_in_plane(gizmo, drag, radians);
    }

    /* A ring that is seen edge-on rolls like a wheel under the pointer. */
    double across[3];
    double tangent[3] = {0};
    cross(ray, axis, across);
    cellar_dvec_advance(tangent, across, 1 / sqrt(cellar_dvec_dot(across, across)));
    double from_m = 0;
    double to_m = 0;
    const bool follows = measure_drag(gizmo, drag, tangent, &from_m, &to_m);
    *radians = (to_m - from_m) / gizmo->radius_m;
    return follows;
}

static bool turn(const cellar_gizmo *gizmo, const cellar_gizmo_drag *drag, cellar_row *row) {
    double radians = 0;
    if (!measure_turn(gizmo, drag, &radians)) {
        return false;
    }
    const double exact = radians * DEGREES_PER_RADIAN;
    const double degrees = drag->snaps ? round(exact / SNAP_DEGREES) * SNAP_DEGREES
                                       : round_to(exact, FREE_STEPS_PER_DEGREE);
    if (degrees != 0) {
        cellar_row_turn(row, gizmo->axes[drag->handle], degrees);
    }
    return true;
}

static bool measure_factor(const cellar_gizmo *gizmo, const cellar_gizmo_drag *drag,
                           double *factor) {
    if (drag->handle == CELLAR_HANDLE_CENTER) {
        const double right_px = drag->to_px[0] - drag->from_px[0];
        const double up_px = drag->from_px[1] - drag->to_px[1];
        *factor = exp2((right_px + up_px) / DOUBLING_PX);
        return true;
    }
    double from_m = 0;
    double to_m = 0;
    if (!measure_drag(gizmo, drag, gizmo->axes[drag->handle], &from_m, &to_m) || from_m <= 0) {
        return false;
    }
    *factor = to_m / from_m;
    return true;
}

static bool scale(const cellar_gizmo *gizmo, const cellar_gizmo_drag *drag, cellar_row *row) {
    double factor = 1;
    if (!measure_factor(gizmo, drag, &factor)) {
        return false;
    }
    factor = drag->snaps ? MAX(round_to(factor, SNAPS_PER_FACTOR), 1 / SNAPS_PER_FACTOR)
                         : MAX(factor, MIN_FACTOR);
    for (cellar_gizmo_handle axis = CELLAR_HANDLE_X; axis <= CELLAR_HANDLE_Z; axis++) {
        if (factor != 1 && (drag->handle == axis || drag->handle == CELLAR_HANDLE_CENTER)) {
            row->pose.scale[axis] = round_scale(row->pose.scale[axis] * factor);
        }
    }
    return true;
}

bool cellar_gizmo_apply(const cellar_gizmo *gizmo, const cellar_gizmo_drag *drag, cellar_row *row) {
    switch (gizmo->mode) {
    case CELLAR_GIZMO_MOVE:
        return move(gizmo, drag, row);
    case CELLAR_GIZMO_TURN:
        return turn(gizmo, drag, row);
    default:
        return scale(gizmo, drag, row);
    }
}

void cellar_gizmo_change_between(const cellar_row *from, const cellar_row *to, double out[12]) {
    double from_axes[3][3];
    double to_axes[3][3];
    find_own_axes(from, from_axes);
    find_own_axes(to, to_axes);
    for (int row = 0; row < 3; row++) {
        double *line = &out[row * 4];
        memset(line, 0, 3 * sizeof(*line));
        for (int axis = 0; axis < 3; axis++) {
            const double stretch = to->pose.scale[axis] / from->pose.scale[axis];
            cellar_dvec_advance(line, from_axes[axis], to_axes[axis][row] * stretch);
        }
        line[3] = to->pose.position[row] - cellar_dvec_dot(line, from->pose.position);
    }
}
