// A clear afternoon. Light is in units of what a white surface that faces it gives back.
const vec3 SUN_LIGHT = vec3(1.30, 1.17, 0.96);
const vec3 SKY_LIGHT = vec3(0.30, 0.38, 0.52);
const vec3 GROUND_LIGHT = vec3(0.21, 0.20, 0.17);
const vec3 ZENITH = vec3(0.085, 0.24, 0.64);
const vec3 HORIZON = vec3(0.58, 0.71, 0.87);
const vec3 SUNWARD_HORIZON = vec3(0.98, 0.88, 0.74);
const vec3 NADIR = vec3(0.20, 0.28, 0.40);

vec3 horizon_toward(vec3 ray) {
    float sunward = max(dot(ray, to_sun), 0.0);
    return mix(HORIZON, SUNWARD_HORIZON, 0.8 * sunward * sunward * sunward);
}

// The sky without its sun and clouds.
vec3 clear_sky(vec3 ray) {
    float flatness = 1.0 - min(abs(ray.y), 1.0);
    float squared = flatness * flatness;
    if (ray.y < 0.0) {
        return mix(NADIR, horizon_toward(ray), squared);
    }
    return mix(ZENITH, horizon_toward(ray), squared * squared);
}

float haze_density(float height_m) {
    return exp(-max(height_m, 0.0) / haze_height_m);
}

// The haze thins exponentially with height, so its mean along a ray has a closed form. Blue
// scatters most, which turns far hills blue before it hides them.
vec3 haze_kept(vec3 from_eye) {
    const vec3 SCATTERING = vec3(0.62, 0.85, 1.25);
    float eye_density = haze_density(eye_height_m);
    float end_density = haze_density(eye_height_m + from_eye.y);
    float rise = from_eye.y / haze_height_m;
    float mean_density = abs(rise) < 0.01 ? eye_density : (eye_density - end_density) / rise;

    return exp(-SCATTERING * (haze_per_m * mean_density * length(from_eye)));
}

// Veils what may still be replaced. Outlines stay, so that one can steer by them.
float fog_veil(vec3 from_eye) {
    const float DEPTH = 2.0;
    const float THICKEST = 0.88;
    float depth = clamp((length(from_eye) / max(fog_start_m, 1.0) - 1.0) / DEPTH, 0.0, 1.0);
    return depth * (2.0 - depth) * THICKEST * fog_strength * fog_strength;
}

// The share of a surface's light that reaches the eye. The rest is the horizon's.
vec3 air_kept(vec3 from_eye) {
    return haze_kept(from_eye) * (1.0 - fog_veil(from_eye));
}
