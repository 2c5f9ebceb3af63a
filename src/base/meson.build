sources = files(
  'arena.c',
  'array.c',
  'context.c',
  'files.c',
  'json.c',
  'parallel.c',
  'table.c',
  'text.c',
  'words.c',
)
