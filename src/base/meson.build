sources = files(
  'arena.c',
  'array.c',
  'context.c',
  'files.c',
  'json.c',
  'parallel.c',
  'shared_memory.c',
  'table.c',
  'temporary.c',
  'text.c',
  'words.c',
  'workers.c',
)
