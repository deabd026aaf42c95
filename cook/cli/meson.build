cli_sources = ['cli.c', 'launch.c', 'main.c']
foreach name : ['new', 'cook', 'cook_report', 'progress', 'inspect', 'verify', 'deps', 'diff', 'export', 'fly', 'flight_report', 'route_file', 'replay', 'import_worker']
  if fs.exists(name + '.c')
    cli_sources += name + '.c'
  endif
endforeach
cli_deps = [glib_dep, jansson_dep, formats_dep]
foreach name : ['sim_dep', 'world_dep', 'import_dep', 'sample_dep', 'export_dep', 'cook_dep']
  cli_deps += get_variable(name, [])
endforeach

cellar_program = executable('cellar', cli_sources,
  c_args: strict_args,
  dependencies: cli_deps,
  install: true,
  install_rpath: program_rpath,
)
