#include "tests/preview/captures.h"

#include "preview/vector.h"

static const double C0 = 0.28209479177387814;

static int count_coefficients(int degree) {
    return (degree + 1) * (degree + 1) - 1;
}

static void fill(double *values, size_t count, double low, double high) {
    for (size_t i = 0; i < count; i++) {
        values[i] = g_test_rand_double_range(low, high);
    }
}

capture *capture_new(uint32_t count, double size_m, int degree) {
    capture *made = g_malloc0(sizeof(*made) + count * sizeof(capture_splat));
    made->degree = degree;
    made->count = count;
    for (capture_splat *splat = made->splats; splat < made->splats + count; splat++) {
        fill(splat->position, 3, -1, 1);
        fill(splat->color, 3, 0, 1);
        fill(&splat->opacity, 1, 0.2, 0.999);
        for (int k = 0; k < count_coefficients(degree); k++) {
            fill(splat->harmonics[k], 3, -0.3, 0.3);
        }
        for (int axis = 0; axis < 3; axis++) {
            splat->scale[axis] = size_m * exp(g_test_rand_double_range(-3, 0));
        }

        double *q = splat->rotation;
        fill(q, 4, -1, 1);
        const double length = sqrt(q[0] * q[0] + cellar_dvec_dot(q + 1, q + 1));
        for (int i = 0; i < 4; i++) {
            q[i] /= length;
        }
    }
    return made;
}

static void append_floats(GString *file, const double *values, size_t count) {
    for (size_t i = 0; i < count; i++) {
        const float value = (float)values[i];
        g_string_append_len(file, (const char *)&value, sizeof(value));
    }
}

static void append_splat(GString *file, const capture_splat *splat, int coefficients) {
    const double logit = log(splat->opacity / (1 - splat->opacity));
    append_floats(file, splat->position, 3);
    append_floats(file, splat->rotation, 4);
    append_floats(file, &logit, 1);
    for (int i = 0; i < 3; i++) {
        const double stored[] = {log(splat->scale[i]), (splat->color[i] - 0.5) / C0};
        append_floats(file, stored, G_N_ELEMENTS(stored));
    }
    for (int channel = 0; channel < 3; channel++) {
        for (int k = 0; k < coefficients; k++) {
            append_floats(file, &splat->harmonics[k][channel], 1);
        }
    }
}

void capture_write(const capture *source, const char *folder, const char *name, uint32_t first,
                   uint32_t every) {
    static const char *const NAMES[] = {"x",       "y",      "z",       "rot_0",   "rot_1",
                                        "rot_2",   "rot_3",  "opacity", "scale_0", "f_dc_0",
                                        "scale_1", "f_dc_1", "scale_2", "f_dc_2"};
    const int coefficients = count_coefficients(source->degree);
    g_autoptr(GString) file = g_string_new("ply\nformat binary_little_endian 1.0\n");
    g_string_append(file, source->is_antialiased ? "comment antialiased 1\n" : "");
    g_string_append_printf(file, "element vertex %u\n", (source->count - first - 1) / every + 1);
    for (size_t i = 0; i < G_N_ELEMENTS(NAMES); i++) {
        g_string_append_printf(file, "property float %s\n", NAMES[i]);
    }
    for (int i = 0; i < 3 * coefficients; i++) {
        g_string_append_printf(file, "property float f_rest_%d\n", i);
    }
    g_string_append(file, "end_header\n");

    for (uint32_t i = first; i < source->count; i += every) {
        append_splat(file, &source->splats[i], coefficients);
    }
    test_write(folder, name, file->str, (gssize)file->len);
}

const char *capture_world(const capture *source, const char *placements) {
    const char *folder = test_folder();
    capture_write(source, folder, "capture.ply", 0, 1);
    test_write(folder, "placed.csv", placements, -1);
    test_write(folder, "world.json",
               "{\"assets\": {\"capture\": {\"source\": \"capture.ply\", \"up\": \"y\"}},"
               " \"layers\": [{\"name\": \"captures\", \"placements\": [\"placed.csv\"]}]}",
               -1);
    return folder;
}

/* A splat on the screen, in pixels from the top left. */
typedef struct footprint {
    double depth_m;
    double center[2];
    double covariance[2][2];
    double opacity;
    double color[3];
} footprint;

static void normalize(double vector[3]) {
    const double length = sqrt(cellar_dvec_dot(vector, vector));
    for (int axis = 0; axis < 3; axis++) {
        vector[axis] /= length;
    }
}

