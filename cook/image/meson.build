image_deps = [
  table_dep, jobs_dep, stb_dep, dependency('libwebp', include_type: 'system'),
  dependency('libdeflate'),
]

image_dep = declare_dependency(
  link_with: static_library('cellar-image',
    'bc7.c', 'blocks.c', 'channels.c', 'coverage.c', 'dds.c', 'decode.c', 'image.c', 'mips.c',
    'png.c', 'png_plain.c', 'resample.c',
    c_args: strict_args,
    dependencies: image_deps,
  ),
  dependencies: image_deps,
)
