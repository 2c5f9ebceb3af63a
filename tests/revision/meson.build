test_files += {
  'revision-profiled-at': files('history.c', 'test_profiled_at.c'),
  'revision-profiled-text': files('history.c', 'test_profiled_text.c'),
  'revision-excerpts': files('history.c', 'test_excerpts.c'),
  'revision-diff': files('history.c', 'test_diff.c'),
  'revision-judged-change': files('history.c', 'test_judged_change.c'),
  'revision-repository': files('history.c', 'test_repository.c'),
}
