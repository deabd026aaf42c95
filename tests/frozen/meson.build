test('frozen',
  executable('test_frozen', 'test_frozen.c', 'command_facts.c', 'game_facts.c',
    c_args: '-DTEST_FROZEN="@0@"'.format(meson.current_source_dir()),
    link_with: glb_reader_lib,
    dependencies: [support_dep, export_dep, cook_dep, cellar_dep],
  ),
  kwargs: test_options,
  depends: cellar_program,
)
