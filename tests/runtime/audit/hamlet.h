/* Tiny authored worlds, each made to have one weakness. */
#ifndef CELLAR_TESTS_AUDIT_HAMLET_H
#define CELLAR_TESTS_AUDIT_HAMLET_H

#include "tests/support/support.h"

enum { HAMLET_SOUND_BYTES = 100 << 10 };

/* A folder with the assets "pin", of one triangle, "tent", of three, and "bell" and "horn", which
 * are pins that need a sound of noise each. */
const char *hamlet_new(void);

/* Appends placements to NAME.csv, a centimetre apart from (x, 0, z) on. */
void hamlet_place(const char *folder, const char *name, const char *asset, int count, int x, int z);

/* `layers` is the inside of world.json's list, with ' for ". Returns the cooked folder. */
const char *hamlet_cook(const char *folder, const char *layers);

#endif
