/* The game's own shaders. Positions in them are relative to the eye. */
#ifndef HAMLET_SHADERS_H
#define HAMLET_SHADERS_H

#include <epoxy/gl.h>

typedef enum shader { SHADER_SURFACE, SHADER_SHADOW, SHADER_SKY, SHADER_COUNT } shader;

/* Returns a program, or 0 with the reason in SDL_GetError(). */
GLuint shader_build(shader which);

#endif
