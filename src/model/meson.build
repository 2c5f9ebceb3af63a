sources = files(
  'figures.c',
  'hint.c',
  'iterations.c',
  'names.c',
  'precision.c',
  'profile.c',
  'site.c',
)
