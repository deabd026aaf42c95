/* The recorder: gathers a world's inputs and timings, and hands them to the game as a trace.
 * For the frame's thread alone. With a NULL recorder every call does nothing, and none can fail:
 * once a write is refused, the trace just ends. */
#ifndef CELLAR_RUNTIME_REPORT_RECORDER_H
#define CELLAR_RUNTIME_REPORT_RECORDER_H

#include "formats/trace.h"
#include "runtime/load/workers.h"
#include "runtime/report/watchdog.h"

typedef struct cellar_recorder cellar_recorder;

/* Borrows the allocator and the clock. Returns NULL when out of memory. */
cellar_recorder *cellar_recorder_open(const cellar_trace_sink *sink, const cellar_clock *clock,
                                      const cellar_allocator *allocator);

/* Marks the trace as whole, and hands over the rest. */
void cellar_recorder_close(cellar_recorder *recorder);

/* Returns false if a write was ever refused. */
bool cellar_recorder_flush(cellar_recorder *recorder);

/* The file as it was read, before parsing rearranges it. Mount 0 is the base. */
void cellar_recorder_manifest(cellar_recorder *recorder, uint32_t mount, const char *path,
                              const void *bytes, size_t size);

/* An accepted input. `given` is NULL, or a public struct without pointers. */
void cellar_recorder_input(cellar_recorder *recorder, cellar_trace_kind kind, uint64_t subject,
                           const void *given);
void cellar_recorder_switch(cellar_recorder *recorder, cellar_trace_kind kind, const char *name,
                            bool on);

/* A load that has ended, however it did. */
void cellar_recorder_load(cellar_recorder *recorder, const cellar_job *job, cellar_cell_id cell,
                          double start_s);

/* One slice of the host's work. `what` is a literal. */
void cellar_recorder_slice(cellar_recorder *recorder, const char *what, double start_s,
                           double end_s);

/* An update that has ended: its arguments, when it began, and the alerts since the last. */
void cellar_recorder_frame(cellar_recorder *recorder, const cellar_world *world,
                           const cellar_watchdog *watchdog, double now_s, double budget_ms,
                           double start_s);

/* As a trace holds them, for the debug port to send. */
cellar_trace_frame cellar_recorder_describe_frame(const cellar_stats *stats, double now_s,
                                                  double budget_ms, double start_s);
cellar_trace_alert cellar_recorder_describe_alert(const cellar_world *world,
                                                  const cellar_alert *alert);

#endif
