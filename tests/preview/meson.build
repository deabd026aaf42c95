picture_fixtures_dep = declare_dependency(
  link_with: static_library('picture-fixtures', 'fixtures.c', dependencies: [support_dep, stb_dep]),
  dependencies: [support_dep, stb_dep],
)

test('preview/render', executable('test-render', 'test_render.c', dependencies: picture_fixtures_dep),
  kwargs: test_options,
  depends: [cellar_program, preview_program],
)
