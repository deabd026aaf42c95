// A splat on the screen, in the eight words that pass from project.vert to splat.vert.
const float FAINTEST_ALPHA = 1.0 / 255.0;

struct Ellipse {
    vec2 center;     // In clip space.
    float nearness;  // One over the distance ahead.
    float peak;      // log(opacity / FAINTEST_ALPHA); 0 for one that is not drawn.
    vec2 major_px;   // One standard deviation along the long axis.
    float thinness;  // The short axis over the long.
    vec3 color;      // From 0 to 2: what is brighter than white still counts where it is faint.
    vec2 thresholds;
};

const float PEAK_CODES = 4096.0;
const float COLOR_CODES = 510.0;

void pack_ellipse(Ellipse ellipse, out uvec4 place, out uvec4 shape) {
    uvec2 thresholds = uvec2(ellipse.thresholds * 255.0 + 0.5);
    uint peak = uint(clamp(ellipse.peak * PEAK_CODES + 0.5, 0.0, 65535.0));
    uvec3 color = uvec3(clamp(ellipse.color * COLOR_CODES + 0.5, 0.0, 1023.0));
    place.xyz = floatBitsToUint(vec3(ellipse.center, ellipse.nearness));
    place.w = (peak << 16) | (thresholds.x << 8) | thresholds.y;
    shape.xyz = floatBitsToUint(vec3(ellipse.major_px, ellipse.thinness));
    shape.w = (color.r << 20) | (color.g << 10) | color.b;
}

Ellipse unpack_ellipse(uvec4 place, uvec4 shape) {
    Ellipse ellipse;
    ellipse.center = uintBitsToFloat(place.xy);
    ellipse.nearness = uintBitsToFloat(place.z);
    ellipse.peak = float(place.w >> 16) / PEAK_CODES;
    ellipse.thresholds = vec2(uvec2(place.w >> 8, place.w) & 255u) / 255.0;
    ellipse.major_px = uintBitsToFloat(shape.xy);
    ellipse.thinness = uintBitsToFloat(shape.z);
    ellipse.color = vec3(uvec3(shape.w >> 20, shape.w >> 10, shape.w) & 1023u) / COLOR_CODES;
    return ellipse;
}
