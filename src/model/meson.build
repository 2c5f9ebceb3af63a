sources = files(
  'figures.c',
  'fix.c',
  'hint.c',
  'hotspots.c',
  'iterations.c',
  'names.c',
  'precision.c',
  'profile.c',
  'site.c',
)
