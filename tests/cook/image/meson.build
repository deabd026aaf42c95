foreach name : ['decode', 'mips']
  test('image-' + name,
    executable('test-' + name, 'test_@0@.c'.format(name), dependencies: [reading_dep, image_dep]),
    kwargs: test_options,
  )
endforeach
