# Tests may look at private headers.
internals = [include_directories('../src')]
foreach layer : layers
  internals += include_directories('../src' / layer)
endforeach
core = declare_dependency(include_directories: internals, dependencies: core)

support = declare_dependency(
  link_with: static_library(
    'support',
    files('support/analysis.c', 'support/support.c'),
    c_args: [
      '-DPROJECT_FOLDER="@0@"'.format(meson.project_source_root()),
      '-DBUILD_FOLDER="@0@"'.format(meson.project_build_root()),
    ],
    dependencies: [core, cmocka],
  ),
  include_directories: 'support',
  dependencies: [core, cmocka],
)

# Each folder adds its cmocka programs: 'suite-name': files(...).
test_files = {}
subdir('base')
subdir('read')
subdir('source')
subdir('locate')
subdir('binary')
subdir('perf')
subdir('hints')
subdir('loops')
subdir('vector')
subdir('fixes')
subdir('output')
subdir('revision')
subdir('lsp')
subdir('cli')
subdir('corpora')
subdir('editors')
subdir('interface')
subdir('page')

foreach name, program_files : test_files
  test(
    name,
    executable('test-' + name, program_files, dependencies: support),
    suite: name.split('-')[0],
    depends: ovannotate,
    timeout: 600,
  )
endforeach

subdir('fuzz')
