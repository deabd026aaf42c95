noperspective in vec2 sigmas;
flat in vec4 color_and_peak;
flat in vec3 thresholds_and_nearness;

void main() {
    const float MOST_ALPHA = 0.99;
    float power = color_and_peak.a - 0.5 * dot(sigmas, sigmas);
    if (power < 0.0) {
        discard;
    }
    apply_fade(thresholds_and_nearness.xy);

    float alpha = min(FAINTEST_ALPHA * exp(power), MOST_ALPHA);
    write_pixel(color_and_peak.rgb * alpha, alpha);
    write_depth(thresholds_and_nearness.z);
}
