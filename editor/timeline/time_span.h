/* The part of a history that a timeline shows. */
#ifndef CELLAR_EDITOR_TIMELINE_TIME_SPAN_H
#define CELLAR_EDITOR_TIMELINE_TIME_SPAN_H

typedef struct cellar_time_span {
    double start_s;
    double length_s; /* Above zero. */
} cellar_time_span;

/* Shares run from 0 at its start to 1 at its end. */
double cellar_time_span_at(cellar_time_span span, double share);
double cellar_time_span_share(cellar_time_span span, double time_s);

/* These two keep inside `whole`. Zooming by more than 1 shows less, and leaves the time at `share`
 * where it is. */
cellar_time_span cellar_time_span_zoom(cellar_time_span span, double share, double factor,
                                       cellar_time_span whole);
cellar_time_span cellar_time_span_pan(cellar_time_span span, double share, cellar_time_span whole);

/* The least of 1, 2, 5, 10, 20... times a power of ten that cuts it into at most `count` parts. */
double cellar_time_span_tick_s(cellar_time_span span, double count);

#endif
