runtime_fixtures = static_library('runtime-fixtures', 'game.c', 'town.c',
  dependencies: [support_dep, sim_dep],
)

# `fly` and `replay` test the command, not the library beside them.
foreach name : ['alerts', 'promises', 'world'] + (with_tools ? ['fly'] : [])
  test('runtime-' + name,
    executable('test_' + name, 'test_' + name + '.c',
      link_with: runtime_fixtures,
      dependencies: [support_dep, sim_dep],
    ),
    kwargs: test_options,
    depends: cellar_program,
  )
endforeach

test('runtime-text',
  executable('test_text', 'test_text.c', '../../runtime/base/text.c',
    dependencies: [support_dep, sim_dep],
  ),
  kwargs: test_options,
)

subdir('features')
subdir('simulation')
subdir('trace')
subdir('sources')
if with_tools
  subdir('port')
  subdir('audit')
  test('runtime-arena',
    executable('test_arena', 'test_arena.c',
      dependencies: [support_dep, cellar_static_dep, runtime_deps],
    ),
    kwargs: test_options,
  )
endif
