sources += files(
  'findings.c',
  'folder.c',
  'json.c',
  'json_values.c',
  'quickfix.c',
  'replace.c',
  'terminal.c',
  'words.c',
  'writers.c',
)
subdir('page')
