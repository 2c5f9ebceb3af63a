sources = files(
  'figures.c',
  'hint.c',
  'names.c',
  'profile.c',
  'site.c',
)
