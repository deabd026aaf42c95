flat in vec3 color;

void main() {
    write_pixel(color, 1.0);
    write_depth(gl_FragCoord.w);
}
