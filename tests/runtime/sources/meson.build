test('runtime-mounts',
  executable('test_mounts', 'test_mounts.c', '../town.c', dependencies: [support_dep, sim_dep]),
  kwargs: test_options,
  depends: cellar_program,
)

test('runtime-folder',
  executable('test_folder', 'test_folder.c', dependencies: [support_dep, cellar_dep]),
  kwargs: test_options,
)

test('runtime-provider',
  executable('test_provider', 'test_provider.c', 'plains.c', 'rover.c',
    dependencies: [support_dep, cellar_dep, math_dep],
  ),
  kwargs: test_options,
)

test('runtime-intake',
  executable('test_intake', 'test_intake.c',
    dependencies: [support_dep, cellar_static_dep, runtime_deps],
  ),
  kwargs: test_options,
)

if with_tools
  test('runtime-cache',
    executable('test_cache', 'test_cache.c', meson.project_source_root() / 'runtime/link/cache.c',
      c_args: '-Dcellar_os_file_remove=remove_unless_stuck',
      dependencies: [support_dep, cellar_static_dep, runtime_deps],
    ),
    kwargs: test_options,
  )
  test('runtime-access',
    executable('test_access', 'test_access.c', dependencies: [support_dep, options_dep, formats_dep]),
    kwargs: test_options,
  )
  test('runtime-link',
    executable('test_link', 'test_link.c', 'relay.c', '../town.c',
      dependencies: [support_dep, sim_dep, cook_dep],
      objects: cellar_shared.extract_objects(link_pace_source),
    ),
    kwargs: test_options,
    depends: cellar_program,
  )
  test('example-endless', endless_example, timeout: 120)
endif
