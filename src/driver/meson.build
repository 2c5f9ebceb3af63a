sources = files(
  'analysis.c',
  'options.c',
  'placing.c',
  'results.c',
)
