foreach name : ['history', 'recorder'] + (with_tools ? ['replay'] : [])
  test('trace-' + name,
    executable('test_' + name, 'test_' + name + '.c',
      link_with: runtime_fixtures,
      dependencies: [support_dep, sim_dep],
    ),
    kwargs: test_options,
    depends: cellar_program,
  )
endforeach
