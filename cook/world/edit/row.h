/* The values of one placement, as an editor changes them. */
#ifndef CELLAR_COOK_WORLD_EDIT_ROW_H
#define CELLAR_COOK_WORLD_EDIT_ROW_H

#include "cook/world/pose.h"

typedef struct cellar_row {
    uint64_t entity;
    char *file;  /* Its name in the world. */
    char *id;    /* May be empty. */
    char *asset; /* Empty for a marker. */
    cellar_row_pose pose;
    GPtrArray *properties; /* Key, value, key, value, sorted by key, with no empty value. */
} cellar_row;

/* Unturned, at the origin. */
cellar_row *cellar_row_new(const char *file, const char *id, const char *asset);

/* These take NULL. */
cellar_row *cellar_row_copy(const cellar_row *row);
void cellar_row_free(cellar_row *row);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(cellar_row, cellar_row_free)
bool cellar_row_equal(const cellar_row *a, const cellar_row *b);

/* Empty if the row lacks it. */
const char *cellar_row_property(const cellar_row *row, const char *key);

/* An empty value removes it. Both are trimmed, and the key is put in lower case, as a cook would.
 * Fails for a key that cannot name a property. */
bool cellar_row_set_property(cellar_row *row, const char *key, const char *value, GError **error);

/* Yaw, pitch and roll, also of a row that has a quaternion. */
void cellar_row_get_degrees(const cellar_row *row, double degrees[3]);
void cellar_row_set_degrees(cellar_row *row, const double degrees[3]);

/* About an axis of the world through the row's position. Angles are kept to a thousandth of a
 * degree, so that files stay readable. */
void cellar_row_turn(cellar_row *row, const double axis[3], double degrees);

/* 3 rows of 4, as in cellar.h. */
void cellar_row_get_transform(const cellar_row *row, double transform[12]);

#endif
