foreach name : ['loading', 'misuse', 'moving', 'planning', 'reload']
  test('runtime-' + name,
    executable('test_' + name, 'test_' + name + '.c', 'rig.c', 'yard.c', '../town.c',
      dependencies: [support_dep, sim_dep],
    ),
    kwargs: test_options,
    depends: cellar_program,
  )
endforeach

test('runtime-collision',
  executable('test_collision', 'test_collision.c', 'physics.c', 'rig.c', '../town.c',
    meson.project_source_root() / 'runtime/host/attachment.c',
    dependencies: [support_dep, sim_dep],
  ),
  kwargs: test_options,
  depends: cellar_program,
)
