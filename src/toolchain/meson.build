sources = files(
  'build.c',
  'command_words.c',
  'database.c',
  'remarks/text.c',
  'remarks/yaml.c',
  'source_flags.c',
  'toolchain.c',
)
