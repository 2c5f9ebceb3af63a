sources += files(
  'changes.c',
  'git.c',
  'hunks.c',
  'likeness.c',
  'lineage.c',
  'pairing.c',
  'profiled_at.c',
  'repository.c',
  'snapshot.c',
  'touched.c',
)
