project('uthash', version: '2.3.0')

uthash = declare_dependency(include_directories: include_directories('src', is_system: true))
