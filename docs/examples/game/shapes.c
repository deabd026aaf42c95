#include "shapes.h"

#include <math.h>
#include <stdlib.h>

enum {
    VERTEX_BYTES = 3 * sizeof(float),
    INDEX_BYTES = 3 * sizeof(uint32_t),
    TRIANGLE_BYTES = INDEX_BYTES + 40, /* With its node in ODE's tree. */
    SHAPE_BYTES = 512,
};

const cellar_shape_allowance SHAPE_ALLOWANCE = {
    .size = sizeof(cellar_shape_allowance),
    .bytes_per_shape = SHAPE_BYTES,
    .bytes_per_triangle = TRIANGLE_BYTES + 3 * VERTEX_BYTES,
    .bytes_per_height = 2 * TRIANGLE_BYTES + VERTEX_BYTES,
};

void shape_free(shape *self) {
    if (self != NULL) {
        dGeomTriMeshDataDestroy(self->mesh);
        free(self->positions);
        free(self->indices);
        free(self);
    }
}

static shape *allocate_shape(uint32_t vertex_count, uint32_t triangle_count) {
    shape *self = malloc(sizeof(*self));
    if (self == NULL) {
        return NULL;
    }

    *self = (shape){
        .mesh = dGeomTriMeshDataCreate(),
        .vertex_count = vertex_count,
        .triangle_count = triangle_count,
        .positions = calloc(vertex_count, VERTEX_BYTES),
        .indices = calloc(triangle_count, INDEX_BYTES),
    };
    if (self->positions == NULL || self->indices == NULL) {
        shape_free(self);
        return NULL;
    }
    return self;
}

static void build_tree(shape *self) {
    dGeomTriMeshDataBuildSingle(self->mesh, self->positions, VERTEX_BYTES, (int)self->vertex_count,
                                self->indices, 3 * (int)self->triangle_count, INDEX_BYTES);
}

bool build_shape(void *user, const cellar_collision_shape *source, cellar_host_shape *out) {
    (void)user;
    shape *self = allocate_shape(source->vertex_count, source->triangle_count);
    if (self == NULL) {
        return false;
    }

    self->convex = source->kind == CELLAR_SHAPE_CONVEX;
    cellar_collision_shape_unpack(source, self->positions, self->indices);
    build_tree(self);
    out->handle = (uintptr_t)self;
    out->bytes = SHAPE_BYTES + (uint64_t)self->vertex_count * VERTEX_BYTES +
                 (uint64_t)self->triangle_count * TRIANGLE_BYTES;
    return true;
}

void free_shape(void *user, cellar_handle handle) {
    (void)user;
    shape_free((shape *)(uintptr_t)handle);
}

shape *shape_copy_stretched(const shape *original, const double transform[12]) {
    shape *self = allocate_shape(original->vertex_count, original->triangle_count);
    if (self == NULL) {
        return NULL;
    }

    for (uint32_t i = 0; i < self->vertex_count; i++) {
        const float *from = &original->positions[3 * i];
        const dVector3 position = {from[0], from[1], from[2]};
        for (int axis = 0; axis < 3; axis++) {
            self->positions[3 * i + axis] = (float)dCalcVectorDot3(&transform[4 * axis], position);
        }
    }

    dVector3 normal;
    dCalcVectorCross3(normal, &transform[0], &transform[4]);
    const bool mirrors = dCalcVectorDot3(normal, &transform[8]) < 0;
    const uint32_t index_count = 3 * self->triangle_count;
    for (uint32_t i = 0; i < index_count; i++) {
        self->indices[i] = original->indices[mirrors ? index_count - 1 - i : i];
    }
    build_tree(self);
    return self;
}

void shape_measure(const shape *self, double size_m[3]) {
    for (int axis = 0; axis < 3; axis++) {
        size_m[axis] = 0;
        for (uint32_t i = 0; i < self->vertex_count; i++) {
            size_m[axis] = fmax(size_m[axis], 2 * fabs(self->positions[3 * i + axis]));
        }
    }
}
