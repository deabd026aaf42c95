layout(location = 0) in vec3 from_eye;
layout(location = 1) in vec4 vertex_color;

flat out vec3 color;

void main() {
    // A box touches what it holds. Sliding its lines toward the eye keeps them in front.
    const float NEARER = 0.995;
    gl_Position = clip_from_eye * vec4(from_eye * NEARER, 1.0);
    color = vertex_color.rgb;
}
