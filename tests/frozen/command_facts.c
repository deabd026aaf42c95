#include "tests/cook/export/glb_reader.h"
#include "tests/frozen/facts.h"

static const char *const FLIGHT_FIELDS[] = {"triangles_end", "splats_peak", "active_end",
                                            "hole_frames", NULL};

/* Takes the report. */
static json_t *pick(json_t *report, const char *const *paths) {
    json_t *facts = json_object();
    for (; *paths != NULL; paths++) {
        json_object_set_new(facts, *paths, json_deep_copy(test_json_at(report, *paths)));
    }
    json_decref(report);
    return facts;
}

json_t *test_inspect_facts(const char *folder) {
    static const char *const FIELDS[] = {
        "name",      "cell_size", "cells", "placements",   "triangles",    "splats",
        "materials", "textures",  "blobs", "bounds/min/1", "bounds/max/0", NULL,
    };
    const char *cooked = test_path(folder, "cooked");
    json_decref(test_cellar_json("verify", cooked, NULL));
    return pick(test_cellar_json("inspect", cooked, NULL), FIELDS);
}

json_t *test_flight_facts(const char *folder) {
    json_t *report =
        test_cellar_json("fly", test_path(folder, "cooked"), "--route",
                         test_path(folder, "route.csv"), "--level", "0", "--layer", "fair", NULL);
    return pick(report, FLIGHT_FIELDS);
}

json_t *test_replay_facts(const char *folder) {
    return pick(test_cellar_json("replay", test_path(folder, "flight.trace"), NULL), FLIGHT_FIELDS);
}

json_t *test_export_facts(const char *folder) {
    const char *path = test_path(test_folder(), "world.glb");
    const test_run run = test_cellar("export", test_path(folder, "cooked"), "-o", path, NULL);
    g_assert_cmpint(run.status, ==, 0);
    const test_glb glb = test_glb_read(path);
    const GArray *triangles = test_glb_triangles(&glb);

    double mean[3] = {0};
    for (guint i = 0; i < triangles->len; i++) {
        const test_triangle *triangle = &g_array_index(triangles, test_triangle, i);
        for (int corner = 0; corner < 3; corner++) {
            for (int axis = 0; axis < 3; axis++) {
                mean[axis] += triangle->corners[corner][axis] / (3.0 * triangles->len);
            }
        }
    }
    return json_pack("{s:i, s:f, s:f, s:f}", "triangles", (int)triangles->len, "mean x", mean[0],
                     "mean y", mean[1], "mean z", mean[2]);
}
