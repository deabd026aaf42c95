/* The columns of a placements file that say where a thing stands, and the matrix that they mean. */
#ifndef CELLAR_COOK_WORLD_POSE_H
#define CELLAR_COOK_WORLD_POSE_H

#include "cook/world/table.h"

typedef enum cellar_row_pose_column {
    CELLAR_COLUMN_X,
    CELLAR_COLUMN_YAW = CELLAR_COLUMN_X + 3,
    CELLAR_COLUMN_QX = CELLAR_COLUMN_YAW + 3,
    CELLAR_COLUMN_SX = CELLAR_COLUMN_QX + 4,
    CELLAR_COLUMN_SCALE = CELLAR_COLUMN_SX + 3,
    CELLAR_POSE_COLUMN_COUNT,
} cellar_row_pose_column;

/* By cellar_row_pose_column, and ending with NULL. */
extern const char *const CELLAR_POSE_COLUMN_NAMES[CELLAR_POSE_COLUMN_COUNT + 1];

/* A row's values with defaults filled in and no negative zero. Ids are hashes of these bytes. */
typedef struct cellar_row_pose {
    double position[3];
    double degrees[3]; /* Yaw, pitch and roll. */
    double quaternion[4];
    double scale[3];
} cellar_row_pose;

/* It borrows everything. */
typedef struct cellar_row_pose_reader {
    cellar_table *table;
    const char *file_name;
    cellar_report *report;
    int columns[CELLAR_POSE_COLUMN_COUNT];
} cellar_row_pose_reader;

cellar_row_pose_reader cellar_row_pose_reader_make(cellar_table *table, const char *file_name,
                                                   cellar_report *report);

/* Reads the table's current row. Returns false after reporting its faults. */
bool cellar_row_pose_reader_read(const cellar_row_pose_reader *reader, cellar_row_pose *pose);

/* By cellar_row_pose_column, below CELLAR_COLUMN_SCALE. */
double cellar_row_pose_value(const cellar_row_pose *pose, int column);

bool cellar_row_pose_has_quaternion(const cellar_row_pose *pose);

/* Row-major. */
void cellar_row_pose_rotation(const cellar_row_pose *pose, double rotation[9]);

/* Rotation * scale, row-major. Quarter turns are exact, so that tiles meet without a crack. */
void cellar_row_pose_linear(const cellar_row_pose *pose, float linear[9]);

#endif
