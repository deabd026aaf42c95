# Apart from the other exports, since it needs the cook's mathematics of splats.
export_ply_deps = [export_dep, cook_dep]

export_ply_dep = declare_dependency(
  link_with: static_library('cellar-export-ply', 'export_ply.c', 'splat_place.c',
    c_args: strict_args,
    dependencies: export_ply_deps,
  ),
  dependencies: export_ply_deps,
)
