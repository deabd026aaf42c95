options_dep = declare_dependency(
  link_with: static_library('cellar-options', 'options.c', 'token_file.c',
    c_args: strict_args,
    include_directories: [root_include, cellar_include],
    dependencies: [glib_dep, math_dep],
  ),
  include_directories: [root_include, cellar_include],
  dependencies: [glib_dep, math_dep],
)

# MinGW keeps clock_gettime() there.
clock_dep = for_windows ? cc.find_library('winpthread', static: true) : []

sim_dep = declare_dependency(
  link_with: static_library('cellar-sim',
    'crew.c', 'disk.c', 'flight.c', 'history.c', 'logbook.c', 'recording.c', 'review.c',
    'route.c', 'script.c', 'supply.c', 'tracker.c', 'witness.c',
    c_args: strict_args,
    dependencies: [options_dep, cellar_dep, formats_dep],
  ),
  dependencies: [options_dep, cellar_dep, formats_dep, clock_dep],
)

# Only the tools need these, and only they have GIO.
if with_tools
  port_client_dep = declare_dependency(
    link_with: static_library('cellar-port-client', 'port_client.c', 'port_feed.c', 'snapshot.c',
      c_args: strict_args,
      dependencies: sim_dep,
    ),
    dependencies: sim_dep,
  )
  subdir('audit')
endif
