subdir('world')
subdir('image')
subdir('terrain')
subdir('import')
subdir('export')
subdir('inspect')
subdir('sample')

worlds_dep = declare_dependency(
  link_with: [
    static_library('test-worlds', 'whole/watching.c', 'whole/worlds.c',
      dependencies: [support_dep, export_dep],
    ),
    glb_reader_lib,
  ],
  dependencies: [support_dep, export_dep, cook_dep],
)

foreach source : [
  'geometry/test_geometry.c', 'geometry/test_sweep.c',
  'partition/test_region.c', 'steps/test_steps.c',
  'steps/test_cache.c', 'whole/test_mishaps.c',
  'whole/test_artists.c', 'whole/test_cook.c', 'whole/test_diff.c', 'whole/test_levels.c',
  'whole/test_collision.c', 'whole/test_large.c', 'splats/test_captures.c', 'splats/test_merge.c',
  'steps/test_watch.c', 'whole/test_edits.c', 'whole/test_reuse.c', 'whole/test_saves.c',
]
  name = 'cook-' + source.split('test_')[1].split('.')[0]
  test(name, executable('test-' + name, source, dependencies: worlds_dep),
    kwargs: test_options,
    depends: cellar_program,
  )
endforeach

test('cook-amendments',
  executable('test-cook-amendments', 'whole/test_amendments.c',
    dependencies: [worlds_dep, cellar_dep],
  ),
  kwargs: test_options,
  depends: cellar_program,
)

test('cook-tiles',
  executable('test-cook-tiles', 'whole/test_tiles.c',
    dependencies: [worlds_dep, tiles_dep, format_fixtures_dep],
  ),
  kwargs: test_options,
  depends: cellar_program,
)

subdir('captures')
subdir('farm')
subdir('hosted')
subdir('serve')
