picture_fixtures_dep = declare_dependency(
  link_with: static_library('picture-fixtures', 'captures.c', 'fixtures.c',
    dependencies: [support_dep, stb_dep]),
  dependencies: [support_dep, stb_dep],
)

test('preview/render', executable('test-render', 'test_render.c', dependencies: picture_fixtures_dep),
  kwargs: test_options,
  depends: [cellar_program, preview_program],
)

test('preview/splats',
  executable('test-splats', 'test_splats.c', headless_source,
    dependencies: [picture_fixtures_dep, preview_dep],
  ),
  kwargs: test_options,
  depends: [cellar_program, preview_program],
)
