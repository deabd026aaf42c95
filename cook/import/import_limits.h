/* What an import refuses. All are far above real use; docs/limits.md lists them. */
#ifndef CELLAR_COOK_IMPORT_IMPORT_LIMITS_H
#define CELLAR_COOK_IMPORT_IMPORT_LIMITS_H

#include <stdint.h>

#define CELLAR_IMPORT_MAX_FILE_BYTES (UINT64_C(8) << 30)

/* Of one array of a file, such as a primitive's vertices or indices. */
#define CELLAR_IMPORT_MAX_ELEMENTS (UINT32_C(1) << 29)

/* Of an array that the file only counts, without holding its bytes. */
#define CELLAR_IMPORT_MAX_IMPLIED_ELEMENTS (UINT32_C(1) << 24)

/* Each GPU instance counts as a node. */
#define CELLAR_IMPORT_MAX_NODES (UINT32_C(1) << 24)
#define CELLAR_IMPORT_MAX_NODE_DEPTH 1024U

/* In the file's own units: of a vertex, and of each number of a node's matrix. */
#define CELLAR_IMPORT_MAX_COORDINATE 1e12

/* A worker gets a fixed allowance, and more for each byte that it reads. */
#define CELLAR_IMPORT_BASE_SECONDS 30.0
#define CELLAR_IMPORT_SECONDS_PER_BYTE 2e-6
#define CELLAR_IMPORT_BASE_MEMORY_BYTES (UINT64_C(2) << 30)
#define CELLAR_IMPORT_MEMORY_PER_BYTE 200U

#endif
