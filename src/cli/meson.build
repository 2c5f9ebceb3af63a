sources = files(
  'explain.c',
  'progress.c',
  'record.c',
  'record_options.c',
)
