if with_tools
  test_cooker = cellar_program.full_path()
else
  test_cooker = get_option('test_cooker')
  cellar_program = []
endif

test_args = [
  '-DTEST_CELLAR_PROGRAM="@0@"'.format(test_cooker),
  '-DTEST_SAMPLE_DATA="@0@"'.format(meson.project_source_root() / '../shared/data'),
]

support_dep = declare_dependency(
  link_with: static_library('test-support', 'support/support.c',
    for_windows ? 'windows/spawn.c' : 'support/spawn.c',
    c_args: test_args,
    include_directories: root_include,
    dependencies: [glib_dep, jansson_dep],
  ),
  compile_args: test_args,
  include_directories: root_include,
  dependencies: [glib_dep, jansson_dep, math_dep],
)

# A sanitizer's exit status must not pass for Cellar's own "bad input".
test_environment = {
  'ASAN_OPTIONS': 'exitcode=99',
  'UBSAN_OPTIONS': 'halt_on_error=1:print_stacktrace=1:exitcode=99',
  'TSAN_OPTIONS': 'halt_on_error=1:exitcode=99',
  'G_SLICE': 'always-malloc',
}
test_options = {'protocol': 'tap', 'timeout': 600, 'env': test_environment}

subdir('formats')
subdir('runtime')
subdir('packaging')
if with_tools
  subdir('cook')
  subdir('preview')
  subdir('editor')
  subdir('examples')
  subdir('frozen')
  subdir('manual')
  subdir('bench')
endif
