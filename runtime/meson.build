cellar_include = include_directories('include')
install_headers('include/cellar.h')

link_pace_source = files('link/pace.c')
runtime_sources = link_pace_source + files(
  'dependencies.c', 'desc.c', 'frame.c', 'ground.c', 'harmonics.c', 'holding.c', 'moving.c',
  'placement.c', 'queries.c', 'unpack.c', 'viewers.c', 'why.c', 'world.c',
  'base/error.c', 'base/figure.c', 'base/heap.c', 'base/lookup.c', 'base/memory.c',
  'base/text.c',
  'catalog/banding.c', 'catalog/catalog.c', 'catalog/catalog_load.c', 'catalog/manifest_file.c',
  'catalog/merge.c',
  'draw/batches.c', 'draw/cut.c', 'draw/detached.c',
  'generation/carry.c', 'generation/changes.c', 'generation/generation.c', 'generation/heir.c',
  'generation/lookout.c', 'generation/overlap.c', 'generation/pairing.c', 'generation/recook.c',
  'generation/reload.c', 'generation/succession.c',
  'host/attachment.c', 'host/colliders.c', 'host/handover.c', 'host/play.c', 'host/scheduler.c',
  'host/shapes.c', 'host/sites.c',
  'link/cache.c', 'link/delivery.c', 'link/endpoint.c', 'link/intake.c', 'link/line.c',
  'link/links.c', 'link/orders.c', 'link/remote.c',
  'load/content.c', 'load/expand.c', 'load/folder.c', 'load/loader.c', 'load/origins.c',
  'load/requests.c', 'load/residency.c', 'load/workers.c',
  'plan/overrides.c', 'plan/plan.c', 'plan/planner.c', 'plan/planner_assets.c',
  'plan/planner_play.c', 'plan/tally.c',
  'port/open.c', 'port/peers.c', 'port/survey.c', 'port/turn.c',
  'provider/provided.c', 'provider/roaming.c', 'provider/window.c',
  'report/recorder.c', 'report/watchdog.c',
)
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
