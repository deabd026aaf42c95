test('cook-shards', executable('test-cook-shards', 'test_shards.c', dependencies: worlds_dep),
  kwargs: test_options,
  depends: cellar_program,
)

# It mostly waits for Slurm, which is no slower or wiser under a sanitizer: once is enough.
if get_option('b_sanitize') == 'none'
  test('cook-slurm', python,
    args: ['-B', files('test_slurm.py'), cellar_program, meson.project_source_root() / '.deps/slurm'],
    kwargs: test_options,
    priority: 1,
  )
endif
