options_dep = declare_dependency(
  link_with: static_library('cellar-options', 'options.c',
    c_args: strict_args,
    include_directories: [root_include, cellar_include],
    dependencies: [glib_dep, math_dep],
  ),
  include_directories: [root_include, cellar_include],
  dependencies: [glib_dep, math_dep],
)

sim_dep = declare_dependency(
  link_with: static_library('cellar-sim', 'disk.c', 'flight.c', 'route.c', 'witness.c',
    c_args: strict_args,
    dependencies: [options_dep, cellar_dep],
  ),
  dependencies: [options_dep, cellar_dep],
)
