void main() {
    apply_mask(surface_color().a);
}
