out vec3 pixel_ray;

// One triangle that covers the picture, infinitely far away.
void main() {
    vec2 corner = vec2(gl_VertexID & 1, gl_VertexID >> 1) * 4.0 - 1.0;
    pixel_ray = (ray_forward + corner.x * ray_right + corner.y * ray_up).xyz;
    gl_Position = vec4(corner, 0.0, 1.0);
}
