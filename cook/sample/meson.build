sample_deps = [glib_dep, jansson_dep, stb_dep, math_dep, export_dep]

sample_dep = declare_dependency(
  link_with: static_library('cellar-sample',
    'assets.c', 'bell.c', 'clay.c', 'district.c', 'furnish_landmarks.c', 'furnish_nature.c',
    'furnish_towns.c', 'land.c', 'model_houses.c', 'model_lake.c', 'model_landmarks.c',
    'model_plants.c', 'model_props.c', 'noise.c', 'paint.c', 'raster.c', 'relief.c', 'roads.c',
    'sample.c', 'site.c', 'solids.c', 'staging.c', 'starter.c', 'surfaces.c',
    'terrain_files.c', 'tour.c',
    c_args: strict_args,
    include_directories: root_include,
    dependencies: sample_deps,
  ),
  dependencies: sample_deps,
)
