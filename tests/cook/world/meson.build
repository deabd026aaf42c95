reading_dep = declare_dependency(
  link_with: static_library('test-reading', 'reading.c', dependencies: [support_dep, table_dep]),
  dependencies: [support_dep, table_dep],
)

foreach name : ['report', 'table', 'world', 'placements', 'editing']
  test('world-' + name,
    executable('test-' + name, 'test_@0@.c'.format(name), dependencies: [reading_dep, world_dep]),
    kwargs: test_options,
  )
endforeach

test('world-schema',
  executable('test-schema', 'test_schema.c',
    c_args: '-DTEST_READER="@0@"'.format(meson.project_source_root() / 'cook/world'),
    dependencies: [reading_dep, world_dep],
  ),
  kwargs: test_options,
)
