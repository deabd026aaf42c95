cellar_include = include_directories('include')
install_headers('include/cellar.h')

cellar_libs = both_libraries('cellar',
  'batches.c', 'carry.c', 'catalog.c', 'catalog_load.c', 'changes.c', 'content.c', 'cut.c',
  'colliders.c', 'sites.c', 'dependencies.c', 'shapes.c',
  'error.c', 'folder.c', 'frame.c', 'generation.c', 'ground.c', 'handover.c', 'heap.c', 'heir.c',
  'loader.c', 'lookout.c', 'lookup.c', 'memory.c', 'merge.c', 'origins.c', 'os/posix.c',
  'overlap.c', 'pairing.c', 'placement.c', 'plan.c', 'planner.c', 'planner_play.c', 'play.c', 'provided.c',
  'queries.c', 'recook.c', 'recorder.c', 'reload.c', 'requests.c', 'residency.c', 'roaming.c',
  'scheduler.c', 'succession.c', 'tally.c', 'unpack.c', 'viewers.c', 'watchdog.c', 'why.c',
  'window.c', 'workers.c', 'world.c',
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
