tiles_deps = [export_dep, cook_dep]

tiles_dep = declare_dependency(
  link_with: static_library('cellar-tiles',
    'globe.c', 'shared_files.c', 'tile.c', 'tile_folder.c', 'tileset.c',
    c_args: strict_args,
    dependencies: tiles_deps,
  ),
  dependencies: tiles_deps,
)
