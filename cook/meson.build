subdir('world')
subdir('image')
subdir('terrain')
subdir('import')
subdir('export')
subdir('sample')

cook_deps = [glib_dep, formats_dep, world_dep, image_dep, terrain_dep, import_dep]

cook_dep = declare_dependency(
  link_with: static_library('cellar-cook',
    'cooker.c',
    'assets/asset.c', 'assets/materials.c', 'assets/model.c', 'assets/model_file.c',
    'assets/recipe.c', 'assets/recipe_looks.c', 'assets/shape.c', 'assets/texture.c',
    'cells/aim.c', 'cells/cell.c', 'cells/crowd.c', 'cells/extent.c', 'cells/graph.c',
    'cells/ground.c', 'cells/layer.c', 'cells/leaf.c', 'cells/lists.c', 'cells/parent.c',
    'cells/proxy.c',
    'geometry/bvh.c', 'geometry/numbering.c', 'geometry/space.c', 'geometry/surface.c',
    'geometry/trimesh.c',
    'lod/bake.c', 'lod/chain.c', 'lod/collapse.c', 'lod/encode.c', 'lod/hull.c', 'lod/loose.c', 'lod/paint.c',
    'lod/probes.c', 'lod/silhouette.c', 'lod/simplify.c', 'lod/tree.c',
    'pack/closure.c', 'pack/manifest.c', 'pack/layout.c', 'pack/output.c', 'pack/paks.c',
    'pack/known_paks.c', 'pack/tables.c',
    'partition/cut.c', 'partition/items.c', 'partition/region.c',
    'steps/cache.c', 'steps/cache_entries.c', 'steps/spill.c',
    'steps/draft.c', 'steps/io.c', 'steps/jobs.c', 'steps/key.c', 'steps/product.c',
    'steps/inputs.c', 'steps/stamp.c', 'steps/stamp_index.c', 'steps/watch.c',
    'steps/watch_folders.c',
    'steps/sources.c', 'steps/steps.c', 'steps/store.c',
    c_args: strict_args,
    dependencies: cook_deps,
  ),
  dependencies: cook_deps,
)

subdir('diff')
subdir('cli')
