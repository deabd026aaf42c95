capture_writers = static_library('test-capture-writers', 'writers.c',
  dependencies: [support_dep, cook_dep],
)

foreach name : ['readers', 'export_ply']
  test('captures-' + name,
    executable('test-captures-' + name, 'test_@0@.c'.format(name),
      link_with: capture_writers,
      dependencies: [support_dep, cook_dep],
    ),
    kwargs: test_options,
    depends: cellar_program,
  )
endforeach
