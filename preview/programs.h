/* The shaders, each compiled with just the features that a draw needs, when it first needs them: a
 * software renderer pays for a branch whether or not it is taken. Every call needs the context. */
#ifndef CELLAR_PREVIEW_PROGRAMS_H
#define CELLAR_PREVIEW_PROGRAMS_H

#include <cellar.h>
#include <epoxy/gl.h>
#include <glib.h>

typedef enum cellar_shader {
    CELLAR_SHADER_SURFACE,
    CELLAR_SHADER_SHADOW,
    CELLAR_SHADER_SKY,
    CELLAR_SHADER_LINES,
    CELLAR_SHADER_WIRE,
    CELLAR_SHADER_PROJECT, /* It draws nothing, and writes ellipses by transform feedback. */
    CELLAR_SHADER_SPLAT,
} cellar_shader;

/* The maps that the shaders know. Each has the texture unit and the feature bit of its number. */
enum { CELLAR_SHADED_MAPS = CELLAR_MAP_OCCLUSION + 1 };
enum { CELLAR_SHADOW_UNIT = CELLAR_SHADED_MAPS, CELLAR_NUMBERS_UNIT, CELLAR_ELLIPSES_UNIT };

typedef enum cellar_feature {
    CELLAR_FEATURE_MASK = 1 << CELLAR_SHADED_MAPS,
    CELLAR_FEATURE_BLEND = CELLAR_FEATURE_MASK << 1,
    CELLAR_FEATURE_UNLIT = CELLAR_FEATURE_MASK << 2,
    CELLAR_FEATURE_FACE_NORMALS = CELLAR_FEATURE_MASK << 3,
    CELLAR_FEATURE_FOG = CELLAR_FEATURE_MASK << 4,
    CELLAR_FEATURE_SHADOWS = CELLAR_FEATURE_MASK << 5,
    CELLAR_FEATURE_OWN_DEPTH = CELLAR_FEATURE_MASK << 6,
    CELLAR_FEATURE_FADE = CELLAR_FEATURE_MASK << 7,
    CELLAR_FEATURE_LIFTED = CELLAR_FEATURE_MASK << 8,
    CELLAR_FEATURE_BAND_1 = CELLAR_FEATURE_MASK << 9, /* And the next two. */
} cellar_feature;

typedef struct cellar_program {
    GLuint name;
    GLint base_color; /* The locations of the material's uniforms. */
    GLint emissive;
    GLint metallic;
    GLint roughness;
    GLint alpha_cutoff;
    GLint normal_scale;
    GLint occlusion_strength;
    GLint second_uv_maps;
    GLint uv_transforms;
    GLint thresholds;
    GLint piece;
} cellar_program;

typedef struct cellar_programs cellar_programs;

cellar_programs *cellar_programs_new(void);
void cellar_programs_free(cellar_programs *programs);

/* Makes the program current. NULL if it does not compile: draw nothing, and the check says why. */
const cellar_program *cellar_programs_use(cellar_programs *programs, cellar_shader shader,
                                          uint32_t features);

/* Fails if any program has failed to compile. */
bool cellar_programs_check(const cellar_programs *programs, GError **error);

#endif
