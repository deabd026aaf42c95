raw_link_lib = static_library('test-raw-link', 'noise_world.c', 'raw_client.c',
  dependencies: [glib_dep, formats_dep],
)

foreach name : ['flow', 'server']
  test('serve-' + name,
    executable('test-serve-' + name, 'test_@0@.c'.format(name),
      link_with: raw_link_lib,
      dependencies: [worlds_dep, serve_dep],
    ),
    kwargs: test_options,
    depends: cellar_program,
  )
endforeach
