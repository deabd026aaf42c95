terrain_deps = [world_dep, image_dep]

terrain_dep = declare_dependency(
  link_with: static_library('cellar-terrain',
    'colormap.c', 'grid.c', 'hash_rows.c', 'heightmap.c', 'measure.c', 'quadtree.c', 'voids.c',
    # Measuring visits every sample at every level, and GCC at -O2 leaves those loops scalar.
    override_options: ['optimization=3'],
    c_args: strict_args,
    dependencies: terrain_deps,
  ),
  dependencies: terrain_deps,
)
