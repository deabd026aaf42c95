// The locations are those of gpu_mesh.h.
layout(location = 0) in vec3 vertex_position;
layout(location = 1) in vec3 vertex_normal;
layout(location = 2) in vec2 vertex_uv0;
layout(location = 3) in vec2 vertex_uv1;
layout(location = 4) in vec4 vertex_color;
layout(location = 5) in vec4 instance_tint;
layout(location = 6) in mat3x4 instance_rows;

// With antialiasing, a pixel's centre may lie outside a thin triangle; a centroid never does.
out vec3 from_eye;
centroid out vec3 smooth_normal;
centroid out vec4 color;
out vec4 uvs;
flat out vec4 tint;

// Meshes of different materials meet, and are drawn by different programs.
invariant gl_Position;

// The cofactors keep a normal square to a stretched surface, with no inverse to compute.
vec3 transform_normal(vec3 normal) {
    vec3 x = instance_rows[0].xyz;
    vec3 y = instance_rows[1].xyz;
    vec3 z = instance_rows[2].xyz;
    vec3 turned = normal * mat3(cross(y, z), cross(z, x), cross(x, y));
    float handedness = dot(x, cross(y, z)) < 0.0 ? -1.0 : 1.0;
    return turned * handedness * inversesqrt(max(dot(turned, turned), 1e-37));
}

void main() {
    from_eye = vec4(vertex_position, 1.0) * instance_rows - eye_from_origin;
#if LIFTED
    // Sliding toward the eye keeps an edge in its pixels, and in front of its own triangle.
    from_eye *= 0.995;
#endif
    gl_Position = clip_from_eye * vec4(from_eye, 1.0);
    smooth_normal = transform_normal(vertex_normal);
    color = vertex_color;
    uvs = vec4(vertex_uv0, vertex_uv1);
    tint = instance_tint;
}
