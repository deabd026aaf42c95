// One triangle around each ellipse. It has a third more pixels than a quad, but most splats are so
// small that vertices cost more.
uniform usamplerBuffer numbers;
uniform usamplerBuffer ellipses;

noperspective out vec2 sigmas;
flat out vec4 color_and_peak;
flat out vec3 thresholds_and_nearness;

void main() {
    int rank = gl_VertexID / 3;
    int number = int(texelFetch(numbers, rank).r);
    Ellipse ellipse =
        unpack_ellipse(texelFetch(ellipses, 2 * number), texelFetch(ellipses, 2 * number + 1));

    // Its sides touch the circle on which the splat has become too faint.
    int corner = gl_VertexID - 3 * rank;
    vec2 around = vec2(float(corner - 1) * sqrt(3.0), corner == 1 ? -2.0 : 1.0);
    sigmas = around * sqrt(2.0 * ellipse.peak);

    vec2 minor_px = vec2(-ellipse.major_px.y, ellipse.major_px.x) * ellipse.thinness;
    vec2 offset_px = sigmas.x * ellipse.major_px + sigmas.y * minor_px;
    gl_Position = vec4(ellipse.center + 2.0 * offset_px / picture_px, near_m * ellipse.nearness, 1.0);
    color_and_peak = vec4(ellipse.color, ellipse.peak);
    thresholds_and_nearness = vec3(ellipse.thresholds, ellipse.nearness);
}
