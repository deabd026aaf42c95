formats_deps = [math_dep, lz4_dep, xxhash_dep, meshoptimizer_dep]

formats_lib = static_library('cellar-formats',
  'access.c', 'amendment.c', 'blob.c', 'blocks.c', 'collision.c', 'data_page.c', 'draw_list.c',
  'format.c', 'hash.c', 'link.c', 'manifest.c', 'manifest_check.c', 'manifest_twins.c', 'mesh.c',
  'mesh_guess.c', 'pak.c', 'play.c', 'port.c', 'rice.c', 'sections.c', 'splats.c',
  'splats_encode.c', 'terrain.c', 'terrain_mesh.c', 'texture.c', 'trace.c',
  c_args: strict_args,
  include_directories: root_include,
  dependencies: formats_deps,
  gnu_symbol_visibility: 'hidden',
  pic: true,
)

formats_dep = declare_dependency(
  link_with: formats_lib,
  include_directories: root_include,
  dependencies: formats_deps,
)
