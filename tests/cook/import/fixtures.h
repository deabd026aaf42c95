/* Small models, and measurements of what they import as. */
#ifndef CELLAR_TESTS_COOK_IMPORT_FIXTURES_H
#define CELLAR_TESTS_COOK_IMPORT_FIXTURES_H

#include "cook/import/import.h"
#include "tests/support/support.h"

/* A glTF with the given members, written with ' for ", over these defaults: mesh 0 is the triangle
 * (0,0,0) (1,0,0) (0,1,0) with accessor 0, and mesh 1 is the unit square, as a strip with accessor
 * 1. View 0 of "shapes.bin" holds the square's corners, and view 1 the bytes 0 to 255. */
const char *write_gltf(const char *folder, const char *members);

/* The import must succeed. */
cellar_scene *import_model(const char *path);

/* The import must fail with that code, and a message that names the file and holds `part`. */
void assert_refused(const char *path, cellar_import_error code, const char *part);

void assert_warns(const cellar_scene *scene, const char *part);
const cellar_scene_node *find_node(const cellar_scene *scene, const char *id);

/* NULL if the node has none. */
const char *find_property(const cellar_scene_node *node, const char *key);

/* Of what is drawn, in the scene's space. */
typedef struct measures {
    uint32_t triangle_count;
    double min[3];
    double max[3];
    double area;
    double facing[3]; /* The sum of the triangles' normals, each as long as its area. */
} measures;

measures measure(const cellar_scene *scene);

#endif
