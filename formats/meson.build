formats_deps = [math_dep, lz4_dep, xxhash_dep, meshoptimizer_dep]

formats_lib = static_library('cellar-formats',
  'hash.c',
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
