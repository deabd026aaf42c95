// Faint enough that the overlay's colour shows through where triangles are dense.
void main() {
    write_pixel(vec3(0.02, 0.03, 0.06), 0.5);
    write_depth(gl_FragCoord.w);
}
