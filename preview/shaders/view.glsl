// Mirrors cellar_view_uniforms. Positions named from_eye keep the world's axes.
layout(std140) uniform View {
    mat4 clip_from_eye;
    mat4 cascade_from_eye[MAX_CASCADES];
    vec4 cascade_texel_m;
    vec4 ray_right;
    vec4 ray_up;
    vec4 ray_forward;
    vec3 eye_from_origin;
    float near_m;
    vec3 to_sun;
    int cascade_count;
    float haze_per_m;
    float haze_height_m;
    float eye_height_m;
    float fog_start_m;
    float fog_strength;
    float padding;
    vec2 picture_px;
};
