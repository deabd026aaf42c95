#include "cook/world/pose.h"

#include <math.h>

#include "cook/world/world.h"

/* Shorter than this, a quaternion is rounding noise and names no rotation. */
static const double MIN_QUATERNION_LENGTH = 1e-6;
static const double MAX_QUATERNION_LENGTH = 1e6;

const char *const CELLAR_POSE_COLUMN_NAMES[] = {
    "x", "y", "z", "yaw", "pitch", "roll", "qx", "qy", "qz", "qw", "sx", "sy", "sz", "scale", NULL};

cellar_row_pose_reader cellar_row_pose_reader_make(cellar_table *table, const char *file_name,
                                                   cellar_report *report) {
    cellar_row_pose_reader reader = {.table = table, .file_name = file_name, .report = report};
    for (int i = 0; i < CELLAR_POSE_COLUMN_COUNT; i++) {
        reader.columns[i] = cellar_table_find_column(table, CELLAR_POSE_COLUMN_NAMES[i]);
    }
    return reader;
}

static bool refuse(const cellar_row_pose_reader *reader, const char *message) {
    cellar_report_error(reader->report, reader->file_name, cellar_table_line(reader->table), "%s",
                        message);
    return false;
}

static bool refuse_cell(const cellar_row_pose_reader *reader, int column, const char *cause) {
    const char *text = cellar_table_text(reader->table, reader->columns[column]);
    g_autofree char *message =
        g_strdup_printf("%s is %s, %s", CELLAR_POSE_COLUMN_NAMES[column], text, cause);
    return refuse(reader, message);
}

static bool read_numbers(const cellar_row_pose_reader *reader, int first, int count,
                         double *values) {
    bool valid = true;
    for (int i = 0; i < count; i++) {
        int column = reader->columns[first + i];
        if (column != CELLAR_TABLE_NO_COLUMN) {
            valid &= cellar_table_number(reader->table, column, &values[i]);
            values[i] += 0.0; /* Turns -0 into 0. */
        }
    }
    return valid;
}

static bool read_position(const cellar_row_pose_reader *reader, cellar_row_pose *pose) {
    bool valid = read_numbers(reader, CELLAR_COLUMN_X, 3, pose->position);
    for (int axis = 0; axis < 3; axis++) {
        if (fabs(pose->position[axis]) > CELLAR_WORLD_MAX_COORDINATE_M) {
            valid = refuse_cell(reader, CELLAR_COLUMN_X + axis,
                                "past the limit of 10,000 km from the origin; give metres");
        }
    }
    return valid;
}

static double squared_length(const double quaternion[4]) {
    double sum = 0;
    for (int i = 0; i < 4; i++) {
        sum += quaternion[i] * quaternion[i];
    }
    return sum;
}

bool cellar_row_pose_has_quaternion(const cellar_row_pose *pose) {
    return pose->quaternion[0] != 0 || pose->quaternion[1] != 0 || pose->quaternion[2] != 0;
}

static bool read_rotation(const cellar_row_pose_reader *reader, cellar_row_pose *pose) {
    bool valid = read_numbers(reader, CELLAR_COLUMN_YAW, 3, pose->degrees);
    valid &= read_numbers(reader, CELLAR_COLUMN_QX, 4, pose->quaternion);
    if (!valid) {
        return false;
    }

    double length = sqrt(squared_length(pose->quaternion));
    if (length < MIN_QUATERNION_LENGTH || length > MAX_QUATERNION_LENGTH) {
        return refuse(reader, "qx, qy, qz and qw are no rotation; give a quaternion of length 1, "
                              "such as 0, 0, 0, 1");
    }
    if (!cellar_row_pose_has_quaternion(pose)) {
        return true;
    }

    if (*cellar_table_text(reader->table, reader->columns[CELLAR_COLUMN_QX + 3]) == '\0') {
        return refuse(reader, "the quaternion has no qw; give all of qx, qy, qz and qw");
    }
    if (pose->degrees[0] != 0 || pose->degrees[1] != 0 || pose->degrees[2] != 0) {
        return refuse(reader, "the row has both yaw, pitch or roll and a quaternion; keep one");
    }
    return true;
}

static bool read_factor(const cellar_row_pose_reader *reader, int column, double *factor) {
    if (!read_numbers(reader, column, 1, factor)) {
        return false;
    }
    if (fabs(*factor) < CELLAR_WORLD_MIN_SCALE || fabs(*factor) > CELLAR_WORLD_MAX_SCALE) {
        return refuse_cell(reader, column,
                           "but its size must be from 1e-9 to 1e9; leave it empty for 1");
    }
    return true;
}

