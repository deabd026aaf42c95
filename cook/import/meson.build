add_languages('cpp', native: false)

import_deps = [
  glib_dep, jansson_dep, formats_dep, meshoptimizer_dep, math_dep, image_dep,
  dependency('assimp', include_type: 'system'),
  dependency('draco', include_type: 'system'),
]

import_lib = static_library('cellar-import',
  'collision_nodes.c', 'conventions.c', 'copy.c', 'extras.c', 'flatten.c', 'import.c', 'job.c',
  'journal.c', 'matrix.c', 'paths.c', 'polygon.c', 'read.c', 'request.c', 'scene.c',
  'scene_draft.c', 'scene_draft_mesh.c', 'store.c', 'worker.c', 'workers.c',
  'assimp/maps.c', 'assimp/material.c', 'assimp/mesh.c', 'assimp/mtl_text.c', 'assimp/node.c',
  'assimp/obj_text.c', 'assimp/ply_points.c', 'assimp/points.c', 'assimp/reader.c',
  'assimp/stl_text.c', 'assimp/text.c', 'assimp/truncation.c',
  'gltf/accessor.c', 'gltf/buffers.c', 'gltf/document.c', 'gltf/draco.cpp', 'gltf/material.c',
  'gltf/mesh.c', 'gltf/node.c', 'gltf/reader.c',
  c_args: strict_args,
  cpp_args: meson.get_compiler('cpp').get_supported_arguments('-ffp-contract=off'),
  include_directories: root_include,
  dependencies: import_deps,
)

import_dep = declare_dependency(
  link_with: import_lib,
  include_directories: root_include,
  dependencies: import_deps,
)
