/* Precompiled: reading these takes two thirds of the time that an editor file compiles in. Each
 * file still includes what it uses. */
#include <adwaita.h>
