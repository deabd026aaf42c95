if get_option('editor')
  # One program, since starting GTK and GL costs more than most cases.
  test('editor/window',
    executable('test-editor',
      'cards.c',
      'driver.c',
      'labels.c',
      'main.c',
      'test_budgets.c',
      'test_inspector.c',
      'test_map.c',
      'test_parts.c',
      'test_preferences.c',
      'test_reload.c',
      'test_shell.c',
      'test_window.c',
      c_args: '-DTEST_EDITOR_CACHE="@0@"'.format(meson.current_build_dir() / 'cache'),
      dependencies: [picture_fixtures_dep, editor_dep],
    ),
    kwargs: test_options,
    depends: [cellar_program, editor_program],
  )
endif
