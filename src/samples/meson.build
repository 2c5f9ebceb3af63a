sources = files(
  'chains.c',
  'definitions.c',
  'extents.c',
  'kept_sources.c',
  'kernels.c',
  'nests.c',
  'programs.c',
  'rows.c',
  'samples.c',
  'series.c',
  'sources.c',
  'spots.c',
)
