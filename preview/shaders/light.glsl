// Sun and sky on a surface.
uniform sampler2DArrayShadow shadow_map;

struct Surface {
    vec3 albedo;
    vec3 normal;
    float metallic;
    float roughness;
    float occlusion;
};

// From 0 in shadow to 1. The lookup is lifted off the surface, which would else shadow itself.
float sun_visibility(vec3 from_eye, vec3 normal) {
    const float LIFT_TEXELS = 1.2;
    const float RIM = 0.98;
    const float FADE_START = 0.88;

    vec3 place = vec3(2.0);
    int cascade = 0;
    for (int i = MAX_CASCADES - 1; i >= 0; i--) {
        vec3 lifted = from_eye + normal * (cascade_texel_m[i] * LIFT_TEXELS);
        vec3 candidate = (cascade_from_eye[i] * vec4(lifted, 1.0)).xyz;
        if (i < cascade_count && dot(candidate, candidate) < RIM * RIM) {
            place = candidate;
            cascade = i;
        }
    }

    vec4 lookup = vec4(place.xy * 0.5 + 0.5, cascade, place.z * 0.5 + 0.5);
    vec4 spread = vec4(0.5 / vec2(textureSize(shadow_map, 0).xy), 0.0, 0.0);
    float lit = 0.5 * (texture(shadow_map, lookup + spread) + texture(shadow_map, lookup - spread));
    bool is_outermost = cascade == cascade_count - 1 || place.x > 1.0;
    return is_outermost ? mix(lit, 1.0, smoothstep(FADE_START, RIM, length(place))) : lit;
}

// GGX, with the visibility term of Hammon, "PBR Diffuse Lighting for GGX+Smith Microsurfaces".
float sun_highlight(Surface surface, vec3 to_eye, float facing_sun, float facing_eye) {
    float alpha = max(surface.roughness * surface.roughness, 0.01);
    float aligned = max(dot(surface.normal, normalize(to_sun + to_eye)), 0.0);
    float lobe = alpha / (aligned * aligned * (alpha * alpha - 1.0) + 1.0);
    float masking = mix(2.0 * facing_sun * facing_eye, facing_sun + facing_eye, alpha);
    return lobe * lobe * 0.5 / max(masking, 1e-3);
}

vec3 reflected_light(Surface surface, vec3 to_eye, float sun_share) {
    const float DIELECTRIC_REFLECTANCE = 0.03;

    // A rough metal is shaded as matt, as are the far proxies that take its place.
    float gloss = 1.0 - surface.roughness;
    float metal = surface.metallic * (1.0 - surface.roughness * surface.roughness);
    vec3 diffuse = surface.albedo * (1.0 - metal);
    vec3 reflectance = mix(vec3(DIELECTRIC_REFLECTANCE * gloss), surface.albedo, metal);

    float facing_sun = max(dot(surface.normal, to_sun), 0.0);
    float facing_eye = clamp(dot(surface.normal, to_eye), 0.0, 1.0);
    float highlight = sun_highlight(surface, to_eye, facing_sun, facing_eye);
    vec3 direct = (diffuse + reflectance * highlight) * SUN_LIGHT * (facing_sun * sun_share);

    float grazing = 1.0 - facing_eye;
    float fresnel = grazing * grazing * grazing * grazing * grazing * gloss * gloss;
    vec3 ambient = mix(GROUND_LIGHT, SKY_LIGHT, surface.normal.y * 0.5 + 0.5);
    vec3 mirrored = mix(ambient, clear_sky(reflect(-to_eye, surface.normal)), gloss);
    vec3 indirect = diffuse * ambient + mix(reflectance, vec3(1.0), fresnel) * mirrored;
    return direct + indirect * surface.occlusion;
}
