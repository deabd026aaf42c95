if get_option('editor')
  test('editor/window',
    executable('test-window', 'driver.c', 'test_window.c',
      c_args: '-DTEST_EDITOR_CACHE="@0@"'.format(meson.current_build_dir() / 'cache'),
      dependencies: [picture_fixtures_dep, editor_dep],
    ),
    kwargs: test_options,
    depends: [cellar_program, editor_program],
  )
endif
