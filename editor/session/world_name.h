/* How the editor calls what it opens. Both return UTF-8, which the caller frees. */
#ifndef CELLAR_EDITOR_SESSION_WORLD_NAME_H
#define CELLAR_EDITOR_SESSION_WORLD_NAME_H

/* Every world has a world.json or a world.cellar, so these go by their folder's name. */
char *cellar_world_name(const char *path);

/* The folder that holds what is so named, with ~ for the user's home. */
char *cellar_world_place(const char *path);

#endif
