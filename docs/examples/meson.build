# Built like a game: it sees the public header and the library, and nothing else.
endless_example = executable('endless', 'endless.c',
  c_args: strict_args,
  dependencies: [cellar_dep, math_dep],
)
