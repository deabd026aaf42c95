/* The nodes of a .glb. A node may only scale, turn and move, in that order. A matrix that shears is
 * factored as turn * scale * turn, its singular value decomposition, and takes two nodes. */
#include "cook/export/gltf_document.h"

#include <math.h>

/* The cosine under which two axes count as square: what rounding to floats leaves of a rotation. */
static const double SQUARE_COSINE = 4e-7;

/* Three axes converge in four or five sweeps. */
enum { MAX_SWEEPS = 20 };

static const char INSTANCING[] = "EXT_mesh_gpu_instancing";

/* A matrix by its columns. */
typedef struct basis {
    double axes[3][3];
} basis;

static const basis IDENTITY = {{{1, 0, 0}, {0, 1, 0}, {0, 0, 1}}};

static double dot(const double a[3], const double b[3]) {
    return a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
}

static void cross(const double a[3], const double b[3], double out[3]) {
    out[0] = a[1] * b[2] - a[2] * b[1];
    out[1] = a[2] * b[0] - a[0] * b[2];
    out[2] = a[0] * b[1] - a[1] * b[0];
}

/* Returns false, and leaves the vector, if it has no length. */
static bool normalize(double vector[3]) {
    const double length = sqrt(dot(vector, vector));
    if (length == 0) {
        return false;
    }
    for (int i = 0; i < 3; i++) {
        vector[i] /= length;
    }
    return true;
}

static void mix_axes(basis *matrix, int first, int second, double angle) {
    for (int i = 0; i < 3; i++) {
        const double a = matrix->axes[first][i];
        const double b = matrix->axes[second][i];
        matrix->axes[first][i] = a * cos(angle) + b * sin(angle);
        matrix->axes[second][i] = b * cos(angle) - a * sin(angle);
    }
}

/* Makes the axes square by one-sided Jacobi rotations (Hestenes 1958), gathering them in *turn, so
 * that the matrix was *matrix * transpose(*turn). Returns whether it took any. */
static bool remove_shear(basis *matrix, basis *turn) {
    bool was_sheared = false;
    for (int step = 0; step < MAX_SWEEPS * 3; step++) {
        const int first = step % 3;
        const int second = (step + 1) % 3;
        const double aa = dot(matrix->axes[first], matrix->axes[first]);
        const double bb = dot(matrix->axes[second], matrix->axes[second]);
        const double ab = dot(matrix->axes[first], matrix->axes[second]);
        if (fabs(ab) > SQUARE_COSINE * sqrt(aa) * sqrt(bb)) {
            const double angle = aa == bb ? G_PI_4 : atan(2 * ab / (aa - bb)) / 2;
            mix_axes(matrix, first, second, angle);
            mix_axes(turn, first, second, angle);
            was_sheared = true;
        } else if (step == 2 && !was_sheared) {
            break;
        }
    }
    return was_sheared;
}

static int longest_axis(const basis *matrix, int except) {
    int longest = except == 0 ? 1 : 0;
    for (int axis = 0; axis < 3; axis++) {
        if (axis != except && dot(matrix->axes[axis], matrix->axes[axis]) >
                                  dot(matrix->axes[longest], matrix->axes[longest])) {
            longest = axis;
        }
    }
    return longest;
}

/* The rotation along square axes. It starts from the longest, because the others may be zero. */
static basis rotation_along(const basis *matrix) {
    const int first = longest_axis(matrix, -1);
    const int second = longest_axis(matrix, first);
    const int third = 3 - first - second;

    basis rotation = *matrix;
    if (!normalize(rotation.axes[first])) {
        return IDENTITY;
    }
    cross(rotation.axes[first], matrix->axes[second], rotation.axes[third]);
    for (int axis = 0; axis < 3 && !normalize(rotation.axes[third]); axis++) {
        cross(rotation.axes[first], IDENTITY.axes[axis], rotation.axes[third]);
    }
    cross(rotation.axes[third], rotation.axes[first], rotation.axes[second]);
    cross(rotation.axes[(third + 1) % 3], rotation.axes[(third + 2) % 3], rotation.axes[third]);
    return rotation;
}

/* Each row is the quaternion times one of its own parts; the longest loses no precision. */
static void to_quaternion(const basis *rotation, double out[4]) {
    const double *x = rotation->axes[0];
    const double *y = rotation->axes[1];
    const double *z = rotation->axes[2];
    const double rows[4][4] = {
        {1 + x[0] - y[1] - z[2], x[1] + y[0], z[0] + x[2], y[2] - z[1]},
        {x[1] + y[0], 1 - x[0] + y[1] - z[2], y[2] + z[1], z[0] - x[2]},
        {z[0] + x[2], y[2] + z[1], 1 - x[0] - y[1] + z[2], x[1] - y[0]},
        {y[2] - z[1], z[0] - x[2], x[1] - y[0], 1 + x[0] + y[1] + z[2]},
    };
    int best = 3;
    for (int i = 0; i < 3; i++) {
        if (rows[i][i] > rows[best][best]) {
            best = i;
        }
    }

    const double length = sqrt(dot(rows[best], rows[best]) + rows[best][3] * rows[best][3]);
    for (int i = 0; i < 4; i++) {
        out[i] = rows[best][i] / length;
    }
}

static void set_rotation(json_t *node, const basis *rotation, bool is_inverse) {
    double q[4];
    to_quaternion(rotation, q);
    if (q[0] != 0 || q[1] != 0 || q[2] != 0) {
        const double w = is_inverse ? -q[3] : q[3];
        json_object_set_new(node, "rotation", json_pack("[f,f,f,f]", q[0], q[1], q[2], w));
    }
}

