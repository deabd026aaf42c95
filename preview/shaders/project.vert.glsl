// From a splat's record, laid out as cellar_splat_upload says, to its ellipse on the screen:
// Zwicker et al., "EWA Volume Splatting".
layout(location = 0) in uvec4 record;
layout(location = 1) in uint rotation_word;

// As splatter.c sends them. The first three are the rows from a position's steps to from_eye.
uniform vec4 piece[7];
#define LOG_SCALE_MIN piece[3].x
#define LOG_SCALE_STEP piece[3].y
#define POSITION_STEP piece[3].z
#define COLOR_MIN piece[4].rgb
#define OPAQUE_CODE piece[4].a
#define COLOR_STEP piece[5].rgb
#define ANTIALIASED piece[5].a
#define TINT piece[6]
uniform vec2 thresholds;

flat out uvec4 ellipse_place;
flat out uvec4 ellipse_shape;

vec3 three_fields(uint word) {
    return vec3(uvec3(word >> 22, word >> 12, word >> 2) & 1023u);
}

float read_opacity() {
    uvec4 parts = (record & 3u) << uvec4(0u, 2u, 4u, 6u);
    float code = float(parts.x | parts.y | parts.z | parts.w);
    return code <= OPAQUE_CODE ? code / OPAQUE_CODE : exp2((code - OPAQUE_CODE) / 8.0);
}

vec4 read_rotation() {
    vec3 small = (three_fields(rotation_word) - 511.0) / (511.0 * sqrt(2.0));
    float large = sqrt(max(1.0 - dot(small, small), 0.0));
    uint place = rotation_word & 3u;
    vec4 early = place == 0u ? vec4(large, small) : vec4(small.x, large, small.yz);
    vec4 late = place == 2u ? vec4(small.xy, large, small.z) : vec4(small, large);
    return normalize(place < 2u ? early : late);
}

vec3 read_scale_steps() {
    vec3 codes = vec3((record.xyz >> 2) & 1023u);
    return min(codes, 1.0) * exp(LOG_SCALE_MIN + (codes - 1.0) * LOG_SCALE_STEP) / POSITION_STEP;
}

vec3 turn_back(vec4 rotation, vec3 direction) {
    return direction + 2.0 * cross(rotation.xyz, cross(rotation.xyz, direction) - rotation.w * direction);
}

// Sets the axes, and returns the share of the ellipse that is the splat and not its blur.
float fit_ellipse(mat3 from_steps, vec3 clip, inout Ellipse ellipse) {
    // Training widens every splat to about a pixel, and stops the perspective beside the picture.
    const float BLUR_PX2 = 0.3;
    const float FARTHEST_ASIDE = 1.3;
    mat3 clip_rows = transpose(mat3(clip_from_eye));
    vec2 aside = clamp(clip.xy / clip.z, -FARTHEST_ASIDE, FARTHEST_ASIDE);
    vec2 px_per_clip = 0.5 * picture_px / clip.z;
    vec3 right = (clip_rows[0] - aside.x * ray_forward.xyz) * px_per_clip.x * from_steps;
    vec3 up = (clip_rows[1] - aside.y * ray_forward.xyz) * px_per_clip.y * from_steps;

    // How far each of the splat's axes reaches across and up the picture.
    vec4 rotation = read_rotation();
    vec3 scale = read_scale_steps();
    vec3 across = turn_back(rotation, right) * scale;
    vec3 upward = turn_back(rotation, up) * scale;

    // The determinant comes from a cross product: a difference would lose a long, thin splat's.
    float xx = dot(across, across);
    float xy = dot(across, upward);
    float yy = dot(upward, upward);
    vec3 area = cross(across, upward);
    float sharp_determinant = dot(area, area);
    float determinant = sharp_determinant + BLUR_PX2 * (xx + yy + BLUR_PX2);

    float half_gap = 0.5 * (xx - yy);
    float spread = length(vec2(half_gap, xy));
    float major_px2 = 0.5 * (xx + yy) + spread + BLUR_PX2;
    vec2 along = half_gap >= 0.0 ? vec2(half_gap + spread + 1e-9, xy) : vec2(xy, spread - half_gap + 1e-9);
    ellipse.major_px = normalize(along) * sqrt(major_px2);
    ellipse.thinness = sqrt(determinant) / major_px2;
    return sqrt(sharp_determinant / determinant);
}

// The cofactors undo any stretch or mirror, with no inverse to compute. Their rows are first scaled
// to about 1, since a step's cube is too small for a float.
vec3 direction_in_piece(vec3 from_eye) {
    vec3 x = piece[0].xyz / POSITION_STEP;
    vec3 y = piece[1].xyz / POSITION_STEP;
    vec3 z = piece[2].xyz / POSITION_STEP;
    vec3 turned = mat3(cross(y, z), cross(z, x), cross(x, y)) * from_eye;
    float handedness = dot(x, cross(y, z)) < 0.0 ? -1.0 : 1.0;
    return turned * handedness * inversesqrt(max(dot(turned, turned), 1e-37));
}

// A capture holds its own light, as display values. Only the air changes them.
vec3 seen_color(vec3 from_eye) {
    vec3 base = COLOR_MIN + three_fields(record.w) * COLOR_STEP;
    vec3 color = max(base + harmonic_color(direction_in_piece(from_eye)), 0.0);

    // No sun shades a tint here, so the capture's own brightness keeps its shapes readable.
    float brightness = min(dot(color, vec3(0.3, 0.6, 0.1)), 1.0);
    color = mix(color, TINT.rgb * mix(0.6, 1.0, sqrt(brightness)), TINT.a);
#if FOG
    vec3 air = tone_map(horizon_toward(normalize(from_eye)));
    color = encode_srgb(mix(air, decode_srgb(color), air_kept(from_eye)));
#endif
    return color;
}

void main() {
    mat3x4 rows = mat3x4(piece[0], piece[1], piece[2]);
    vec3 from_eye = vec4(vec3(record.xyz >> 12), 1.0) * rows;
    vec3 clip = (clip_from_eye * vec4(from_eye, 1.0)).xyw;

    Ellipse ellipse;
    ellipse.center = clip.xy / clip.z;
    ellipse.nearness = 1.0 / clip.z;
    ellipse.color = seen_color(from_eye);
    ellipse.thresholds = thresholds;
    float sharp_share = fit_ellipse(transpose(mat3(rows)), clip, ellipse);
    float opacity = read_opacity() * mix(1.0, sharp_share, ANTIALIASED);
    ellipse.peak = log(max(opacity / FAINTEST_ALPHA, 1.0));

    pack_ellipse(ellipse, ellipse_place, ellipse_shape);
    if (!(clip.z > near_m && ellipse.thinness > 0.0)) {
        ellipse_place = uvec4(0u);
        ellipse_shape = uvec4(0u);
    }
    gl_Position = vec4(0.0);
}
