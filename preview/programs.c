#include "preview/programs.h"

#include "preview/error.h"
#include "preview/shader_resources.h"
#include "preview/view.h"

enum { LOG_BYTES = 2048 };

/* In the order of their bits. */
static const char *const FEATURE_NAMES[] = {
    "BASE_COLOR_MAP",
    "NORMAL_MAP",
    "METALLIC_ROUGHNESS_MAP",
    "EMISSIVE_MAP",
    "OCCLUSION_MAP",
    "MASK",
    "BLEND",
    "UNLIT",
    "FACE_NORMALS",
    "FOG",
    "SHADOWS",
    "OWN_DEPTH",
    "FADE",
    "LIFTED",
    "BAND_1",
    "BAND_2",
    "BAND_3",
};
G_STATIC_ASSERT(CELLAR_FEATURE_BAND_1 ==
                1 << (G_N_ELEMENTS(FEATURE_NAMES) - CELLAR_MAX_HARMONIC_DEGREE));

/* In the order of their texture units. */
static const char *const SAMPLER_NAMES[CELLAR_ELLIPSES_UNIT + 1] = {
    "base_color_map", "normal_map",    "metallic_roughness_map",
    "emissive_map",   "occlusion_map", "shadow_map",
    "numbers",        "ellipses",
};

static const char *const FEEDBACK_NAMES[] = {"ellipse_place", "ellipse_shape"};

/* GLSL has no includes: a stage is these files, joined. */
static const struct {
    const char *vertex[7];
    const char *fragment[8];
} SOURCES[] = {
    [CELLAR_SHADER_SURFACE] = {{"view", "mesh.vert"},
                               {"view", "color", "output", "atmosphere", "material", "light",
                                "surface.frag"}},
    [CELLAR_SHADER_SHADOW] = {{"view", "mesh.vert"}, {"material", "shadow.frag"}},
    [CELLAR_SHADER_SKY] = {{"view", "sky.vert"},
                           {"view", "color", "output", "atmosphere", "sky.frag"}},
    [CELLAR_SHADER_LINES] = {{"view", "lines.vert"}, {"view", "output", "lines.frag"}},
    [CELLAR_SHADER_WIRE] = {{"view", "mesh.vert"}, {"view", "output", "wire.frag"}},
    [CELLAR_SHADER_PROJECT] = {{"view", "color", "atmosphere", "ellipse", "harmonics",
                                "project.vert"},
                               {NULL}},
    [CELLAR_SHADER_SPLAT] = {{"view", "ellipse", "splat.vert"},
                             {"view", "output", "ellipse", "splat.frag"}},
};

struct cellar_programs {
    GHashTable *by_key;
    char *failure; /* The first compiler log of a failure. */
};

static void free_program(gpointer data) {
    cellar_program *program = data;
    glDeleteProgram(program->name);
    g_free(program);
}

cellar_programs *cellar_programs_new(void) {
    cellar_programs *programs = g_new0(cellar_programs, 1);
    programs->by_key = g_hash_table_new_full(NULL, NULL, NULL, free_program);
    return programs;
}

void cellar_programs_free(cellar_programs *programs) {
    g_hash_table_unref(programs->by_key);
    g_free(programs->failure);
    g_free(programs);
}

static char *join_source(const char *const *files, uint32_t features) {
    GString *source = g_string_new("#version 330 core\n");
    g_string_append_printf(source, "#define MAX_CASCADES %d\n", CELLAR_MAX_CASCADES);
    for (size_t bit = 0; bit < G_N_ELEMENTS(FEATURE_NAMES); bit++) {
        g_string_append_printf(source, "#define %s %u\n", FEATURE_NAMES[bit], features >> bit & 1);
    }
    for (; *files != NULL; files++) {
        g_autofree char *path = g_strdup_printf("/cellar/preview/shaders/%s.glsl", *files);
        g_autoptr(GBytes) text =
            g_resource_lookup_data(cellar_shaders_get_resource(), path, 0, NULL);
        g_string_append(source, g_bytes_get_data(text, NULL));
    }
    return g_string_free(source, FALSE);
}

