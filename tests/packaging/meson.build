# A sanitizer adds names and bytes of its own.
if get_option('b_sanitize') == 'none'
  test('packaging', find_program('python3', native: true),
    args: [files('test_packaging.py'), cellar_shared.full_path(), cellar_static.full_path(),
           for_windows ? '--binutils=x86_64-w64-mingw32-' : []],
    depends: [cellar_shared, cellar_static],
    kwargs: test_options,
  )
endif
