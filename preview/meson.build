gnome = import('gnome')

preview_deps = [
  cellar_dep, glib_dep, math_dep, options_dep,
  dependency('epoxy', include_type: 'system'),
  # Only its inline functions are used.
  dependency('cglm', include_type: 'system').partial_dependency(compile_args: true, includes: true),
]

shader_resources = gnome.compile_resources('shader_resources', 'shaders.gresource.xml',
  c_name: 'cellar_shaders',
)

preview_dep = declare_dependency(
  link_with: static_library('cellar-preview',
    'colliders.c', 'dress.c',
    'gpu_splats.c', 'splat_order.c', 'splat_pick.c', 'splat_scene.c', 'splatter.c', 'subject.c',
    'camera.c', 'command_line.c', 'fades.c', 'fog.c', 'framing.c', 'gpu_mesh.c', 'gpu_texture.c', 'guides.c',
    'lines.c', 'marks.c', 'outline.c', 'overlay.c', 'pick.c', 'programs.c', 'queue.c',
    'renderer.c', 'shadows.c', 'stage.c', 'surfaces.c', 'target.c', 'view.c', shader_resources,
    c_args: strict_args,
    include_directories: root_include,
    dependencies: preview_deps,
  ),
  include_directories: root_include,
  dependencies: preview_deps,
)

headless_source = files('render/headless.c')
preview_program = executable('cellar-preview', headless_source, 'render/main.c', 'render/request.c',
  c_args: strict_args,
  dependencies: [preview_dep, options_dep, stb_dep],
  install: true,
  install_rpath: program_rpath,
)
