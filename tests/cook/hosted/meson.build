test('cook-hosted',
  executable('test-cook-hosted', 'test_hosted.c', 'entities.c', 'kept.c', 'models.c', 'sight.c',
    'surfaces.c',
    dependencies: [worlds_dep, cellar_dep],
  ),
  kwargs: test_options,
  depends: cellar_program,
)
