glb_reader_lib = static_library('test-glb-reader', 'glb_reader.c', dependencies: support_dep)

foreach name : ['export', 'gltf_writer']
  test('export-' + name,
    executable('test-export-' + name, 'test_@0@.c'.format(name),
      link_with: glb_reader_lib,
      dependencies: [format_fixtures_dep, export_dep],
    ),
    kwargs: test_options,
    depends: cellar_program,
  )
endforeach