static void set_vector(json_t *node, const char *key, const double value[3], double unchanged) {
    if (value[0] != unchanged || value[1] != unchanged || value[2] != unchanged) {
        json_object_set_new(node, key, json_pack("[f,f,f]", value[0], value[1], value[2]));
    }
}

/* Returns the rotation that follows the scale. */
static basis factor(const basis *square, double scale[3]) {
    const basis rotation = rotation_along(square);
    for (int axis = 0; axis < 3; axis++) {
        scale[axis] = dot(rotation.axes[axis], square->axes[axis]);
    }
    return rotation;
}

static basis split_off_translation(const cellar_gltf_transform *transform, double translation[3]) {
    basis linear;
    for (int row = 0; row < 3; row++) {
        for (int column = 0; column < 3; column++) {
            linear.axes[column][row] = transform->matrix[row][column];
        }
        translation[row] = transform->matrix[row][3];
    }
    return linear;
}

/* Returns the node to put in the scene: `node` itself, or a new parent of it. */
static json_t *place(cellar_gltf *gltf, json_t *node, const cellar_gltf_transform *transform) {
    double translation[3];
    basis linear = split_off_translation(transform, translation);
    basis turn = IDENTITY;
    if (remove_shear(&linear, &turn)) {
        set_rotation(node, &turn, true);
        const uint32_t child = cellar_gltf_append(gltf, CELLAR_GLTF_LIST_NODES, node);
        node = json_pack("{s:[I]}", "children", (json_int_t)child);
    }

    double scale[3];
    const basis rotation = factor(&linear, scale);
    set_vector(node, "translation", translation, 0);
    set_rotation(node, &rotation, false);
    set_vector(node, "scale", scale, 1);
    return node;
}

static json_t *new_node(const char *name, uint32_t mesh) {
    json_t *node = json_object();
    cellar_gltf_set_name(node, name);
    json_object_set_new(node, "mesh", json_integer(mesh));
    return node;
}

static void add_root(cellar_gltf *gltf, json_t *node) {
    const uint32_t index = cellar_gltf_append(gltf, CELLAR_GLTF_LIST_NODES, node);
    cellar_gltf_append(gltf, CELLAR_GLTF_LIST_ROOTS, json_integer(index));
}

void cellar_gltf_add_node(cellar_gltf *gltf, const char *name, uint32_t mesh,
                          const cellar_gltf_transform *transform) {
    json_t *node = new_node(name, mesh);
    add_root(gltf, transform != NULL ? place(gltf, node, transform) : node);
}

/* The translations are floats, so they count from the first instance. */
typedef struct instance_arrays {
    double origin[3];
    uint32_t count;
    float *translations;
    float *rotations;
    float *scales;
} instance_arrays;

/* False for a transform that shears, or that mirrors: one draw call has one winding. */
static bool gather_instance(instance_arrays *arrays, const cellar_gltf_transform *transform) {
    double translation[3];
    basis linear = split_off_translation(transform, translation);
    basis turn = IDENTITY;
    if (remove_shear(&linear, &turn)) {
        return false;
    }
    double scale[3];
    const basis rotation = factor(&linear, scale);
    if (scale[0] * scale[1] * scale[2] <= 0) {
        return false;
    }

    double quaternion[4];
    to_quaternion(&rotation, quaternion);
    const size_t index = arrays->count++;
    for (size_t axis = 0; axis < 3; axis++) {
        arrays->translations[index * 3 + axis] = (float)(translation[axis] - arrays->origin[axis]);
        arrays->scales[index * 3 + axis] = (float)scale[axis];
    }
    for (size_t i = 0; i < 4; i++) {
        arrays->rotations[index * 4 + i] = (float)quaternion[i];
    }
    return true;
}

static void set_instances(cellar_gltf *gltf, json_t *node, const instance_arrays *arrays) {
    const int translations =
        (int)cellar_gltf_add_floats(gltf, arrays->translations, arrays->count, 3);
    const int rotations = (int)cellar_gltf_add_floats(gltf, arrays->rotations, arrays->count, 4);
    const int scales = (int)cellar_gltf_add_floats(gltf, arrays->scales, arrays->count, 3);
    set_vector(node, "translation", arrays->origin, 0);
    cellar_gltf_extend(gltf, node, INSTANCING,
                       json_pack("{s:{s:i, s:i, s:i}}", "attributes", "TRANSLATION", translations,
                                 "ROTATION", rotations, "SCALE", scales));
    cellar_gltf_share(gltf, CELLAR_GLTF_LIST_REQUIRED_EXTENSIONS, json_string(INSTANCING));
}

void cellar_gltf_add_instances(cellar_gltf *gltf, const char *name, uint32_t mesh,
                               const cellar_gltf_transform *transforms, uint32_t count) {
    g_assert(count > 0);
    g_autofree float *translations = g_new(float, (size_t)count * 3);
    g_autofree float *rotations = g_new(float, (size_t)count * 4);
    g_autofree float *scales = g_new(float, (size_t)count * 3);
    instance_arrays arrays = {
        .translations = translations, .rotations = rotations, .scales = scales};
    split_off_translation(&transforms[0], arrays.origin);

    for (uint32_t i = 0; i < count; i++) {
        if (!gather_instance(&arrays, &transforms[i])) {
            cellar_gltf_add_node(gltf, name, mesh, &transforms[i]);
        }
    }
    if (arrays.count > 0) {
        json_t *node = new_node(name, mesh);
        set_instances(gltf, node, &arrays);
        add_root(gltf, node);
    }
}
