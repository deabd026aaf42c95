export_deps = [glib_dep, jansson_dep, stb_dep, formats_dep, table_dep, image_dep]

export_dep = declare_dependency(
  link_with: static_library('cellar-export',
    'content.c', 'cooked.c', 'cut.c', 'describe.c', 'export_glb.c', 'gltf_document.c',
    'gltf_materials.c', 'gltf_meshes.c', 'gltf_nodes.c', 'graph.c', 'graph_output.c', 'labels.c',
    'mesh_floats.c', 'mip_chain.c', 'texture_image.c', 'verify.c', 'verify_graph.c',
    c_args: strict_args,
    dependencies: export_deps,
  ),
  dependencies: export_deps,
)
