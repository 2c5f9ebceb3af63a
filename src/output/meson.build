sources += files(
  'findings.c',
  'fingerprints.c',
  'folder.c',
  'json.c',
  'json_rows.c',
  'json_values.c',
  'quickfix.c',
  'replace.c',
  'terminal.c',
  'words.c',
  'writers.c',
)
subdir('page')
