sources = files(
  'figures.c',
  'hint.c',
  'names.c',
  'precision.c',
  'profile.c',
  'site.c',
)
