/* Typed reading of a JSON object's fields, with messages that name the line and the key.
 *
 * A getter returns whether it set its result. An absent or null field is no fault; one of the wrong
 * type or out of range is reported. */
#ifndef CELLAR_COOK_WORLD_JSON_FIELDS_H
#define CELLAR_COOK_WORLD_JSON_FIELDS_H

#include <jansson.h>

#include "cook/world/json_lines.h"
#include "cook/world/report.h"

/* It borrows everything. */
typedef struct cellar_fields {
    json_t *object;
    const char *place; /* Like "assets.inn"; empty at the top. */
    uint32_t line;
    const cellar_json_lines *lines;
    const char *file_name;
    cellar_report *report;
} cellar_fields;

typedef struct cellar_number_range {
    double min;
    double max;
} cellar_number_range;

/* Reports "FILE:LINE: PLACE.KEY: text". The key may be NULL. */
void cellar_fields_error(const cellar_fields *fields, const char *key, const char *format, ...)
    G_GNUC_PRINTF(3, 4);
void cellar_fields_warning(const cellar_fields *fields, const char *key, const char *format, ...)
    G_GNUC_PRINTF(3, 4);

/* The fields of the value under a key, or in a list. Messages call it `place`. */
cellar_fields cellar_fields_enter(const cellar_fields *parent, const char *key, const char *place);
cellar_fields cellar_fields_enter_item(const cellar_fields *parent, const json_t *list,
                                       size_t index, const char *place);

/* The same fields, whose messages without a key give the line of `key`. */
cellar_fields cellar_fields_point_at(const cellar_fields *fields, const char *key);

/* NULL when absent or null. */
json_t *cellar_fields_find(const cellar_fields *fields, const char *key);

/* Reports an absent field, showing `example` as its value. */
bool cellar_fields_require(const cellar_fields *fields, const char *key, const char *example);

/* Warns of each key that is not in `known`, which ends with NULL. */
void cellar_fields_check_keys(const cellar_fields *fields, const char *const *known);

bool cellar_fields_object(const cellar_fields *fields, const char *key, json_t **object);
bool cellar_fields_list(const cellar_fields *fields, const char *key, json_t **list);
bool cellar_fields_flag(const cellar_fields *fields, const char *key, bool *flag);

/* Text that is not empty. */
bool cellar_fields_text(const cellar_fields *fields, const char *key, const char **text);

/* The index in `choices`, which ends with NULL, whatever the letter case. */
bool cellar_fields_choice(const cellar_fields *fields, const char *key, const char *const *choices,
                          int *choice);

bool cellar_fields_number(const cellar_fields *fields, const char *key, cellar_number_range range,
                          double *number);

/* A list of exactly `count` numbers. */
bool cellar_fields_numbers(const cellar_fields *fields, const char *key, cellar_number_range range,
                           double *numbers, size_t count);

/* The texts of a list, or one text alone. The caller owns the array, which is never NULL. */
GPtrArray *cellar_fields_texts(const cellar_fields *fields, const char *key);

#endif
