project(
  'ovannotate',
  'c',
  version: '1.0.0',
  meson_version: '>= 0.58',
  subproject_dir: 'scripts/subprojects',
  default_options: ['c_std=c11', 'warning_level=2', 'buildtype=debugoptimized'],
)

cc = meson.get_compiler('c')
add_project_arguments(
  '-D_GNU_SOURCE',
  '-DOVANNOTATE_VERSION="@0@"'.format(meson.project_version()),
  cc.get_supported_arguments('-Wshadow', '-Wstrict-prototypes', '-Wmissing-prototypes', '-Wvla', '-Wno-missing-field-initializers'),
  language: 'c',
)
# Meson builds the layers as position-independent code, in which gcc inlines no public function.
add_project_arguments(cc.get_supported_arguments('-fno-semantic-interposition'), language: 'c')
if get_option('fuzz')
  add_project_arguments('-fsanitize=fuzzer-no-link', language: 'c')
endif

# libclang has no pkg-config file. Debian keeps it in llvm-config's folders, conda-forge in the prefix.
llvm_config = find_program(
  get_option('llvm_config') != '' ? get_option('llvm_config') : 'llvm-config',
  required: get_option('llvm_config') != '',
)
llvm_libdir = ''
if llvm_config.found()
  llvm_libdir = run_command(llvm_config, '--libdir', check: true).stdout().strip()
  llvm_includedir = run_command(llvm_config, '--includedir', check: true).stdout().strip()
  libclang = declare_dependency(
    compile_args: ['-isystem', llvm_includedir],
    dependencies: cc.find_library('clang', dirs: llvm_libdir),
  )
else
  libclang = cc.find_library('clang', has_headers: 'clang-c/Index.h')
endif

libdw = dependency('libdw', version: '>= 0.176', required: get_option('libdw'))
# LLVM's disassembler is in the library that libclang already loads.
disassembler = dependency('', required: false)
if libdw.found() and llvm_config.found() and not get_option('disassembler').disabled()
  disassembler = cc.find_library(
    'LLVM',
    dirs: llvm_libdir,
    has_headers: 'llvm-c/Disassembler.h',
    header_args: ['-isystem', llvm_includedir],
    required: false,
  )
endif
if get_option('disassembler').enabled() and not disassembler.found()
  error('the disassembler needs libdw, llvm-config, and LLVM\'s library and headers (llvm-dev)')
endif
libzstd = dependency('libzstd', required: get_option('libzstd'))
libyaml = dependency('yaml-0.1', required: get_option('libyaml'))
add_project_arguments(
  '-DHAVE_LIBDW=@0@'.format(libdw.found().to_int()),
  '-DHAVE_DISASSEMBLER=@0@'.format(disassembler.found().to_int()),
  '-DHAVE_ZSTD=@0@'.format(libzstd.found().to_int()),
  '-DHAVE_LIBYAML=@0@'.format(libyaml.found().to_int()),
  language: 'c',
)
# Where uthash is not installed, meson fetches it: see scripts/subprojects/uthash.wrap.
uthash = cc.has_header('uthash.h') ? declare_dependency() : subproject('uthash').get_variable('uthash')
libraries = [
  libclang,
  libdw,
  disassembler,
  libyaml,
  libzstd,
  uthash,
  dependency('json-c', version: '>= 0.13', include_type: 'system'),
  dependency('libxml-2.0', version: '>= 2.9', include_type: 'system'),
  dependency('threads'),
  cc.find_library('unistring', has_headers: 'unistr.h'),
  cc.find_library('supc++'), # for its demangler
  cc.find_library('m'),
  cc.find_library('dl', required: false),
]

# The folders of src/, lowest first. Each sees the public headers and its own private ones, and
# scripts/check-layers fails the build when one includes a folder that comes after it.
layers = [
  'base',
  'source',
  'model',
  'toolchain',
  'symbols',
  'read',
  'locate',
  'sites',
  'revision',
  'samples',
  'loops',
  'hints',
  'fixes',
  'output',
  'driver',
  'lsp',
  'cli',
]
layer_libraries = []
foreach layer : layers
  subdir('src' / layer)
  layer_libraries += static_library(
    layer,
    sources,
    include_directories: ['include', 'src' / layer],
    implicit_include_directories: false,
    dependencies: libraries,
  )
endforeach
custom_target(
  'layers-checked',
  output: 'layers-checked',
  command: [files('scripts/check-layers'), meson.project_source_root(), layers],
  capture: true,
  build_by_default: true,
  build_always_stale: true,
)

core = declare_dependency(link_with: layer_libraries, include_directories: 'include', dependencies: libraries)

ovannotate = executable(
  'ovannotate',
  'src/cli/main.c',
  dependencies: core,
  install: true,
  # Outside /usr, as on a cluster, the loader has to be told where libclang is.
  install_rpath: get_option('prefix') == '/usr' ? '' : llvm_libdir,
)

data = get_option('datadir')
install_man('docs/man/ovannotate.1')
install_data(
  'scripts/completion/ovannotate.bash',
  rename: 'ovannotate',
  install_dir: data / 'bash-completion/completions',
)
install_data(
  'scripts/completion/_ovannotate',
  install_dir: data / 'zsh' / (get_option('prefix') == '/usr' ? 'vendor-completions' : 'site-functions'),
)
install_subdir(
  'editors/vim',
  strip_directory: true,
  install_dir: data / 'vim/vimfiles/pack/ovannotate/start/ovannotate',
)

cmocka = dependency('cmocka', required: get_option('tests'))
if cmocka.found()
  subdir('tests')
endif