static void multiply(const double rows[3][3], const double vector[3], double out[3]) {
    for (int row = 0; row < 3; row++) {
        out[row] = cellar_dvec_dot(rows[row], vector);
    }
}

static double determinant_of(const double a[3], const double b[3], const double c[3]) {
    double normal[3];
    cellar_dvec_cross(a, b, normal);
    return cellar_dvec_dot(normal, c);
}

/* By Cramer's rule. */
static void find_eye_in_capture(const capture_shot *shot, double out[3]) {
    const double(*rows)[3] = shot->placement;
    for (int axis = 0; axis < 3; axis++) {
        double replaced[3][3];
        memcpy(replaced, rows, sizeof(replaced));
        for (int row = 0; row < 3; row++) {
            replaced[row][axis] = shot->eye[row];
        }
        out[axis] = determinant_of(replaced[0], replaced[1], replaced[2]) /
                    determinant_of(rows[0], rows[1], rows[2]);
    }
}

static void find_color(const capture_splat *splat, int degree, const capture_shot *shot,
                       double out[3]) {
    double eye[3];
    find_eye_in_capture(shot, eye);
    double direction[3] = {splat->position[0], splat->position[1], splat->position[2]};
    cellar_dvec_advance(direction, eye, -1);
    normalize(direction);

    const double x = direction[0];
    const double y = direction[1];
    const double z = direction[2];
    const double basis[CAPTURE_MAX_COEFFICIENTS] = {
        -0.4886025 * y,
        0.4886025 * z,
        -0.4886025 * x,
        1.0925484 * x * y,
        -1.0925484 * y * z,
        0.3153916 * (3 * z * z - 1),
        -1.0925484 * x * z,
        0.5462742 * (x * x - y * y),
        -0.5900436 * y * (3 * x * x - y * y),
        2.8906114 * x * y * z,
        -0.4570458 * y * (5 * z * z - 1),
        0.3731763 * z * (5 * z * z - 3),
        -0.4570458 * x * (5 * z * z - 1),
        1.4453057 * z * (x * x - y * y),
        -0.5900436 * x * (x * x - 3 * y * y),
    };
    memcpy(out, splat->color, sizeof(splat->color));
    for (int k = 0; k < count_coefficients(degree); k++) {
        cellar_dvec_advance(out, splat->harmonics[k], basis[k]);
    }
}

/* Its rows are right, down and ahead. */
static void find_camera(const capture_shot *shot, double out[3][3]) {
    memset(out[2], 0, sizeof(out[2]));
    cellar_dvec_advance(out[2], shot->eye, -1);
    normalize(out[2]);
    cellar_dvec_cross(out[2], (const double[]){0, 1, 0}, out[0]);
    normalize(out[0]);
    cellar_dvec_cross(out[2], out[0], out[1]);
}

static void find_axis(const capture_splat *splat, int axis, double out[3]) {
    const double w = splat->rotation[0];
    const double x = splat->rotation[1];
    const double y = splat->rotation[2];
    const double z = splat->rotation[3];
    const double columns[3][3] = {
        {1 - 2 * (y * y + z * z), 2 * (x * y + w * z), 2 * (x * z - w * y)},
        {2 * (x * y - w * z), 1 - 2 * (x * x + z * z), 2 * (y * z + w * x)},
        {2 * (x * z + w * y), 2 * (y * z - w * x), 1 - 2 * (x * x + y * y)},
    };
    for (int i = 0; i < 3; i++) {
        out[i] = columns[axis][i] * splat->scale[axis];
    }
}

static double area_squared(const footprint *print) {
    const double(*s)[2] = print->covariance;
    return s[0][0] * s[1][1] - s[0][1] * s[1][0];
}

