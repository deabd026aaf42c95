docs_arg = '-DTEST_DOCS="@0@"'.format(meson.project_source_root() / 'docs')

test('example-minimal',
  executable('test_minimal', 'test_minimal.c',
    c_args: [docs_arg, '-DTEST_MINIMAL_PROGRAM="@0@"'.format(minimal_example.full_path())],
    dependencies: support_dep,
  ),
  kwargs: test_options,
  depends: [cellar_program, minimal_example],
)

test('example-game',
  executable('test_game', 'test_game.c', 'player.c',
    c_args: [docs_arg, '-DTEST_PYTHON="@0@"'.format(python.full_path())],
    dependencies: [support_dep, hamlet_dep],
  ),
  kwargs: test_options,
  depends: cellar_program,
)
