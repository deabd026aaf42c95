pages_dep = declare_dependency(
  link_with: static_library('test-pages', 'pages.c',
    c_args: '-DTEST_SOURCE_ROOT="@0@"'.format(meson.project_source_root()),
    dependencies: support_dep,
  ),
  dependencies: [support_dep, cellar_dep.partial_dependency(includes: true)],
)

foreach name : ['commands', 'limits', 'links', 'mistakes']
  test('manual-' + name, executable('test-manual-' + name, 'test_@0@.c'.format(name), dependencies: pages_dep),
    kwargs: test_options,
    depends: installed_programs,
  )
endforeach
