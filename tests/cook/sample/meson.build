test('sample-new',
  executable('test-sample-new', 'test_new.c', dependencies: support_dep),
  kwargs: test_options,
  depends: cellar_program,
)

test('sample-world',
  executable('test-sample-world', 'test_world.c', dependencies: [support_dep, sample_dep, world_dep]),
  kwargs: test_options,
)
