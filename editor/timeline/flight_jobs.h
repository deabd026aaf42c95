/* The slow work on takes, done off the main thread. Each job has its own copies. */
#ifndef CELLAR_EDITOR_TIMELINE_FLIGHT_JOBS_H
#define CELLAR_EDITOR_TIMELINE_FLIGHT_JOBS_H

#include "editor/timeline/flight_take.h"

typedef enum cellar_flight_file { CELLAR_FLIGHT_ROUTE, CELLAR_FLIGHT_TRACE } cellar_flight_file;

/* Each sets a task to work, which then returns a cellar_take. They take the venue. */
void cellar_flight_job_fly(GTask *task, cellar_venue venue, const cellar_route *route,
                           const char *name);
void cellar_flight_job_open(GTask *task, cellar_venue venue, const char *path);
void cellar_flight_job_replay(GTask *task, cellar_take *take, const cellar_what_if *changes);

/* The tasks of these return a boolean. */
void cellar_flight_job_save(GTask *task, cellar_take *take, cellar_flight_file kind,
                            const char *path);
void cellar_flight_job_save_route(GTask *task, const cellar_route *route, const char *path);

#endif
