/* A cooked world as OpenSceneGraph's files. A cell is a MatrixTransform over its batches; one with
 * children is a PagedLOD of that, and of a file that holds them all. */
#ifndef CELLAR_TESTS_BENCH_PAGER_PAGED_FILES_H
#define CELLAR_TESTS_BENCH_PAGER_PAGED_FILES_H

#include <cstdint>
#include <string>

/* A PagedLOD has no room for a box, so the files come with a table. A cell's nodes have its number
 * as their mask, which every format stores and which costs nothing to read. */
struct paged_cell {
    double bounds_min[3];
    double bounds_max[3];
    uint64_t name_id;
};

constexpr unsigned FIRST_CELL_NUMBER = 1; /* A mask of 0 hides the node. */
constexpr char CELL_TABLE_FILE[] = "cells.bin";

/* A mesh that several cells draw is a file of its own, whose name starts with this. */
constexpr char SHARED_MESH_PREFIX[] = "mesh-";

/* An instance is three rows in an array, as an instancing shader takes them. */
constexpr unsigned ROWS_PER_INSTANCE = 3;

/* Writes FOLDER/{plain,zlib}-{ive,osgb}/, each with a root.ive or root.osgb. */
void write_paged_files(const std::string &cooked, const std::string &folder);

#endif
