cellar_include = include_directories('include')
install_headers('include/cellar.h')

cellar_libs = both_libraries('cellar',
  'batches.c', 'catalog.c', 'content.c', 'cut.c', 'error.c', 'folder.c', 'frame.c', 'generation.c',
  'ground.c', 'handover.c', 'heap.c', 'loader.c', 'memory.c', 'os/posix.c', 'placement.c', 'plan.c', 'planner.c',
  'planner_play.c', 'play.c', 'queries.c', 'recorder.c', 'requests.c', 'residency.c', 'scheduler.c', 'tally.c',
  'unpack.c', 'viewers.c', 'watchdog.c', 'workers.c', 'why.c', 'world.c',
  'catalog_load.c', 'lookup.c', 'merge.c', 'origins.c',
  c_args: [strict_args, '-DCELLAR_BUILDING_SHARED'],
  include_directories: [root_include, cellar_include],
  objects: formats_lib.extract_all_objects(recursive: true),
  dependencies: [formats_deps, threads_dep],
  gnu_symbol_visibility: 'hidden',
  version: meson.project_version(),
  install: true,
  install_rpath: library_rpath,
)

cellar_dep = declare_dependency(
  link_with: cellar_libs.get_shared_lib(),
  include_directories: cellar_include,
)

import('pkgconfig').generate(cellar_libs,
  description: 'Streams cooked worlds around any number of viewers',
)
