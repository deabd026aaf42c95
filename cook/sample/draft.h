/* A new world's files, written aside and moved into the user's folder once all are whole. */
#ifndef CELLAR_COOK_SAMPLE_DRAFT_H
#define CELLAR_COOK_SAMPLE_DRAFT_H

#include <glib.h>
#include <jansson.h>
#include <stdbool.h>

typedef struct cellar_draft cellar_draft;

/* Makes `folder` if need be. Fails if it holds anything but hidden files, such as `.git`. */
cellar_draft *cellar_draft_open(const char *folder, GError **error);

/* Removes whatever was not published. */
void cellar_draft_free(cellar_draft *draft);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(cellar_draft, cellar_draft_free)

/* Where to write the file `name`, whose folders it makes. The caller frees the result. */
char *cellar_draft_path(cellar_draft *draft, const char *name, GError **error);

bool cellar_draft_write(cellar_draft *draft, const char *name, const void *bytes, size_t size,
                        GError **error);

/* Adds world.json and moves everything into the folder. */
bool cellar_draft_publish(cellar_draft *draft, const json_t *world, GError **error);

#endif
