export_deps = [inspect_dep, stb_dep, image_dep, space_dep]

export_dep = declare_dependency(
  link_with: static_library('cellar-export',
    'cell_walk.c',
    'export_glb.c', 'gltf_cells.c', 'ingredient.c', 'material_record.c', 'mesh_floats.c',
    'splat_floats.c', 'texture_image.c',
    'gltf_document.c', 'gltf_materials.c', 'gltf_meshes.c', 'gltf_nodes.c',
    c_args: strict_args,
    dependencies: export_deps,
  ),
  dependencies: export_deps,
)
