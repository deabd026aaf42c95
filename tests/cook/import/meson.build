import_fixtures = static_library('import-fixtures', 'fixtures.c',
  dependencies: [support_dep, import_dep],
)

foreach name : ['copy', 'files', 'formats', 'gltf', 'mutations', 'worker']
  test('import-' + name,
    executable('test_' + name, 'test_@0@.c'.format(name),
      link_with: import_fixtures,
      dependencies: [support_dep, import_dep],
    ),
    kwargs: test_options,
    depends: cellar_program,
  )
endforeach
