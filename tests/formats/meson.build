format_fixtures_dep = declare_dependency(
  link_with: static_library('test-format-fixtures', 'damage.c', 'tiny_world.c',
    dependencies: [support_dep, formats_dep],
  ),
  dependencies: [support_dep, formats_dep],
)

foreach name : [
  'amendment', 'link', 'manifest', 'mesh', 'pak', 'payloads', 'rice', 'splats', 'terrain', 'trace',
]
  test('formats-' + name,
    executable('test-formats-' + name, 'test_@0@.c'.format(name), dependencies: format_fixtures_dep),
    kwargs: test_options,
  )
endforeach
