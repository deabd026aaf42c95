# Nothing of the cooker: a ThreadSanitizer build of test_threads compiles only the library.
simulation_deps = [cellar_dep, formats_dep, glib_dep, threads_dep]
simulation_lib = static_library('simulation',
  'archive.c', 'dice.c', 'engine.c', 'judge.c', 'judge_splats.c',
  'machine.c', 'realm.c', 'script.c', 'session.c',
  'space.c', 'stock.c', 'trial.c',
  dependencies: simulation_deps,
)

foreach name : ['simulation', 'threads']
  test('runtime-' + name,
    executable('test_' + name, 'test_' + name + '.c',
      link_with: simulation_lib,
      dependencies: simulation_deps,
    ),
    kwargs: test_options,
  )
endforeach

# Its server speaks through POSIX's sockets.
if not for_windows
  test('runtime-link-threads',
    executable('test_link_threads', 'test_link_threads.c', 'outpost.c',
      link_with: simulation_lib,
      dependencies: simulation_deps,
    ),
    kwargs: test_options,
  )
endif

if with_tools
  test('runtime-splat-commands',
    executable('test_splat_commands', 'test_splat_commands.c',
      link_with: simulation_lib,
      dependencies: [simulation_deps, support_dep],
    ),
    kwargs: test_options,
    depends: cellar_program,
  )
endif
