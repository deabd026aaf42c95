# Where one of these is missing, the game and its test are left out.
hamlet_needs = [cellar_dep, math_dep]
foreach name : ['sdl2', 'ode', 'epoxy', 'cglm']
  hamlet_needs += dependency(name, include_type: 'system', required: false, disabler: true)
endforeach

hamlet_dep = declare_dependency(
  link_with: static_library('hamlet',
    'colliders.c', 'game.c', 'physics.c', 'renderer.c', 'save.c', 'shaders.c', 'shapes.c',
    'uploads.c', 'window.c',
    c_args: strict_args,
    dependencies: hamlet_needs,
  ),
  dependencies: hamlet_needs,
)
hamlet_program = executable('hamlet', 'main.c', c_args: strict_args, dependencies: hamlet_dep)
