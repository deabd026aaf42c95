# Only `./dev bench` installs OpenSceneGraph, and builds this.
osg_dep = dependency('openscenegraph-osgDB', required: false, include_type: 'system')
if osg_dep.found()
  executable('bench-pager', 'cellar_streamer.cpp', 'main.cpp', 'osg_streamer.cpp', 'paged_files.cpp',
    include_directories: root_include,
    dependencies: [osg_dep, dependency('openscenegraph-osgUtil'), cellar_static_dep],
    build_by_default: false,
  )
endif
