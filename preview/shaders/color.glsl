// From light to what a display shows, and back.

// Leaves the colours of ordinary surfaces as authored, and rolls off only the highlights.
vec3 tone_map(vec3 light) {
    const float KNEE = 0.7;
    vec3 excess = max(light - KNEE, 0.0);
    return min(light, KNEE) + (1.0 - KNEE) * excess / (excess + (1.0 - KNEE));
}

vec3 encode_srgb(vec3 linear) {
    vec3 curve = 1.055 * pow(max(linear, 1e-6), vec3(1.0 / 2.4)) - 0.055;
    return mix(linear * 12.92, curve, step(0.0031308, linear));
}

vec3 decode_srgb(vec3 srgb) {
    vec3 curve = pow((srgb + 0.055) / 1.055, vec3(2.4));
    return mix(srgb / 12.92, curve, step(0.04045, srgb));
}
