/* A trace, checked from end to end and summed up. It never changes, so threads may share it. */
#ifndef CELLAR_RUNTIME_SIM_RECORDING_H
#define CELLAR_RUNTIME_SIM_RECORDING_H

#include "formats/trace.h"
#include "runtime/sim/disk.h"
#include "runtime/sim/route.h"

#define CELLAR_RECORDING_ERROR (cellar_recording_error_quark())
GQuark cellar_recording_error_quark(void); /* Its codes are cellar_format_status's. */

/* One cooked folder, with a manifest that was read from it. */
typedef struct cellar_recorded_mount {
    const struct cellar_recording *recording;
    const char *path;
    const void *manifest;
    uint32_t manifest_bytes;
    uint32_t number; /* 0 for the base. */
    uint64_t frame;  /* Of a later manifest: the update in which it took over, from 1... */
    double start_s;  /* ...and when that began, by the world's clock. */
} cellar_recorded_mount;

/* Read only. Its texts and manifests point into `bytes`. */
typedef struct cellar_recording {
    char *name; /* For messages. */
    GBytes *bytes;
    const char *version; /* Of the library that recorded it. */
    bool is_whole;       /* Otherwise it was cut short, and this is what came before the cut. */
    GArray *mounts;      /* Of cellar_recorded_mount, the base first. */
    GArray *recooks;     /* Of cellar_recorded_mount: the later manifests, in their order. */

    uint64_t frame_count; /* At least 1. */
    double first_start_s; /* Of the first update, by the world's clock. */
    uint64_t ready_frame; /* From 1: the update that ended the loading screen. */
    double ready_start_s;

    /* As they stood at that update. */
    cellar_settings settings;
    cellar_shape_allowance shape_allowance; /* Its size is 0 if the host took no collision. */
    double range_m;                         /* The first viewer's. */
    GPtrArray *layers;                      /* The names of the trigger layers that were on. */

    bool has_rgba_textures;
    bool has_no_splats;
    bool is_modelled;       /* Its timings are a simulated flight's, and not real ones. */
    cellar_disk_model disk; /* A simulated flight's; otherwise the default. */
    cellar_route *route;    /* NULL unless it is the whole trace of a flight left alone. */
    GHashTable *bad_blobs;
    GHashTable *bad_reads;
} cellar_recording;

/* On failure both return NULL, with a message that names the trace. */
cellar_recording *cellar_recording_load(const char *path, GError **error);
cellar_recording *cellar_recording_new(const char *name, GBytes *bytes, GError **error);
void cellar_recording_free(cellar_recording *recording);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(cellar_recording, cellar_recording_free)

/* Whether the file begins as a trace does. */
bool cellar_file_is_trace(const char *path);

/* Warnings of why a replay may not be what was recorded. The caller frees the list. */
GStrv cellar_recording_list_limits(const cellar_recording *recording);

/* Whether the cook that the folder holds is one that it was recorded in. */
bool cellar_recording_is_of(const cellar_recording *recording, const char *cooked_path);

/* To walk its records. */
cellar_trace_reader cellar_recording_read(const cellar_recording *recording);

/* Copies a record's public struct, of any age; fields that it lacks become zero. */
void cellar_recorded_struct(const cellar_trace_record *record, void *out, uint32_t out_bytes);

/* Together these stand in for the cooked folders, with the damage that was met in them. */
cellar_source cellar_recorded_mount_source(const cellar_recorded_mount *mount);
cellar_dry_run cellar_recording_dry_run(const cellar_recording *recording);

#endif
