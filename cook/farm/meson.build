farm_dep = declare_dependency(
  link_with: static_library('cellar-farm', 'array.c', 'job_folder.c', 'slurm.c',
    c_args: strict_args,
    dependencies: [cook_dep, jansson_dep],
  ),
  dependencies: [cook_dep, jansson_dep],
)
