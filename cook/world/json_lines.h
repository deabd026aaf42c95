/* The lines that a JSON text's parts stand on, which jansson does not keep. */
#ifndef CELLAR_COOK_WORLD_JSON_LINES_H
#define CELLAR_COOK_WORLD_JSON_LINES_H

#include <glib.h>
#include <jansson.h>
#include <stdint.h>

typedef struct cellar_json_lines cellar_json_lines;

/* `root` was parsed from `text` with JSON_REJECT_DUPLICATES, and must outlive the result unchanged.
 */
cellar_json_lines *cellar_json_lines_new(json_t *root, GBytes *text);
void cellar_json_lines_free(cellar_json_lines *lines);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(cellar_json_lines, cellar_json_lines_free)

/* Lines count from 1. */
uint32_t cellar_json_line_of_root(const cellar_json_lines *lines);
uint32_t cellar_json_line_of_item(const cellar_json_lines *lines, const json_t *list, size_t index);

/* 0 if `object` has no such key, or is no object. */
uint32_t cellar_json_line_of_key(const cellar_json_lines *lines, json_t *object, const char *key);

#endif
