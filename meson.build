project('cellar', 'c',
  version: '0.1.0',
  license: 'MIT',
  meson_version: '>=0.61',
  default_options: ['c_std=c11', 'cpp_std=c++17', 'warning_level=2', 'buildtype=debugoptimized'],
)

cc = meson.get_compiler('c')
root_include = include_directories('.')
for_windows = host_machine.system() == 'windows'

# Without the tools, only formats/ and runtime/ are built.
with_tools = get_option('tools').disable_auto_if(
  meson.is_subproject() or host_machine.system() != 'linux').allowed()
with_tests = get_option('tests') and (with_tools or get_option('test_cooker') != '')

system_args = {
  'darwin': ['-D_DARWIN_C_SOURCE'],
  # MinGW's printf is otherwise Microsoft's old one, which knows no %zu.
  'windows': ['-D__USE_MINGW_ANSI_STDIO=1', '-D_CRT_SECURE_NO_WARNINGS'],
}.get(host_machine.system(), ['-D_XOPEN_SOURCE=700', '-D_DEFAULT_SOURCE', '-D_FILE_OFFSET_BITS=64'])

add_project_arguments(
  '-DCELLAR_VERSION_TEXT="@0@"'.format(meson.project_version()),
  system_args,
  # A fused multiply-add rounds differently, so two machines would cook different bytes.
  cc.get_supported_arguments('-ffp-contract=off', '-fno-math-errno'),
  language: 'c',
)

# Every target outside tests/ takes these as its c_args; `./dev lint` makes them errors.
strict_args = cc.get_supported_arguments(
  '-Wconversion', '-Wno-sign-conversion', '-Wshadow', '-Wstrict-prototypes', '-Wmissing-prototypes',
  '-Wformat=2', '-Wvla', '-Wwrite-strings', '-Wundef',
)
if for_windows
  # MinGW's isfinite() of a double has a dead branch that makes a float of it.
  strict_args += cc.get_supported_arguments('-Wno-float-conversion')
endif

math_dep = cc.find_library('m', required: false)
threads_dep = dependency('threads')
lz4_dep = dependency('liblz4')
xxhash_dep = dependency('libxxhash')

# Installed programs find libcellar, and a meshoptimizer of our own, relative to themselves.
private_libdir = get_option('libdir') / 'cellar'
program_rpath = '$ORIGIN/../@0@:$ORIGIN/../@1@'.format(private_libdir, get_option('libdir'))
library_rpath = '$ORIGIN/cellar'

meshoptimizer_prefix = get_option('meshoptimizer_prefix')
if meshoptimizer_prefix == ''
  # A game may bring its own. Debian's has no pkg-config file.
  meshoptimizer_dep = dependency(with_tools ? '' : 'meshoptimizer', required: false)
  if not meshoptimizer_dep.found()
    meshoptimizer_dep = cc.find_library('meshoptimizer', has_headers: 'meshoptimizer.h')
  endif
else
  meshoptimizer_dep = declare_dependency(
    compile_args: '-isystem' + meshoptimizer_prefix / 'include',
    dependencies: cc.find_library('meshoptimizer', dirs: meshoptimizer_prefix / 'lib'),
  )
  install_data(meshoptimizer_prefix / 'lib/libmeshoptimizer.so', install_dir: private_libdir)
endif

subdir('formats')
subdir('runtime')
if not with_tools and not with_tests
  subdir_done()
endif

python = find_program('python3', native: true)
glib_parts = [dependency('glib-2.0', version: '>=2.72', include_type: 'system')]
if with_tools
  glib_parts += [dependency('gio-2.0', include_type: 'system'),
                 dependency('gio-unix-2.0', include_type: 'system')]
endif
glib_dep = declare_dependency(
  dependencies: glib_parts,
  compile_args: ['-DGLIB_VERSION_MIN_REQUIRED=GLIB_VERSION_2_72',
                 '-DGLIB_VERSION_MAX_ALLOWED=GLIB_VERSION_2_72'],
)
jansson_dep = dependency('jansson')

subdir('runtime/sim')
if with_tools
  stb_dep = dependency('stb', include_type: 'system')
  subdir('cook')
  subdir('preview')
  subdir('editor')
  installed_programs = [cellar_program, preview_program, editor_program]
  subdir('cook/cli/manual')
  subdir('docs/examples')
endif
if with_tests
  subdir('tests')
endif
