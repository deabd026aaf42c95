terrain_deps = [world_dep, image_dep]

terrain_dep = declare_dependency(
  link_with: static_library('cellar-terrain',
    'colormap.c', 'grid.c', 'hash_rows.c', 'heightmap.c', 'measure.c', 'quadtree.c', 'voids.c',
    # Measuring visits every sample at every level, and GCC at -O2 leaves those loops scalar.
    c_args: [strict_args, cc.get_supported_arguments('-ftree-vectorize', '-fvect-cost-model=dynamic')],
    dependencies: terrain_deps,
  ),
  dependencies: terrain_deps,
)
