in vec3 from_eye;
centroid in vec3 smooth_normal;
flat in vec4 tint;
uniform vec2 thresholds;

vec3 unit_or(vec3 direction, vec3 fallback) {
    float length_squared = dot(direction, direction);
    return length_squared > 1e-36 ? direction * inversesqrt(length_squared) : fallback;
}

vec3 geometry_normal() {
    const vec3 UP = vec3(0.0, 1.0, 0.0);
#if FACE_NORMALS
    return unit_or(cross(dFdx(from_eye), dFdy(from_eye)), UP);
#else
    return unit_or(gl_FrontFacing ? smooth_normal : -smooth_normal, UP);
#endif
}

// The tangents come from screen-space derivatives: Schüler, "Normal Mapping Without Precomputed
// Tangents". V runs down the picture, while the map's green points up.
vec3 mapped_normal(vec3 normal) {
    vec2 uv = uv_of(MAP_NORMAL);
    vec3 across_y = cross(dFdy(from_eye), normal);
    vec3 across_x = cross(normal, dFdx(from_eye));
    float side = dot(across_y, dFdx(from_eye)) < 0.0 ? -1.0 : 1.0;
    vec3 along_u = unit_or(across_y * dFdx(uv.x) + across_x * dFdy(uv.x), vec3(0.0));
    vec3 along_v = unit_or(across_y * dFdx(uv.y) + across_x * dFdy(uv.y), vec3(0.0));

    vec2 lean = texture(normal_map, uv).xy * 2.0 - 1.0;
    float upright = sqrt(max(1.0 - dot(lean, lean), 0.0));
    lean *= normal_scale;
    return unit_or(side * (along_u * lean.x - along_v * lean.y) + normal * upright, normal);
}

Surface describe_surface(vec3 albedo, vec3 normal) {
    Surface surface = Surface(albedo, normal, metallic, roughness, 1.0);
#if NORMAL_MAP
    surface.normal = mapped_normal(normal);
#endif
#if METALLIC_ROUGHNESS_MAP
    vec4 factors = texture(metallic_roughness_map, uv_of(MAP_METALLIC_ROUGHNESS));
    surface.roughness *= factors.g;
    surface.metallic *= factors.b;
#endif
#if OCCLUSION_MAP
    surface.occlusion = mix(1.0, texture(occlusion_map, uv_of(MAP_OCCLUSION)).r, occlusion_strength);
#endif
    return surface;
}

vec3 emitted_light() {
#if EMISSIVE_MAP
    return emissive * texture(emissive_map, uv_of(MAP_EMISSIVE)).rgb;
#else
    return emissive;
#endif
}

vec3 shade(vec3 albedo) {
    vec3 normal = geometry_normal();
    float sun_share = 1.0;
#if SHADOWS
    sun_share = sun_visibility(from_eye, normal);
#endif

    vec3 light = reflected_light(describe_surface(albedo, normal), normalize(-from_eye), sun_share);
    light += emitted_light();
#if FOG
    light = mix(horizon_toward(normalize(from_eye)), light, air_kept(from_eye));
#endif
    return tone_map(light);
}

void main() {
    const float TINT_BRIGHTNESS = 0.8;
    vec4 base = surface_color();
    vec3 shown = mix(base.rgb, tint.rgb * tint.rgb * TINT_BRIGHTNESS, tint.a);
#if !UNLIT
    shown = shade(shown);
#endif

    // Last, since derivatives are undefined beside a discarded pixel.
    apply_mask(base.a);
    apply_fade(thresholds);
    write_pixel(encode_srgb(shown), BLEND == 1 ? base.a : 1.0);
    write_depth(gl_FragCoord.w);
}
