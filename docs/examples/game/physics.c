#include "physics.h"

#include <math.h>

enum { MAX_CONTACTS = 16 };

static const double GRAVITY_M_S2 = 9.81;
static const double FRICTION = 0.6;
static const double WALKER_KG = 70;
static const double WALKER_MAX_M_S2 = 14; /* So it climbs slopes of up to 55 degrees. */

void physics_open(physics *self) {
    dInitODE();
    *self = (physics){
        .world = dWorldCreate(),
        .fixed = dSimpleSpaceCreate(NULL),
        .loose = dSimpleSpaceCreate(NULL),
        .contacts = dJointGroupCreate(0),
    };
    dWorldSetGravity(self->world, 0, -GRAVITY_M_S2, 0);
    /* What is at rest sleeps. A walker that trembled would never let the world settle. */
    dWorldSetAutoDisableFlag(self->world, 1);

    self->walker = dBodyCreate(self->world);
    dMass mass;
    dMassSetSphereTotal(&mass, WALKER_KG, 1000); /* Too much inertia to roll. */
    dBodySetMass(self->walker, &mass);
    dGeomSetBody(dCreateSphere(self->loose, WALKER_RADIUS_M), self->walker);
}

void physics_close(physics *self) {
    dJointGroupDestroy(self->contacts);
    dSpaceDestroy(self->loose);
    dSpaceDestroy(self->fixed);
    dWorldDestroy(self->world);
    dCloseODE();
}

void physics_restart(physics *self, const double feet[3]) {
    for (int i = 0; i < dSpaceGetNumGeoms(self->loose); i++) {
        dBodyID body = dGeomGetBody(dSpaceGetGeom(self->loose, i));
        dBodySetLinearVel(body, 0, 0, 0);
        dBodySetAngularVel(body, 0, 0, 0);
        dBodyDisable(body);
    }
    dBodyEnable(self->walker);
    dBodySetPosition(self->walker, feet[0], feet[1] + WALKER_RADIUS_M, feet[2]);
}

void physics_feet(const physics *self, double out[3]) {
    dCopyVector3(out, dBodyGetPosition(self->walker));
    out[1] -= WALKER_RADIUS_M;
}

static void join_if_touching(void *user, dGeomID first, dGeomID second) {
    physics *self = user;
    dBodyID bodies[2] = {dGeomGetBody(first), dGeomGetBody(second)};
    const bool glides = self->walking && (bodies[0] == self->walker || bodies[1] == self->walker);

    dContactGeom points[MAX_CONTACTS];
    const int count = dCollide(first, second, MAX_CONTACTS, points, sizeof(points[0]));
    for (int i = 0; i < count; i++) {
        const dContact contact = {
            .surface = {.mode = dContactApprox1, .mu = glides ? 0 : FRICTION},
            .geom = points[i],
        };
        dJointID joint = dJointCreateContact(self->world, self->contacts, &contact);
        dJointAttach(joint, bodies[0], bodies[1]);
    }
}

static void drive_walker(physics *self, const double velocity[3], double step_s) {
    self->walking = velocity[0] != 0 || velocity[2] != 0;
    if (self->walking) {
        dBodyEnable(self->walker);
    }

    const dReal *now = dBodyGetLinearVel(self->walker);
    const double x = (velocity[0] - now[0]) / step_s;
    const double z = (velocity[2] - now[2]) / step_s;
    const double share = WALKER_MAX_M_S2 / fmax(hypot(x, z), WALKER_MAX_M_S2);
    dBodyAddForce(self->walker, WALKER_KG * share * x, 0, WALKER_KG * share * z);
}

void physics_step(physics *self, const double velocity[3], double step_s) {
    drive_walker(self, velocity, step_s);
    dSpaceCollide(self->loose, self, join_if_touching);
    dSpaceCollide2((dGeomID)self->loose, (dGeomID)self->fixed, self, join_if_touching);
    dWorldQuickStep(self->world, step_s);
    dJointGroupEmpty(self->contacts);
}

static void keep_nearest(void *user, dGeomID ray, dGeomID geom) {
    ray_hit *nearest = user;
    dContactGeom point;
    if (dCollide(ray, geom, 1, &point, sizeof(point)) > 0 && point.depth < nearest->distance_m) {
        *nearest = (ray_hit){.geom = geom, .distance_m = point.depth};
    }
}

ray_hit physics_cast(const physics *self, const double from[3], const double direction[3],
                     double length_m) {
    dGeomID ray = dCreateRay(NULL, length_m);
    dGeomRaySet(ray, from[0], from[1], from[2], direction[0], direction[1], direction[2]);
    dGeomRaySetClosestHit(ray, 1);

    ray_hit nearest = {.distance_m = length_m};
    dSpaceCollide2(ray, (dGeomID)self->fixed, &nearest, keep_nearest);
    dGeomDestroy(ray);
    return nearest;
}
