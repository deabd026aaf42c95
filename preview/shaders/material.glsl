// A cellar_draw_material, and the part of it that shadows need too.
uniform vec4 base_color;
uniform vec3 emissive;
uniform float metallic;
uniform float roughness;
uniform float alpha_cutoff;
uniform float normal_scale;
uniform float occlusion_strength;
uniform int second_uv_maps;
uniform mat3x2 uv_transforms[5];
uniform sampler2D base_color_map;
uniform sampler2D normal_map;
uniform sampler2D metallic_roughness_map;
uniform sampler2D emissive_map;
uniform sampler2D occlusion_map;

// The values of cellar_map.
const int MAP_BASE_COLOR = 0;
const int MAP_NORMAL = 1;
const int MAP_METALLIC_ROUGHNESS = 2;
const int MAP_EMISSIVE = 3;
const int MAP_OCCLUSION = 4;

centroid in vec4 color;
in vec4 uvs;

vec2 uv_of(int map) {
    vec2 uv = (second_uv_maps & (1 << map)) != 0 ? uvs.zw : uvs.xy;
    return uv_transforms[map] * vec3(uv, 1.0);
}

vec4 surface_color() {
    vec4 product = base_color * color;
#if BASE_COLOR_MAP
    product *= texture(base_color_map, uv_of(MAP_BASE_COLOR));
#endif
    return product;
}

void apply_mask(float alpha) {
#if MASK
    if (alpha < alpha_cutoff) {
        discard;
    }
#endif
}
