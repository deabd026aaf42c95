cellar_include = include_directories('include')
install_headers('include/cellar.h')

runtime_sources = files(
  'banding.c', 'harmonics.c',
  'batches.c', 'carry.c', 'catalog.c', 'catalog_load.c', 'changes.c', 'content.c', 'cut.c',
  'attachment.c', 'colliders.c', 'dependencies.c', 'shapes.c', 'sites.c',
  'desc.c', 'error.c', 'expand.c', 'figure.c', 'folder.c',
  'frame.c', 'generation.c', 'ground.c', 'handover.c', 'heap.c', 'heir.c',
  'loader.c', 'lookout.c', 'lookup.c', 'manifest_file.c', 'memory.c', 'merge.c', 'origins.c',
  'overlap.c', 'pairing.c', 'placement.c', 'plan.c', 'planner.c', 'planner_play.c', 'play.c', 'provided.c',
  'queries.c', 'recook.c', 'recorder.c', 'reload.c', 'requests.c', 'residency.c', 'roaming.c',
  'scheduler.c', 'succession.c', 'tally.c', 'unpack.c', 'viewers.c', 'watchdog.c', 'why.c',
  'window.c', 'workers.c', 'world.c',
  'holding.c', 'moving.c', 'overrides.c', 'planner_assets.c', 'detached.c',
)
link_pace_source = files('link/pace.c')
runtime_sources += link_pace_source + files(
  'links.c', 'link/endpoint.c', 'link/cache.c', 'link/delivery.c', 'link/intake.c', 'link/line.c',
  'link/orders.c', 'link/remote.c',
)
runtime_sources += files('port/open.c', 'port/peers.c', 'port/survey.c', 'port/turn.c')
os_name = for_windows ? 'windows' : 'posix'
runtime_sources += files('os/' + os_name + '.c', 'os/' + os_name + '_socket.c')

# Windows' own threads need no library, and POSIX's sockets none.
runtime_deps = [formats_deps, for_windows ? cc.find_library('ws2_32') : threads_dep]
runtime_options = {
  'include_directories': [root_include, cellar_include],
  'dependencies': runtime_deps,
  'gnu_symbol_visibility': 'hidden',
  'install': true,
}
formats_objects = formats_lib.extract_all_objects(recursive: true)

cellar_shared = shared_library('cellar', runtime_sources,
  c_args: [strict_args, '-DCELLAR_BUILDING_SHARED'],
  # As an archive, from which the linker leaves out the files that only a cooker needs.
  link_with: formats_lib,
  link_args: [
    cc.get_supported_link_arguments('-Wl,--gc-sections'),
    # So that a game has one DLL to ship, not MinGW's as well.
    for_windows ? cc.get_supported_link_arguments('-static-libgcc') : [],
  ],
  version: meson.project_version(),
  # The ABI only grows, so this stays whatever the release's number.
  soversion: '0',
  install_rpath: library_rpath,
  kwargs: runtime_options,
)

# A game that linked the DLL's objects would export Cellar's functions as its own.
cellar_static = static_library('cellar', for_windows ? runtime_sources : [],
  c_args: strict_args,
  objects: [formats_objects, for_windows ? [] : cellar_shared.extract_all_objects(recursive: false)],
  kwargs: runtime_options,
)

cellar_dep = declare_dependency(link_with: cellar_shared, include_directories: cellar_include)
cellar_static_dep = declare_dependency(link_with: cellar_static, include_directories: cellar_include)
meson.override_dependency('cellar',
  get_option('default_library') == 'static' ? cellar_static_dep : cellar_dep)

# As plain flags: a dependency would bring a path of the build machine, or make every game need
# that library's own pkg-config file.
static_link_flags = ['-llz4', '-lxxhash', '-lmeshoptimizer', '-lm',
                     for_windows ? '-lws2_32' : '-pthread']
if meshoptimizer_prefix != ''
  static_link_flags = ['-L${libdir}/cellar', '-Wl,-rpath,${libdir}/cellar', static_link_flags]
endif
import('pkgconfig').generate(cellar_shared,
  description: 'Streams cooked worlds around any number of viewers',
  libraries_private: static_link_flags,
)
