executable('bench', 'audit.c', 'bench.c', 'city.c', 'crowd.c', 'main.c', 'player.c', 'recook.c',
  'placements.c', 'proxy.c', 'reload.c', 'scatter.c', 'serve.c', 'update.c', 'viewers.c',
  c_args: '-DBENCH_CELLAR_PROGRAM="@0@"'.format(cellar_program.full_path()),
  objects: cellar_program.extract_objects('cli.c', 'route_file.c'),
  link_with: raw_link_lib,
  dependencies: [jansson_dep, audit_dep, cook_dep, serve_dep],
)

executable('bench-big-cooks', 'alps.c', 'bench.c', 'big_cooks.c', 'memory_meter.c', 'scan.c',
  c_args: '-DBENCH_CELLAR_PROGRAM="@0@"'.format(cellar_program.full_path()),
  dependencies: [cook_dep, export_dep, sample_dep],
)

executable('bench-splats', 'bench.c', 'splats.c',
  c_args: '-DBENCH_CELLAR_PROGRAM="@0@"'.format(cellar_program.full_path()),
  dependencies: cook_dep,
)

executable('bench-streaming', 'alps.c', 'bench.c', 'city.c', 'first_picture.c', 'pager.c', 'player.c',
  'scan.c', 'streaming.c',
  c_args: [
    '-DBENCH_CELLAR_PROGRAM="@0@"'.format(cellar_program.full_path()),
    '-DBENCH_PAGER_PROGRAM="@0@"'.format(meson.current_build_dir() / 'pager' / 'bench-pager'),
  ],
  objects: cellar_program.extract_objects('cli.c', 'route_file.c'),
  dependencies: [jansson_dep, cook_dep, sample_dep, sim_dep],
)

if get_option('editor')
  executable('bench-editor', 'bench.c', 'city.c', 'editor_steps.c',
    c_args: '-DBENCH_CELLAR_PROGRAM="@0@"'.format(cellar_program.full_path()),
    dependencies: [cook_dep, editor_dep],
  )
endif

subdir('pager')
