sources = files(
  'merge.c',
  'rank.c',
  'remove.c',
  'sites.c',
  'totals.c',
)