static void note_failure(cellar_programs *programs, const char *log) {
    if (programs->failure == NULL) {
        programs->failure = g_strdup(log);
    }
}

static void attach(cellar_programs *programs, GLuint program, GLenum stage,
                   const char *const *files, uint32_t features) {
    g_autofree char *source = join_source(files, features);
    const GLuint shader = glCreateShader(stage);
    glShaderSource(shader, 1, (const char *const *)&source, NULL);
    glCompileShader(shader);

    GLint compiled = GL_FALSE;
    glGetShaderiv(shader, GL_COMPILE_STATUS, &compiled);
    if (!compiled) {
        char log[LOG_BYTES] = "";
        glGetShaderInfoLog(shader, sizeof(log), NULL, log);
        note_failure(programs, log);
    }
    glAttachShader(program, shader);
    glDeleteShader(shader);
}

static void locate_uniforms(cellar_program *program) {
    const GLuint name = program->name;
    glUseProgram(name);
    glUniformBlockBinding(name, glGetUniformBlockIndex(name, "View"), CELLAR_VIEW_BINDING);
    for (GLint unit = 0; unit <= CELLAR_ELLIPSES_UNIT; unit++) {
        glUniform1i(glGetUniformLocation(name, SAMPLER_NAMES[unit]), unit);
    }
    program->base_color = glGetUniformLocation(name, "base_color");
    program->emissive = glGetUniformLocation(name, "emissive");
    program->metallic = glGetUniformLocation(name, "metallic");
    program->roughness = glGetUniformLocation(name, "roughness");
    program->alpha_cutoff = glGetUniformLocation(name, "alpha_cutoff");
    program->normal_scale = glGetUniformLocation(name, "normal_scale");
    program->occlusion_strength = glGetUniformLocation(name, "occlusion_strength");
    program->uv_transforms = glGetUniformLocation(name, "uv_transforms");
    program->thresholds = glGetUniformLocation(name, "thresholds");
    program->piece = glGetUniformLocation(name, "piece");
    program->second_uv_maps = glGetUniformLocation(name, "second_uv_maps");
}

static cellar_program *build(cellar_programs *programs, cellar_shader shader, uint32_t features) {
    cellar_program *program = g_new0(cellar_program, 1);
    program->name = glCreateProgram();
    attach(programs, program->name, GL_VERTEX_SHADER, SOURCES[shader].vertex, features);
    if (shader == CELLAR_SHADER_PROJECT) {
        glTransformFeedbackVaryings(program->name, G_N_ELEMENTS(FEEDBACK_NAMES), FEEDBACK_NAMES,
                                    GL_INTERLEAVED_ATTRIBS);
    } else {
        attach(programs, program->name, GL_FRAGMENT_SHADER, SOURCES[shader].fragment, features);
    }
    glLinkProgram(program->name);

    GLint linked = GL_FALSE;
    glGetProgramiv(program->name, GL_LINK_STATUS, &linked);
    if (linked) {
        locate_uniforms(program);
    } else {
        char log[LOG_BYTES] = "";
        glGetProgramInfoLog(program->name, sizeof(log), NULL, log);
        note_failure(programs, log);
    }
    return program;
}

const cellar_program *cellar_programs_use(cellar_programs *programs, cellar_shader shader,
                                          uint32_t features) {
    gpointer key = GUINT_TO_POINTER((uint32_t)shader << G_N_ELEMENTS(FEATURE_NAMES) | features);
    cellar_program *program = g_hash_table_lookup(programs->by_key, key);
    if (program == NULL) {
        program = build(programs, shader, features);
        g_hash_table_insert(programs->by_key, key, program);
    }
    if (programs->failure != NULL) {
        return NULL;
    }
    glUseProgram(program->name);
    return program;
}

bool cellar_programs_check(const cellar_programs *programs, GError **error) {
    if (programs->failure != NULL) {
        g_set_error(error, CELLAR_PREVIEW_ERROR, CELLAR_PREVIEW_ERROR_GL,
                    "%s cannot compile a shader; try a newer driver. It says: %s",
                    (const char *)glGetString(GL_RENDERER), programs->failure);
        return false;
    }
    return true;
}
