#include "tests/bench/scan.h"

#include "cook/geometry/space.h"
#include "cook/sample/noise.h"
#include "tests/bench/bench.h"

#include <stdio.h>
#include <string.h>

enum {
    QUADS = 2000,
    SIDE = QUADS + 1,
    VERTEX_COUNT = SIDE * SIDE,
    INDEX_COUNT = 6 * QUADS * QUADS
};
enum { TILE_M = 1000, GLB_VERSION = 2, GLB_HEADER_BYTES = 28 };

static const double FLIGHT_HEIGHT_M = 30;
static const double FLIGHT_M_PER_S = 30;

/* Each axis has detail down to every other vertex, so there is little for a codec to find. */
static cellar_vec find_point(unsigned tile, int column, int row) {
    const cellar_xz at = {(double)tile * QUADS + column, row};
    const double step_m = (double)TILE_M / QUADS;
    return (cellar_vec){{(float)(column * step_m + 6 * cellar_noise_fractal(at, 64, 6, 1)),
                         (float)(60 * cellar_noise_fractal(at, 512, 9, 2)),
                         (float)(row * step_m + 6 * cellar_noise_fractal(at, 64, 6, 3))}};
}

static cellar_vec find_normal(const cellar_vec *points, int column, int row) {
    const cellar_vec *line = &points[(size_t)row * SIDE];
    const cellar_vec east = cellar_vec_sub(line[MIN(column + 1, QUADS)], line[MAX(column - 1, 0)]);
    const cellar_vec south = cellar_vec_sub(points[MIN(row + 1, QUADS) * SIDE + column],
                                            points[MAX(row - 1, 0) * SIDE + column]);
    return cellar_vec_unit(cellar_vec_cross(south, east));
}

static char *describe_tile(const cellar_bounds *bounds) {
    const size_t vec_bytes = VERTEX_COUNT * sizeof(cellar_vec);
    const size_t index_bytes = INDEX_COUNT * sizeof(uint32_t);
    GString *json = g_string_new(
        "{\"asset\":{\"version\":\"2.0\"},\"scenes\":[{\"nodes\":[0]}],\"nodes\":[{\"mesh\":0}],"
        "\"meshes\":[{\"primitives\":[{\"attributes\":{\"POSITION\":0,\"NORMAL\":1},"
        "\"indices\":2}]}],");
    g_string_append_printf(
        json,
        "\"accessors\":[{\"bufferView\":0,\"componentType\":5126,\"type\":\"VEC3\",\"count\":%d,"
        "\"min\":[%.9g,%.9g,%.9g],\"max\":[%.9g,%.9g,%.9g]},"
        "{\"bufferView\":1,\"componentType\":5126,\"type\":\"VEC3\",\"count\":%d},"
        "{\"bufferView\":2,\"componentType\":5125,\"type\":\"SCALAR\",\"count\":%d}],",
        VERTEX_COUNT, bounds->min[0], bounds->min[1], bounds->min[2], bounds->max[0],
        bounds->max[1], bounds->max[2], VERTEX_COUNT, INDEX_COUNT);
    g_string_append_printf(json,
                           "\"bufferViews\":[{\"buffer\":0,\"byteLength\":%zu},"
                           "{\"buffer\":0,\"byteOffset\":%zu,\"byteLength\":%zu},"
                           "{\"buffer\":0,\"byteOffset\":%zu,\"byteLength\":%zu}],"
                           "\"buffers\":[{\"byteLength\":%zu}]}",
                           vec_bytes, vec_bytes, vec_bytes, 2 * vec_bytes, index_bytes,
                           2 * vec_bytes + index_bytes);
    while (json->len % 4 != 0) {
        g_string_append_c(json, ' ');
    }
    return g_string_free(json, FALSE);
}

static void write_header(FILE *file, const char *json) {
    const uint32_t json_bytes = (uint32_t)strlen(json);
    const uint32_t binary_bytes =
        2 * sizeof(cellar_vec) * VERTEX_COUNT + sizeof(uint32_t) * INDEX_COUNT;
    const uint32_t numbers[] = {GLB_VERSION, GLB_HEADER_BYTES + json_bytes + binary_bytes,
                                json_bytes};
    fputs("glTF", file);
    fwrite(numbers, sizeof(numbers), 1, file);
    fprintf(file, "JSON%s", json);
    fwrite(&binary_bytes, sizeof(binary_bytes), 1, file);
    fwrite("BIN", sizeof("BIN"), 1, file);
}

static void write_tile(const char *path, unsigned tile) {
    g_autofree cellar_vec *points = g_new(cellar_vec, VERTEX_COUNT);
    cellar_bounds bounds = CELLAR_BOUNDS_EMPTY;
    for (int i = 0; i < VERTEX_COUNT; i++) {
        points[i] = find_point(tile, i % SIDE, i / SIDE);
        cellar_bounds_add_vec(&bounds, points[i]);
    }

    FILE *file = bench_create(path);
    g_autofree char *json = describe_tile(&bounds);
    write_header(file, json);
    fwrite(points, sizeof(*points), VERTEX_COUNT, file);
    for (int i = 0; i < VERTEX_COUNT; i++) {
        const cellar_vec normal = find_normal(points, i % SIDE, i / SIDE);
        fwrite(&normal, sizeof(normal), 1, file);
    }
    for (uint32_t quad = 0; quad < QUADS * QUADS; quad++) {
        const uint32_t at = quad / QUADS * SIDE + quad % QUADS;
        const uint32_t corners[] = {at, at + SIDE, at + 1, at + 1, at + SIDE, at + SIDE + 1};
        fwrite(corners, sizeof(corners), 1, file);
    }
    bench_close(file, path);
}

/* Across the first tile, from corner to corner. */
static void write_route(const char *folder) {
    enum { STEP_QUADS = 100 };
    g_autoptr(GString) route = g_string_new("t,x,y,z\n");
    for (int i = STEP_QUADS; i < QUADS; i += STEP_QUADS) {
        const cellar_vec ground = find_point(0, i, i);
        const double flown_m = G_SQRT2 * (i - STEP_QUADS) * TILE_M / QUADS;
        g_string_append_printf(route, "%.2f,%.1f,%.1f,%.1f\n", flown_m / FLIGHT_M_PER_S,
                               ground.at[0], ground.at[1] + FLIGHT_HEIGHT_M, ground.at[2]);
    }
    bench_write(folder, "route.csv", route->str);
}

void scan_write(const char *folder, unsigned tile_count) {
    write_route(folder);
    g_autoptr(GString) world = g_string_new(
        "{\"layers\": [{\"name\": \"survey\", \"placements\": [\"tiles.csv\"]}], \"assets\": {");
    g_autoptr(GString) placements = g_string_new("asset,x,y,z\n");
    for (unsigned tile = 0; tile < tile_count; tile++) {
        g_autofree char *path = g_strdup_printf("%s/tile%u.glb", folder, tile);
        write_tile(path, tile);
        g_string_append_printf(world, "%s\"tile%u\": \"tile%u.glb\"", tile > 0 ? ", " : "", tile,
                               tile);
        g_string_append_printf(placements, "tile%u,%u,0,0\n", tile, tile * TILE_M);
    }
    g_string_append(world, "}}\n");
    bench_write(folder, "tiles.csv", placements->str);
    bench_write(folder, "world.json", world->str);
}