static footprint project(const capture *source, const capture_splat *splat,
                         const capture_shot *shot) {
    double camera[3][3];
    find_camera(shot, camera);
    double in_world[3];
    double seen[3];
    multiply(shot->placement, splat->position, in_world);
    cellar_dvec_advance(in_world, shot->eye, -1);
    multiply((const double(*)[3])camera, in_world, seen);

    const double half_px[2] = {shot->width / 2.0, shot->height / 2.0};
    const double focal_px = half_px[1] / tan(G_PI / 6);
    footprint print = {.depth_m = seen[2], .opacity = splat->opacity};
    double slopes[2];
    for (int i = 0; i < 2; i++) {
        const double limit = 1.3 * half_px[i] / focal_px;
        print.center[i] = half_px[i] + focal_px * seen[i] / seen[2];
        slopes[i] = CLAMP(seen[i] / seen[2], -limit, limit);
    }
    for (int axis = 0; axis < 3; axis++) {
        double own[3];
        find_axis(splat, axis, own);
        multiply(shot->placement, own, in_world);
        multiply((const double(*)[3])camera, in_world, seen);
        for (int i = 0; i < 4; i++) {
            print.covariance[i / 2][i % 2] += pow(focal_px / print.depth_m, 2) *
                                              (seen[i / 2] - slopes[i / 2] * seen[2]) *
                                              (seen[i % 2] - slopes[i % 2] * seen[2]);
        }
    }

    const double sharp = area_squared(&print);
    print.covariance[0][0] += 0.3;
    print.covariance[1][1] += 0.3;
    print.opacity *= source->is_antialiased ? sqrt(fmax(sharp, 0) / area_squared(&print)) : 1;
    find_color(splat, source->degree, shot, print.color);
    return print;
}

static int compare_far_to_near(gconstpointer first, gconstpointer second) {
    const double a = ((const footprint *)first)->depth_m;
    const double b = ((const footprint *)second)->depth_m;
    return (a < b) - (a > b);
}

static void blend(const footprint *print, const capture_shot *shot, double (*pixels)[3]) {
    const double(*s)[2] = print->covariance;
    const double reach_px[2] = {4 * sqrt(s[0][0]), 4 * sqrt(s[1][1])};
    const int left = (int)fmax(print->center[0] - reach_px[0], 0);
    const int top = (int)fmax(print->center[1] - reach_px[1], 0);
    for (int y = top; y < fmin(print->center[1] + reach_px[1], shot->height); y++) {
        for (int x = left; x < fmin(print->center[0] + reach_px[0], shot->width); x++) {
            const double dx = x + 0.5 - print->center[0];
            const double dy = y + 0.5 - print->center[1];
            const double power = s[1][1] * dx * dx - 2 * s[0][1] * dx * dy + s[0][0] * dy * dy;
            const double alpha = fmin(0.99, print->opacity * exp(-power / area_squared(print) / 2));
            double *pixel = pixels[y * shot->width + x];
            for (int i = 0; alpha >= 1.0 / 255 && i < 3; i++) {
                pixel[i] += alpha * (fmax(print->color[i], 0) - pixel[i]);
            }
        }
    }
}

fixture_picture *capture_draw(const capture *source, const capture_shot *shot) {
    g_autoptr(GArray) prints = g_array_new(FALSE, FALSE, sizeof(footprint));
    for (uint32_t i = 0; i < source->count; i++) {
        const footprint print = project(source, &source->splats[i], shot);
        if (print.depth_m > 0) {
            g_array_append_val(prints, print);
        }
    }
    g_array_sort(prints, compare_far_to_near);

    const size_t count = (size_t)shot->width * (size_t)shot->height;
    double(*pixels)[3] = g_malloc_n(count, sizeof(*pixels));
    for (size_t i = 0; i < 3 * count; i++) {
        pixels[i / 3][i % 3] = (shot->background >> (16 - i % 3 * 8) & 0xff) / 255.0;
    }
    for (guint i = 0; i < prints->len; i++) {
        blend(&g_array_index(prints, footprint, i), shot, pixels);
    }

    fixture_picture *picture = g_malloc0(sizeof(*picture) + count * sizeof(uint32_t));
    picture->width = shot->width;
    picture->height = shot->height;
    for (size_t i = 0; i < 3 * count; i++) {
        const uint32_t byte = (uint32_t)lround(fmin(pixels[i / 3][i % 3], 1) * 255);
        picture->pixels[i / 3] = picture->pixels[i / 3] << 8 | byte;
    }
    g_free(pixels);
    return picture;
}

double capture_difference(const fixture_picture *a, const fixture_picture *b) {
    const int count = a->width * a->height;
    g_assert_cmpint(b->width * b->height, ==, count);
    double sum = 0;
    for (int i = 0; i < count; i++) {
        for (int shift = 0; shift < 24; shift += 8) {
            sum += ABS((int)(a->pixels[i] >> shift & 0xff) - (int)(b->pixels[i] >> shift & 0xff));
        }
    }
    return sum / count / 3;
}
