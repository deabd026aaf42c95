// Writing a pixel.
out vec4 pixel;

void write_pixel(vec3 srgb, float alpha) {
    pixel = vec4(srgb, alpha);
}

// `nearness` is one over the distance ahead.
void write_depth(float nearness) {
#if OWN_DEPTH
    gl_FragDepth = near_m * nearness;
#endif
}

// Interleaved gradient noise: Jimenez, "Next Generation Post Processing in Call of Duty".
void apply_fade(vec2 thresholds) {
#if FADE
    float threshold = fract(52.9829189 * fract(dot(gl_FragCoord.xy, vec2(0.06711056, 0.00583715))));
    if (threshold < thresholds.x || threshold >= thresholds.y) {
        discard;
    }
#endif
}
