foreach name : ['inspect', 'verify']
  test('inspect-' + name,
    executable('test-inspect-' + name, 'test_@0@.c'.format(name),
      link_with: glb_reader_lib,
      dependencies: [format_fixtures_dep, export_dep],
    ),
    kwargs: test_options,
    depends: cellar_program,
  )
endforeach
