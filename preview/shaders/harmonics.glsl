// The bands of a splat's spherical harmonics, laid out as cellar_splat_upload says.
layout(location = 2) in uvec3 band_1;
layout(location = 3) in uvec4 band_2;
layout(location = 4) in uvec3 band_3_low;
layout(location = 5) in uvec3 band_3_high;

vec4 signed_bytes(uint word) {
    return vec4(ivec4(uvec4(word) << uvec4(24u, 16u, 8u, 0u)) >> 24);
}

// Three words hold four colours.
vec3 weigh_four(uvec3 words, vec4 weights) {
    vec4 a = signed_bytes(words.x);
    vec4 b = signed_bytes(words.y);
    vec4 c = signed_bytes(words.z);
    return mat4x3(a.xyz, vec3(a.w, b.xy), vec3(b.zw, c.x), c.yzw) * weights;
}

float band_factor(uint last_word) {
    return float(last_word >> 24) / 256.0;
}

// What the harmonics add to the colour, for a unit direction in the piece's own space.
vec3 harmonic_color(vec3 direction) {
    float x = direction.x;
    float y = direction.y;
    float z = direction.z;
    float flat_squared = x * x + y * y;
    vec3 sum = vec3(0.0);
#if BAND_1
    sum += band_factor(band_1.z) * weigh_four(band_1, 0.4886025 * vec4(-y, z, -x, 0.0));
#endif
#if BAND_2
    vec4 second = vec4(1.0925484 * x * y, -1.0925484 * y * z,
                       0.3153916 * (2.0 * z * z - flat_squared), -1.0925484 * x * z);
    vec3 fifth = 0.5462742 * (x * x - y * y) * signed_bytes(band_2.w).xyz;
    sum += band_factor(band_2.w) * (weigh_four(band_2.xyz, second) + fifth);
#endif
#if BAND_3
    vec4 low = vec4(-0.5900436 * y * (3.0 * x * x - y * y), 2.8906114 * x * y * z,
                    -0.4570458 * y * (4.0 * z * z - flat_squared),
                    0.3731763 * z * (2.0 * z * z - 3.0 * flat_squared));
    vec4 high = vec4(-0.4570458 * x * (4.0 * z * z - flat_squared),
                     1.4453057 * z * (x * x - y * y), -0.5900436 * x * (x * x - 3.0 * y * y), 0.0);
    sum += band_factor(band_3_high.z) * (weigh_four(band_3_low, low) + weigh_four(band_3_high, high));
#endif
    return sum;
}
