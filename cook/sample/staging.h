/* A new world's files, written aside and moved into the user's folder once all are whole. */
#ifndef CELLAR_COOK_SAMPLE_STAGING_H
#define CELLAR_COOK_SAMPLE_STAGING_H

#include <glib.h>
#include <jansson.h>
#include <stdbool.h>

typedef struct cellar_staging cellar_staging;

/* Makes `folder` if need be. Fails if it holds anything but hidden files, such as `.git`. */
cellar_staging *cellar_staging_open(const char *folder, GError **error);

/* Removes whatever was not published. */
void cellar_staging_free(cellar_staging *staging);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(cellar_staging, cellar_staging_free)

/* Where to write the file `name`, whose folders it makes. The caller frees the result. */
char *cellar_staging_path(cellar_staging *staging, const char *name, GError **error);

bool cellar_staging_write(cellar_staging *staging, const char *name, const void *bytes, size_t size,
                          GError **error);

/* Adds world.json and moves everything into the folder. */
bool cellar_staging_publish(cellar_staging *staging, const json_t *world, GError **error);

#endif
