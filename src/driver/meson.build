sources = files(
  'analysis.c',
  'options.c',
)
