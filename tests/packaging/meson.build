# A sanitizer adds names and bytes of its own.
if get_option('b_sanitize') != 'none'
  subdir_done()
endif

# With -B, Python writes no cache beside the sources.
test('packaging', python,
  args: ['-B', files('test_packaging.py'), cellar_shared.full_path(), cellar_static.full_path(),
         for_windows ? '--binutils=x86_64-w64-mingw32-' : []],
  depends: [cellar_shared, cellar_static],
  kwargs: test_options,
)

if with_tools and meson.can_run_host_binaries()
  test('abi', python, args: ['-B', files('test_abi.py')], kwargs: test_options)
  test('names', python, args: ['-B', files('test_names.py')], kwargs: test_options)
  test('installed', python,
    args: ['-B', files('test_installed.py'), meson.global_build_root()],
    depends: [cellar_shared, cellar_static, installed_programs, man_pages],
    kwargs: test_options,
  )
endif
