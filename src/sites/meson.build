sources = files(
  'callers/call_index.c',
  'callers/callers.c',
  'merge.c',
  'rank.c',
  'sites.c',
  'thread_sums.c',
  'totals.c',
)