static bool read_scale(const cellar_row_pose_reader *reader, cellar_row_pose *pose) {
    double uniform = 1;
    bool valid = read_factor(reader, CELLAR_COLUMN_SCALE, &uniform);
    bool per_axis = false;
    for (int axis = 0; axis < 3; axis++) {
        valid &= read_factor(reader, CELLAR_COLUMN_SX + axis, &pose->scale[axis]);
        per_axis |= pose->scale[axis] != 1;
        pose->scale[axis] *= uniform;
    }

    if (valid && per_axis && uniform != 1) {
        return refuse(reader, "the row has both scale and sx, sy or sz; keep one");
    }
    return valid;
}

bool cellar_row_pose_reader_read(const cellar_row_pose_reader *reader, cellar_row_pose *pose) {
    *pose = (cellar_row_pose){.quaternion = {0, 0, 0, 1}, .scale = {1, 1, 1}};
    bool valid = read_position(reader, pose);
    valid &= read_rotation(reader, pose);
    valid &= read_scale(reader, pose);
    return valid;
}

typedef struct turn {
    double sine;
    double cosine;
} turn;

/* Whole quarters are taken out in degrees, where that is exact. */
static turn make_turn(double degrees) {
    if (degrees == 0) {
        return (turn){0, 1};
    }

    int quarters = 0;
    double radians = remquo(degrees, 90, &quarters) * (G_PI / 180);
    double sine = sin(radians);
    double cosine = cos(radians);
    const turn by_quarter[] = {{sine, cosine}, {cosine, -sine}, {-sine, -cosine}, {-cosine, sine}};
    return by_quarter[(quarters % 4 + 4) % 4];
}

/* Ry * Rx * Rz. */
static void rotation_of_angles(const double degrees[3], double rotation[9]) {
    turn yaw = make_turn(degrees[0]);
    turn pitch = make_turn(degrees[1]);
    turn roll = make_turn(degrees[2]);
    rotation[0] = yaw.cosine * roll.cosine + yaw.sine * pitch.sine * roll.sine;
    rotation[1] = yaw.sine * pitch.sine * roll.cosine - yaw.cosine * roll.sine;
    rotation[2] = yaw.sine * pitch.cosine;
    rotation[3] = pitch.cosine * roll.sine;
    rotation[4] = pitch.cosine * roll.cosine;
    rotation[5] = -pitch.sine;
    rotation[6] = yaw.cosine * pitch.sine * roll.sine - yaw.sine * roll.cosine;
    rotation[7] = yaw.sine * roll.sine + yaw.cosine * pitch.sine * roll.cosine;
    rotation[8] = yaw.cosine * pitch.cosine;
}

/* Dividing last makes (0, 0.707, 0, 0.707) an exact quarter turn, however it was rounded. */
static void rotation_of_quaternion(const double quaternion[4], double rotation[9]) {
    double x = quaternion[0];
    double y = quaternion[1];
    double z = quaternion[2];
    double w = quaternion[3];
    rotation[0] = (w * w + x * x) - (y * y + z * z);
    rotation[1] = 2 * (x * y - z * w);
    rotation[2] = 2 * (x * z + y * w);
    rotation[3] = 2 * (x * y + z * w);
    rotation[4] = (w * w + y * y) - (x * x + z * z);
    rotation[5] = 2 * (y * z - x * w);
    rotation[6] = 2 * (x * z - y * w);
    rotation[7] = 2 * (y * z + x * w);
    rotation[8] = (w * w + z * z) - (x * x + y * y);

    double divisor = squared_length(quaternion);
    for (int i = 0; i < 9; i++) {
        rotation[i] /= divisor;
    }
}

double cellar_row_pose_value(const cellar_row_pose *pose, int column) {
    if (column < CELLAR_COLUMN_YAW) {
        return pose->position[column - CELLAR_COLUMN_X];
    }
    if (column < CELLAR_COLUMN_QX) {
        return pose->degrees[column - CELLAR_COLUMN_YAW];
    }
    return column < CELLAR_COLUMN_SX ? pose->quaternion[column - CELLAR_COLUMN_QX]
                                     : pose->scale[column - CELLAR_COLUMN_SX];
}

void cellar_row_pose_rotation(const cellar_row_pose *pose, double rotation[9]) {
    if (cellar_row_pose_has_quaternion(pose)) {
        rotation_of_quaternion(pose->quaternion, rotation);
    } else {
        rotation_of_angles(pose->degrees, rotation);
    }
}

void cellar_row_pose_linear(const cellar_row_pose *pose, float linear[9]) {
    double rotation[9];
    cellar_row_pose_rotation(pose, rotation);
    for (int i = 0; i < 9; i++) {
        linear[i] = (float)(rotation[i] * pose->scale[i % 3]) + 0.0f; /* Turns -0 into 0. */
    }
}
