#include "shaders.h"

#include <SDL.h>

static const char COMMON[] = "#version 330 core\n"
                             "const vec3 HAZE = vec3(0.62, 0.74, 0.88);\n"
                             "uniform mat4 to_screen, to_shadow, model;\n"
                             "uniform vec3 sun;\n"
                             "vec4 display(vec3 light) {\n"
                             "    return vec4(pow(light, vec3(1.0 / 2.2)), 1.0);\n"
                             "}\n";

static const char MESH_VERTEX[] =
    "layout(location = 0) in vec3 position;\n"
    "layout(location = 1) in vec3 normal;\n"
    "layout(location = 2) in vec2 uv;\n"
    "layout(location = 3) in vec4 color;\n"
    "uniform vec4 uv_scale_offset;\n"
    "out Corner { vec3 place; vec3 normal; vec2 uv; vec4 color; } corner;\n"
    "void main() {\n"
    "    corner.place = (model * vec4(position, 1.0)).xyz;\n"
    "    corner.normal = transpose(inverse(mat3(model))) * normal;\n"
    "    corner.uv = uv * uv_scale_offset.xy + uv_scale_offset.zw;\n"
    "    corner.color = color;\n"
    "    gl_Position = to_screen * vec4(corner.place, 1.0);\n"
    "}\n";

static const char SURFACE_FRAGMENT[] =
    "in Corner { vec3 place; vec3 normal; vec2 uv; vec4 color; } corner;\n"
    "uniform vec4 base_color;\n"
    "uniform float alpha_cutoff;\n"
    "uniform bool has_map, unlit;\n"
    "uniform sampler2D map;\n"
    "uniform sampler2DShadow shadows;\n"
    "out vec4 pixel;\n"
    "float sunlight(vec3 normal) {\n"
    "    vec3 spot = (to_shadow * vec4(corner.place + normal * 0.15, 1.0)).xyz;\n"
    "    float beyond = smoothstep(0.8, 1.0, length(spot.xy));\n"
    "    float lit = mix(texture(shadows, spot * 0.5 + 0.5), 1.0, beyond);\n"
    "    return lit * max(dot(normal, sun), 0.0);\n"
    "}\n"
    "void main() {\n"
    "    vec4 paint = base_color * corner.color;\n"
    "    paint *= has_map ? texture(map, corner.uv) : vec4(1.0);\n"
    "    if (paint.a < alpha_cutoff) {\n"
    "        discard;\n"
    "    }\n"
    "    vec3 flat_normal = cross(dFdx(corner.place), dFdy(corner.place));\n"
    "    vec3 normal = normalize(corner.normal == vec3(0.0) ? flat_normal : corner.normal);\n"
    "    vec3 sky = mix(vec3(0.24, 0.22, 0.18), vec3(0.32, 0.40, 0.54), normal.y * 0.5 + 0.5);\n"
    "    vec3 light = unlit ? vec3(1.0) : sky + vec3(1.0, 0.88, 0.7) * sunlight(normal);\n"
    "    float clarity = exp(-length(corner.place) / 1500.0);\n"
    "    pixel = display(mix(HAZE, paint.rgb * light, clarity));\n"
    "}\n";

static const char SHADOW_FRAGMENT[] = "void main() {}\n";

static const char SKY_VERTEX[] = "out float height;\n"
                                 "void main() {\n"
                                 "    vec2 point = vec2(gl_VertexID & 1, gl_VertexID >> 1);\n"
                                 "    height = point.y * 2.0;\n"
                                 "    gl_Position = vec4(point * 4.0 - 1.0, 1.0, 1.0);\n"
                                 "}\n";

static const char SKY_FRAGMENT[] =
    "in float height;\n"
    "out vec4 pixel;\n"
    "void main() {\n"
    "    pixel = display(mix(HAZE, vec3(0.14, 0.32, 0.74), smoothstep(0.45, 1.1, height)));\n"
    "}\n";

static void attach(GLuint program, GLenum kind, const char *source) {
    const GLuint stage = glCreateShader(kind);
    glShaderSource(stage, 2, (const char *[]){COMMON, source}, NULL);
    glCompileShader(stage);
    glAttachShader(program, stage);

    char log[1024] = "";
    glGetShaderInfoLog(stage, sizeof(log), NULL, log);
    if (log[0] != '\0') {
        SDL_Log("%s", log);
    }
    glDeleteShader(stage);
}

GLuint shader_build(shader which) {
    static const char *const SOURCES[SHADER_COUNT][2] = {
        [SHADER_SURFACE] = {MESH_VERTEX, SURFACE_FRAGMENT},
        [SHADER_SHADOW] = {MESH_VERTEX, SHADOW_FRAGMENT},
        [SHADER_SKY] = {SKY_VERTEX, SKY_FRAGMENT},
    };
    const GLuint program = glCreateProgram();
    attach(program, GL_VERTEX_SHADER, SOURCES[which][0]);
    attach(program, GL_FRAGMENT_SHADER, SOURCES[which][1]);
    glLinkProgram(program);

    GLint linked = GL_FALSE;
    glGetProgramiv(program, GL_LINK_STATUS, &linked);
    if (!linked) {
        char log[1024] = "";
        glGetProgramInfoLog(program, sizeof(log), NULL, log);
        SDL_SetError("a shader did not link: %s", log);
        glDeleteProgram(program);
        return 0;
    }
    return program;
}
