foreach name : ['heightmap', 'tiles']
  test('terrain-' + name,
    executable('test-' + name, 'test_@0@.c'.format(name),
      dependencies: [reading_dep, terrain_dep, dependency('zlib')],
    ),
    kwargs: test_options,
  )
endforeach
