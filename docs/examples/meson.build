# Built like games: they see the public header and the library, and nothing else of Cellar.
endless_example = executable('endless', 'endless.c',
  c_args: strict_args,
  dependencies: [cellar_dep, math_dep],
)
minimal_example = executable('minimal', 'minimal.c', c_args: strict_args, dependencies: cellar_dep)

subdir('game')
