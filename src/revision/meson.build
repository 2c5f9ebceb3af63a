sources = files(
  'carry.c',
  'touched.c',
  'follow/likeness.c',
  'follow/lineage.c',
  'follow/pairing.c',
  'follow/text_pair.c',
  'git/changes.c',
  'git/git.c',
  'git/hunks.c',
  'git/repository.c',
  'git/snapshot.c',
)
