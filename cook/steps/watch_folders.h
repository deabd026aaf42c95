/* Hears from the kernel when a path, or any folder or link on the way to it, may have changed.
 *
 * It uses inotify itself: GFileMonitor does not tell when the system has no watch left to give, and
 * a save must never be missed in silence. Threads: one at a time. */
#ifndef CELLAR_COOK_STEPS_WATCH_FOLDERS_H
#define CELLAR_COOK_STEPS_WATCH_FOLDERS_H

#include <glib.h>
#include <stdbool.h>

typedef struct cellar_watch_folders cellar_watch_folders;

cellar_watch_folders *cellar_watch_folders_new(void);
void cellar_watch_folders_free(cellar_watch_folders *folders);

/* Readable when there is something for cellar_watch_folders_read(); -1 if there never will be. */
int cellar_watch_folders_fd(const cellar_watch_folders *folders);

/* What is not followed again between these two is dropped. */
void cellar_watch_folders_begin(cellar_watch_folders *folders);
void cellar_watch_folders_end(cellar_watch_folders *folders);

/* Paths are absolute and need not exist; names count in any letter case. */
void cellar_watch_folders_follow_path(cellar_watch_folders *folders, const char *path);

/* Follows the folder's subfolders, and the files in it that the pattern's last part matches. */
void cellar_watch_folders_follow_pattern(cellar_watch_folders *folders, const char *folder,
                                         const char *pattern);

/* Takes the kernel's events. True if one was about something that is followed. */
bool cellar_watch_folders_read(cellar_watch_folders *folders);

/* Whether a followed file has been written to and is not closed yet. */
bool cellar_watch_folders_has_writer(const cellar_watch_folders *folders);
void cellar_watch_folders_forget_writers(cellar_watch_folders *folders);

/* Which of the system's limits keeps something from being followed, or NULL. */
const char *cellar_watch_folders_limit(const cellar_watch_folders *folders);

#endif
