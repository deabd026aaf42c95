in vec3 pixel_ray;

// From 0 to 1, and the same on every GPU, as a hash made of sines is not.
float hash(ivec2 point) {
    uint bits = uint(point.x) * 0x9e3779b1u ^ uint(point.y) * 0x85ebca77u;
    bits = (bits ^ (bits >> 15)) * 0x2c1b3c6du;
    return float(bits >> 16) / 65535.0;
}

float noise(vec2 point) {
    ivec2 corner = ivec2(floor(point));
    vec2 blend = smoothstep(0.0, 1.0, fract(point));
    float south = mix(hash(corner), hash(corner + ivec2(1, 0)), blend.x);
    float north = mix(hash(corner + ivec2(0, 1)), hash(corner + ivec2(1, 1)), blend.x);
    return mix(south, north, blend.y);
}

float cloud_depth(vec2 point) {
    const int OCTAVES = 5;
    const mat2 NEXT_OCTAVE = mat2(1.7, 1.2, -1.2, 1.7);
    float depth = 0.0;
    float weight = 0.5;
    for (int octave = 0; octave < OCTAVES; octave++) {
        depth += weight * noise(point);
        point = NEXT_OCTAVE * point;
        weight *= 0.5;
    }
    return depth;
}

// Fair-weather clouds on a shallow dome: white at the edges, grey where they are thick.
vec3 add_clouds(vec3 sky, vec3 ray) {
    const vec3 LIT = vec3(1.25, 1.21, 1.15);
    const vec3 SHADED = vec3(0.62, 0.67, 0.76);
    float depth = cloud_depth(ray.xz / (max(ray.y, 0.0) + 0.14) * 1.3 + 11.0);
    float cover = smoothstep(0.52, 0.70, depth) * smoothstep(0.0, 0.2, ray.y);
    return mix(sky, mix(LIT, SHADED, smoothstep(0.6, 0.85, depth)), cover * 0.9);
}

vec3 sun_glare(vec3 ray) {
    const float DISC_SIZE = 6e-5;
    float away = max(1.0 - dot(ray, to_sun), 0.0);
    float disc = 1.0 - smoothstep(DISC_SIZE, 2.0 * DISC_SIZE, away);
    return SUN_LIGHT * (20.0 * disc + 0.9 * exp(-away * 400.0) + 0.2 * exp(-away * 14.0));
}

void main() {
    vec3 ray = normalize(pixel_ray);
    vec3 light = add_clouds(clear_sky(ray), ray) + sun_glare(ray);

    // Half a step of noise hides the bands of so slow a gradient.
    float dither = (hash(ivec2(gl_FragCoord.xy)) - 0.5) / 255.0;
    write_pixel(encode_srgb(tone_map(light)) + dither, 1.0);
    write_depth(0.0);
}
