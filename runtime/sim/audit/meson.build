# libcellar does not export its planner, so a program that audits has the whole runtime inside it.
audit_dep = declare_dependency(
  link_with: static_library('cellar-audit',
    'audit.c', 'blame.c', 'crowding.c', 'dash.c', 'demand.c', 'legend.c', 'rig.c', 'speed.c',
    'suspects.c', 'trial.c',
    c_args: strict_args,
    dependencies: sim_dep,
  ),
  link_whole: cellar_static,
  dependencies: [sim_dep, runtime_deps],
)
