inspect_deps = [glib_dep, jansson_dep, formats_dep, table_dep]

inspect_dep = declare_dependency(
  link_with: static_library('cellar-inspect',
    'content.c', 'cooked.c', 'cut.c', 'deps.c', 'deps_output.c', 'describe.c', 'labels.c',
    'mip_chain.c', 'verify.c', 'verify_graph.c',
    c_args: strict_args,
    dependencies: inspect_deps,
  ),
  dependencies: inspect_deps,
)
