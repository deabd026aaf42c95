diff_deps = [cook_dep, inspect_dep]

diff_dep = declare_dependency(
  link_with: static_library('cellar-diff', 'diff.c', 'entities.c', 'inventory.c',
    c_args: strict_args,
    dependencies: diff_deps,
  ),
  dependencies: diff_deps,
)
