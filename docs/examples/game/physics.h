/* An ODE world with a walker in it. It needs ODE's double precision, which is its default. */
#ifndef HAMLET_PHYSICS_H
#define HAMLET_PHYSICS_H

#include <cellar.h>
#include <ode/ode.h>

#define WALKER_RADIUS_M 0.5

typedef struct physics {
    dWorldID world;
    dSpaceID fixed;
    dSpaceID loose; /* All that has a body. */
    dJointGroupID contacts;
    dBodyID walker; /* A ball that does not roll. */
    bool walking;
} physics;

void physics_open(physics *self);
void physics_close(physics *self);

/* Puts the walker's feet here, and stops everything that moves. */
void physics_restart(physics *self, const double feet[3]);
void physics_feet(const physics *self, double out[3]);

/* `velocity` is what the walker strives for. */
void physics_step(physics *self, const double velocity[3], double step_s);

typedef struct ray_hit {
    dGeomID geom; /* NULL if there is none. */
    double distance_m;
} ray_hit;

/* The nearest fixed thing on a ray. */
ray_hit physics_cast(const physics *self, const double from[3], const double direction[3],
                     double length_m);

#endif
