serve_dep = declare_dependency(
  link_with: static_library('cellar-serve',
    'connection.c', 'feed.c', 'flow.c', 'gate.c', 'generation.c', 'reads.c', 'server.c', 'stock.c',
    'wants.c',
    c_args: strict_args,
    dependencies: [cook_dep, inspect_dep],
  ),
  dependencies: [cook_dep, inspect_dep],
)
