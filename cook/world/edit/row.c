#include "cook/world/edit/row.h"

#include "cook/world/placements.h"
#include "cook/world/table_header.h"

#include <math.h>
#include <string.h>

static const double STEPS_PER_DEGREE = 1000;

/* Nearer to a pitch of 90 degrees, yaw and roll are one turn. */
static const double LEAST_PITCH_COSINE = 1e-6;

cellar_row *cellar_row_new(const char *file, const char *id, const char *asset) {
    cellar_row *row = g_new(cellar_row, 1);
    *row = (cellar_row){
        .file = g_strdup(file),
        .id = g_strdup(id),
        .asset = g_strdup(asset),
        .pose = {.quaternion = {0, 0, 0, 1}, .scale = {1, 1, 1}},
        .properties = g_ptr_array_new_with_free_func(g_free),
    };
    return row;
}

cellar_row *cellar_row_copy(const cellar_row *row) {
    if (row == NULL) {
        return NULL;
    }
    cellar_row *copy = cellar_row_new(row->file, row->id, row->asset);
    copy->entity = row->entity;
    copy->pose = row->pose;
    for (guint i = 0; i < row->properties->len; i++) {
        g_ptr_array_add(copy->properties, g_strdup(row->properties->pdata[i]));
    }
    return copy;
}

void cellar_row_free(cellar_row *row) {
    if (row != NULL) {
        g_ptr_array_unref(row->properties);
        g_free(row->file);
        g_free(row->id);
        g_free(row->asset);
        g_free(row);
    }
}

bool cellar_row_equal(const cellar_row *a, const cellar_row *b) {
    if (a == NULL || b == NULL) {
        return a == b;
    }
    bool is_equal = strcmp(a->id, b->id) == 0 && strcmp(a->asset, b->asset) == 0 &&
                    a->properties->len == b->properties->len;
    for (int column = 0; column < CELLAR_COLUMN_SCALE && is_equal; column++) {
        is_equal =
            cellar_row_pose_value(&a->pose, column) == cellar_row_pose_value(&b->pose, column);
    }
    for (guint i = 0; i < a->properties->len && is_equal; i++) {
        is_equal = strcmp(a->properties->pdata[i], b->properties->pdata[i]) == 0;
    }
    return is_equal;
}

/* Where the key is, or belongs. */
static guint find_key(const cellar_row *row, const char *key, bool *is_there) {
    guint at = 0;
    while (at < row->properties->len && strcmp(row->properties->pdata[at], key) < 0) {
        at += 2;
    }
    *is_there = at < row->properties->len && strcmp(row->properties->pdata[at], key) == 0;
    return at;
}

const char *cellar_row_property(const cellar_row *row, const char *key) {
    bool is_there = false;
    const guint at = find_key(row, key, &is_there);
    return is_there ? row->properties->pdata[at + 1] : "";
}

static char *trimmed(const char *text) {
    return g_strstrip(g_utf8_make_valid(text, -1));
}

bool cellar_row_set_property(cellar_row *row, const char *key, const char *value, GError **error) {
    g_autofree char *bare_key = trimmed(key);
    g_autofree char *name = cellar_table_header_name(bare_key);
    if (!cellar_placements_is_property(name)) {
        g_set_error(error, CELLAR_COOK_ERROR, CELLAR_COOK_ERROR_BAD_INPUT,
                    "\"%s\" cannot name a property, as it is empty, reserved or a column with a "
                    "meaning of its own; choose another name",
                    name);
        return false;
    }

    bool is_there = false;
    const guint at = find_key(row, name, &is_there);
    g_autofree char *text = trimmed(value);
    if (is_there) {
        g_ptr_array_remove_range(row->properties, at, 2);
    }
    if (text[0] != '\0') {
        g_ptr_array_insert(row->properties, (gint)at, g_steal_pointer(&text));
        g_ptr_array_insert(row->properties, (gint)at, g_steal_pointer(&name));
    }
    return true;
}

static double tidy_degrees(double radians) {
    return round(radians * (180 / G_PI) * STEPS_PER_DEGREE) / STEPS_PER_DEGREE + 0.0;
}

/* The inverse of Ry * Rx * Rz. */
static void degrees_of(const double rotation[9], double degrees[3]) {
    const double pitch_cosine = hypot(rotation[3], rotation[4]);
    const bool is_upended = pitch_cosine < LEAST_PITCH_COSINE;
    degrees[0] = tidy_degrees(is_upended ? atan2(-rotation[6], rotation[0])
                                         : atan2(rotation[2], rotation[8]));
    degrees[1] = tidy_degrees(atan2(-rotation[5], pitch_cosine));
    degrees[2] = is_upended ? 0 : tidy_degrees(atan2(rotation[3], rotation[4]));
}

void cellar_row_get_degrees(const cellar_row *row, double degrees[3]) {
    memcpy(degrees, row->pose.degrees, sizeof(row->pose.degrees));
    if (cellar_row_pose_has_quaternion(&row->pose)) {
        double rotation[9];
        cellar_row_pose_rotation(&row->pose, rotation);
        degrees_of(rotation, degrees);
    }
}

void cellar_row_set_degrees(cellar_row *row, const double degrees[3]) {
    for (int i = 0; i < 3; i++) {
        row->pose.degrees[i] = degrees[i];
        row->pose.quaternion[i] = 0;
    }
    row->pose.quaternion[3] = 1;
}

void cellar_row_turn(cellar_row *row, const double axis[3], double degrees) {
    const double half = degrees * (G_PI / 360);
    const double factor = sin(half) / hypot(hypot(axis[0], axis[1]), axis[2]);
    const cellar_row_pose turn = {
        .quaternion = {axis[0] * factor, axis[1] * factor, axis[2] * factor, cos(half)}};
    double outer[9];
    double inner[9];
    cellar_row_pose_rotation(&turn, outer);
    cellar_row_pose_rotation(&row->pose, inner);

    double product[9] = {0};
    for (int i = 0; i < 9; i++) {
        for (int k = 0; k < 3; k++) {
            product[i] += outer[i - i % 3 + k] * inner[3 * k + i % 3];
        }
    }
    double turned[3];
    degrees_of(product, turned);
    cellar_row_set_degrees(row, turned);
}

void cellar_row_get_transform(const cellar_row *row, double transform[12]) {
    float linear[9];
    cellar_row_pose_linear(&row->pose, linear);
    for (int i = 0; i < 3; i++) {
        for (int k = 0; k < 3; k++) {
            transform[4 * i + k] = linear[3 * i + k];
        }
        transform[4 * i + 3] = row->pose.position[i];
    }
}
