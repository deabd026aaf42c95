#include "colliders.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#include "shapes.h"

static const double DENSITY_KG_M3 = 20;
static const double TOLERANCE = 1e-4;
static const double IDENTITY[12] = {1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0};

typedef struct part {
    dGeomID geom;
    shape *stretched; /* Its own copy of the shape, or NULL. */
} part;

/* A collider's handle points to one of these, and so does the data of each of its geoms. */
typedef struct collider {
    uint64_t entity;
    uint32_t part_count;
    part parts[];
} collider;

/* A wall that is not there would be worse than stopping. */
static void *require(void *memory) {
    if (memory == NULL) {
        fputs("hamlet: out of memory\n", stderr);
        abort();
    }
    return memory;
}

static bool is_rigid(const double transform[12]) {
    dVector3 third;
    dCalcVectorCross3(third, &transform[0], &transform[4]);
    return fabs(dCalcVectorLength3(&transform[0]) - 1) < TOLERANCE &&
           fabs(dCalcVectorLength3(&transform[4]) - 1) < TOLERANCE &&
           fabs(dCalcVectorLength3(third) - 1) < TOLERANCE &&
           dCalcPointsDistance3(third, &transform[8]) < TOLERANCE;
}

/* ODE's rotations are also 3 rows of 4, of which it ignores the last column. */
static void place(dGeomID geom, const double transform[12]) {
    dGeomSetRotation(geom, is_rigid(transform) ? transform : IDENTITY);
    dGeomSetPosition(geom, transform[3], transform[7], transform[11]);
}

/* It sleeps until something touches it: the ground under it may not be in yet. */
static dGeomID make_loose_box(physics *bodies, const shape *hull) {
    double size_m[3];
    shape_measure(hull, size_m);
    dMass mass;
    dMassSetBox(&mass, DENSITY_KG_M3, size_m[0], size_m[1], size_m[2]);

    dBodyID body = dBodyCreate(bodies->world);
    dBodySetMass(body, &mass);
    dBodyDisable(body);
    dGeomID geom = dCreateBox(bodies->loose, size_m[0], size_m[1], size_m[2]);
    dGeomSetBody(geom, body);
    return geom;
}

static part make_part(physics *bodies, const cellar_collider *source, const shape *shared) {
    if (!is_rigid(source->transform)) {
        shape *own = require(shape_copy_stretched(shared, source->transform));
        return (part){dCreateTriMesh(bodies->fixed, own->mesh, NULL, NULL, NULL), own};
    }
    if (source->dynamic && source->shape_count == 1 && shared->convex) {
        return (part){.geom = make_loose_box(bodies, shared)};
    }
    return (part){.geom = dCreateTriMesh(bodies->fixed, shared->mesh, NULL, NULL, NULL)};
}

void add_collider(void *user, const cellar_collider *source, cellar_handle *handle) {
    collider *self = require(malloc(sizeof(collider) + source->shape_count * sizeof(part)));
    *self = (collider){.entity = source->entity, .part_count = source->shape_count};
    for (uint32_t i = 0; i < self->part_count; i++) {
        self->parts[i] = make_part(user, source, (const shape *)(uintptr_t)source->shapes[i]);
        dGeomSetData(self->parts[i].geom, self);
    }
    *handle = (uintptr_t)self;
    move_collider(user, source, *handle);
}

void move_collider(void *user, const cellar_collider *source, cellar_handle handle) {
    (void)user;
    const collider *self = (const collider *)(uintptr_t)handle;
    for (uint32_t i = 0; i < self->part_count; i++) {
        place(self->parts[i].geom, source->transform);
    }
}

void remove_collider(void *user, cellar_handle handle) {
    (void)user;
    collider *self = (collider *)(uintptr_t)handle;
    for (uint32_t i = 0; i < self->part_count; i++) {
        dGeomID geom = self->parts[i].geom;
        if (dGeomGetBody(geom) != NULL) {
            dBodyDestroy(dGeomGetBody(geom));
        }
        dGeomDestroy(geom);
        shape_free(self->parts[i].stretched);
    }
    free(self);
}

uint64_t collider_entity(dGeomID geom) {
    const collider *self = geom != NULL ? dGeomGetData(geom) : NULL;
    return self != NULL ? self->entity : 0;
}

void colliders_report_moves(const physics *bodies, cellar_world *world) {
    for (int i = 0; i < dSpaceGetNumGeoms(bodies->loose); i++) {
        dGeomID geom = dSpaceGetGeom(bodies->loose, i);
        if (collider_entity(geom) == 0 || !dBodyIsEnabled(dGeomGetBody(geom))) {
            continue;
        }

        double transform[12];
        dGeomCopyRotation(geom, transform);
        for (int axis = 0; axis < 3; axis++) {
            transform[4 * axis + 3] = dGeomGetPosition(geom)[axis];
        }
        cellar_entity_move(world, collider_entity(geom), transform);
    }
}
