cellar_include = include_directories('include')
install_headers('include/cellar.h')

cellar_dep = declare_dependency(include_directories: cellar_include)
