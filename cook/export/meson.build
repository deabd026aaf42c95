export_deps = [glib_dep, jansson_dep, stb_dep, formats_dep, table_dep]

export_dep = declare_dependency(
  link_with: static_library('cellar-export',
    'gltf_document.c', 'gltf_materials.c', 'gltf_meshes.c', 'gltf_nodes.c',
    c_args: strict_args,
    dependencies: export_deps,
  ),
  dependencies: export_deps,
)
