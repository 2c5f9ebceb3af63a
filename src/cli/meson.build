sources = files(
  'explain.c',
  'progress.c',
)
